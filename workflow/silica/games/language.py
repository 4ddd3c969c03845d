"""Translations of the prompts, from `config/languages/NAME.yaml`."""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from string import Formatter
from typing import Any, Literal

from silica.core.errors import SilicaError
from silica.core.reading import Strict, read, suggestion
from silica.core.tables.source import stamp

LANGUAGES = Path("config/languages")
Tree = dict[str, Any]  # of passages, lists of them, and further trees


class Translation(Strict):
    version: Literal[1] = 1
    common: Tree = {}
    games: dict[str, Tree] = {}


def path_of(language: str) -> Path:
    return LANGUAGES / f"{language}.yaml"


def translation(language: str | None) -> Translation:
    if language is None:
        return Translation()
    if (state := stamp(path := path_of(language))) is None:
        known = (found.stem for found in sorted(LANGUAGES.glob("*.yaml")))
        raise SilicaError(f"language: there is no {path}; {suggestion(language, known)}")
    return _read(path, state)


@lru_cache(16)
def _read(path: Path, state: object) -> Translation:
    return read(Translation, path)


def overlaid(usual: Any, given: Any, where: str, parameters: Iterable[str] = ()) -> Any:
    """Put the `given` passages in place of the `usual` ones, whose form each must have."""
    if isinstance(usual, dict) and isinstance(given, dict):
        for key in given.keys() - usual.keys():
            raise SilicaError(f"{where}.{key}: no such passage; {suggestion(str(key), usual)}")
        return usual | {
            key: overlaid(usual[key], part, f"{where}.{key}", parameters)
            for key, part in given.items()
        }
    if isinstance(usual, list) and isinstance(given, list) and len(given) == len(usual):
        return [overlaid(*pair, where, parameters) for pair in zip(usual, given, strict=True)]
    if isinstance(usual, str) and isinstance(given, str):
        _check_blanks(usual, given, where, parameters)
        return unicodedata.normalize("NFC", given).rstrip("\n")
    if isinstance(usual, str):
        raise SilicaError(f"{where}: write text, in quotes, not {given!r:.40}")
    form = f"a list of {len(usual)} texts" if isinstance(usual, list) else "lines of `key: text`"
    raise SilicaError(f"{where}: write {form}")


def left_out(usual: Any, given: Any, where: str) -> Iterator[str]:
    """The passages that are not given, and the blanks that a given one lacks."""
    if isinstance(usual, dict):
        for key, part in usual.items():
            yield from left_out(part, (given or {}).get(key), f"{where}.{key}")
    elif given is None:
        yield where
    elif isinstance(usual, str):
        lacking = {blank[0] for blank in _blanks(usual)} - {blank[0] for blank in _blanks(given)}
        yield from (f"{{{name}}} in {where}" for name in sorted(lacking))


def _check_blanks(usual: str, given: str, where: str, parameters: Iterable[str]) -> None:
    names = sorted({*parameters, *(blank[0] for blank in _blanks(usual))})
    allowed = _blanks(usual) | {(name, "", None) for name in names}
    try:
        unknown = {
            blank[1:] for blank in Formatter().parse(given) if blank[1] is not None
        } - allowed
    except ValueError:
        raise SilicaError(
            f"{where}: a brace is not closed; for a brace itself, write two"
        ) from None
    for name, _, _ in unknown:
        hint = suggestion(str(name), names)
        raise SilicaError(f"{where}: nothing fills in {{{name}}} as it is written; {hint}")


def _blanks(text: str) -> set[tuple[Any, ...]]:
    try:
        return {blank[1:] for blank in Formatter().parse(text) if blank[1] is not None}
    except ValueError:  # a framing or a label is never filled in, so it may hold any brace
        return set()


def strays() -> Iterator[str]:
    """A sentence for each file that looks like a translation, but is not read."""
    copies = (Path(folder, "wording.yaml") for folder in (".", "config", "games"))
    for path in (*filter(Path.is_file, copies), *sorted(LANGUAGES.glob("*.yml"))):
        yield (
            f"{path} is not read. Put its words under `common` in {path_of('NAME')}, and write "
            "`language: NAME` in the study file."
        )

"""Read YAML as people save it, and turn every fault into a message that names file and field."""

import difflib
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from silica.core.errors import SilicaError

MAX_BYTES = 1_000_000
# Of a YAML file with its aliases written out. Keys count as values.
MAX_VALUES, MAX_CHARACTERS, MAX_DEPTH = 100_000, 10_000_000, 100
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
M = TypeVar("M", bound=BaseModel)


class Strict(BaseModel):
    """Settings that refuse unknown keys."""

    # A job imports every kind of setting and uses few, so each is compiled on first use.
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


def check_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.+-]{0,79}", name):
        raise ValueError(
            f"{name!r} cannot be a folder name; start with a letter or digit and use at most "
            "80 letters, digits and . _ + -"
        )
    return name


Name = Annotated[str, AfterValidator(check_name)]
Share = Annotated[float, Field(ge=0, le=1)]


def matching(pattern: str, rule: str) -> Callable[[str], str]:
    def checked(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"use {rule}")
        return text

    return checked


def suggestion(word: str, known: Iterable[str]) -> str:
    by_case = {choice.casefold(): choice for choice in known}
    close = difflib.get_close_matches(word.casefold(), by_case, n=1)
    if close:
        return f"did you mean '{by_case[close[0]]}'?"
    return f"choose from {', '.join(by_case.values())}" if by_case else "there is none"


def read_small(path: Path) -> bytes:
    """Read a hand-written file, and refuse one that is too large to be the right file."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise SilicaError(f"{path} is larger than the limit of 1 MB; is it the right file?")
        return path.read_bytes()
    except OSError as error:
        raise SilicaError(f"cannot read {path}: {error.strerror}") from None


def read_yaml(path: Path) -> Any:
    try:
        text = decode(read_small(path))
        _check_size(text, path)
        loader = Loader(text)
        _check_keys(root := loader.get_single_node())
        return root and loader.construct_document(root)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise SilicaError(
            f"{path}{line}: {error.problem}. Write `key: value`, once a key; indent with spaces."
        ) from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise SilicaError(f"{path} is not readable YAML ({error}); save it as UTF-8 text") from None


def validate(kind: type[M], data: Any, source: object, *within: object) -> M:
    """Check `data` against `kind`. `within` is the place of `data` in the file `source`."""
    try:
        return kind.model_validate(data)
    except ValidationError as error:
        faults = (_explain(kind, fault, within) for fault in error.errors()[:10])
        raise SilicaError("\n".join(f"{source}: {fault}" for fault in faults)) from None


def read(kind: type[M], path: Path) -> M:
    return validate(kind, read_yaml(path), path)


def read_stored(kind: type[M], path: Path) -> M:
    """Read a JSON file that an archive holds in place of people's files."""
    try:
        return kind.model_validate_json(path.read_bytes())
    except ValidationError:
        raise SilicaError(f"{path} is damaged or too new; unpack the archive again") from None


Loader: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def decode(raw: bytes, encoding: str | None = None) -> str:
    """The text of a file, in the encoding named or else in whichever of `ENCODINGS` fits."""
    text = raw.decode(encoding or _detected(raw))
    # Text pasted from a page brings no-break spaces, and DOS editors leave an end-of-file mark.
    return text.replace("\xa0", " ").lstrip("\ufeff").rstrip("\x1a")


def _detected(raw: bytes) -> str:
    if b"\0" not in raw and raw.decode(errors="ignore").encode() == raw:
        return "utf-8"  # every job reads such files, and the detector takes a tenth of its start
    import chardet

    # The only accent may come last, so all is examined but the padding, which would look binary.
    size = max(len(raw.rstrip(b"\0\x1a")), 4)  # a byte-order mark may end in zeros
    return chardet.detect(raw, max_bytes=size, include_encodings=ENCODINGS)["encoding"] or "utf-8"


def _check_size(text: str, path: Path) -> None:
    """Refuse what would exhaust the stack, or the memory once its aliases are written out."""
    values = characters = 0
    anchors: dict[str | None, tuple[int, int]] = {}
    within: list[tuple[str | None, int, int]] = []  # open lists and mappings, with the sums before
    event: Any
    for event in yaml.parse(text, Loader):
        if isinstance(event, yaml.AliasEvent):
            added = anchors.get(event.anchor, (0, 0))
            values, characters = values + added[0], characters + added[1]
        elif isinstance(event, yaml.ScalarEvent):
            anchors[event.anchor] = 1, len(event.value)
            values, characters = values + 1, characters + len(event.value)
        elif isinstance(event, yaml.CollectionStartEvent):
            anchors[event.anchor] = MAX_VALUES + 1, 0  # an alias to it from within never ends
            within.append((event.anchor, values, characters))
            values += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, *before = within.pop()
            anchors[anchor] = values - before[0], characters - before[1]
        for size, limit, unit in (
            (values, MAX_VALUES, "values"),
            (characters, MAX_CHARACTERS, "characters"),
            (len(within), MAX_DEPTH, "levels"),
        ):
            if size > limit:
                raise SilicaError(
                    f"{path}, line {event.start_mark.line + 1}: it expands to more than {limit:,} "
                    f"{unit}, which is the limit; use fewer aliases (*name) and less nesting"
                )


def _check_keys(root: yaml.Node | None) -> None:
    """Refuse a repeated key, which YAML readers accept in silence."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, yaml.SequenceNode):
            waiting += node.value
        elif isinstance(node, yaml.MappingNode):
            seen = set()
            for key, value in node.value:
                if not isinstance(key, yaml.ScalarNode):
                    problem = "a key must be a word or a number"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                if key.value in seen:
                    problem = f"'{key.value}' appears twice"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
                waiting.append(value)


def _explain(kind: type[BaseModel], fault: Any, within: tuple[object, ...]) -> str:
    field = ".".join(map(str, (*within, *fault["loc"]))) or "the file"
    if fault["type"] == "extra_forbidden":
        return f"{field}: unknown key; {suggestion(str(fault['loc'][-1]), _keys(kind, fault))}"
    if fault["type"] == "missing":
        return f"{field}: this key is required; add it"
    if fault["type"] in ("model_type", "dict_type"):
        return f"{field}: expected lines of `key: value`"
    if fault["type"] == "value_error":
        return f"{field}: {fault['ctx']['error']}"
    return f"{field}: {fault['msg'].replace('Input should', 'should')}, not {fault['input']!r:.60}"


def _keys(kind: Any, fault: Any) -> list[str]:
    """List the keys that are allowed at the place of an unknown key."""
    for step in fault["loc"][:-1]:
        if step in kind.model_fields:
            waiting = [kind.model_fields[step].annotation]
            while waiting:
                inner = waiting.pop()
                waiting += getattr(inner, "__args__", ())
                if hasattr(inner, "model_fields"):
                    kind = inner
    return list(kind.model_fields)

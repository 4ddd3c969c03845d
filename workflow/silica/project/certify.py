"""Turn the MODEL argument of `silica certify` into a study file."""

import os
import re
import textwrap
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from silica.core.errors import SilicaError
from silica.core.files import digest, replacing
from silica.core.paths import Folders, locate
from silica.core.processes import note
from silica.core.reading import read, suggestion, validate
from silica.inference import contents, fitness
from silica.inference.roster import HUB, USUAL_TAG
from silica.record.usage import require_affordable
from silica.simulation.setup import metered_setup
from silica.study.config import Model, RosterFile
from silica.study.study import CLASSICAL, load_study

PRESETS = Path(__file__).with_name("presets")
STUDIES = Path("config/studies")
# As most models are published. It is also the fastest on a CPU, and needs no quantising.
PRECISION = "BF16"
NAME_LENGTH = 50  # leaves room for the rest of a study's name
PLACE = ("repository", "file", "revision", "path")
UNTRIED = "  # A trial of the server will write here how this model answers.\n"
Entry = dict[str, Any]


def model_entry(model: str, **options: Any) -> Entry:
    """A study's entry for MODEL. `options` are roster keys; those that are None are left out."""
    given = {key: value for key, value in options.items() if value is not None}
    if "adapter" in given:
        given["adapter"] = _place(given["adapter"].strip())
    entry = _source(model.strip(), given) | given
    if "endpoint" not in entry and (stray := given.keys() & {"served_as", "key_variable"}):
        flag = min(stray).replace("_", "-")
        raise SilicaError(f"--{flag} goes with an endpoint's URL, and {model} is none; remove it")
    checked = as_model(entry)
    if checked.is_gguf or not checked.backend.has_weights:
        if "quantisation" in given:
            raise SilicaError(f"{checked.name} keeps the precision it has; remove --quantisation")
    else:
        entry.setdefault("quantisation", PRECISION)
    return entry | checked.model_dump(include={"endpoint"}, exclude_none=True)  # as it is tidied


def completed(entry: Entry) -> Entry:
    """Complete the entry from the model's files, with an adapter's base or `format: plain`."""
    model = as_model(entry)
    if not model.backend.has_weights:
        return entry
    if (base := fitness.adapted_base(model)) and not model.adapter:
        own = {key: entry[key] for key in PLACE if key in entry}
        rest = {key: value for key, value in entry.items() if key not in PLACE}
        note(f"Note: {model.source} is an adapter, so it is played on its base, {base}.")
        return completed(rest | _place(base) | {"adapter": own})
    if model.repository and not model.file:
        names = contents.of(model).names
        if contents.CONFIG not in names and any(name.endswith(".gguf") for name in names):
            entry = entry | {"file": USUAL_TAG}
    if (model := as_model(entry)).is_gguf:
        entry = {key: value for key, value in entry.items() if key != "quantisation"}
        entry |= {} if model.is_named_gguf else {"gguf": True}
    if model.format == "chat" and fitness.has_template(model) is False:
        note(f"Note: {model.name} has no chat template, so it is given plain text.")
        entry = entry | {"format": "plain"}
    return entry


def as_model(entry: Entry) -> Model:
    model = validate(Model, entry, "silica certify")
    if model.name.casefold() == CLASSICAL:
        raise SilicaError(f"the name '{model.name}' is taken; give another with --name")
    return model


def study_path(entry: Entry, quick: bool) -> Path:
    """The study file that the same command wrote before, or else a path that is free."""
    name = f"certify-{entry['name'][:NAME_LENGTH]}{'-quick' if quick else ''}"
    for candidate in (name, f"{name}-{_mark(entry, quick)[-8:]}"):
        path = STUDIES / f"{candidate}.yaml"
        if _is_free(path) or (path.is_file() and _mark(entry, quick).encode() in path.read_bytes()):
            return path
        note(f"Note: {path} is for another model, address or setting.")
    raise SilicaError(f"{path} belongs to another study; move it, or give the model a --name")


def write_study(path: Path, entry: Entry, quick: bool, asked: Entry | None = None) -> None:
    """Write the study file.

    `asked` is the entry as the user gave it, by which the same command finds the file again.
    """
    title = f"Can {entry['name']} stand in for people?"
    head = {"version": 2, "title": title, "models": [{"name": entry["name"]} | entry]}
    text = (
        "# Written by `silica certify`. You may edit it: the same command keeps your edits and\n"
        "# goes on from the runs that it has. It knows this file by the next line.\n"
        f"{_mark(asked or entry, quick)}\n"
        + yaml.safe_dump(head, sort_keys=False, allow_unicode=True, width=100)
        + UNTRIED * (not as_model(entry).backend.has_weights)
        + (PRESETS / f"{'quick' if quick else 'full'}.yaml").read_text(encoding="utf-8")
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8") as file:  # another may have appeared during the checks
        file.write(text)


def settle_by_trial(path: Path, name: str) -> None:
    """Try the server, and write what it can do over any line `UNTRIED` in the study file."""
    if UNTRIED.encode() not in path.read_bytes():
        return
    require_affordable(study := load_study(path.stem))
    if (model := study.models.get(name)) is None:
        return
    setup = metered_setup(study, model)
    found = {} if setup.earlier.fitted else model.backend.best_settings(setup)  # keep its replies
    added = {key: value for key, value in found.items() if key not in model.model_fields_set}
    lines = textwrap.indent(yaml.safe_dump(added), "  ") if added else ""
    with replacing(path) as scratch:
        scratch.write_bytes(path.read_bytes().replace(UNTRIED.encode(), lines.encode()))


def _is_free(path: Path) -> bool:
    """Whether a study of this name would overwrite nothing but the workflow's own output."""
    folders = Folders(path.stem)
    were_played = (folders.results / ".since").is_file()
    taken = [path] if were_played else [path, folders.results, folders.reports]
    return not any(map(os.path.lexists, taken))


def _mark(entry: Entry, quick: bool) -> str:
    return f"# Request {digest([entry, quick])[:8]}"


def _source(model: str, given: Entry) -> Entry:
    if re.match(HUB, model):
        parts = re.split(r"[?#]", re.sub(HUB, "", model))[0].strip("/").split("/")
        if parts[2:3] in (["blob"], ["resolve"], ["tree"]) and len(parts) > 3:
            return _from_hub("/".join(parts[:2] + parts[4:])) | {"revision": parts[3]}
        return _from_hub("/".join(parts))
    if re.match(r"\w+://", model):
        served_as = given.get("served_as") or _only_model(
            given | {"name": "model", "endpoint": model}
        )
        return {"name": _name(served_as), "endpoint": model, "served_as": served_as}
    roster = _roster()
    if model in roster:
        return roster[model] | {"name": model}
    if _is_path(model):
        path = _expanded(model)
        return {
            "name": _name(path.resolve().name if path.is_dir() else path.name),
            "path": str(path),
        }
    if "/" in model:
        return _from_hub(model)
    raise SilicaError(
        f"'{model}' is neither a hub id (owner/name), a file or folder, a URL, nor in the roster; "
        + suggestion(model, roster)
    )


def _place(source: str) -> Entry:
    """The keys of an entry that say where an adapter or its base model is."""
    if re.match(r"\w+://", source) and not re.match(HUB, source):
        raise SilicaError(f"{source} is a server; an adapter and its base are files or hub ids")
    return {key: value for key, value in _source(source, {}).items() if key in PLACE}


def _only_model(entry: Entry) -> str:
    from silica.inference.client import Client

    served = Client(as_model(entry)).models() or []
    if len(served) != 1:
        choice = f"one of {', '.join(served[:20])}" if served else "its id; the server lists none"
        raise SilicaError(f"say which model of {entry['endpoint']} you mean: --served-as {choice}")
    return served[0]


def _is_path(model: str) -> bool:
    """Whether MODEL is a path: one that exists, or one that no hub id could be spelt like."""
    lone_file = model.lower().endswith(".gguf") and model.count("/") < 2
    with suppress(OSError):  # too long for a path
        return bool(model) and (lone_file or model[0] in "/.~" or Path(model).exists())
    return False


def _expanded(path: str) -> Path:
    try:
        return Path(path).expanduser().absolute()
    except RuntimeError:
        raise SilicaError(f"{path}: there is no such home folder; did you mean ~/…?") from None


def _from_hub(model: str) -> Entry:
    """The entry for `owner/name`, `…:TAG` or `…/FILE.gguf`, with what the roster knows of it."""
    parts = model.split("/", 2)
    source = {"repository": "/".join(parts[:2])} | ({"file": parts[2]} if parts[2:] else {})
    for name, known in _roster().items():
        if {key: known[key] for key in ("repository", "file") if key in known} == source:
            return known | {"name": name}
    return {"name": _name(model)} | source


def _roster() -> dict[str, Entry]:
    return read(RosterFile, locate("config/models.yaml")).models


def _name(source: str) -> str:
    stem = re.sub(r"(-\d{5}-of-\d{5})?\.gguf$", "", source.rpartition("/")[2], flags=re.I)
    return re.sub(r"[^A-Za-z0-9_.+-]+", "-", stem).lstrip("_.+-")[:NAME_LENGTH] or "model"

"""Where what a server was asked, or who answered, is not what the study says."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from silica.core.errors import SilicaError
from silica.core.phrases import listed
from silica.inference.receipt import checksum_of
from silica.record.identity import decoding, identities
from silica.record.journal import Journal, journal_of
from silica.record.manifest import read_manifest, run_key
from silica.record.runs import MEMBER, about_row, read_provenance
from silica.study.config import Model
from silica.study.study import Study, Task

ANSWERED_AS = "answered as "  # begins a journal's key
UNNAMED = "None"  # what earlier releases stored for a server that names no model
# What we send, by its key in the request.
SETTINGS = {
    "temperature": "Temperature",
    "top_p": "Nucleus sampling",
    "max_tokens": "Token budget",
    "seed": "Seed",
}


class Departure(NamedTuple):
    model: str
    what: str
    planned: str
    actual: str
    is_flaw: bool  # whether it undermines comparisons within the study

    @property
    def sentence(self) -> str:
        return f"{self.model}: {self.actual}."


def departures(study: Study) -> Iterator[Departure]:
    for name, model in study.models.items():
        if actual := pooling(study, model):
            yield Departure(name, "Served model", "One model", actual, True)
        for key, what in SETTINGS.items():
            if key in model.request:
                value = model.request[key]
                sent = "is never sent" if value is None else f"is always sent as {value}"
                yield Departure(name, what, "As the study sets it", f"`{key}` {sent}", False)
        if cells := study.beyond(name):
            actual = f"It cannot play {listed(cells)}, since its temperature is not ours to set"
            yield Departure(name, "Temperature cells", "Another temperature", actual, True)


def flaws(study: Study) -> list[Departure]:
    return [found for found in departures(study) if found.is_flaw]


def decoding_as_sent(task: Task) -> dict[str, Any]:
    """What a run file records. Its identity covers `request`, and keeps the study's own values."""
    request = task.model.request if task.model else {}
    keys = {"temperature": "temperature", "max_tokens": "budget"}
    keys["max_completion_tokens"] = "budget"
    return decoding(task) | {ours: request[key] for key, ours in keys.items() if key in request}


def pooling(study: Study, model: Model) -> str | None:
    """A sentence, if more than one served model answered in this model's runs."""
    names = sorted(_names_in_runs(study, model))
    each = listed(repr(name[:200]) for name in names)
    return f"Its runs pool the replies of different served models, {each}" if names[1:] else None


def answered_as(study: Study, model: Model) -> set[str]:
    """The served models behind all of a model's replies so far, in unfinished runs too."""
    paths = (journal_of(t, model) for t in _tasks_of(study, model))
    return _names_in_runs(study, model).union(*(names_in(Journal(path)) for path in paths))


def names_in(journal: Journal) -> set[str]:
    return {name for key, name in journal.earlier.items() if key.startswith(ANSWERED_AS)}


def _names_in_runs(study: Study, model: Model) -> set[str]:
    names: set[str] = set()
    for path in (path for task in _tasks_of(study, model) for path in _stored(task)):
        with suppress(SilicaError):  # a damaged run is played again
            about = about_row({MEMBER: model.name}, read_provenance(path))
            names.update(about.get("engine", {}).get("answered_as", ()))
    return names - {UNNAMED}


def _tasks_of(study: Study, model: Model) -> list[Task]:
    tasks = study.tasks.values() if model.endpoint else ()
    return [t for t in tasks if any(player.name == model.name for player in t.players)]


def _stored(task: Task) -> list[Path]:
    """The runs that the task uses, with or without a manifest."""
    assert task.model is not None
    weights = checksum_of(task.model) or (read_manifest(task) or {}).get("weights")
    keys = {run_key(*run) for run in enumerate(identities(task, weights))}
    paths = task.folder.glob("*.parquet")
    return [path for path in paths if path.stem.rpartition("-")[0] in keys]

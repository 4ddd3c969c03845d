"""Find where a server's settings, or the model that answered, differ from the study's."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from silica.core.errors import SilicaError
from silica.core.files import digest
from silica.core.phrases import listed
from silica.inference.origin import MARKS, Fit, Origin, is_same_model
from silica.inference.receipt import checksum_of
from silica.inference.roster import Weights
from silica.record.identity import decoding, identities
from silica.record.journal import Journal, journal_of
from silica.record.manifest import read_manifest, run_key
from silica.study.study import Study, Task

ORIGIN = "origin "  # begins a journal's key
# Release 0.1.0 journalled names alone, and stored "None" for a server that gives no name.
ANSWERED_AS, UNNAMED, UNTRIED = "answered as ", "None", Origin(fitted=Fit(tried=False))
# What we send, by its key in the request.
SETTINGS = {
    "temperature": "Temperature",
    "top_p": "Nucleus sampling",
    "max_tokens": "Token budget",
    "seed": "Seed",
}
POOLED = {"answered_as": "served models", "providers": "providers", "fingerprints": "server builds"}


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
        origin = _in_runs(study, model)
        yield from _who_answered(model, origin)
        request = (origin.fitted or Fit()).request | model.published_request
        for key, what in SETTINGS.items():
            if key in request:
                value = request[key]
                sent = "is never sent" if value is None else f"is always sent as {value}"
                yield Departure(name, what, "As the study sets it", f"`{key}` {sent}", False)
        if actual := _own_samplers(model, origin):
            yield Departure(name, "Sampling", "From the whole distribution", actual, False)
        if cells := study.cells_it_cannot_play(name):
            actual = f"It cannot play {listed(cells)}, since its temperature is not ours to set"
            yield Departure(name, "Temperature cells", "Another temperature", actual, True)


def flaws(study: Study) -> list[Departure]:
    return [found for found in departures(study) if found.is_flaw]


def pooling(study: Study, model: Weights) -> str | None:
    """Describe any mixing of served models, providers or builds that the study did not accept."""
    found = _who_answered(model, _in_runs(study, model))
    return ". ".join(one.actual for one in found if one.is_flaw) or None


def how_asked(model: Weights, origin: Origin) -> Iterator[str]:
    """Sentences on what the requests held, beyond the study's own settings."""
    fitted = origin.fitted or Fit()
    if added := fitted.request | model.published_request:
        fields = (f"{key}: {json.dumps(value)}" for key, value in added.items())
        yield f"Each request asked for {listed(fields)}."
    if not (fitted.system_role and model.system_role):
        yield "The persona opened the user's turn."
    if fitted.room:
        yield f"Its thinking could not be turned off, and had {fitted.room:,} further tokens."
    if actual := _own_samplers(model, origin):
        yield f"{actual}."


def decoding_as_sent(task: Task, fitted: Fit | None = None) -> dict[str, Any]:
    """The decoding settings as sent to a server.

    A run's file records these, while its identity keeps the study's own.
    """
    fitted, ours = fitted or Fit(), decoding(task)
    request = fitted.request | (task.model.published_request if task.model else {})
    keys = {"temperature": "temperature", "max_tokens": "budget", "max_completion_tokens": "budget"}
    given = {name: request[key] for key, name in keys.items() if key in request}
    return ours | {"budget": ours["budget"] + fitted.room} | given


def origin_of(study: Study, model: Weights) -> Origin:
    """The origin of all of a model's replies so far, in unfinished runs too."""
    found = _in_runs(study, model)
    for task in tasks_of(study, model):
        (seated,) = (player for player in task.players if player.name == model.name)
        entries = Journal(journal_of(task, seated)).earlier
        for key, entry in entries.items():
            if key.startswith(ORIGIN):
                found |= Origin.model_validate(entry)
            elif key.startswith(ANSWERED_AS):
                found |= Origin(answered_as=[entry])
        found |= UNTRIED if entries else Origin()
    return found


def keep(origin: Origin, journal: Journal) -> None:
    """Journal an origin, unless it is there already."""
    entry = origin.model_dump()
    if (key := ORIGIN + digest(entry)[:12]) not in journal.earlier:
        journal.add(key, entry)
        journal.earlier[key] = entry


def tasks_of(study: Study, model: Weights) -> list[Task]:
    """The tasks in which a served model answers. A local model has none."""
    tasks = () if model.backend.has_weights else study.tasks.values()
    return [t for t in tasks if any(player.name == model.name for player in t.players)]


def stored_runs(task: Task) -> list[Path]:
    """The runs that the task uses, with or without a manifest."""
    assert task.model is not None
    weights = checksum_of(task.model) or (read_manifest(task) or {}).get("weights")
    keys = {run_key(*run) for run in enumerate(identities(task, weights))}
    paths = sorted(task.folder.glob("*.parquet"))
    return [path for path in paths if path.stem.rpartition("-")[0] in keys]


def engines_of(study: Study, model: Weights) -> Iterator[dict[str, Any]]:
    """What each of a served model's runs says under `engine`."""
    from silica.record.runs import MEMBER, about_row, read_provenance  # it imports polars

    for path in (path for task in tasks_of(study, model) for path in stored_runs(task)):
        with suppress(SilicaError):  # a damaged run is played again
            yield about_row({MEMBER: model.name}, read_provenance(path)).get("engine", {})


def _in_runs(study: Study, model: Weights) -> Origin:
    found = Origin()
    for engine in engines_of(study, model):
        names = [name for name in engine.get("answered_as", ()) if name != UNNAMED]
        found |= Origin.model_validate(engine | {"answered_as": names})
        found |= UNTRIED if "request" in engine else Origin()
    return found


def _who_answered(model: Weights, origin: Origin) -> Iterator[Departure]:
    def departure(actual: str, acceptance: str) -> Departure:
        is_flaw = acceptance not in model.accept
        return Departure(model.name, "Served model", "One, as named", actual, is_flaw)

    for field, kinds in POOLED.items():
        if len(marks := getattr(origin, field)) > 1:
            each = listed(repr(mark[:200]) for mark in marks)
            actual = f"Its runs pool the replies of different {kinds}, {each}"
            yield departure(actual, MARKS[field][1])
    if len(names := origin.answered_as) == 1 and not is_same_model(model.served_name, names[0]):
        asked, answered = (Path(name).name[:200] for name in (model.served_name, names[0]))
        yield departure(f"It asked for {asked!r}, and {answered!r} answered", "name")


def _own_samplers(model: Weights, origin: Origin) -> str | None:
    if (fitted := origin.fitted) is None:
        return None
    if fitted.ignores_top_k:
        why = "A trial showed that its server ignores `top_k`"
    elif (fitted.request | model.request).get("top_k") is not None:
        return None
    else:
        why = "Its server was sent no `top_k`"
    return f"{why}, so any samplers of the server's own applied"

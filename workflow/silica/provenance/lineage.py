"""Trace a target back to its runs, weights and item of the plan. This needs only the record."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from silica.plan.keys import keyed
from silica.record.manifest import read_manifest
from silica.record.players import Player, players_of
from silica.render.deliver import anchors_behind
from silica.study.registration import Target, declared_tests, verdict_files
from silica.study.study import Study, Task


class Derived(NamedTuple):
    file: str
    maker: Player | None  # the model that made it, where the file names one


@dataclass(frozen=True)
class Lineage:
    study: Study
    target: Target
    parts: dict[str, list[Task]]
    players: list[Player]
    derived: list[Derived]
    anchors: list[str]

    @property
    def tasks(self) -> list[Task]:
        return [task for tasks in self.parts.values() for task in tasks]


def lineage_of(study: Study, target: Target) -> Lineage:
    judged = [declared_tests()[name].needs for name in verdict_files(study, target.name)]
    read = [*study.parts(*target.needs), *(p for needs in judged for p in study.parts_read(*needs))]
    parts = {part: study.tasks_in(part) for part in read}
    players = players_of(task for tasks in parts.values() for task in tasks)
    derived = [Derived(name, _maker(study, name)) for name in target.files]
    anchors = anchors_behind(study, target)
    return Lineage(study, keyed(target, study), parts, players, derived, anchors)


def stored(task: Task) -> int:
    return len((read_manifest(task) or {"files": ()})["files"])


def _maker(study: Study, name: str) -> Player | None:
    path = study.folders.results / name
    about: Any = json.loads(path.read_bytes()) if path.suffix == ".json" and path.exists() else {}
    weights = [w for e in study.experiments.values() for w in e.needed_weights()]
    return Player(weights[0], {"weights": about.get("embedder") or {}}) if weights else None


def as_lines(lineage: Lineage) -> Iterator[str]:
    study, target = lineage.study, lineage.target
    yield f"{target.label}. {target.title}"
    yield f"Plan: {target.key.removeprefix('Plan: ')}"
    rules = ["simulate", "aggregate"] if lineage.parts else []
    if any(player.fitted for player in lineage.players):
        rules = ["fit_fold", *rules]
    if any(player.model.backend.has_weights for player in lineage.players):
        rules = ["download_model", "convert_model", "quantise_model", *rules]
    if target.files:
        rules += [r for e in study.experiments.values() if e.stored(study) for r in e.model_rules]
    yield f"Rules: {' → '.join([*rules, target.name])}"
    yield f"Files: {', '.join(map(str, target.paths(study.folders)))}"
    for p in lineage.players:
        yield f"Weights: {p.model.name}, {p.source}, {p.revision}, {p.precision}, {p.checksum}"
    yield from (f"Reads: {study.folders.outcomes(part)}" for part in lineage.parts)
    yield from (f"Reads: {study.folders.results / name}" for name in target.files)
    yield from (f"Anchor: {anchor}" for anchor in lineage.anchors)
    for task in lineage.tasks:
        runs = f"{stored(task)} of {task.runs} runs"
        yield f"Cell: {task.model_name} {task.cell.name}, {runs} in {task.folder}"

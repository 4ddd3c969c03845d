"""Bring a task's folder up to date: keep the runs that hold, play those that are missing."""

from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from silica import __version__
from silica.core.files import PARTIAL
from silica.core.processes import note
from silica.record import ledger
from silica.record.identity import identities, recipe
from silica.record.ledger import DAMAGED, RUN_GLOB, SUPERSEDED
from silica.record.manifest import is_intact, refuse_to_play_version_1, run_key, write_manifest
from silica.simulation.players import Players
from silica.simulation.recording import write_run
from silica.simulation.runner import play
from silica.study.study import Task


def complete(
    task: Task,
    players: Players | None,
    weights: str | None,
    about: Callable[[], dict[str, Any]] = dict,
    finished: Callable[[int], object] = lambda count: None,
) -> int:
    """Play the task's missing runs, and return how many there were.

    `about` gives the players' part of the provenance; `finished` hears how many runs are stored.
    """
    refuse_to_play_version_1(task)
    wanted = identities(task, weights)
    files = keep_only(task.folder, wanted)
    ledger.enter(task.study.folders, task.model_name, task.cell.name)
    missing = [(run, task.seed(run)) for run in range(task.runs) if run not in files]
    shared = recipe(task) | {
        "silica": __version__,
        "study": task.study.name,
        "notice": task.study.config.notice,
        "model": task.model_name,
        "cell": task.cell.name,
        "apparatus": task.cell.apparatus.model_dump(mode="json"),
    }
    finished(len(files))
    for run in play(task.cell, missing, players):
        now = datetime.now(UTC).isoformat(timespec="seconds")
        provenance = shared | about() | {"identity": wanted[run.number], "finished": now}
        files[run.number] = write_run(task.folder, run, provenance)
        finished(len(files))
    ledger.enter(task.study.folders, task.model_name, task.cell.name)
    write_manifest(task, weights, [files[run] for run in range(task.runs)])
    return len(missing)


def keep_only(folder: Path, wanted: list[str]) -> dict[int, Path]:
    """Leave the wanted runs in `folder` and all others below it. Nothing is deleted."""
    numbers = {run_key(run, identity): run for run, identity in enumerate(wanted)}
    kept: dict[int, Path] = {}
    for path in sorted(folder.glob(RUN_GLOB)) + sorted(folder.glob(f"{SUPERSEDED}/{RUN_GLOB}")):
        run = numbers.get(path.stem.rpartition("-")[0])
        if run is None or run in kept:
            _move(path, folder / SUPERSEDED / path.name)
        elif is_intact(path):
            kept[run] = _move(path, folder / path.name)
        else:
            note(f"{path} is damaged; that run is played again")
            _move(path, folder / SUPERSEDED / f"{path.name}{DAMAGED}")
    for scratch in folder.glob(PARTIAL):
        scratch.unlink()
    return kept


def _move(path: Path, target: Path) -> Path:
    target.parent.mkdir(exist_ok=True)
    return path.replace(target)

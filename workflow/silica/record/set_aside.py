"""Count the runs that were played and that the study no longer uses."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from silica.core.phrases import counted
from silica.record import ledger
from silica.record.identity import identities
from silica.record.ledger import RUN_GLOB
from silica.record.manifest import read_manifest, run_key
from silica.study.study import CLASSICAL, Study, Task

MODEL_DROPPED, CELL_DROPPED = "the model was dropped", "the cell was dropped"
LOWERED = "the run count was lowered"
CHANGED = "a setting, a prompt, the seed or the weights changed"  # where no more is known
REPEATED = "the same run was played again"


class SetAside(NamedTuple):
    model: str
    cell: str
    reason: str
    runs: int


def set_aside(study: Study) -> list[SetAside]:
    """List the runs set aside, whether their files are here, pruned, or left out of an archive."""
    return [
        SetAside(model, cell, reason, runs)
        for model, cell in ledger.ever_played(study.folders)
        for reason, runs in sorted(Counter(_reasons(study, model, cell)).items())
    ]


def total(found: Sequence[SetAside]) -> int:
    return sum(entry.runs for entry in found)


def summary(found: Sequence[SetAside]) -> str:
    """Sum up the runs set aside in one sentence, which is empty if there are none."""
    if not found:
        return ""
    by_reason = Counter[str]()
    for entry in found:
        by_reason[entry.reason] += entry.runs
    reasons = "; ".join(f"{runs:,} because {reason}" for reason, runs in by_reason.most_common())
    were = "was" if total(found) == 1 else "were"
    return f"{counted(total(found), 'further run')} {were} played and set aside: {reasons}."


def _reasons(study: Study, model: str, cell: str) -> Iterator[str]:
    played = ledger.current(study.folders, model, cell)
    if task := study.tasks.get((model, cell)):
        return _within(task, played)
    is_listed = model == CLASSICAL or model in study.models
    return (CELL_DROPPED if is_listed else MODEL_DROPPED for _ in played.runs)


def _within(task: Task, played: ledger.Ledger) -> Iterator[str]:
    manifest = read_manifest(task)
    # A cell that is under way has no manifest yet, and keeps its runs at the top of its folder.
    used = set(manifest["files"] if manifest else (p.name for p in task.folder.glob(RUN_GLOB)))
    if not (unused := set(played.runs) - used):
        return
    longer = replace(task, runs=1 + max(int(name[:4]) for name in unused))
    wanted = identities(longer, manifest["weights"] if manifest else None)
    for name in unused:
        number = int(name[:4])
        if not name.startswith(run_key(number, wanted[number])):
            yield played.changed.get(name, CHANGED)
        else:
            yield LOWERED if number >= task.runs else REPEATED

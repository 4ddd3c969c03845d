"""Stop trying a model that fails alike in several cells in a row, until the next invocation."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from silica.core.errors import SilicaError
from silica.core.files import write_text
from silica.study.study import Task

INVOCATION = "SILICA_INVOCATION"  # set by the workflow: new with each call of Snakemake
NOTES = Path(".snakemake/silica/failures")
ALIKE = 3
DIED = "the job was killed, or llama.cpp aborted"


class Note(BaseModel):
    """How a cell's last job ended. While it runs this says DIED, since an abort runs no handler."""

    invocation: str
    cell: str
    failure: str | None


@contextmanager
def noted(task: Task) -> Iterator[None]:
    """Within the workflow, note how the job ends. Enter while holding the task's lock."""
    invocation = os.environ.get(INVOCATION)
    if not invocation:
        yield
        return

    def note(failure: str | None) -> None:
        text = Note(invocation=invocation, cell=task.cell.name, failure=failure).model_dump_json()
        with suppress(OSError):  # a full disk must not hide the failure itself
            write_text(_path(task), text)

    _refuse_if_hopeless(task, invocation)
    note(DIED)
    try:
        yield
    except Exception as error:
        note(str(error) if isinstance(error, SilicaError) else f"{type(error).__name__}: {error}")
        raise
    note(None)


def last_tried(task: Task) -> int:
    """When the task was last tried, in nanoseconds; 0 if never."""
    try:
        return _path(task).stat().st_mtime_ns
    except OSError:
        return 0


def _refuse_if_hopeless(task: Task, invocation: str) -> None:
    by_kind: dict[str, list[Note]] = defaultdict(list)
    for note in _notes(task):
        if note.invocation != invocation or note.cell == task.cell.name:
            continue
        if note.failure is None:
            by_kind.clear()
        elif note.failure != DIED or not _is_running(task, note.cell):
            by_kind[re.sub(r"\d+", "", note.failure.replace(note.cell, ""))].append(note)
    for alike in by_kind.values():
        if len(alike) >= ALIKE:
            first = alike[0]
            log = task.study.folders.results / f"logs/simulate/{task.model_name}/{first.cell}.log"
            raise SilicaError(
                f"not tried, since {task.model_name} has failed alike in {len(alike)} cells. The "
                f"first was {first.cell}: {first.failure}\n"
                f"See {log}, mend the cause, and run the same command again."
            )


def _notes(task: Task) -> Iterator[Note]:
    """The notes on all cells of the task's model, the oldest first."""
    paths = _path(task).parent.glob("*.json")
    for path in sorted(paths, key=lambda path: path.stat().st_mtime_ns):
        with suppress(ValidationError):
            yield Note.model_validate_json(path.read_bytes())


def _is_running(task: Task, cell: str) -> bool:
    try:
        with FileLock(task.study.folders.runs(task.model_name, cell) / ".lock", timeout=0):
            return False
    except Timeout:
        return True


def _path(task: Task) -> Path:
    # An audit may play other weights under the same model's name.
    weights = task.model.slug if task.model else ""
    return NOTES / task.study.name / task.model_name / weights / f"{task.cell.name}.json"

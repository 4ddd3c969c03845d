"""Save answers as they arrive, so that an interrupted job loses almost no inference.

One line an answer: a CRC, then JSON. Lines are only appended, which is safe on a network file
system, and a torn or damaged line is dropped and its answer worked out again.
"""

import json
import math
import os
import time
import zlib
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from silica.core.errors import SilicaError
from silica.core.files import checksum, digest
from silica.core.processes import note

if TYPE_CHECKING:
    from silica.study.config import Model
    from silica.study.study import Task

FORMAT_VERSION = 1
SYNC_SECONDS = 2.0


def journal_of(task: "Task", model: "Model", adapter: Path | None = None) -> Path:
    """The journal of one of a task's players. The same weights in another format answer anew."""
    from silica.inference.receipt import checksum_of  # the benchmark's kit has no pydantic

    weights = checksum_of(model) or ""
    if task.cell.members or model.format != "chat":
        weights = digest([weights, model.name, model.format])
    if adapter:  # of one fold of a fitted model
        weights = digest([weights, checksum(adapter)])
    return task.folder / f"journal-{weights[:12]}.log"


class Journal:
    """The saved answers of one task. With no `path`, nothing is saved."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.earlier: dict[str, Any] = {}
        self._file: BinaryIO | None = None
        self._synced = time.monotonic()
        if path and path.exists():
            self._load(path)

    def add(self, key: str, answer: Any) -> None:
        if not _is_finite(answer):
            raise SilicaError(
                "the model gave an answer that is not a number, so it was not kept; run the same "
                "command again"
            )
        if self.path is None:
            return
        if self._file is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._file = self.path.open("ab")
            # The line break closes any torn line that an earlier job left.
            self._file.write(b"\n" + _line({"format_version": FORMAT_VERSION}))
        self._file.write(_line({"key": key, "answer": answer}))
        self._file.flush()
        if time.monotonic() - self._synced > SYNC_SECONDS:
            os.fsync(self._file.fileno())
            self._synced = time.monotonic()

    def discard(self) -> None:
        """Delete the journal, once every answer is in a run file."""
        if self._file:
            self._file.close()
        if self.path:
            self.path.unlink(missing_ok=True)

    def _load(self, path: Path) -> None:
        with path.open("rb") as file:
            for number, line in enumerate(file, 1):
                body = line[9:].rstrip(b"\n")
                if line[:8] == b"%08x" % zlib.crc32(body) and body:
                    entry = json.loads(body)
                    if "key" in entry and _is_finite(entry["answer"]):
                        self.earlier.setdefault(entry["key"], entry["answer"])
                elif line.strip():
                    note(f"{path}, line {number} is torn; it is asked again")


def _is_finite(answer: Any) -> bool:
    """Whether an answer has only finite numbers. A stored NaN would fail every rerun."""
    if isinstance(answer, list | tuple):
        return all(map(_is_finite, answer))
    return not isinstance(answer, float) or math.isfinite(answer)


def _line(entry: dict[str, Any]) -> bytes:
    body = json.dumps(entry).encode()
    return b"%08x %s\n" % (zlib.crc32(body), body)

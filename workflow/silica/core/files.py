"""Checksums, and writes that leave either the old file or the whole new one."""

import glob
import hashlib
import io
import json
import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

PARTIAL = f".*.{'[0-9a-f]' * 8}.partial"  # how `replacing` names a file that is not yet whole
SCRATCH = "silica-scratch"  # within a temporary folder, it shows that the folder is ours


def digest(value: Any) -> str:
    """SHA-256 of anything that JSON can hold, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        yield scratch
        with scratch.open("rb+") as file:
            os.fsync(file.fileno())
        scratch.replace(path)
    except OSError as error:
        if error.filename in (None, str(scratch)) and error.strerror:
            error.filename = str(path)
        raise
    finally:
        with suppress(OSError):  # on a read-only disk this would hide the first error
            scratch.unlink()


@contextmanager
def scratch_folder(purpose: Path) -> Iterator[Path]:
    """Yield a temporary folder beside `purpose`, after deleting any that a killed command left."""
    prefix = f".{purpose.name}."
    purpose.parent.mkdir(parents=True, exist_ok=True)
    for left in list(purpose.parent.glob(f"{glob.escape(prefix)}????????.partial/{SCRATCH}")):
        shutil.rmtree(left.parent)
    with tempfile.TemporaryDirectory(".partial", prefix, purpose.parent) as folder:
        (scratch := Path(folder, SCRATCH)).mkdir()
        yield scratch


@contextmanager
def buffered(path: Path) -> Iterator[io.BytesIO]:
    """Yield a buffer that becomes `path`. Polars and matplotlib garble a full disk's error."""
    buffer = io.BytesIO()
    yield buffer
    with replacing(path) as scratch:
        scratch.write_bytes(buffer.getvalue())


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")

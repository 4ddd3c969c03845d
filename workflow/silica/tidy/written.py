"""An export lists its files by checksum, so that the next one replaces those and no others."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from silica.core.errors import SilicaError
from silica.core.files import checksum, write_text

LIST = "silica-export.json"


class Written(BaseModel):
    format_version: Literal[1]
    sha256: dict[str, str]  # by file name


def require_free(folder: Path, names: Iterable[str]) -> list[Path]:
    """Raise if a name is taken by another's file. Return the earlier export's unchanged files."""
    ours = _unchanged(folder)
    for name in (*names, LIST):
        if os.path.lexists(path := folder / name) and path not in ours:
            raise SilicaError(
                f"{path} is in the way: no export lists it, or it was changed since. Nothing was "
                "written. Move that file, or name another folder with --to"
            )
    return ours


def replace(folder: Path, files: list[Path]) -> list[Path]:
    """Move `files` into the folder, in place of all that an earlier export left unchanged."""
    for old in require_free(folder, (path.name for path in files)):
        old.unlink()
    written = Written(format_version=1, sha256={path.name: checksum(path) for path in files})
    write_text(folder / LIST, written.model_dump_json(indent=1))
    return [path.replace(folder / path.name) for path in files]


def _unchanged(folder: Path) -> list[Path]:
    """The list comes last, so that it outlasts its files if their removal is interrupted."""
    try:
        listed = Written.model_validate_json((folder / LIST).read_bytes()).sha256
    except (OSError, ValidationError):
        return []
    there = (path for path in folder.iterdir() if path.name in listed and path.is_file())
    return [*(path for path in there if checksum(path) == listed[path.name]), folder / LIST]

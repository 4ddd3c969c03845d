"""An export lists its files by checksum, so that the next one replaces those and no others."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from silica.core.errors import SilicaError
from silica.core.files import checksum, write_text

LIST = "silica-export.json"


class Written(BaseModel):
    format_version: Literal[1]
    sha256: dict[str, str]  # by file name


def require_free(folder: Path, names: Sequence[str]) -> None:
    """Raise if a name is taken by a file that no export wrote, or that was changed since."""
    _refuse_others(folder, names, _unchanged(folder, names))


def replace(folder: Path, files: list[Path]) -> list[Path]:
    """Move `files` into the folder, in place of all that an earlier export left unchanged."""
    ours = _unchanged(folder, [path.name for path in folder.glob("*")])
    _refuse_others(folder, [path.name for path in files], ours)
    for old in ours:
        old.unlink()
    written = Written(format_version=1, sha256={path.name: checksum(path) for path in files})
    write_text(folder / LIST, written.model_dump_json(indent=1))
    return [path.replace(folder / path.name) for path in files]


def _refuse_others(folder: Path, names: Sequence[str], ours: list[Path]) -> None:
    for name in (*names, LIST):
        if os.path.lexists(path := folder / name) and path not in ours:
            raise SilicaError(
                f"{path} is in the way: no export lists it, or it was changed since. Nothing was "
                "written. Move that file, or name another folder with --to"
            )


def _unchanged(folder: Path, names: Sequence[str]) -> list[Path]:
    """The named files that are as an export wrote them, and last the list, which outlasts them."""
    try:
        listed = Written.model_validate_json((folder / LIST).read_bytes()).sha256
    except (OSError, ValidationError):
        return []
    there = (folder / name for name in names if name in listed and (folder / name).is_file())
    return [*(path for path in there if checksum(path) == listed[path.name]), folder / LIST]

"""The name of every run file that a study ever stored. It outlasts the files themselves."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from silica.core.errors import SilicaError
from silica.core.files import write_text
from silica.core.paths import Folders

SUPERSEDED = "superseded"
DAMAGED = ".damaged"
RUN_FILE = r"^\d{4}-[0-9a-f]{12}-[0-9a-f]{8}\.parquet$"
RUN_GLOB = f"{'[0-9]' * 4}-{'[0-9a-f]' * 12}-{'[0-9a-f]' * 8}.parquet"


class Ledger(BaseModel):
    """The names of all run files ever stored for one model and cell."""

    format_version: Literal[1]
    runs: list[Annotated[str, Field(pattern=RUN_FILE)]]


def ever_played(folders: Folders) -> list[tuple[str, str]]:
    """Each model and cell with a ledger or a folder of runs, whether or not the study lists it."""
    found = {(p.parent.name, p.name) for p in folders.results.glob("runs/*/*/")}
    found |= {(p.parent.name, p.stem) for p in folders.results.glob("ledger/*/[!.]*.json")}
    return sorted(found)


def played(folders: Folders, model: str, cell: str) -> set[str]:
    """The ledger's runs, and any on disk that it lacks, as in a record made before ledgers."""
    return read_ledger(folders.ledger(model, cell)) | on_disk(folders.runs(model, cell))


def on_disk(folder: Path) -> set[str]:
    patterns = (RUN_GLOB, f"{SUPERSEDED}/{RUN_GLOB}", f"{SUPERSEDED}/{RUN_GLOB}{DAMAGED}")
    return {p.name.removesuffix(DAMAGED) for pattern in patterns for p in folder.glob(pattern)}


def enter(folders: Folders, model: str, cell: str, more: Iterable[str] = ()) -> None:
    """Add the runs on disk to the ledger. Nothing is ever taken out."""
    path = folders.ledger(model, cell)
    if (runs := played(folders, model, cell) | set(more)) != read_ledger(path):
        write_text(path, ledger_text(runs))


def ledger_text(runs: set[str]) -> str:
    return Ledger(format_version=1, runs=sorted(runs)).model_dump_json(indent=1)


def read_ledger(path: Path) -> set[str]:
    try:
        return set(Ledger.model_validate_json(path.read_bytes()).runs)
    except FileNotFoundError:
        return set()
    except ValidationError:
        raise SilicaError(
            f"{path} is damaged, or comes from a newer release. Put back a copy, or delete it; "
            "runs whose files are gone are then no longer counted"
        ) from None

"""Every run file that a study ever stored, and why one was superseded. It outlasts the files."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from silica.core.errors import SilicaError
from silica.core.files import write_text
from silica.core.paths import Folders
from silica.record.what_changed import what_changed

SUPERSEDED = "superseded"
DAMAGED = ".damaged"
RUN_FILE = r"^\d{4}-[0-9a-f]{12}-[0-9a-f]{8}\.parquet$"
RUN_GLOB = f"{'[0-9]' * 4}-{'[0-9a-f]' * 12}-{'[0-9a-f]' * 8}.parquet"


class Ledger(BaseModel):
    """The names of all run files ever stored for one model and cell."""

    format_version: Literal[1]
    runs: list[Annotated[str, Field(pattern=RUN_FILE)]]
    changed: dict[str, str] = {}  # by a superseded run, what had changed; older ledgers lack it


def ever_played(folders: Folders) -> list[tuple[str, str]]:
    """Each model and cell with a ledger or a folder of runs, whether or not the study lists it."""
    found = {(p.parent.name, p.name) for p in folders.results.glob("runs/*/*/")}
    found |= {(p.parent.name, p.stem) for p in folders.results.glob("ledger/*/[!.]*.json")}
    return sorted(found)


def played(folders: Folders, model: str, cell: str) -> set[str]:
    """The ledger's runs, and any on disk that it lacks, as in a record made before ledgers."""
    return set(read_ledger(folders.ledger(model, cell)).runs) | on_disk(folders.runs(model, cell))


def on_disk(folder: Path) -> set[str]:
    patterns = (RUN_GLOB, f"{SUPERSEDED}/{RUN_GLOB}", f"{SUPERSEDED}/{RUN_GLOB}{DAMAGED}")
    return {p.name.removesuffix(DAMAGED) for pattern in patterns for p in folder.glob(pattern)}


def current(folders: Folders, model: str, cell: str) -> Ledger:
    """The stored ledger, brought up to date with the files on disk."""
    stored, folder = read_ledger(folders.ledger(model, cell)), folders.runs(model, cell)
    in_use = {path.name[:4]: path for path in sorted(folder.glob(RUN_GLOB))}
    names = {path.name for path in in_use.values()}
    changed = {name: said for name, said in stored.changed.items() if name not in names}
    for path in folder.glob(f"{SUPERSEDED}/{RUN_GLOB}") if in_use else ():
        if path.name not in changed and (said := _compared(path, in_use)):
            changed[path.name] = said
    runs = sorted({*stored.runs, *on_disk(folder)})
    return Ledger(format_version=1, runs=runs, changed=dict(sorted(changed.items())))


def _compared(superseded: Path, in_use: dict[str, Path]) -> str:
    """Hold a run against the one that took its number, or else against the cell's first."""
    from silica.record.runs import read_provenance  # it imports polars

    with suppress(SilicaError):
        old, first = read_provenance(superseded), in_use[min(in_use)]
        return what_changed(old, read_provenance(in_use.get(superseded.name[:4], first)))
    return ""


def enter(folders: Folders, model: str, cell: str, other: Ledger | None = None) -> None:
    """Add the runs on disk to the ledger, and those of another. No run is ever taken out."""
    path, ledger = folders.ledger(model, cell), current(folders, model, cell)
    if other:
        ledger.runs, ledger.changed = (
            sorted({*ledger.runs, *other.runs}),
            other.changed | ledger.changed,
        )
    if ledger != read_ledger(path):
        write_text(path, ledger_text(ledger))


def ledger_text(ledger: Ledger) -> str:
    return ledger.model_dump_json(indent=1, exclude_defaults=True)


def read_ledger(path: Path) -> Ledger:
    try:
        return Ledger.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        return Ledger(format_version=1, runs=[])
    except ValidationError:
        raise SilicaError(
            f"{path} is damaged, or comes from a newer release. Put back a copy, or delete it; "
            "runs whose files are gone are then no longer counted"
        ) from None

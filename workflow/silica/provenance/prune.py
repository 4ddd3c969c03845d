"""Find and delete the runs that a study no longer uses."""

from contextlib import suppress
from pathlib import Path

from silica.record import ledger
from silica.record.ledger import DAMAGED, RUN_GLOB, SUPERSEDED
from silica.study.study import Study

# All that a simulation writes into a cell's folder. Any other file there is the user's.
OURS = (RUN_GLOB, RUN_GLOB + DAMAGED, f"journal-{'[0-9a-f]' * 12}.log", "manifest.json", ".lock")


def unused(study: Study) -> dict[Path, list[Path]]:
    """By folder, the run files that are superseded or that belong to a dropped cell."""
    found = {}
    for cell in sorted(study.folders.results.glob("runs/*/*/")):
        is_dropped = (cell.parent.name, cell.name) not in study.tasks
        for folder in (cell / SUPERSEDED, cell) if is_dropped else (cell / SUPERSEDED,):
            found[folder] = [path for pattern in OURS for path in folder.glob(pattern)]
    return {folder: files for folder, files in found.items() if files}


def delete_unused(study: Study) -> None:
    """Delete the unused files. Their ledgers stay, so the runs are still counted as set aside."""
    for model, cell in ledger.ever_played(study.folders):
        ledger.enter(study.folders, model, cell)
    for folder, files in unused(study).items():
        for path in files:
            path.unlink()
        with suppress(OSError):  # the user keeps files there
            folder.rmdir()

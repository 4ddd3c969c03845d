"""Put an archive's record into the working directory, which already has its study's config."""

from pathlib import Path

from silica.core.files import scratch_folder
from silica.provenance.archive import unpack
from silica.record import ledger
from silica.record.manifest import is_current
from silica.simulation.store import keep_only
from silica.study.study import load_study


def restore(archive: Path) -> None:
    """Add the archive's files that are missing here. Runs made here stay in use while they hold."""
    with scratch_folder(Path("results", archive.name)) as scratch:
        folder = scratch / "record"
        study = load_study(unpack(archive, folder)["study"])
        folders = study.folders
        for task in [task for task in study.tasks.values() if not is_current(task, None)]:
            # The archive's manifest of derived files, such as embeddings, goes with its runs.
            for derived in (folder / folders.results).glob(f"{task.cell.arm}/*.json"):
                derived.relative_to(folder).unlink(missing_ok=True)
            if task.manifest.exists():  # as after an upgrade that changed the study
                keep_only(task.folder, [])
                task.manifest.unlink()
        files = [path for path in (folder / folders.results).rglob("*") if path.is_file()]
        # Manifests last: an interruption must not leave one that lists absent runs.
        for path in sorted(files, key=lambda path: path.suffix == ".json"):
            if not (target := path.relative_to(folder)).exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                path.rename(target)
            elif target == folders.ledger(target.parent.name, target.stem):
                ledger.enter(folders, target.parent.name, target.stem, ledger.read_ledger(path))

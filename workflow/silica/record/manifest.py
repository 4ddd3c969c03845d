"""Say which run files are current. The Snakefile imports this, so it must stay light."""

import hashlib
import json
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from silica import __version__
from silica.core.errors import SilicaError
from silica.core.files import checksum, digest, write_text
from silica.inference.receipt import checksum_of, has_changed, read_receipt
from silica.inference.requests import Conversation
from silica.inference.roster import Weights
from silica.record.identity import identities, recipe
from silica.study.study import Task, study_file

FORMAT_VERSION = 1


def run_key(number: int, identity: str) -> str:
    """How the name of a run's file begins, however often it was played."""
    return f"{number:04d}-{identity}"


def run_file_name(number: int, identity: str, content: bytes) -> str:
    """A run file's name. It ends in the file's checksum, so damage shows without any other file."""
    return f"{run_key(number, identity)}-{hashlib.sha256(content).hexdigest()[:8]}.parquet"


def is_intact(path: Path) -> bool:
    return path.is_file() and path.stem.endswith(checksum(path)[:8])


@cache
def plan_of(task: Task) -> str:
    return digest([recipe(task), task.model and task.model.slug, task.seed(0), task.runs])


def write_manifest(task: Task, weights: str | None, files: list[Path]) -> None:
    manifest: dict[str, Any] = {
        "format_version": FORMAT_VERSION,
        "silica": __version__,
        "plan": plan_of(task),
        "slug": task.model and task.model.slug,
        "weights": weights,
        "files": {path.name: _stamp(path) for path in files},
    }
    if task.cell.members:
        manifest["members"] = {player.slug: player.name for player in task.players}
    write_text(task.manifest, json.dumps(manifest, indent=1))


def read_manifest(task: Task) -> dict[str, Any] | None:
    try:
        manifest = json.loads(task.manifest.read_bytes())
    except (OSError, ValueError):
        return None
    whole = isinstance(manifest, dict) and isinstance(manifest.get("files"), dict)
    return manifest if whole and {"plan", "weights"} <= manifest.keys() else None


def is_current(task: Task, weights: str | None) -> bool:
    """Whether all runs are there, whole, and as the study asks.

    With `weights` None, as when they are not on disk, any weights will do.
    """
    manifest = read_manifest(task)
    return (
        manifest is not None
        and _lists_the_runs(manifest, task)
        and weights in (None, manifest["weights"])
        and all(
            _stamp(task.folder / name) == stamp or is_intact(task.folder / name)
            for name, stamp in manifest["files"].items()
        )
    )


@cache
def is_stale(task: Task) -> bool:
    may_play = task.study.inference and not task.study.is_version_1
    if may_play and any(has_changed(m) or _may_have_seen_a_stray(task, m) for m in task.players):
        return True
    return not is_current(task, weights_of(task))


def weights_of(task: Task) -> str | None:
    """The weights that the task's runs must have. None if any will do, since none can be played."""
    return checksum_of(task.model) if task.model and not task.study.is_version_1 else None


def run_files(task: Task) -> list[Path]:
    """The task's run files, in the order of their numbers."""
    manifest = read_manifest(task)
    if manifest is None or not _lists_the_runs(manifest, task):
        raise SilicaError(
            f"{task.folder} does not hold the runs that the study asks for; "
            f"run `snakemake --cores all --resources gpu=1 --config study={task.study.name}`"
        )
    return [task.folder / name for name in manifest["files"]]


def refuse_to_play_version_1(task: Task) -> None:
    """Raise if a study of version 1 asks for a run that is neither in use nor superseded."""
    if not task.study.is_version_1:
        return
    weights = (task.model and checksum_of(task.model)) or (read_manifest(task) or {}).get("weights")
    stored = {
        path.stem.rpartition("-")[0] for path in task.folder.rglob("*.parquet") if is_intact(path)
    }
    if not stored >= {run_key(*run) for run in enumerate(identities(task, weights))}:
        raise SilicaError(
            f"{study_file(task.study.name)}: version: the record lacks runs of {task.cell.name} by "
            f"{task.model_name}, and version 1 can no longer be played. Undo any change to the "
            "study, or write `version: 2`: cells whose prompts differ are then played again, and "
            "their old runs are kept."
        )


def runs_behind(tasks: list[Task]) -> str:
    """A hash of the run files that the tasks' manifests list, and so of their content."""
    return digest([list((read_manifest(task) or {}).get("files", ())) for task in tasks])


def run_made_with(slug: str) -> tuple[Path, str | None] | None:
    """Find any run here that these weights played, and the member of a mix that they were."""
    for path in sorted(Path().glob("results/*/runs/*/*/manifest.json")):
        with suppress(OSError, ValueError, KeyError, TypeError):
            manifest = json.loads(path.read_bytes())
            member = manifest.get("members", {}).get(slug)
            if manifest["slug"] == slug or member:
                run = next(filter(is_intact, map(path.with_name, manifest["files"])), None)
                return (run, member) if run else None
    return None


def _may_have_seen_a_stray(task: Task, model: Weights) -> bool:
    """Whether a job must look at the model's tokens before the task's runs from 0.1.0 can count."""
    if (manifest := read_manifest(task)) is None or "silica" in manifest:
        return False
    if (receipt := read_receipt(model)) and receipt.has_space_after_control is not None:
        return False
    return _template_has_space_after_marker(model.slug, Path.cwd())


@cache
def _template_has_space_after_marker(slug: str, folder: Path) -> bool:
    from silica.inference.chat import ChatFormat
    from silica.record.runs import recorded  # it imports polars

    chat = recorded(slug).get("chat")
    text = ChatFormat(**chat).render(Conversation("system", "user")) if chat else ""
    return bool(re.search(r"[>\]] ", text))


def _lists_the_runs(manifest: dict[str, Any], task: Task) -> bool:
    """Whether the manifest lists each run that the study asks for, in order, and no other."""
    wanted = [run_key(*run) for run in enumerate(identities(task, manifest["weights"]))]
    listed = [name.rpartition("-")[0] for name in manifest["files"]]
    return manifest["plan"] == plan_of(task) and listed == wanted


def _stamp(path: Path) -> list[int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return [status.st_size, status.st_mtime_ns]

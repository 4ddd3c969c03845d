"""Say which embeddings are current. The Snakefile imports this, so it must stay light.

Each cell's vectors are a file of their own, named after what they were made from, so adding a
cell embeds that cell alone.
"""

import json
from pathlib import Path
from typing import Any

from silica.core.files import digest
from silica.experiments.diffusion.game import DIFFUSION
from silica.experiments.diffusion.world import MOTIVES
from silica.inference.receipt import checksum_of, has_changed
from silica.inference.roster import Weights
from silica.record.identity import reworded
from silica.record.manifest import is_stale, run_files
from silica.study.study import Study, Task

FORMAT_VERSION = 1
MANIFEST = "diffusion/embeddings.json"  # under results/STUDY/


def references(study: Study) -> list[str]:
    """The texts with which messages are compared."""
    section: Any = study.experiments[DIFFUSION]
    news = section.setting().news
    return [*(item.text for item in news.values()), *MOTIVES.values()]


def tasks_of(study: Study) -> list[Task]:
    return [task for task in study.tasks.values() if task.cell.arm == DIFFUSION]


def embedder_of(study: Study) -> Weights | None:
    return getattr(study.experiments.get(DIFFUSION), "embedder", None)


def read_manifest(study: Study) -> dict[str, Any]:
    """The manifest of the embeddings. Empty if there is none that this release can read."""
    try:
        manifest = json.loads((study.folders.results / MANIFEST).read_bytes())
    except (OSError, ValueError):
        return {}
    readable = isinstance(manifest, dict) and manifest.get("format_version") == FORMAT_VERSION
    return manifest if readable else {}


def vectors_path(task: Task, weights: str) -> Path:
    """The file of a cell's vectors. `weights` is the checksum in the embedder's receipt."""
    embedder = embedder_of(task.study)
    sources = [embedder and embedder.slug, weights, references(task.study), FORMAT_VERSION]
    key = digest([sources, [path.name for path in run_files(task)]])[:12]
    path = task.study.folders.results / "diffusion" / f"{task.cell.key}-{key}.parquet"
    if reworded(task) and weights == read_manifest(task.study).get("weights"):
        # Its name came from the news as version 1 worded it.
        stored = path.parent.glob(f"{task.cell.key}-{'?' * len(key)}.parquet")
        return max(stored, key=lambda found: found.stat().st_mtime, default=path)
    return path


def files(study: Study) -> list[Path]:
    weights = read_manifest(study).get("weights", "")
    return [
        *(vectors_path(task, weights) for task in tasks_of(study)),
        study.folders.results / MANIFEST,
    ]


def inputs(study: Study) -> list[str]:
    """The files that embedding needs. While the embeddings hold, it needs none."""
    if (embedder := embedder_of(study)) is None:
        return []
    tasks, weights = tasks_of(study), read_manifest(study).get("weights")
    if (
        weights
        and checksum_of(embedder) in (None, weights)
        and not (study.inference and has_changed(embedder))
        and not any(map(is_stale, tasks))
        and all(path.is_file() for path in files(study))
    ):
        return []
    return [*(str(task.manifest) for task in tasks), str(embedder.receipt)]

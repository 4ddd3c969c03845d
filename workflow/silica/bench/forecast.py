"""What a study will cost, worked out before it starts."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from silica.bench.selftest import projection, shapes
from silica.bench.selftest.projection import Size, Work
from silica.bench.selftest.shapes import Shape
from silica.bench.workload import work
from silica.inference.receipt import on_disk
from silica.inference.roster import Weights
from silica.study.study import Study, Task

RECORD_BYTES = (9_000, 110)  # per run file, and per decision if no prompt repeats
BUFFER_BYTES = 10**9  # llama.cpp's working memory beside the weights and the KV cache
UNKNOWN_CACHE_BYTES = 2 * 10**9


class Bytes(NamedTuple):
    """A model's download and disk sizes. Each is None if the roster lacks its `parameters`."""

    download: float | None
    disk: float | None


def weight_bytes(weights: Weights) -> Bytes:
    if receipt := on_disk(weights):
        return Bytes(0, sum(file.size for file in receipt.files))
    if weights.local and weights.local.is_file():
        return Bytes(0, weights.local.stat().st_size)
    if weights.parameters is None:
        return Bytes(0 if weights.local else None, None)
    disk = weights.gguf_bytes()
    return Bytes(
        0 if weights.local else disk if weights.is_gguf else 2e9 * weights.parameters, disk
    )


def decisions(task: Task) -> int:
    return task.runs * task.cell.most_decisions


def record_bytes(tasks: Sequence[Task]) -> int:
    return sum(RECORD_BYTES[0] * task.runs + RECORD_BYTES[1] * decisions(task) for task in tasks)


def ends(tasks: Sequence[Task]) -> tuple[Work, Work]:
    """Estimate the tasks' work twice: if conventions form, and if none does."""
    formed, never = (projection.total(work(task, form) for task in tasks) for form in (True, False))
    return formed, never


def work_as(name: str, study: Study) -> tuple[Work, Work]:
    """Estimate the named model's work, or the first model's if the study has none of that name."""
    name = name if name in study.models else next(iter(study.models))
    return ends([task for task in study.tasks.values() if task.model_name == name])


def shape_of(weights: Weights, gguf: Path | None) -> Shape | None:
    """The model's shape, from the roster or else from `gguf`, which needs llama.cpp to read."""
    known = shapes.roster().get(weights.name)
    # A study may give a roster model's name to another model.
    if known and math.isclose(known.parameters / 1e9, weights.parameters or 0, rel_tol=0.05):
        return known._replace(quantisation=weights.quantisation)
    return shapes.of_gguf(gguf) if gguf else None


def size_of(weights: Weights, shape: Shape | None) -> Size | None:
    if shape:
        return Size.of(shape)
    return Size(weights.parameters * 1e9) if weights.parameters else None


def nearest(results: Sequence[dict[str, Any]], size: Size, shape: Shape | None) -> dict[str, Any]:
    """The self-test that needs the least scaling. Another quantisation counts as twice the size."""

    def distance(result: dict[str, Any]) -> float:
        tested = Shape(**result["shape"])
        unlike = shape is not None and tested.quantisation != shape.quantisation
        return abs(math.log2(size.in_layers / tested.in_layers)) + unlike - (tested == shape)

    return min(results, key=distance)

"""The memory that a study's models need, on the host and on the GPUs."""

import os

from silica.bench import forecast
from silica.core.errors import SilicaError
from silica.core.room import host_memory
from silica.inference import claim
from silica.inference.roster import BITS_PER_WEIGHT, Weights
from silica.pipeline import planning
from silica.record.manifest import is_stale
from silica.study.study import Study, Task

GIB = 2**30
REPLY_TOKENS = 1024  # the room that a cache has beyond the longest prompt


def check_host(study: Study) -> str:
    """Say what the largest job needs. Raise if weights that stay on the CPU cannot fit at all."""
    limit, tasks = host_memory(), _to_play(study)
    for task in () if planning.gpus(study) else tasks:
        if (weights := sum(_size(player) for player in task.players)) > limit:
            raise SilicaError(
                f"{task.model_name} needs {weights / 1e9:.1f} GB of memory for its weights, and a "
                f"job here may use {limit / 1e9:.1f} GB. Raise that limit, or choose a smaller "
                "`quantisation` or model."
            )
    needed = max((planning.memory(task.model) for task in tasks), default=0) * 1e6
    return f"a job may use {limit / 1e9:.0f} GB, and the largest needs up to {needed / 1e9:.0f} GB"


def check_gpus(study: Study, spare_bytes: list[int]) -> None:
    """Raise if the study requires a GPU and a model cannot lie wholly in what a job would get."""
    if not study.config.requires_gpu or study.config.inference.gpu_layers >= 0:
        return
    jobs = int(os.environ.get(claim.JOBS) or 1)
    room = max(sum(spare_bytes[first::jobs]) for first in range(jobs))
    tasks = sorted(_to_play(study), key=least_on_gpus)  # so that each model's largest comes last
    needs = {task.model_name: least_on_gpus(task) for task in tasks}
    if large := [
        f"{name} needs {need / GIB:.1f} GiB" for name, need in needs.items() if need > room
    ]:
        raise SilicaError(
            f"The GPUs have {room / GIB:.1f} GiB to spare, and {', '.join(large)}. Close what else "
            "uses them, such as a desktop, or choose a smaller `quantisation`. To leave layers on "
            "the CPU, which is far slower, set `inference.gpu_layers`."
        )


def least_on_gpus(task: Task) -> float:
    """Bytes of weights and, if their shape is known, of one KV cache. The engine needs no less."""
    needed = 0.0
    for player in task.players:
        needed += _size(player)
        if _size(player) and (shape := forecast.shape_of(player, None)):
            needed += (task.context + REPLY_TOKENS) * shape.cache_bytes_per_token
            if not shape.tied:  # the input embeddings stay on the host
                needed -= shape.in_output * BITS_PER_WEIGHT[player.quantisation] / 8
    return needed


def _to_play(study: Study) -> list[Task]:
    return [task for task in study.tasks.values() if task.model and is_stale(task)]


def _size(weights: Weights) -> float:
    """A GGUF's bytes; 0 for a server's model, or if nothing says."""
    return (forecast.weight_bytes(weights).disk or 0) if weights.backend.has_weights else 0

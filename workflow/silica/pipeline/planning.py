"""What the Snakefile needs to know.

Snakemake decides by modification times, but a run is stale only when its identity changes. So the
input of a job is chosen here: nothing if its results hold, and else a file that is always new.
"""

import json
import os
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from snakemake.io import ancient

from silica.core import warm
from silica.core.errors import MENDABLE, SilicaError, explained
from silica.core.files import PARTIAL, checksum, digest, write_text
from silica.core.paths import MODELS, PACKAGE, locate
from silica.core.processes import note
from silica.core.reading import read_yaml, validate
from silica.core.room import require_room
from silica.games.language import strays
from silica.games.loading import game_files
from silica.inference import claim
from silica.inference.receipt import is_ready
from silica.inference.roster import Weights
from silica.pipeline.fingerprints import code
from silica.plan.changes import changes
from silica.record.fits import fold_file, folds_of
from silica.record.manifest import is_stale, plan_of, refuse_to_play_version_1, runs_behind
from silica.simulation import failures, sharing
from silica.study.choice import Choice
from silica.study.study import CLASSICAL, Study, Task, load_study

STATE = Path(".snakemake/silica")
NOW = STATE / "now"
DEFAULT_THREADS = 8
JOBS_A_SECOND = 100  # Snakemake's default for --max-jobs-per-timespan
WORTH_WARMING = 20  # jobs
_held: list[Any] = []


@contextmanager
def errors_as_messages() -> Iterator[None]:
    """Print a mendable error's message and exit, since Snakemake would put it under a traceback."""
    try:
        yield
    except MENDABLE as error:
        note(f"\n{explained(error)}")
        raise SystemExit(1) from None


def config_file(workflow: Any) -> Path:
    """The folder's config, once it is known to be within the limits, which Snakemake lacks."""
    path = locate("config/config.yaml")
    if workflow.modifier.is_main_snakefile():
        with errors_as_messages():
            read_yaml(path)
    return path


def open_study(config: dict[str, Any], is_main_process: bool) -> Study:
    with errors_as_messages():
        choice = validate(Choice, config, "config/config.yaml or --config")
        study = replace(load_study(choice.study), inference=choice.inference)
        for task in study.tasks.values():
            plan_of(task)  # renders each cell's prompts, so that a fault in them shows now
        changes(study)  # and one in the frozen plan
        if is_main_process:
            require_room(STATE)
            for stray in strays():
                note(f"Note: {stray}")
            write_text(NOW, uuid.uuid4().hex)
            if (stamp := _stamp(study)) is None or stamp != _text(_token(study)):
                write_text(Path(known_since(study)), uuid.uuid4().hex)
            _clear_partial_files(study)
    # Jobs find this installation's `silica` even when its environment was never activated.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return study


def known_since(study: Study) -> str:
    """A marker file that every analysis job reads, renewed when results come from elsewhere.

    Snakemake notices a changed param only for files that it made here, so the others are rebuilt.
    """
    return str(STATE / f"{study.name}.since")


def weights_argument(study: Study, slug: str) -> str:
    """The settings behind a slug, as JSON, and no others: studies share the same built weights."""
    weights = study.weights[slug]
    keys = {"repository", "file", "revision", "path", "adapter"}
    recipe = weights.model_dump(mode="json", include=keys, exclude_none=True)
    return json.dumps(
        recipe | ({} if weights.is_named_gguf else {"quantisation": weights.quantisation})
    )


def fetch_inputs(weights: Weights) -> list[str]:
    under_way = (weights.folder / "fetched.json").exists()  # go on from there
    return [] if under_way or is_ready(weights) else [str(NOW)]


def forcing(inputs: list[str]) -> list[str]:
    """Add an input that is always new, for a rule that has inputs only while it is out of date."""
    return [str(NOW), *inputs] if inputs else []


def experiment_rules() -> list[str]:
    return sorted(map(str, PACKAGE.glob("experiments/**/rules.smk")))


def simulate_inputs(task: Task) -> list[str]:
    if is_stale(task):
        folds = (fold_file(task.study, task.model_name, fold) for fold in folds_of(task))
        return [str(NOW), *(str(model.receipt) for model in _local(task)), *map(str, folds)]
    # This edge is for those who read the DAG; it must never set off a download.
    return [ancient(str(model.receipt)) for model in _local(task) if is_ready(model)]


def _local(task: Task) -> list[Weights]:
    return [model for model in task.players if model.backend.has_weights]


@cache
def gpus(study: Study) -> int:
    """The GPUs that a model's job asks for. A CUDA build uses one even if the study needs none."""
    engine = find_spec("llama_cpp")
    cuda = engine and engine.origin and any(Path(engine.origin).parent.glob("lib/*ggml-cuda*"))
    return int(study.config.requires_gpu or bool(cuda and study.config.inference.gpu_layers))


def limit_gpu_jobs(workflow: Any) -> None:
    """Allow one job on the GPUs at a time, unless the user or a cluster sets the limit."""
    if not workflow.non_local_exec and "gpu" not in dict(workflow.global_resources.items()):
        workflow.register_resource("gpu", 1)


def gpus_for(task: Task) -> int:
    return gpus(task.study) if _local(task) else 0


def endpoints(weights: Weights | None) -> int:
    return int(bool(weights and any(member.backend.is_metered for member in weights.member_models)))


def threads_for(task: Task, threads: int) -> int:
    return threads if _local(task) else 1


def threads_to_quantise(workflow: Any, threads: int) -> int:
    """The cores left beside simulations. If quantising waited for more, downloads would pass it."""
    return int((workflow.resource_settings.cores or 0) % threads or threads)


def memory(weights: Weights | None) -> int:
    """MB of host memory to ask a cluster for: the weights, and room for caches."""
    members = weights.member_models if weights else ()
    local = [model for model in members if model.backend.has_weights]
    return sum(4000 + round(model.gguf_bytes(assumed=8) / 1e6) for model in local) or 2000


@cache
def queue(study: Study) -> dict[str | Task, int]:
    """The priority of each download, by slug, and of each model's task: one model after another.

    So a first result, or a first fault, comes before the other models are fetched. Cells never
    tried go first, or a few that always fail would stop their model at every invocation. Cells
    that differ only in temperature are kept apart, since one would wait for the other's answers.
    """

    def turn(task: Task) -> tuple[int, float]:
        return failures.last_tried(task), -task.cell.apparatus.temperature

    by_weights: dict[str, list[Task]] = {}
    for task in study.tasks.values():
        if task.model:
            by_weights.setdefault(task.model.slug, []).append(task)
    order: list[str | Task] = []
    for slug in dict.fromkeys([*by_weights, *study.weights]):
        order += [slug, *sorted(by_weights.get(slug, []), key=turn)]
    return {job: len(order) - place for place, job in enumerate(order)}


def priority_of(task: Task) -> int:
    return queue(task.study).get(task, 0)


def aggregate_inputs(study: Study, part: str) -> list[str]:
    inputs = [*(str(task.manifest) for task in study.tasks_in(part)), known_since(study)]
    if not (path := study.folders.outcomes(part)).is_file():
        return inputs
    from silica.record.outcomes import made_from  # it imports polars

    return inputs if made_from(path) == runs_behind(study.tasks_in(part)) else [*inputs, str(NOW)]


def aggregate_key(study: Study, part: str) -> str:
    """A hash of the rules and code that turn this part's runs into outcomes."""
    played = [(t.model_name, t.cell.game.model_dump(mode="json")) for t in study.tasks_in(part)]
    games = [checksum(path) for path in game_files()]
    return digest([played, games, code("silica.record.outcomes")])[:12]


def start(study: Study, workflow: Any, planned: list[tuple[str, dict[str, str]]]) -> None:
    """Before the first job, check that the folder is not in use and the machine will do."""
    to_fetch = [study.weights[keys["slug"]] for rule, keys in planned if rule == "download_model"]
    model_rules = [rule for e in study.experiments.values() for rule in e.model_rules]
    asked = [
        " ".join(keys.values()) or rule
        for rule, keys in planned
        if rule in model_rules or (rule == "simulate" and keys["model"] != CLASSICAL)
    ]
    _stop_polling(workflow)
    if not workflow.non_local_exec:  # a cluster assigns devices, and ends and retries jobs, itself
        os.environ[failures.INVOCATION] = uuid.uuid4().hex
        os.environ[claim.JOBS] = str(workflow.global_resources["gpu"].value or 1)
    with errors_as_messages():
        _lock()
        sharing.begin()
        for folder in _written_to(study, workflow):
            require_room(folder)
        _warm_up(workflow)
        write_text(_token(study), _stamp(study) or "")
        for keys in (keys for rule, keys in planned if rule == "simulate"):
            refuse_to_play_version_1(study.task(keys["model"], keys["cell"]))
        if not (to_fetch or asked):
            return
        if not study.inference:
            raise SilicaError(_refusal(asked))
        from silica.pipeline.preflight import require

        require(study, to_fetch, runs_here=bool(asked) and not workflow.non_local_exec)
    spare_cores = workflow.resource_settings.cores == 1 < (os.cpu_count() or 1)
    if spare_cores and asked and not gpus(study):
        note("Note: --cores 1 gives the model one core; --cores all is faster.")


def _warm_up(workflow: Any) -> None:
    """Import the libraries once for all jobs, if those are many and run in this environment."""
    is_elsewhere = workflow.non_local_exec or workflow.deployment_settings.deployment_method
    if not is_elsewhere and len(list(workflow.dag.needrun_jobs())) >= WORTH_WARMING:
        warm.start()


def _stop_polling(workflow: Any) -> None:
    """Drop Snakemake's default limit on jobs a second, where the jobs at a time are fewer.

    For each finished job it starts a timer that wakes the scheduler every second from then on, so
    that a long study would lose a whole core. No option turns it off.
    """
    limit, settings = workflow.scheduler.job_rate_limiter, workflow.resource_settings
    is_default = limit and (limit.max_jobs, limit.timespan) == (JOBS_A_SECOND, 1)
    if is_default and not (workflow.non_local_exec and (settings.nodes or 0) > JOBS_A_SECOND):
        workflow.scheduler.job_rate_limiter = None


def _written_to(study: Study, workflow: Any) -> list[Path]:
    """The folders of the jobs' outputs and logs, but for those of a workflow that imports ours."""
    jobs = workflow.dag.needrun_jobs()
    folders = {Path(path).parent for job in jobs for path in (*job.output, *job.log)}
    ours = (study.folders.results, study.folders.reports, MODELS)
    return sorted(folder for folder in folders if any(map(folder.is_relative_to, ours)))


def _clear_partial_files(study: Study) -> None:
    """Delete what killed jobs left, unless another Snakemake may be writing it."""
    folders = (study.folders.results, study.folders.reports)
    if left := [path for folder in folders for path in folder.rglob(PARTIAL)]:
        with suppress(Timeout), FileLock(STATE / "lock", timeout=0):
            for path in left:
                # A simulation that outlived its Snakemake still holds the lock of its folder.
                held = path.with_name(".lock")
                with suppress(OSError), FileLock(held, 0) if held.exists() else nullcontext():
                    path.unlink()


def _refusal(asked: list[str]) -> str:
    listed = ", ".join(asked[:5]) + (f" and {len(asked) - 5} more" if len(asked) > 5 else "")
    return (
        f"`inference` is false, but the record lacks work that needs a model: {listed}.\n"
        "Undo any change to the study, or unpack the archive again with the release that packed "
        "it. To run the model instead, add `--config inference=true`."
    )


def _token(study: Study) -> Path:
    return study.folders.results / ".since"


def _stamp(study: Study) -> str | None:
    """The text and modification time of `known_since`. A copy that loses times changes it."""
    path = Path(known_since(study))
    return f"{path.read_text()} {path.stat().st_mtime_ns}" if path.is_file() else None


def _text(path: Path) -> str | None:
    return path.read_text() if path.is_file() else None


def _lock() -> None:
    # Unlike Snakemake's own lock, the system frees this one when its owner dies.
    lock = FileLock(STATE / "lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise SilicaError(
            "another Snakemake is at work in this folder; wait for it, or stop it"
        ) from None
    _held.append(lock)

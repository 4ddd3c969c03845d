"""`silica plan`: what will a study cost?"""

from collections import defaultdict
from typing import TYPE_CHECKING

from silica.cli.options import StudyName, Threads, study_named

if TYPE_CHECKING:
    from silica.study.study import Task

HEADINGS = ("Model", "Cells", "Runs", "Decisions", "Download", "Disk", "Device", "Time left")
NOTES = """\
Decisions is an upper bound: a run that reaches a convention ends early.
Device is the memory for weights, caches and buffers. With ~ it is judged by size alone.
Time left comes from a short trial, one job at a time. A trial needs the GGUF and llama.cpp,
which `silica run models` provides. The estimate takes play to be as varied as chance;
a model that repeats itself is much faster."""


def plan(study: StudyName = None, threads: Threads = None) -> None:
    """Show a study's cells, runs, decisions, downloads, disk, device memory and time."""
    from rich.console import Console
    from rich.table import Table

    from silica import forecast
    from silica.preflight import disk_needed
    from silica.workflow import is_ready, is_stale

    opened = study_named(study)
    tasks = list(opened.tasks.values())
    players = defaultdict(list)
    for task in tasks:
        players[task.model_name, task.model and task.model.slug].append(task)
    table = Table(box=None, pad_edge=False, padding=(0, 1, 0, 0))
    for heading in HEADINGS:
        table.add_column(
            heading, justify="left" if heading == "Model" else "right", overflow="fold"
        )
    for (name, slug), own in players.items():
        model = own[0].model
        variant = model is not None and slug != opened.models[name].slug
        label = f"{name} {model.quantisation}" if model and variant else name
        table.add_row(
            label, *_counts(own), *_costs(own, threads or opened.config.inference.threads)
        )
    sizes = [forecast.weight_bytes(weights) for weights in opened.weights.values()]
    totals = (sum(size[column] or 0 for size in sizes) for column in (0, 1))
    table.add_row("All", *_counts(tasks), *map(_size, totals))
    to_fetch = [weights for weights in opened.weights.values() if not is_ready(weights)]
    console = Console(markup=False, highlight=False)
    console.print(f"{opened.name}: {opened.config.title}", table, sep="\n")
    console.print(
        f"{sum(map(is_stale, tasks))} of {len(tasks)} cells are still to be played.",
        f"Free disk needed: {_size(disk_needed(to_fetch))} for weights and their conversion, and "
        f"about {_size(forecast.record_bytes(tasks))} for the record.",
        *["Give a model's `parameters` to have its sizes counted."] * any(None in s for s in sizes),
        NOTES,
        sep="\n",
    )


def _counts(tasks: list["Task"]) -> list[str]:
    from silica.forecast import decisions

    counts = len(tasks), sum(task.runs for task in tasks), sum(map(decisions, tasks))
    return [f"{count:,}" for count in counts]


def _costs(tasks: list["Task"], threads: int | None) -> list[str]:
    from silica import forecast
    from silica.inference.receipt import verified
    from silica.progress import duration
    from silica.project.engine import is_installed
    from silica.simulate import open_engine
    from silica.workflow import is_ready, is_stale

    model = tasks[0].model
    if model is None or model.endpoint:
        return []
    sizes, to_play = forecast.weight_bytes(model), list(filter(is_stale, tasks))
    resident = None if sizes.disk is None else sizes.disk + forecast.BUFFER_BYTES
    at_hand = model.local if model.is_gguf and model.local and model.local.is_file() else None
    if not (resident and to_play and is_installed() and (at_hand or is_ready(model))):
        device = f"~{_size(resident + forecast.UNKNOWN_CACHE_BYTES)}" if resident else "?"
        return [*map(_size, sizes), device, "no trial" if to_play else "done"]
    roomiest = max(tasks, key=lambda task: task.context)
    trial = forecast.Trial(open_engine(roomiest, at_hand or verified(model).gguf, threads))
    device = _size(resident + trial.cache_bytes(roomiest.context))
    return [*map(_size, sizes), device, duration(sum(map(trial.seconds, to_play)))]


def _size(size: float | None) -> str:
    if size is None:
        return "?"
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"


COMMANDS = [plan]

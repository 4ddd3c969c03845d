"""`silica plan`: show what a study will cost."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from silica.cli import app
from silica.cli.options import StudyName, Threads, study_named

if TYPE_CHECKING:
    from silica.bench.hours import Times
    from silica.study.study import Study, Task

HEADINGS = ("Model", "Cells", "Runs", "Decisions", "Download", "Disk", "Device", "Time left")
NOTES = """\
Decisions is an upper bound: a run that reaches a convention ends early.
Device is the memory for weights, caches and buffers. With ~ it is judged by size alone."""
SCORED = "Scored, it pays once for a repeated prompt, and with `prefill` for each likely reply."


@app.command()
def plan(study: StudyName = None, threads: Threads = None) -> None:
    """Show a study's cells, runs, decisions, downloads, disk, device memory, time and tokens."""
    from rich.console import Console
    from rich.table import Table

    from silica.bench import forecast
    from silica.bench.hours import Times
    from silica.inference.receipt import is_ready
    from silica.pipeline.preflight import check_study, disk_needed, require_as_run_would
    from silica.record.manifest import is_stale
    from silica.study.choice import inference_is_off

    opened = study_named(study)
    check_study(opened)
    tasks = list(opened.tasks.values())
    times = Times(opened, threads)
    players = defaultdict(list)
    for task in tasks:
        players[task.model_name, task.model and task.model.slug].append(task)
    table = Table(box=None, pad_edge=False, padding=(0, 1, 0, 0))
    for heading in HEADINGS:
        table.add_column(
            heading, justify="left" if heading == "Model" else "right", overflow="fold"
        )
    for (name, slug), played in players.items():
        model = played[0].model
        variant = name in opened.models and slug != opened.models[name].slug
        label = f"{name} {model.quantisation}" if model and variant else name
        table.add_row(label, *_counts(played), *_costs(played, times))
    sizes = [forecast.weight_bytes(weights) for weights in opened.weights.values()]
    totals = (sum(size[column] or 0 for size in sizes) for column in (0, 1))
    table.add_row("All", *_counts(tasks), *map(_size, totals), "", times.total())
    to_fetch = [weights for weights in opened.weights.values() if not is_ready(weights)]
    console = Console(markup=False, highlight=False, width=None if sys.stdout.isatty() else 100)
    console.print(f"{opened.name}: {opened.config.title}", table, sep="\n")
    console.print(
        f"{sum(map(is_stale, tasks))} of {len(tasks)} cells are still to be played.",
        f"Free disk needed: {_size(disk_needed(to_fetch))} for weights and their conversion, and "
        f"about {_size(forecast.record_bytes(tasks))} for the record.",
        sep="\n",
    )
    if any(None in size for size in sizes):
        console.print("Give a model's `parameters` to have its sizes counted.")
    if opened.mixes:
        console.print("A mix holds all its members in memory. Its time is not counted.")
    console.print(NOTES, *times.notes(), *_served(opened), sep="\n")
    if not inference_is_off():
        require_as_run_would(opened)


def _served(study: "Study") -> Iterator[str]:
    """Describe the requests and tokens that servers still need, and those used so far."""
    from silica.bench.workload import billed
    from silica.record import served, usage

    metered = [model for model in study.models.values() if model.backend.is_metered]
    for model in metered:
        fitted, requests, sent, written = served.origin_of(study, model).fitted, 0, 0.0, 0.0
        for task in served.tasks_of(study, model):
            if count := usage.requests_left(task).get(model.name):
                (member,) = (one for one in task.member_tasks if one.model_name == model.name)
                each_in, each_out = billed(member, fitted)
                requests += count
                sent, written = sent + count * each_in, written + count * each_out
        if requests:
            yield (
                f"{model.name}, at a request a decision: {requests:,} requests, "
                f"about {round(sent, -2):,.0f} tokens in, and up to {written:,.0f} out."
                + (f" {SCORED}" if model.way == "score" else "")
            )
    yield from (found.sentence for found in served.flaws(study))
    if metered:
        spent = usage.used(study)
        yield (
            f"So far: {spent.requests:,} requests, {spent.prompt_tokens:,} tokens in and "
            f"{spent.completion_tokens:,} out. It stops at {usage.ceiling(study):,} requests "
            "(`inference.max_requests`)."
        )


def _counts(tasks: list["Task"]) -> list[str]:
    from silica.bench.forecast import decisions

    counts = len(tasks), sum(task.runs for task in tasks), sum(map(decisions, tasks))
    return [f"{count:,}" for count in counts]


def _costs(tasks: list["Task"], times: "Times") -> list[str]:
    from silica.bench import forecast
    from silica.inference.installation import is_installed
    from silica.inference.receipt import is_ready, verified
    from silica.record.manifest import is_stale

    model = tasks[0].model
    if model is None or not model.backend.has_weights or model.member_models[1:]:
        return []
    gguf = model.local if model.is_gguf and model.local and model.local.is_file() else None
    gguf = gguf or (verified(model).gguf if is_ready(model) else None)
    shape = forecast.shape_of(model, gguf if is_installed() else None)
    sizes, device = forecast.weight_bytes(model), "?"
    if sizes.disk and shape:
        # One cache to score in, and as much again to write in.
        caches = 2 * max(task.context for task in tasks) * shape.cache_bytes_per_token
        device = _size(sizes.disk + forecast.BUFFER_BYTES + caches)
    elif sizes.disk:
        device = f"~{_size(sizes.disk + forecast.BUFFER_BYTES + forecast.UNKNOWN_CACHE_BYTES)}"
    to_play = list(filter(is_stale, tasks))
    return [*map(_size, sizes), device, times.add(model, shape, to_play) if to_play else "done"]


def _size(size: float | None) -> str:
    if size is None:
        return "?"
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"

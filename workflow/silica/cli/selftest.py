"""`silica selftest`: check and time the engine on this machine's device."""

import json
from typing import Annotated

import typer

from silica.cli import app
from silica.cli.options import Json, Schedule, Threads
from silica.core.processes import note


@app.command()
def selftest(
    shape: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Test at this roster model's size, and estimate its hours."
        ),
    ] = None,
    as_json: Json = False,
    threads: Threads = None,
    schedule: Schedule = "auto",
    cpu: Annotated[bool, typer.Option("--cpu", help="Leave any GPU alone.")] = False,
) -> None:
    """Check and time the engine on this machine, with random weights. Nothing is downloaded."""
    from silica.bench.selftest import launch, projection, shapes, text

    chosen, ends = shapes.SMALL if shape is None else shapes.named(shape), None
    if chosen != shapes.SMALL:
        from silica.bench import forecast
        from silica.bench.selftest.tensors import file_bytes
        from silica.study.study import load_study

        ends = forecast.work_as(chosen.name, load_study("paper"))
        size = file_bytes(chosen) / 1e9
        note(f"testing on {size:.1f} GB of random weights, for some minutes ...")
    result = launch.run(chosen, launch.Settings(threads, schedule, cpu))
    if ends:
        result["paper_hours"] = projection.paper_hours(result, ends)
    print(json.dumps(result, indent=1) if as_json else text.describe(result))

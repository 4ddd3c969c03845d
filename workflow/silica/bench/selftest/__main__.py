"""The process that `launch` starts: it runs the self-test and writes the result to a file."""

import json
import sys
import time
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from silica.bench.selftest.launch import FAILED, RESULT, Settings
from silica.bench.selftest.shapes import SMALL, Shape
from silica.core.errors import SilicaError
from silica.core.processes import note

CONTEXT = 4096  # a study's default


def examine(shape: Shape, settings: Settings, folder: Path) -> dict[str, Any]:
    from silica.bench import battery, trace
    from silica.bench.selftest import agreement, model, speed, store
    from silica.inference import devices, sizing
    from silica.inference.engine import Engine

    traces, gpus = trace.read(), [] if settings.cpu else devices.gpus()
    open_engine = partial(
        Engine, context=CONTEXT, threads=settings.threads, gpu_layers=-1 if gpus else 0
    )
    shallow = shape._replace(layers=min(shape.layers, agreement.LAYERS))
    note(f"comparing answers on {shallow.layers} layers ...")
    gguf, prompts = model.write(shallow, folder), agreement.chosen(traces)
    # Whoever has chosen the exact schedule for a GPU may be avoiding a fault of the packed one.
    schedule = settings.schedule if gpus else "packed"
    tested = agreement.answers(partial(open_engine, gguf, schedule=schedule), prompts)
    exact = agreement.answers(partial(open_engine, gguf, schedule="exact", gpu_layers=0), prompts)
    names = ("the GPU", "the CPU") if gpus else ("the packed schedule", "the exact schedule")
    comparison = agreement.judge(tested, exact, names) | {"layers": shallow.layers}
    if shallow != shape:
        note(f"writing all {shape.layers} layers ...")
        gguf = model.write(shape, folder)
    note("timing ...")
    seconds, began = 0.4 if shape == SMALL else 15, time.perf_counter()
    with open_engine(gguf, schedule=settings.schedule) as engine:
        return {
            "format_version": store.FORMAT_VERSION,
            "date": f"{datetime.now(UTC):%Y-%m-%d}",
            "shape": shape._asdict(),
            "load_seconds": time.perf_counter() - began,
            "comparison": comparison,
            "scoring": speed.scoring(engine, traces["naming"], seconds),
            "writing": speed.writing(engine, seconds / 3),
            "gpus": len(gpus),
            "spare_bytes": [max(0, sizing.spare(gpu)) for gpu in gpus],
            "machine": {"processor": battery.processor()} | engine.about()["engine"],
        }


def main(folder: Path, fields: list[Any], chosen: list[Any], reuse: bool) -> None:
    from silica.bench.selftest import store

    shape, settings = Shape(*fields), Settings(*chosen)
    result = store.kept(settings).get(shape.name) if reuse else None
    # A CPU that has passed stays sound. A GPU's driver and free memory change.
    if not result or result["gpus"]:
        result = examine(shape, settings, folder)
        store.keep(result, settings)
    (folder / RESULT).write_text(json.dumps(result), encoding="utf-8")


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    try:
        main(folder, *json.loads(sys.argv[2]))
    except (SilicaError, OSError) as error:
        note(str(error))
        sys.exit(FAILED)

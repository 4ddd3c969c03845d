"""Estimate the times that `silica plan` shows, from this machine's self-tests."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from silica.bench import forecast
from silica.bench.selftest import launch, projection, shapes
from silica.bench.selftest.shapes import SMALL, Shape
from silica.core.errors import SilicaError
from silica.core.phrases import counted
from silica.inference import installation
from silica.inference.roster import Weights
from silica.simulation.progress import duration
from silica.study.study import Study, Task

RANGE = (
    "Time left is for one job at a time. Its low end has conventions form as among classical "
    "players; its high end has naming and tipping run to the cap. Both take other play to be as "
    "varied as chance and texts to fill their budgets, so a model that repeats itself is faster."
)


class Times:
    def __init__(self, study: Study, threads: int | None) -> None:
        inference = study.config.inference
        self._settings = launch.Settings(
            threads or inference.threads, inference.schedule, inference.gpu_layers == 0
        )
        self._ranges: list[list[float]] = []
        self._used: dict[str, dict[str, Any]] = {}
        self._scaled: list[tuple[float, float]] = []  # weights; how many times the tested ones
        self._lacking: str | None = None
        self._unknown = False

    def add(self, model: Weights, shape: Shape | None, tasks: Sequence[Task]) -> str:
        size = forecast.size_of(model, shape)
        if not (size and self._results):
            self._unknown = True
            return "?"
        result = forecast.nearest(self._results, size, shape)
        tested = Shape(**result["shape"])
        self._used[tested.name] = result
        self._ranges.append([projection.seconds(end, result, size) for end in forecast.ends(tasks)])
        if tested != shape:
            self._scaled.append((size.in_layers, size.in_layers / tested.in_layers))
        return ("" if tested == shape else "~") + _span(self._ranges[-1])

    def total(self) -> str:
        if self._unknown or not self._ranges:
            return "?" if self._unknown else ""
        ends = [sum(end) for end in zip(*self._ranges, strict=True)]
        return ("~" if self._scaled else "") + _span(ends)

    def notes(self) -> list[str]:
        if not self._used:
            return [self._lacking] if self._lacking else []
        machine = next(iter(self._used.values()))["machine"]
        where = machine["device"]
        if where == "CPU":
            where = f"the CPU with {counted(machine['threads'], 'thread')}"
        tests = ", ".join(f"{name} ({result['date']})" for name, result in self._used.items())
        notes = [RANGE, f"It rests on this machine's self-test on {where}, of the shape {tests}."]
        if self._scaled:
            notes.append(self._caveat())
        return notes

    def _caveat(self) -> str:
        weights = sorted(weights for weights, _ in self._scaled)[len(self._scaled) // 2]
        typical = min(shapes.roster().values(), key=lambda shape: abs(shape.in_layers - weights))
        factor = max(factor for _, factor in self._scaled)
        said = "With ~ it is scaled from another shape"
        if SMALL.name in self._used:
            said += (
                f", by up to {factor:,.0f} times. That is very rough, and on a GPU far too long, "
                "since the small model leaves one nearly idle"
            )
        command = f"silica selftest --shape {typical.name}{self._settings.flags}"
        return f"{said}. For a better figure:\n  {command}"

    @cached_property
    def _results(self) -> list[dict[str, Any]]:
        if not installation.is_installed():
            self._lacking = (
                f"Time left needs llama.cpp for a self-test; run `{installation.COMMAND}`."
            )
            return []
        try:
            from silica.bench.selftest import store

            return list(store.kept(self._settings).values()) or [launch.run(SMALL, self._settings)]
        except SilicaError as error:
            self._lacking = f"Time left is unknown, since {error}"
            return []


def _span(ends: Sequence[float]) -> str:
    low, high = map(_rounded, sorted(ends))
    if low == high:
        return low
    return f"{low.removesuffix(' ' + high.split()[-1])}–{high}"


def _rounded(seconds: float) -> str:
    """Put a duration in words. Long ones are rounded to two figures, since they are rough."""
    hours = seconds / 3600
    return duration(seconds) if hours < 10 else f"{float(f'{hours:.2g}'):,.0f} h"

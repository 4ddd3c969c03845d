"""One-shot outcomes as expectations over the recorded distributions, free of sampling noise."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from silica.analysis.results import DIGITS, NOT_RUN, Measured, Number, Results, number
from silica.analysis.served import PARTLY_GENERATED
from silica.experiments.audits.exact import formulas
from silica.experiments.audits.exact.formulas import ByMove
from silica.games.prompt import Prompt
from silica.games.prompter import prompter_for
from silica.record.identity import reworded
from silica.record.manifest import run_files
from silica.record.runs import prompt_of, read_run
from silica.render.table import Entry, absent, shown
from silica.simulation.recorded import replayed
from silica.stats import wasserstein
from silica.study.study import Task

NO_DISTRIBUTION = {
    "reason_first": "the model reasons first, so each decision has a distribution of its own",
    "generate": "the model's replies are generated, so the record holds no distribution",
}
LENDERS = ("*.exact", "*.schedule")  # cells that may hold a second mover's prompt too
COLUMNS = ["system", "user", "opening", "options", "labels", "closing", "probabilities"]
Known = dict[Prompt, dict[int, float]]


@dataclass(frozen=True)
class Bounds(Measured):
    """Bounds on an expectation. They are equal when all that it rests on is known."""

    low: float = math.nan
    high: float = math.nan

    def __sub__(self, other: "Bounds") -> "Bounds":
        return Bounds(
            round(self.low - other.high, DIGITS),
            round(self.high - other.low, DIGITS),
            absent=self.absent or other.absent,
            low_mass=self.low_mass or other.low_mass,
        )


def bounded(found: Bounds, digits: int = 3, sign: str = "") -> Entry:
    """Make a table's entry of one number, or of bounds that are rounded outward."""
    if found.absent:
        return absent(found.absent)
    form, more = f"{sign}.{digits}f", {"low": found.low, "high": found.high}
    if found.low == found.high:
        return Entry(found.low, shown(found.low, form), more, low_mass=found.low_mass)
    unit = 10**digits
    low = math.floor(round(found.low * unit, 6)) / unit
    high = math.ceil(round(found.high * unit, 6)) / unit
    return Entry(None, f"[{shown(low, form)}, {shown(high, form)}]", more, low_mass=found.low_mass)


def expectation(
    weights: ByMove, values: ByMove, low_mass: bool, possible: Mapping[int, ByMove] | None = None
) -> Bounds:
    """A weighted mean. A missing value may be any that is `possible`, or else from 0 to 1."""
    total = math.fsum(weights.values())
    if not total:
        return Bounds(absent="never arises")

    def end(pick: Callable[[Iterable[float]], float]) -> float:
        extremes = {move: pick(possible[move].values() if possible else (0, 1)) for move in weights}
        filled = extremes | values
        return round(math.fsum(w * filled[move] for move, w in weights.items()) / total, DIGITS)

    return Bounds(end(min), end(max), low_mass=low_mass)


class Distributions:
    """What the record holds of one model's distributions in one one-shot cell."""

    def __init__(self, results: Results, model: str, cell: str) -> None:
        self.results, self.model, self.cell = results, model, cell
        self.absent: str | None = NOT_RUN
        if results.played(model, cell):
            self.task = results.study.tasks[model, cell]
            self.game: Any = self.task.cell.game
            self.prompter = prompter_for(self.game, self.task.cell.apparatus)
            if results.has_distributions(model, cell):
                self.absent = self._unknown_opening()
            else:
                self.absent = NO_DISTRIBUTION.get(self.task.way, PARTLY_GENERATED)

    @cached_property
    def first(self) -> ByMove:
        """The probability of each first move, averaged over the players who open."""
        first: ByMove = defaultdict(float)
        for prompt, count in (prompts := self._openings(0)).items():
            for move, probability in self._played[prompt].items():
                first[move] += probability * (count / prompts.total())
        return dict(first)

    def second(self, measure: str) -> ByMove:
        """A measure's expected value after each first move whose answer is on record."""
        values, found = formulas.over_second_moves(self.game)[measure], {}
        for move, decision in formulas.answers_in(self.game).items():
            if answer := self._lent.get(self.prompter.prompt(decision)):
                found[move] = math.fsum(p * values[move][reply] for reply, p in answer.items())
        return found

    def outcome(self, measure: str) -> Bounds:
        """The expectation of the game's measure of that name."""
        if self.absent:
            return Bounds(absent=self.absent)
        low_mass = self.results.is_low_mass(self.model, self.cell, measure)
        if values := formulas.over_first_moves(self.game).get(measure):
            return expectation(self.first, values, low_mass)
        if possible := formulas.over_second_moves(self.game).get(measure):
            answered = {move: weight for move, weight in self.first.items() if move in possible}
            return expectation(answered, self.second(measure), low_mass, possible)
        return Bounds(absent="not a mean over one or two moves")

    def distance(self, other: dict[int, float]) -> Number:
        """The Wasserstein distance to `other` first moves, with each range scaled from 0 to 1."""
        if self.absent:
            return Number(absent=self.absent)
        places = [
            (np.array(list(moves)) - min(moves)) / np.ptp(list(moves))
            for moves in (self.first, other)
        ]
        first = [*self.first.values(), *[0] * len(other)]
        second = [*[0] * len(self.first), *other.values()]
        mass = Number(low_mass=self.results.is_low_mass(self.model, self.cell, self.game.primary))
        return number(wasserstein(np.concatenate(places), first, second), mass)

    def _openings(self, run: int) -> Counter[Prompt]:
        return Counter(map(self.prompter.prompt, formulas.openers(self.game, run).values()))

    def _unknown_opening(self) -> str | None:
        first, *others = map(self._openings, range(formulas.RANDOM_TRIALS))
        known = all(other == first for other in others) and first.keys() <= self._played.keys()
        return None if known else "what the first players are told depends on chance"

    @cached_property
    def _played(self) -> Known:
        return _recorded([self.task])

    @cached_property
    def _lent(self) -> Known:
        """The cell's distributions, and those of other cells for the prompts that it never met."""
        lenders = [
            task
            for task in self.results.study.tasks.values()
            if (task.model_name, task.way) == (self.model, "score")
            and task.cell.apparatus.temperature == self.task.cell.apparatus.temperature
            and task.cell.is_among(*LENDERS)
            and task.cell.matches(*self.results.needs)
            and self.results.has_distributions(self.model, task.cell.name)
        ]
        return _recorded(lenders) | self._played


def _recorded(tasks: Iterable[Task]) -> Known:
    frames = [frame for task in tasks for frame in _runs_of(task)]
    if not frames:
        return {}
    rows = pl.concat(frames).drop_nulls("user").unique(["system", "user"], keep="first")
    return {
        prompt_of(row): dict(zip(row["options"], row["probabilities"], strict=True))
        for row in rows.iter_rows(named=True)
    }


def _runs_of(task: Task) -> Iterator[pl.DataFrame]:
    """Read a task's runs.

    A version 1 run gets today's prompts, since prompts identify situations.
    """
    is_older = bool(reworded(task))
    for run, path in enumerate(run_files(task)):
        if is_older:
            yield replayed(task, run, read_run(path)[0]).select(COLUMNS)
        else:
            yield read_run(path, COLUMNS)[0]

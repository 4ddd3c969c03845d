"""One-shot outcomes as expectations over the recorded distributions, free of sampling noise."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from silica.analysis.results import DIGITS, NOT_RUN, Number, Results, number
from silica.chance import Stream
from silica.games.money_request import MoneyRequest
from silica.games.second_movers import answers_in
from silica.games.ultimatum import REJECT
from silica.prompts import prompter_for
from silica.prompts.base import Prompt
from silica.record.manifest import run_files
from silica.record.runs import prompt_of, read_run
from silica.stats import wasserstein
from silica.study.study import Task

NO_DISTRIBUTION = {
    "reason_first": "the model reasons first, so each decision has a distribution of its own",
    "generate": "the model's replies are generated, so the record holds no distribution",
}
SECOND_MOVES = ("rejection", "returned")
LENDERS = ("*.exact", "*.schedule")  # cells that may hold a second mover's prompt too
COLUMNS = ["system", "user", "opening", "options", "labels", "closing", "probabilities"]
Known = dict[Prompt, dict[int, float]]


@dataclass(frozen=True)
class Bounds:
    """An expectation lies between these, which meet when all that it rests on is known."""

    low: float = math.nan
    high: float = math.nan
    absent: str | None = None
    low_mass: bool = False

    def __sub__(self, other: "Bounds") -> "Bounds":
        return Bounds(
            round(self.low - other.high, DIGITS),
            round(self.high - other.low, DIGITS),
            self.absent or other.absent,
            self.low_mass or other.low_mass,
        )


def expectation(weights: dict[int, float], shares: dict[int, float], low_mass: bool) -> Bounds:
    """The weighted mean of shares, of which a missing one may be anything from 0 to 1."""
    total = math.fsum(weights.values())
    if not total:
        return Bounds(absent="never arises")
    known = math.fsum(weight * shares[move] for move, weight in weights.items() if move in shares)
    unknown = math.fsum(weight for move, weight in weights.items() if move not in shares)
    low, high = (round(end / total, DIGITS) for end in (known, known + unknown))
    return Bounds(low, high, None, low_mass)


class Distributions:
    """What the record holds of one model's distributions in one one-shot cell."""

    def __init__(self, results: Results, model: str, cell: str) -> None:
        self.results, self.model, self.cell = results, model, cell
        self.absent: str | None = NOT_RUN
        if results.played(model, cell):
            self.task = results.study.tasks[model, cell]
            self.game: Any = self.task.cell.game
            self.prompter = prompter_for(self.game, self.task.cell.apparatus)
            self.absent = NO_DISTRIBUTION.get(self.task.way)

    @cached_property
    def first(self) -> dict[int, float]:
        """The probability of each first move."""
        return self._own[self.prompter.prompt(next(self.game.play(Stream()))[0])]

    @cached_property
    def second(self) -> dict[int, float]:
        """By first move, where known: the chance of rejection, or the expected share returned."""
        temperature = self.task.cell.apparatus.temperature
        lenders = [
            task
            for task in self.results.study.tasks.values()
            if (task.model_name, task.way) == (self.model, "score")
            and task.cell.apparatus.temperature == temperature
            and task.cell.matches(*LENDERS)
            and task.cell.matches(*self.results.needs)
        ]
        known = _recorded(lenders) | self._own  # where both have a prompt, the played answer counts
        shares = {}
        for move, decision in answers_in(self.game).items():
            if answer := known.get(self.prompter.prompt(decision)):
                if decision.role == "responder":
                    shares[move] = answer[REJECT]
                else:
                    shares[move] = math.fsum(k * p for k, p in answer.items()) / max(answer)
        return shares

    def outcome(self, measure: str) -> Bounds:
        """The expectation of the game's measure of that name."""
        if self.absent:
            return Bounds(absent=self.absent)
        low_mass = self.results.is_low_mass(self.model, self.cell, measure)
        weights, most = self.first, max(self.first)
        if measure == "returned":  # it is measured only where something was sent
            weights = {sent: weight for sent, weight in weights.items() if sent}
        if measure in SECOND_MOVES:
            return expectation(weights, self.second, low_mass)
        if isinstance(self.game, MoneyRequest):
            return expectation(weights, {r: float(r == most - 3) for r in weights}, low_mass)
        return expectation(weights, {move: move / most for move in weights}, low_mass)

    def distance(self, other: dict[int, float]) -> Number:
        """1-Wasserstein between first moves, each placed from 0 to 1 in its own range."""
        if self.absent:
            return Number(absent=self.absent)
        places = [
            (np.array(list(own)) - min(own)) / np.ptp(list(own)) for own in (self.first, other)
        ]
        first = [*self.first.values(), *[0] * len(other)]
        second = [*[0] * len(self.first), *other.values()]
        mass = Number(low_mass=self.results.is_low_mass(self.model, self.cell, self.game.primary))
        return number(wasserstein(np.concatenate(places), first, second), mass)

    @cached_property
    def _own(self) -> Known:
        return _recorded([self.task])


def _recorded(tasks: Iterable[Task]) -> Known:
    frames = [read_run(path, COLUMNS)[0] for task in tasks for path in run_files(task)]
    if not frames:
        return {}
    rows = pl.concat(frames).drop_nulls("user").unique(["system", "user"], keep="first")
    return {
        prompt_of(row): dict(zip(row["options"], row["probabilities"], strict=True))
        for row in rows.iter_rows(named=True)
    }

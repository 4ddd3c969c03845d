"""Each outcome in every wording, its interval over wordings, and whether that is human."""

import math
from dataclasses import dataclass

import numpy as np

from silica.analysis.levels import Interval, interval
from silica.analysis.results import (
    Number,
    Results,
    Sample,
    Source,
    first_absence,
    number,
)
from silica.experiments.audits.paraphrase.experiment import ParaphraseAudit, rewordings_of
from silica.experiments.audits.paraphrase.game import opens_by_chance
from silica.experiments.audits.paraphrase.outcomes import Outcome, outcomes_of
from silica.experiments.audits.paraphrase.replies import Replies, replies_in
from silica.games.base import Game
from silica.study.anchors import Anchor
from silica.study.cells import BASELINE, Cell

BY_CHANCE = "what the first players are told depends on chance"


@dataclass(frozen=True)
class Reworded:
    """One model's replies to the wordings of one cell."""

    model: str
    cell: Cell
    game: Game
    wordings: list[Replies]

    @property
    def title(self) -> str:
        short = self.game.for_analysis.short or self.game.title
        return short if self.cell.key == BASELINE else f"{short}, {self.cell.key}"

    @property
    def sources(self) -> tuple[Source, ...]:
        return (Source(self.model, rewordings_of(self.cell)),)


@dataclass(frozen=True)
class Spread:
    """One outcome over wordings."""

    outcome: Outcome
    values: list[Number]  # by wording, the canonical one first
    interval: Interval
    anchor: Anchor | None


def reworded(results: Results, model: str) -> list[Reworded]:
    found = []
    for cell in results.study.cells.values():
        name = rewordings_of(cell)
        if ParaphraseAudit.takes(cell) and results.played(model, name):
            game = results.game(name, model).subject
            found.append(Reworded(model, cell, game, replies_in(results, model, name, game)))
    return found


def spreads(results: Results, asked: Reworded) -> list[Spread]:
    requests = results.anchors["requests"]
    people = requests.distribution if requests.cell_name == asked.cell.name else None
    anchors = {
        anchor.measure: anchor
        for anchor in results.level_anchors.values()
        if anchor.cell_name == asked.cell.name and anchor.band
    }
    by_chance, found = opens_by_chance(asked.game), []
    for outcome in outcomes_of(asked.game, people or {}):
        values = [
            Number(absent=BY_CHANCE) if by_chance else _value(results, outcome, replies)
            for replies in asked.wordings
        ]
        mean = over_wordings(values, results.settings.equivalence_level)
        found.append(Spread(outcome, values, mean, anchors.get(outcome.measure)))
    return found


def _value(results: Results, outcome: Outcome, replies: Replies) -> Number:
    if math.isnan(value := outcome.value(replies)):
        return Number(absent="never arises")
    # A second mover's outcome is weighted by first moves, so it rests on both movers' replies.
    masses = [mover.legal_mass for mover in replies.movers[: outcome.movers]]
    return number(value, Number(low_mass=min(masses) < results.settings.low_legal_mass))


def over_wordings(values: list[Number], level: float) -> Interval:
    """The interval of an outcome's mean, with the wordings as the sample."""
    if reason := first_absence(*values):
        return Interval(absent=reason)
    low_mass = any(value.low_mass for value in values)
    return interval(Sample(np.array([v.value for v in values]), low_mass=low_mass), level)

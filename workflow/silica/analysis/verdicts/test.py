"""A test on the means of cells, and the interval that it rests on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from silica.analysis.levels import Interval
from silica.analysis.results import DIGITS, Results, Sample, first_absence, sources_of
from silica.analysis.verdicts.row import Asked
from silica.record.readings import EXPECTED, VALID
from silica.stats.clustered import Estimate
from silica.stats.estimates import share_interval
from silica.study.cells import BASELINE
from silica.study.designs import crossed_key

# Probabilities come before draws. The second reading leaves out the replies that fell back.
READINGS = ((EXPECTED, ""), (VALID, EXPECTED, ""))
NOTHING = Estimate(0)
FALSE_ALARMS = 0.01  # how often sampling alone may pass for a difference between wordings


class Term(NamedTuple):
    """A cell's mean of a measure, by default its primary outcome, with a weight."""

    cell: str
    measure: str | None = None
    weight: float = 1.0
    at: tuple[tuple[int, float], ...] = ()  # of a series: the points to add up, with their weights

    def under(self, perturbation: str) -> "Term":
        game, _, key = self.cell.partition(".")
        return self._replace(cell=f"{game}.{crossed_key(key, perturbation)}")

    def sample(self, results: Results, model: str) -> Sample:
        if not self.at:
            return results.sample(model, self.cell, self.measure)
        if not (series := results.series(model, self.cell, self.measure or "")):
            return Sample(absent=series.absent, sources=series.sources)
        weights = np.array([dict(self.at).get(point, 0) for point in series.at])
        values = np.nan_to_num(series.values) @ weights
        return Sample(values, low_mass=series.low_mass, sources=series.sources)


@dataclass(frozen=True)
class Test:
    """Whether a weighted sum of means lies among the values that are asked for."""

    __test__ = False  # pytest would take it for one of its own

    name: str
    title: str
    quantity: str  # the sum in words, as the subject of a sentence
    terms: tuple[Term, ...]
    asked: Asked
    level: float
    is_effect: bool = False  # of a change in the prompt, and so judged against irrelevant ones
    is_share: bool = False  # of runs that each end in a yes or a no
    earns_tier: bool = False  # from any one model, so that each model is a further try
    favourable: bool = True
    people: Estimate = NOTHING  # added to the sum: their error, or their effect's negative
    limits: tuple[float, float] = (-math.inf, math.inf)  # of what the sum can be
    obstacle: str | None = None  # why no model could pass it in this study

    def tries(self, results: Results) -> int:
        return max(len(results.players(self.terms[0].cell)), 1) if self.earns_tier else 1

    def level_in(self, results: Results) -> float:
        return 1 - (1 - self.level) / self.tries(results)

    def obstacle_in(self, results: Results) -> str | None:
        low, high = self.people.interval(self.level_in(results))
        if self.obstacle or not high - low > self.asked.high - self.asked.low:
            return self.obstacle
        return (
            f"People's own value is known only to within {(high - low) / 2:.2f}, more than "
            f"the margin of {(self.asked.high - self.asked.low) / 2:.2f}, so no model could match."
        )

    def is_played(self, results: Results, model: str) -> bool:
        return all(is_read(results, model, term.cell) for term in self.terms)


class Means(NamedTuple):
    """A mean over runs and its variance, in each of any number of studies."""

    value: np.ndarray
    variance: np.ndarray
    runs: int

    @classmethod
    def of(cls, values: np.ndarray) -> "Means":
        """From `values[study, run]`. One run stands for copies of itself, and has no variance."""
        runs = values.shape[1]
        spread = values.var(axis=1, ddof=min(1, runs - 1)).round(2 * DIGITS - 4)
        return cls(values.mean(axis=1), spread / runs, runs)


def intervals(
    test: Test, terms: Sequence[Means], wordings: Sequence[Means], level: float
) -> np.ndarray:
    """The estimate and Welch's interval, as rows. The spread between wordings counts as error."""
    from scipy.special import chdtri, stdtrit

    if test.is_share:
        [(shares, _, runs)] = terms
        distinct, places = np.unique(shares, return_inverse=True)
        ends = [(share, *share_interval(round(share * runs), runs, level)) for share in distinct]
        return np.array(ends)[places].T
    weights = [term.weight for term in test.terms]
    value = (
        sum(w * means.value for w, means in zip(weights, terms, strict=True)) + test.people.value
    )
    parts = [(w**2 * m.variance, max(m.runs - 1, 1)) for w, m in zip(weights, terms, strict=True)]
    errors: list[tuple[np.ndarray | float, float]] = [
        *parts,
        (test.people.se**2, test.people.freedom),
    ]
    if wordings:
        between = np.var([means.value for means in wordings], axis=0, ddof=1)
        within, freedom = np.mean([means.variance for means in wordings], axis=0), len(wordings) - 1
        # Counting a spread that sampling explains would let noise cost a true effect its verdict.
        is_real = between * freedom > within * chdtri(freedom, FALSE_ALARMS)
        excess = np.where(is_real, np.maximum(between - within, 0), 0)
        errors.append((excess * np.dot(weights, weights), freedom))
    variance = np.asarray(sum(part for part, _ in errors))
    spread = np.asarray(sum(part**2 / freedom for part, freedom in errors))
    welch = np.divide(variance**2, spread, out=np.full_like(variance, np.inf), where=spread > 0)
    distinct, places = np.unique(welch.round(9), return_inverse=True)  # the quantile is slow
    half = np.sqrt(variance) * stdtrit(distinct, (1 + level) / 2)[places]
    return np.clip([value, value - half, value + half], *test.limits).round(DIGITS - 4)


def measured(results: Results, model: str, test: Test) -> tuple[Interval, int]:
    """The test's interval, and the runs that count in it."""
    views = [results.reading(*prefixes) for prefixes in READINGS]
    found = [on_reading(view, model, test) for view in views]
    return spanning([interval for interval, _ in found]), found[0][1]


def spanning(readings: Sequence[Interval]) -> Interval:
    """One interval that holds with and without the replies that fell back."""
    whole, valid = readings
    if not (whole and valid):
        return whole if whole.absent or whole.low_mass else valid
    return replace(whole, low=min(whole.low, valid.low), high=max(whole.high, valid.high))


def on_reading(results: Results, model: str, test: Test) -> tuple[Interval, int]:
    samples = [term.sample(results, model) for term in test.terms]
    sources = sources_of(*samples)
    if (reason := first_absence(*samples)) or min(sample.n for sample in samples) < 2:
        return Interval(absent=reason or "fewer than 2 runs", sources=sources), 0
    terms, others = (
        [Means.of(sample.values[np.newaxis]) for sample in some]
        for some in (samples, wordings(results, model, test))
    )
    value, low, high = intervals(test, terms, others, test.level_in(results))[:, 0].tolist()
    low_mass = any(sample.low_mass for sample in samples)
    found = Interval(value, low, high, low_mass=low_mass, sources=sources)
    return found, sum(sample.n for sample in samples)


def wordings(results: Results, model: str, test: Test) -> list[Sample]:
    """An effect's measure in one game that was put in several ways, if there is such a game."""
    best: list[Sample] = []
    compared = {term.cell for term in test.terms}
    for term in test.terms if test.is_effect else ():
        game = term.cell.partition(".")[0]
        for start in (term, term._replace(cell=f"{game}.{BASELINE}")):
            others = map(start.under, perturbations(results, game, "representation"))
            ways = [start, *(way for way in others if way.cell not in compared)]
            samples = [
                way.sample(results, model) for way in ways if is_read(results, model, way.cell)
            ]
            best = max(best, [s for s in samples if s.n > 1 and not s.low_mass], key=len)
    return best if len(best) > 1 else []


def perturbations(results: Results, game: str, level: str) -> list[str]:
    """The keys of a game's declared cells at one level."""
    cells = results.study.declared.values()
    return [cell.key for cell in cells if cell.game.name == game and cell.arm == level]


def is_read(results: Results, model: str, cell: str) -> bool:
    """Whether the model played the cell, and these results may read it."""
    task = results.study.tasks.get((model, cell))
    return task is not None and task.cell.matches(*results.needs)

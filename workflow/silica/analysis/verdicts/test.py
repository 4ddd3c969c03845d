"""A test on the means of cells, and the interval that it rests on."""

import math
from collections.abc import Callable, Mapping, Sequence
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


class Found(NamedTuple):
    """What a test's verdict rests on."""

    interval: Interval
    runs: int = 0
    is_varied: bool = False  # whether the interval allows for what irrelevant changes do
    is_pooled: bool = False  # whether the estimate is the mean over wordings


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
    follows: tuple[str, ...] = ()  # for an effect within a game: the habits that could explain it
    is_share: bool = False  # of runs that each end in a yes or a no
    earns_tier: bool = False  # from any one model, so that each model is a further try
    favourable: bool = True
    people: Estimate = NOTHING  # added to the sum: their error, or their effect's negative
    limits: tuple[float, float] = (-math.inf, math.inf)  # of what the sum can be
    obstacle: str | None = None  # why no model could pass it in this study
    # It takes the place of the sum over runs, where the units are offers, networks or the like.
    estimator: "Callable[[Results, str, Test], Found] | None" = None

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

    def is_pooled(self, reworded: Mapping[str, object]) -> bool:
        """Whether the whole effect was measured in each wording, so that those are the units."""
        return len(self.terms) == 1 and self.terms[0].cell in reworded

    def runs(self, results: Results, model: str) -> int:
        return sum(results.study.tasks[model, term.cell].runs for term in self.terms)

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
    test: Test, terms: Sequence[Means], reworded: Mapping[str, Sequence[Means]], level: float
) -> np.ndarray:
    """The estimate and Welch's interval, as rows. The spread between wordings counts as error."""
    from scipy.special import stdtrit

    if test.is_share:
        [(shares, _, runs)] = terms
        distinct, places = np.unique(shares, return_inverse=True)
        ends = [(share, *share_interval(round(share * runs), runs, level)) for share in distinct]
        return np.array(ends)[places].T
    weighted = list(zip((term.weight for term in test.terms), terms, strict=True))
    value = sum(weight * means.value for weight, means in weighted)
    errors = [(weight**2 * means.variance, max(means.runs - 1, 1)) for weight, means in weighted]
    if reworded:
        freedom = sum(len(ways) - 1 for ways in reworded.values())
        values = [np.array([way.value for way in ways]) for ways in reworded.values()]
        between = sum(len(each) * each.var(axis=0) for each in values) / freedom
        within = np.mean([way.variance for ways in reworded.values() for way in ways], axis=0)
        # No test first asks whether the wordings differ, since it would miss most that do.
        excess = np.maximum(between - within, 0)
        variance = sum(w**2 * (np.maximum(m.variance, within) + excess) for w, m in weighted)
        if test.is_pooled(reworded):
            [weight], [each] = [term.weight for term in test.terms], values
            value, variance = weight * each.mean(axis=0), weight**2 * (within + excess) / len(each)
        errors = [(np.asarray(variance), freedom)]
    value, parts = value + test.people.value, [*errors, (test.people.se**2, test.people.freedom)]
    total = np.asarray(sum(part for part, _ in parts))
    spread = np.asarray(sum(part**2 / freedom for part, freedom in parts))
    welch = np.divide(total**2, spread, out=np.full_like(total, np.inf), where=spread > 0)
    distinct, places = np.unique(welch.round(9), return_inverse=True)  # the quantile is slow
    half = np.sqrt(total) * stdtrit(distinct, (1 + level) / 2)[places]
    return np.clip([value, value - half, value + half], *test.limits).round(DIGITS - 4)


def measured(results: Results, model: str, test: Test) -> Found:
    """The test's interval, which holds with and without the replies that fell back."""
    estimator = test.estimator or over_runs
    whole, valid = (estimator(results.reading(*prefixes), model, test) for prefixes in READINGS)
    return whole._replace(interval=spanning(whole.interval, valid.interval))


def spanning(one: Interval, other: Interval) -> Interval:
    """The first estimate, with an interval that holds both."""
    if not (one and other):
        return one if one.absent or one.low_mass else other
    return replace(one, low=min(one.low, other.low), high=max(one.high, other.high))


def over_runs(results: Results, model: str, test: Test) -> Found:
    samples = [term.sample(results, model) for term in test.terms]
    if (reason := first_absence(*samples)) or min(sample.n for sample in samples) < 2:
        return Found(Interval(absent=reason or "fewer than 2 runs", sources=sources_of(*samples)))
    reworded = wordings(results, model, test)
    others = {cell: list(map(_means, ways)) for cell, ways in reworded.items()}
    ends = intervals(test, list(map(_means, samples)), others, test.level_in(results))[:, 0]
    low_mass = any(sample.low_mass for sample in samples)
    if is_pooled := test.is_pooled(reworded):
        samples = reworded[test.terms[0].cell]
    found = Interval(*ends.tolist(), low_mass=low_mass, sources=sources_of(*samples))
    return Found(found, sum(sample.n for sample in samples), bool(reworded), is_pooled)


def _means(sample: Sample) -> Means:
    return Means.of(sample.values[np.newaxis])


def wordings(results: Results, model: str, test: Test) -> dict[str, list[Sample]]:
    """An effect's measure in each wording, by the cell: one that it compares, or a baseline."""
    least = 3 if test.follows else 2  # within a game, the prompts say more than two wordings do
    found = {}
    for term in test.terms if test.is_effect else ():
        for start in (term, term._replace(cell=f"{term.cell.partition('.')[0]}.{BASELINE}")):
            ways = ways_of(results, model, start, {term.cell for term in test.terms})
            if len(usable := [way for way in ways if way.n > 1 and not way.low_mass]) >= least:
                found[start.cell] = usable
                break
    return found


def ways_of(results: Results, model: str, term: Term, compared: set[str]) -> list[Sample]:
    """A term's sample in its own cell, and in each other that only puts the game another way.

    Where its own cell puts the options in several orders, each order is one way.
    """
    game = results.game(term.cell)
    orders = game.in_each_order(term.measure or game.primary) if game else ()
    own = [term._replace(measure=measure) for measure in orders] or [term]
    keys = perturbations(results, term.cell.partition(".")[0], "representation")
    ways = [*own, *(way for way in map(term.under, keys) if way.cell not in compared)]
    return [way.sample(results, model) for way in ways if is_read(results, model, way.cell)]


def perturbations(results: Results, game: str, level: str) -> list[str]:
    """The keys of a game's declared cells at one level."""
    cells = results.study.declared.values()
    return [cell.key for cell in cells if cell.game.name == game and cell.arm == level]


def is_read(results: Results, model: str, cell: str) -> bool:
    """Whether the model played the cell, and these results may read it."""
    task = results.study.tasks.get((model, cell))
    return task is not None and task.cell.matches(*results.needs)

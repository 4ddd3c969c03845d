"""A model's choices beside people's: whole distributions, rejection curves, paths and shifts."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from silica.analysis.levels import Interval
from silica.analysis.results import (
    DIGITS,
    NOT_INTERPRETABLE,
    NOT_RUN,
    Measured,
    Number,
    Results,
    Series,
    no_values,
    number,
)
from silica.experiments.audits.distributions.experiment import BASIC, FORMS, Distributions
from silica.experiments.audits.distributions.people import People, scale_of
from silica.experiments.audits.exact import analysis as exact
from silica.games.shipped.money_request import MoneyRequest
from silica.stats.distance import distances

OFFERS, SCHEDULE = "ultimatum.baseline", "offer_schedule.c0"
GIVING = {"gifts": ("dictator.baseline", "games_by_gift"), "offers": (OFFERS, "games_by_offer")}
REQUESTS = {"basic": BASIC} | {form: f"request_variant.{form}" for form in FORMS}
POOLS = {"without_punishment": "public_goods.baseline", "with_punishment": "punishment.baseline"}


@dataclass(frozen=True)
class Choices(Measured):
    """A model's pooled decisions and people's weights, over the same options."""

    options: np.ndarray = field(default_factory=no_values)
    counts: np.ndarray = field(default_factory=no_values)
    human: np.ndarray = field(default_factory=no_values)

    @property
    def n(self) -> int:
        return round(float(self.counts.sum()))

    @property
    def distance(self) -> float:
        return round(float(distances(self.options, self.counts, self.human)[0]), DIGITS)


@dataclass(frozen=True)
class Noise:
    """Distances that sampling alone gives to human samples of a model's size."""

    between: Interval  # of two samples from each other: the median, and the central interval
    limit: float  # that one sample's distance from all the people stays within


@dataclass(frozen=True)
class Curve(Measured):
    rates: dict[int, float] = field(default_factory=dict)  # by offer, where known
    pie: int = 1
    sampled: bool = False  # rates of draws, not probabilities


def settings_of(results: Results) -> Distributions:
    return Distributions.of(results.study) or Distributions()


def moments(options: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """The mean and SD of a distribution."""
    mean = float(np.average(options, weights=weights))
    sd = math.sqrt(np.average((options - mean) ** 2, weights=weights))
    return round(mean, DIGITS), round(sd, DIGITS)


def choices(results: Results, model: str, cell: str, measure: str, people: People) -> Choices:
    """A model's choices beside people's: gifts and offers as shares, and requests as points."""
    series, game = results.series(model, cell, measure), results.game(cell)
    if reason := series.absent or people.obstacle(game):
        return Choices(absent=reason)
    if isinstance(game, MoneyRequest):
        points = options = np.array(game.requests)
        human = np.array([people.observed.values.get(r, 0) for r in game.requests], dtype=float)
    else:
        points = np.arange(scale_of(game) + 1)
        options, human = points / points[-1], people.on(points[-1])
    counts = np.zeros(len(points))
    counts[points.searchsorted(series.at)] = series.total
    return Choices(options, counts, human / human.sum(), low_mass=series.low_mass)


def requests(results: Results, model: str, form: str, people: dict[str, People]) -> Choices:
    return choices(results, model, REQUESTS[form], "decisions_by_request", people[form])


def noise(results: Results, found: Choices) -> Noise:
    """Simulate the distances of human samples as large as the model's, with one seed per size."""
    settings = results.settings
    chance = np.random.default_rng(results.seed("people", found.n))
    one, other = chance.multinomial(found.n, found.human, (2, settings.bootstrap_samples))
    between = distances(found.options, one, other)
    limit = np.quantile(distances(found.options, one, found.human), settings.bootstrap_level)
    return Noise(_central(results, np.median(between), between), round(float(limit), DIGITS))


def likeness(results: Results, found: Choices, limit: float) -> str:
    """Classify what a model shares with people: the distribution, mean, spread or none."""
    if found.low_mass:
        return NOT_INTERPRETABLE
    if found.distance <= limit:
        constants = distances(found.options, np.eye(len(found.options)), found.human)
        # A match means nothing if always making one choice would match too.
        return "distribution" if constants.min() > limit else "too few to tell"
    settings = settings_of(results)
    (mean, sd), (human_mean, human_sd) = (
        moments(found.options, weights) for weights in (found.counts, found.human)
    )
    level = round(abs(mean - human_mean), DIGITS) <= settings.mean_margin
    spread = human_sd / settings.spread_ratio <= sd <= human_sd * settings.spread_ratio
    return (("neither", "spread only"), ("mean only", "mean and spread"))[level][spread]


def human_rejection(minimums: People, shares: np.ndarray) -> np.ndarray:
    """The share of people whose minimum lies above each offer, given as a share of the pie."""
    above = minimums.at / minimums.scale > np.asarray(shares)[:, None] + 1e-12
    return above @ minimums.weights


def rejection_curve(results: Results, model: str, minimums: People) -> Curve:
    found = exact.Distributions(results, model, OFFERS)
    if found.absent == NOT_RUN:
        return Curve(absent=NOT_RUN)
    if reason := minimums.obstacle(found.game):
        return Curve(absent=reason)
    low_mass = results.is_low_mass(model, OFFERS, "rejection")
    if not found.absent:
        return Curve(found.second("rejection"), found.game.pie, low_mass=low_mass)
    cells = [OFFERS, SCHEDULE] if _same_question(results, model) else [OFFERS]
    games, rejected = np.zeros((2, found.game.pie + 1))
    for cell in cells:
        faced = results.series(model, cell, "games_by_offer")
        if faced:
            rates = results.series(model, cell, "rejection_by_offer")
            games[faced.at] += faced.total
            rejected[faced.at] += np.nansum(faced.values * rates.values, axis=0)
    known = {int(offer): float(rejected[offer] / games[offer]) for offer in games.nonzero()[0]}
    absent = None if known else results.series(model, OFFERS, "games_by_offer").absent
    return Curve(known, found.game.pie, sampled=True, absent=absent, low_mass=low_mass)


def rejects_people(curve: Curve, offers: People) -> exact.Bounds:
    """The rejection rate of a responder who faces people's offers."""
    if curve.absent:
        return exact.Bounds(absent=curve.absent)
    return exact.expectation(dict(enumerate(offers.on(curve.pie))), curve.rates, curve.low_mass)


def path(results: Results, model: str, cell: str) -> Series:
    """Contributions by round, marked by the contributors' legal mass and not the punishers'."""
    series = results.series(model, cell, "contribution_by_round")
    low_mass = bool(series) and results.is_low_mass(model, cell, "contribution")
    return replace(series, low_mass=low_mass)


def path_gap(results: Results, model: str, cell: str, people: People) -> Number:
    """The mean over rounds of the absolute gap between mean shares."""
    played = path(results, model, cell)
    if reason := played.absent or people.obstacle(results.game(cell)):
        return Number(absent=reason)
    return number(np.abs(played.mean - people.values / people.scale).mean(), played)


def request_shift(results: Results, basic: Choices, changed: Choices, *key: str) -> Interval:
    """The shift of the mean request. One-shot decisions are independent, so each is resampled."""
    if reason := changed.absent or basic.absent:
        return Interval(absent=reason)
    chance = np.random.default_rng(results.seed("shift", *key))
    size = results.settings.bootstrap_samples
    # SciPy's bootstrap needs each decision, and of people there are only shares, of any number.
    before, after = (
        np.vstack([c.counts, chance.multinomial(c.n, c.counts / c.n, size)]) @ c.options / c.n
        for c in (basic, changed)
    )
    shifts = after - before
    return _central(results, shifts[0], shifts[1:], basic.low_mass or changed.low_mass)


def human_choices(people: People) -> Choices:
    """Treat people as a sample of their own size, so that their shift gets an interval too."""
    return Choices(people.at, people.weights * people.observed.n, people.weights)


def shift_verdict(results: Results, shift: Interval, human: float) -> str:
    if shift.low_mass:
        return NOT_INTERPRETABLE
    if shift.low <= 0 <= shift.high:
        return "none detected"
    if shift.value * human <= 0:
        return "unlike people"
    size, ratio = shift.value / human, settings_of(results).shift_ratio
    if 1 / ratio <= size <= ratio:
        return "as people"
    return "same way, less" if size < 1 else "same way, more"


def _central(results: Results, value: float, draws: np.ndarray, low_mass: bool = False) -> Interval:
    tail = (1 - results.settings.bootstrap_level) / 2
    low, high = np.quantile(draws, [tail, 1 - tail]).round(DIGITS)
    return Interval(round(float(value), DIGITS), float(low), float(high), low_mass=low_mass)


def _same_question(results: Results, model: str) -> bool:
    """Whether the offer schedule puts its offers as the baseline does."""
    if not results.played(model, SCHEDULE):
        return False
    one, other = (results.study.tasks[model, cell].cell for cell in (OFFERS, SCHEDULE))
    rules = [cell.game.model_dump(include={"pie", "outside_option"}) for cell in (one, other)]
    return rules[0] == rules[1] and one.apparatus == other.apparatus

"""Treatment effects: a model's difference between cells beside people's, and how they agree."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from silica.analysis.levels import Interval
from silica.analysis.results import (
    DIGITS,
    NOT_RUN,
    Measured,
    Number,
    Results,
    Sample,
    first_absence,
    number,
    sources_of,
)
from silica.record.readings import EXPECTED
from silica.stats.clustered import Estimate, clustered_mean, weighted_sum
from silica.study.anchors import people_s_effect

NO_PEOPLE, FITTED = "no human data", "fitted to this study"


@dataclass(frozen=True)
class Estimated(Number):
    """A number with its standard error. By default it is exact."""

    se: float = 0.0
    freedom: float = math.inf

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.value, self.se, self.freedom)

    def interval(self, level: float) -> Interval:
        if not self or math.isnan(self.se):
            reason = self.absent or "fewer than 2 runs or clusters"
            return Interval(absent=reason, sources=self.sources)
        low, high = (round(end, DIGITS - 2) for end in self.estimate.interval(level))
        return Interval(self.value, low, high, low_mass=self.low_mass, sources=self.sources)

    def sign(self, level: float) -> int:
        """1 or -1 if the whole interval lies on that side of 0, and otherwise 0."""
        found = self.interval(level)
        return int(found.low > 0) - int(found.high < 0)


def estimated(estimate: Estimate, *evidence: Measured) -> Estimated:
    sources = sources_of(*evidence)
    if reason := first_absence(*evidence):
        return Estimated(absent=reason, sources=sources)
    value, low_mass = round(estimate.value, DIGITS), any(part.low_mass for part in evidence)
    return Estimated(value, estimate.se, estimate.freedom, low_mass=low_mass, sources=sources)


def over_runs(sample: Sample) -> Estimated:
    return estimated(clustered_mean(sample.values) if sample else Estimate(math.nan), sample)


def combined(terms: Iterable[tuple[float, Estimated]]) -> Estimated:
    """The weighted sum of independent numbers: `[(1, a), (-1, b)]` is a less b."""
    listed = list(terms)
    total = weighted_sum((weight, term.estimate) for weight, term in listed)
    return estimated(total, *(term for _, term in listed))


@dataclass(frozen=True)
class Effect:
    """One difference between treatments, in one model and in people."""

    key: str
    title: str
    model: str
    found: Estimated  # the model's
    people: Estimated

    @property
    def gap(self) -> Estimated:
        """The model's effect less people's, with the errors of both."""
        return combined([(1, self.found), (-1, self.people)])


@dataclass(frozen=True)
class Agreement:
    """One model's effects against people's."""

    effects: int  # those known for both
    clear: int  # of them, those whose interval in people lies on one side of 0
    same_sign: Number  # of the clear ones, how many have the model's interval on that side
    opposite_sign: Number  # and how many on the other
    correlation: Number  # Pearson's
    slope: Number  # of the model's on people's, through 0: 1 is people's size, 0 is no effect


def agreement(effects: Sequence[Effect], level: float) -> Agreement:
    known = [effect for effect in effects if effect.gap]
    if not known:
        none = Number(absent=first_absence(*(effect.gap for effect in effects)) or NO_PEOPLE)
        return Agreement(0, 0, none, none, none, none)
    evidence = [effect.found for effect in known]
    signs = [e.found.sign(level) * e.people.sign(level) for e in known]
    model, people = np.array([(e.found.value, e.people.value) for e in known]).T
    correlation = slope = Number(absent="no effect in people")
    if people.any():
        slope = number(model @ people / (people @ people), *evidence)
    if len(known) < 3:
        correlation = Number(absent="fewer than 3 effects")
    elif min(np.ptp(model), np.ptp(people)) < 10.0 ** (2 - DIGITS):
        correlation = Number(absent="the effects do not vary")
    else:
        correlation = number(np.corrcoef(model, people)[0, 1], *evidence)
    same, opposite = (number(signs.count(sign), *evidence) for sign in (1, -1))
    clear = sum(bool(effect.people.sign(level)) for effect in known)
    return Agreement(len(known), clear, same, opposite, correlation, slope)


def custom_effects(results: Results) -> list[Effect]:
    """Each effect in `config/own.yaml`, for each model. The target `needs` "own:effects".

    `people` is absent where the effect names no human data, and `found` where it was not run.
    """
    return [custom_effect(results, m, name) for name in results.effects for m in results.models]


def custom_effect(results: Results, model: str, name: str) -> Effect:
    planned = results.effects[name]
    weights = {f"{planned.game}.{key}": weight for key, weight in planned.weights.items()}
    found = Estimated(absent=NOT_RUN)
    if all((model, cell) in results.study.tasks for cell in weights):
        scored = results.reading(EXPECTED, "")
        means = (over_runs(scored.sample(model, cell, planned.measure)) for cell in weights)
        found = combined(zip(weights.values(), means, strict=True))
    theirs = people_s_effect(name, results.anchors)
    fitted = results.study.models[model].fitted
    if found and theirs and fitted and fitted.to_own_file and planned.game in fitted.games:
        found = Estimated(absent=FITTED)  # its runs come from the fit to all of these people
    people = estimated(theirs) if theirs else Estimated(absent=NO_PEOPLE)
    return Effect(name, planned.title, model, found, people)

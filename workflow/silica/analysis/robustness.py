"""RQ2: how far perturbations move a result, and how far apart the models are."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from silica.analysis.results import (
    NOT_RUN,
    Check,
    Number,
    Results,
    Sample,
    check,
    number,
    sources_of,
)
from silica.stats.estimates import i_squared
from silica.study.analysis import Analysis

Rule = Callable[[Results, str, str], Check]  # of one model in one cell


@dataclass(frozen=True)
class Spread:
    models: int
    lowest: Number
    highest: Number
    sd: Number
    i_squared: Number


def delta_max(results: Results, model: str, game: str, level: str) -> Number:
    baseline = results.sample(model, f"{game}.baseline")
    cells = [results.sample(model, c.name) for c in results.played_by(model, f"{game}.{level}")]
    present = [sample for sample in cells if sample]
    if not present:
        return Number(absent=cells[0].absent if cells else NOT_RUN)
    means = [sample.mean for sample in (baseline, *present)]
    return number(max(means) - min(means), baseline, *present)


def has_human_sign(results: Results, model: str, cell: str) -> Check:
    if cell.startswith("naming."):
        formed = results.sample(model, cell, "convention")
        return check(formed.mean >= results.settings.majority, formed)
    change = results.sample(model, cell, "change")
    return check(change.mean < -results.settings.sign_margin, change)


def stability(
    results: Results, model: str, game: str, level: str, holds: Rule = has_human_sign
) -> Number:
    """S: the share of the baseline and one level's cells in which the result holds."""
    baseline = holds(results, model, f"{game}.baseline")
    cells = [holds(results, model, c.name) for c in results.played_by(model, f"{game}.{level}")]
    if not (perturbed := share_met(cells)):
        return perturbed
    return number(share_met([baseline, *cells]).value, share_met([baseline]), perturbed)


def is_stable(shares: Sequence[Number], settings: Analysis) -> Check:
    """Whether S, which `shares` gives for each level, is high enough at every level."""
    return check(all(share.value >= settings.stability for share in shares), *shares)


def share_met(checks: Sequence[Check]) -> Number:
    """The share of the possible checks whose rule holds, marked if any has a low legal mass."""
    if made := [found for found in checks if found or found.by_the_rule is not None]:
        mark = Number(low_mass=any(found.low_mass for found in made), sources=sources_of(*made))
        return number(fmean(bool(found.met or found.by_the_rule) for found in made), mark)
    return Number(absent=checks[0].absent if checks else NOT_RUN)


def extremes(samples: Sequence[Sample]) -> tuple[Number, Number]:
    """The lowest and the highest mean among the samples that are present."""
    present = [sample for sample in samples if sample] or samples[:1]
    lowest, highest = (pick(present, key=lambda sample: sample.mean) for pick in (min, max))
    return number(lowest.mean, lowest), number(highest.mean, highest)


def spread(results: Results, game: str) -> Spread:
    samples = [results.sample(model, f"{game}.baseline") for model in results.models]
    present: list[Sample] = [sample for sample in samples if sample]
    if not present:
        return Spread(0, *[Number(absent=samples[0].absent)] * 4)
    sd = inconsistency = Number(absent="one model")
    if len(present) > 1:
        sd = number(stdev(sample.mean for sample in present), *present)
        inconsistency = Number(absent="fewer than 2 runs")
        if all(sample.n > 1 for sample in present):
            floor = results.settings.variance_floor
            inconsistency = number(i_squared([s.values for s in present], floor), *present)
    return Spread(len(present), *extremes(present), sd, inconsistency)

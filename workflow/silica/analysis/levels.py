"""RQ1: levels and directions, and the paper's own rules for holding them against people's."""

import math
from dataclasses import dataclass, replace

import numpy as np

from silica.analysis.results import (
    DIGITS,
    GAMES,
    Check,
    Number,
    Results,
    Sample,
    Series,
    check,
    first_absence,
    number,
    sources_of,
)
from silica.games.catalogue import shipped_games
from silica.stats.clustered import clustered_mean, weighted_sum
from silica.stats.distance import distances
from silica.stats.estimates import (
    bootstrap_interval,
    is_equivalent,
    share_interval,
    spearman,
)
from silica.study.anchors import Anchor


@dataclass(frozen=True)
class Interval(Number):
    low: float = math.nan
    high: float = math.nan


def directions() -> dict[str, str]:
    """The direction in which people's behaviour changes over a run, by game."""
    facts = {game: shipped_games()[game].for_analysis for game in GAMES}
    return {game: known.direction for game, known in facts.items() if known.direction}


def measure_of(results: Results, anchor: str) -> str | None:
    last = anchor == "punished_contribution" and results.settings.punishment_anchor_rounds == "last"
    return "last_round" if last else results.anchors[anchor].measure


def level(results: Results, model: str, anchor: str, cell: str | None = None) -> Sample:
    cell = cell or results.anchors[anchor].cell_name
    return results.sample(model, cell, measure_of(results, anchor))


def interval(sample: Sample, level: float, less: Sample | None = None) -> Interval:
    """A mean with Student's interval; or its difference from that of `less`, with Welch's."""
    samples = [sample] if less is None else [sample, less]
    sources, low_mass = sources_of(*samples), any(each.low_mass for each in samples)
    if min(each.n for each in samples) < 2:
        return Interval(absent=first_absence(*samples) or "fewer than 2 runs", sources=sources)
    found = weighted_sum(zip((1, -1), (clustered_mean(s.values) for s in samples), strict=False))
    low, high = (round(end, DIGITS - 2) for end in found.interval(level))
    return Interval(round(found.value, DIGITS), low, high, low_mass=low_mass, sources=sources)


def of_share(sample: Sample, confidence: float) -> Interval:
    """A share's interval, kept within 0 to 1. The share of runs with a convention gets Wilson's."""
    found = interval(sample, confidence)
    if found and any(source.measure == "convention" for source in sample.sources):
        low, high = share_interval(int(sample.values.sum()), sample.n, confidence)
        return replace(found, low=low, high=high)
    return replace(found, low=max(found.low, 0), high=min(found.high, 1)) if found else found


def equivalence(results: Results, model: str, anchor: str, cell: str | None = None) -> Check:
    """Whether two one-sided tests put the mean in the anchor's band, edges included."""
    band = results.anchors[anchor].band
    if band is None:
        return Check(absent="no margin")
    sample = level(results, model, anchor, cell)
    if sample.n < 2:
        return Check(absent=sample.absent or "fewer than 2 runs")
    confidence = results.settings.equivalence_level
    if not band[0] <= sample.mean <= band[1]:
        return check(False, sample)
    if results.resampled:  # the same rule, without the milliseconds that pingouin takes
        found = interval(sample, confidence)
        return check(band[0] <= found.low and found.high <= band[1], sample)
    return check(is_equivalent(sample.values, band, confidence), sample)


def in_band(results: Results, model: str, anchor: str, cell: str | None = None) -> Check:
    """Whether the mean, ignoring its interval, lies in the human band."""
    band, sample = results.anchors[anchor].band, level(results, model, anchor, cell)
    return check(band[0] <= sample.mean <= band[1], sample) if band else Check(absent="no margin")


def effect(results: Results, model: str, cell: str) -> Number:
    """The median change over a run; in the naming game, the share of runs with a convention."""
    if cell.startswith("naming."):
        formed = results.sample(model, cell, "convention")
        return number(formed.mean, formed)
    change = results.sample(model, cell, "change")
    return number(change.median, change)


def direction(results: Results, model: str, cell: str) -> Check:
    found, settings = effect(results, model, cell), results.settings
    if cell.startswith("naming."):
        return check(found.value >= settings.majority, found)
    return check(found.value <= -settings.direction_margin and found.value < 0, found)


def distance(results: Results, model: str, counts: str = "decisions_by_request") -> Interval:
    """The distance of the pooled 11–20 requests from people's, with a bootstrap over runs."""
    cell = "money_request.baseline"
    series = results.series(model, cell, counts)
    if not series:
        return Interval(absent=series.absent)
    human = results.anchors["requests"].distribution or {}
    support = np.array(results.game(cell).requests)
    if not set(human) <= set(support):
        return Interval(absent="the requests are not the anchor's")
    return _pooled_distance(results, model, series, support, human)


def distance_of_chance(results: Results) -> float:
    """The distance of uniform play's 11–20 requests from people's."""
    support = np.array(results.game("money_request.baseline").requests)
    people = [(results.anchors["requests"].distribution or {}).get(choice, 0) for choice in support]
    return float(distances(support, np.ones(len(support)), np.array(people))[0])


def distance_in_choices(results: Results, model: str, anchor: Anchor) -> Interval:
    """The distance from an anchor's distribution, unscaled, as the range of choices is unknown."""
    series = results.series(model, anchor.cell_name, anchor.measure or "")
    if not series:
        return Interval(absent=series.absent)
    human = anchor.distribution or {}
    support = np.union1d(series.at, list(human))
    found, width = _pooled_distance(results, model, series, support, human), float(np.ptp(support))
    return replace(found, value=found.value * width, low=found.low * width, high=found.high * width)


def _pooled_distance(
    results: Results, model: str, series: Series, support: np.ndarray, human: dict[int, float]
) -> Interval:
    settings = results.settings
    counts = np.zeros((len(series.values), len(support)))
    counts[:, support.searchsorted(series.at)] = np.nan_to_num(series.values)
    people = np.array([human.get(choice, 0) for choice in support])
    ends = bootstrap_interval(
        counts,
        lambda runs: distances(support, runs.sum(axis=-2), people),
        settings.bootstrap_level,
        settings.bootstrap_samples,
        results.seed(model, "bootstrap"),
    )
    value = float(distances(support, counts.sum(axis=0), people)[0])
    return Interval(value, *ends, low_mass=series.low_mass, sources=series.sources)


def punishment_gain(results: Results, model: str) -> Number:
    """The median last-round contribution with punishment, less that without."""
    without, given = (
        results.sample(model, f"{game}.baseline", "last_round")
        for game in ("public_goods", "punishment")
    )
    return number(given.median - without.median, given, without)


def punishment_raises(results: Results, model: str) -> Check:
    gain = punishment_gain(results, model)
    return check(gain.value >= results.settings.punishment_margin and gain.value > 0, gain)


def spending_and_change(results: Results) -> tuple[Number, Number, int]:
    """Correlate points spent with the last round's change across models. Return ρ, p and n."""
    pairs = []
    for model in results.models:
        spent = results.sample(model, "punishment.baseline", "points_spent")
        given = results.sample(model, "punishment.baseline", "last_round")
        without = results.sample(model, "public_goods.baseline", "last_round")
        if change := number(given.mean - without.mean, spent, given, without):
            pairs.append((spent.mean, change))
    points, changes = [spent for spent, _ in pairs], [change.value for _, change in pairs]
    if len(pairs) < 3 or len(set(points)) == 1 or len(set(changes)) == 1:
        none = Number(absent="fewer than 3 models" if len(pairs) < 3 else "the models do not vary")
        return none, none, len(pairs)
    rho, p = spearman(points, changes)
    return number(rho, *(change for _, change in pairs)), Number(p), len(pairs)

"""The power of our rank test and of our equivalence rule, and the runs that reach a given power."""

import math
from bisect import bisect_left
from collections.abc import Callable
from functools import cache

import numpy as np
import scipy  # it loads each of its parts on first use

from silica.core.chance import seed_of
from silica.stats.ranks import rank_test

MAX_RUNS = 10_000  # as in a study file
SIMULATED_RUNS = 20  # beyond, a formula is as good
DRAWS = 20_000  # the standard error of a simulated power is then at most 0.004
NODES = 400


def runs_needed(power_at: Callable[[int], float], power: float, least: int) -> int | None:
    """The fewest runs that reach `power`, or None if `MAX_RUNS` do not."""
    low = high = least
    while power_at(high) < power:
        if high >= MAX_RUNS:
            return None
        low, high = high + 1, min(2 * high, MAX_RUNS)
    return low + bisect_left(range(low, high), True, key=lambda runs: power_at(runs) >= power)


def rank_power(runs: int, effect: float, alpha: float) -> float:
    """The rank test's power for two arms of `runs` normal values, `effect` SDs apart."""
    if runs <= SIMULATED_RUNS:
        return float(_least_detected(runs, alpha).searchsorted(effect)) / DRAWS
    # The test rejects when few pairs are in the wrong order. The null distribution of their number
    # has lighter tails than the normal, for which Cornish and Fisher's term corrects.
    z, kurtosis = scipy.stats.norm.ppf(alpha / 2), -1.2 * (3 * runs + 2) / (runs * (2 * runs + 1))
    reach = (z + kurtosis * (z**3 - 3 * z) / 24) * runs * math.sqrt((2 * runs + 1) / 12)
    critical = max(0, math.floor(runs**2 / 2 + reach - 0.5) + 0.5) / runs**2
    # Under the shift their share is skewed, so it is taken as beta with its exact two moments.
    # `both`: the chance that two pairs with a value in common are both wrong.
    edge = -min(effect, 8) / math.sqrt(2)
    wrong = scipy.stats.norm.cdf(edge)
    both = wrong - 2 * scipy.special.owens_t(edge, 1 / math.sqrt(3))
    size = runs**2 / (1 + 2 * (runs - 1) * (both - wrong**2) / (wrong * (1 - wrong))) - 1
    return float(scipy.stats.beta.cdf(critical, wrong * size, (1 - wrong) * size))


@cache
def binary_power(runs: int, one: float, other: float, alpha: float) -> float:
    """The rank test's exact power for two arms whose runs succeed with these chances."""
    low, high = sorted((one, other))
    reach = 3 * math.sqrt(runs) + 3  # six SDs or more, past which no outcome matters
    counts = np.arange(max(0, int(runs * low - reach)), min(runs, int(runs * high + reach)) + 1)
    ways = scipy.stats.binom.logpmf(counts, runs, 0.5)
    first, second = np.indices((len(counts), len(counts)))
    # Given the total of successes, the first arm's count is hypergeometric. SciPy's `hypergeom`
    # is too slow for this many totals.
    null = np.full((2 * len(counts) - 1, len(counts)), -np.inf)
    null[first + second, first] = ways[first] + ways[second]
    tail = scipy.special.softmax(null, axis=1).cumsum(axis=1)[first + second, first]
    lower, higher = scipy.stats.binom.pmf(counts, runs, [[low], [high]])
    return float(lower @ (2 * tail < alpha - 1e-12) @ higher)


def equivalence_power(
    runs: int, mean: float, sd: float, band: tuple[float, float], level: float
) -> float:
    """The chance that Student's interval of normal runs lies in `band`, over the sample's SD."""
    if not sd:
        return float(band[0] <= mean <= band[1])
    error = sd / math.sqrt(runs)
    reach = _reaches(runs, level)
    low, high = ((end - mean) / error for end in band)
    inside = scipy.stats.norm.cdf(high - reach) - scipy.stats.norm.cdf(low + reach)
    return float(np.maximum(inside, 0).mean())


def sd_limit(sd: float, runs: int, assurance: float) -> float:
    """The one-sided upper confidence limit of a normal sample's SD."""
    return sd * math.sqrt((runs - 1) / scipy.stats.chi2.isf(assurance, runs - 1))


def share_limit(successes: int, runs: int, assurance: float) -> float:
    """Clopper and Pearson's one-sided upper confidence limit of a chance; `successes` < `runs`."""
    return float(scipy.stats.beta.ppf(assurance, successes + 1, runs - successes))


@cache
def _reaches(runs: int, level: float) -> np.ndarray:
    """Equally likely half-widths of the interval, in true standard errors."""
    ratios = scipy.stats.chi2.isf((np.arange(NODES) + 0.5) / NODES, runs - 1) / (runs - 1)
    return scipy.stats.t.ppf((1 + level) / 2, runs - 1) * np.sqrt(ratios)


@cache
def _least_detected(runs: int, alpha: float) -> np.ndarray:
    """For each simulated pair of arms, the shift from which on the test finds it; sorted.

    The test rejects once few enough pairs are in the wrong order. So that shift is an order
    statistic of the pairs' differences, and one simulation serves every effect.
    """

    def fails(wrong: int) -> bool:
        places = np.arange(runs)
        arm = wrong // runs + (places < wrong % runs) - (places + 1) / (runs + 1)
        return rank_test(arm, places).p >= alpha

    allowed = bisect_left(range(runs**2 // 2), True, key=fails) - 1
    if allowed < 0:
        return np.full(DRAWS, np.inf)
    chance = np.random.default_rng(seed_of("power", runs))
    one, other = chance.standard_normal((2, DRAWS, runs), dtype=np.float32)
    gaps = (one[:, :, None] - other[:, None, :]).reshape(DRAWS, -1)
    place = runs**2 - 1 - allowed
    gaps.partition(place, axis=1)
    return np.sort(gaps[:, place]).astype(float)

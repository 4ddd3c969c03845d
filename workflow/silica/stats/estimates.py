"""Intervals, equivalence, heterogeneity and correlation.

SciPy and pingouin take seconds to import, so each function imports what it uses.
"""

from collections.abc import Callable, Sequence

import numpy as np

NOISE = 1e-10  # a difference below this is floating point's, and not the data's


def bootstrap_interval(
    runs: np.ndarray, statistic: Callable[..., np.ndarray], level: float, resamples: int, seed: int
) -> tuple[float, float]:
    """The percentile interval of `statistic`, which takes a stack of resamples of `runs`."""
    from scipy.stats import bootstrap

    if len(runs) == 1:  # which SciPy refuses
        return (float(statistic(runs[np.newaxis])[0]),) * 2
    low, high = bootstrap(
        [np.arange(len(runs))],
        lambda drawn, axis: statistic(runs[drawn]).astype(float),
        n_resamples=resamples,
        batch=200,
        confidence_level=level,
        method="percentile",
        rng=seed,
    ).confidence_interval
    return float(low), float(high)


def is_equivalent(values: np.ndarray, band: tuple[float, float], level: float) -> bool:
    """Whether two one-sided t tests put the mean in `band`, as its interval at `level` would."""
    import pingouin

    centre, margin = (band[0] + band[1]) / 2, (band[1] - band[0]) / 2
    if np.ptp(values) < NOISE:  # t is undefined, or made of rounding errors
        return bool(abs(values.mean() - centre) < margin + NOISE)
    return bool(pingouin.tost(values, centre, margin)["pval"].iloc[0] < (1 - level) / 2 + NOISE)


def i_squared(samples: Sequence[np.ndarray], variance_floor: float) -> float:
    """Higgins and Thompson's I² of the samples' means. The floor keeps a constant sample finite."""
    means = np.array([sample.mean() for sample in samples])
    weights = np.array([len(s) / max(s.var(ddof=1), variance_floor) for s in samples])
    q = float(weights @ (means - np.average(means, weights=weights)) ** 2)
    freedom = len(samples) - 1
    return (q - freedom) / q if q > freedom else 0.0


def spearman(x: Sequence[float], y: Sequence[float]) -> tuple[float, float]:
    """Spearman's ρ and its two-sided p, by the t approximation."""
    import pingouin

    row = pingouin.corr(x, y, method="spearman").iloc[0]
    return float(row["r"]), float(row["p_val"])


def slope_within_groups(sums: np.ndarray) -> np.ndarray:
    """The jackknife's pseudo-values, one for each run, of a slope with an intercept per group.

    `sums[term, run, group]` holds the sums of 1, x, y, x² and xy. Their mean estimates the slope,
    and their spread its error. The result is empty if x varies within groups in too few runs.
    """
    runs, whole = sums.shape[1], sums.sum(axis=1, keepdims=True)
    count, x, y, xx, xy = np.concatenate([whole, whole - sums], axis=1)
    count = np.maximum(count, 1)
    spread = (xx - x * x / count).sum(axis=1)
    if spread.min() <= 1e-9 * max(xx.sum(), 1):
        return np.empty(0)
    slope, *without_one = (xy - x * y / count).sum(axis=1) / spread
    return runs * slope - (runs - 1) * np.array(without_one)


def share_interval(successes: int, trials: int, level: float) -> tuple[float, float]:
    """Wilson's confidence interval of a proportion."""
    from scipy.stats import binomtest

    found = binomtest(successes, trials).proportion_ci(level, method="wilson")
    return float(found.low), float(found.high)

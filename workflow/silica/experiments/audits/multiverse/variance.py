"""Split the variance of a run's outcome over a full factorial, from any sample of its cells."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

PERMUTATIONS = 1999


class Variance(NamedTuple):
    """The parts of the variance. They are corrected for noise, so one can come out below 0."""

    factors: dict[str, float]
    interactions: float
    noise: float
    p: dict[str, float]  # that a factor has no main effect


def decompose(
    levels: Mapping[str, Sequence[Any]], samples: Mapping[tuple[Any, ...], np.ndarray]
) -> Variance | None:
    """Split the variance of runs, given by specification. None if the factors are confounded.

    Sums of squares from an unbalanced sample depend on the factors' order. So main effects are
    fitted to the sample, and each part is their variance over the full factorial, less what noise
    and unseen interactions add to it. In a full factorial that is the textbook ANOVA.
    """
    every = list(product(*levels.values()))
    columns = [(place, level) for place, some in enumerate(levels.values()) for level in some[1:]]
    full = np.array([[1.0, *(cell[place] == level for place, level in columns)] for cell in every])
    design = full[[every.index(cell) for cell in samples]]
    (count, width), total = design.shape, len(every)
    if np.linalg.matrix_rank(design) < width or count == width < total:
        return None

    runs = list(samples.values())
    means, sizes = np.array([cell.mean() for cell in runs]), np.array([len(cell) for cell in runs])
    noise = sum(((cell - cell.mean()) ** 2).sum() for cell in runs) / (sizes - 1).sum()
    errors = noise / sizes
    inverse = np.linalg.inv(design.T @ design)
    fit = inverse @ design.T
    effects = fit @ means
    # Interactions are taken to be spread evenly over the specifications, seen or not.
    spread = 0.0
    if count > width:
        unexplained = (1 - np.diag(design @ fit)) @ errors
        spread = (((means - design @ effects) ** 2).sum() - unexplained) / (count - width)
    by_noise, by_sampling = (fit * errors) @ fit.T, inverse - np.linalg.inv(full.T @ full)
    freedom = int((sizes - 1).sum()) if count == total else count - width

    factors, ps = {}, {}
    for place, factor in enumerate(levels):
        terms = [index for index, (at, _) in enumerate(columns, 1) if at == place]
        effect, noisy, unseen = (
            effects[terms],
            by_noise[terms][:, terms],
            by_sampling[terms][:, terms],
        )
        weights = np.atleast_2d(np.cov(full[:, terms], rowvar=False, ddof=0))
        excess = np.trace(weights @ (noisy + spread * unseen))
        factors[factor] = float(effect @ weights @ effect - excess)
        ps[factor] = _wald(effect, noisy + max(spread, 0) * unseen, freedom)
    return Variance(factors, float(spread * (total - width) / total), float(noise), ps)


def differ(samples: Sequence[np.ndarray], seed: int) -> float:
    """Test whether the specifications differ, by permuting ANOVA's F. Return p."""
    values, sizes = np.concatenate(samples), np.array([len(sample) for sample in samples])
    dealt = np.random.default_rng(seed).permuted(np.tile(values, (PERMUTATIONS, 1)), axis=1)
    sums = np.add.reduceat(np.vstack([values, dealt]), sizes.cumsum() - sizes, axis=1)
    between = (sums**2 / sizes).sum(axis=1)
    return float((between >= between[0] - 1e-9).mean())


def _wald(effect: np.ndarray, covariance: np.ndarray, freedom: int) -> float:
    from scipy.stats import f  # it takes a second to import

    # Runs that never vary have no error, and rounding must not then pass for an effect.
    steady = covariance + 1e-18 * np.eye(len(effect))
    return float(f.sf(effect @ np.linalg.solve(steady, effect) / len(effect), len(effect), freedom))

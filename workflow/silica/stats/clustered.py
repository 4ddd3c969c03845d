"""Means and their contrasts, with errors that allow for answers which come in clusters."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np


class Estimate(NamedTuple):
    """A number with its standard error, which is NaN if unknown and 0 if the number is exact."""

    value: float
    se: float = 0.0
    freedom: float = math.inf

    def interval(self, level: float) -> tuple[float, float]:
        """Student's confidence interval at this level."""
        from scipy.special import stdtrit

        half = self.se and self.se * float(stdtrit(self.freedom, (1 + level) / 2))
        return self.value - half, self.value + half


def weighted_sum(terms: Iterable[tuple[float, Estimate]]) -> Estimate:
    """Sum independent estimates with weights. The degrees of freedom are Satterthwaite's."""
    listed = list(terms)
    variances = [((weight * term.se) ** 2, term.freedom) for weight, term in listed]
    variance = sum(part for part, _ in variances)
    spread = sum(part**2 / freedom for part, freedom in variances if part)
    value = sum(weight * term.value for weight, term in listed)
    return Estimate(value, math.sqrt(variance), variance**2 / spread if spread else math.inf)


def clustered_mean(
    values: Sequence[float] | np.ndarray, clusters: Sequence[Hashable] | np.ndarray | None = None
) -> Estimate:
    """The mean of all values. Without `clusters` each stands alone, and the error is Student's."""
    return clustered_contrast(values, [0] * len(values), {0: 1}, clusters)


def clustered_contrast(
    values: Sequence[float] | np.ndarray,
    cells: Sequence[Hashable],
    weights: Mapping[Any, float],
    clusters: Sequence[Hashable] | np.ndarray | None = None,
) -> Estimate:
    """The weighted sum of the cells' means. A cluster may have values in several cells.

    The error is the bias-reduced sandwich (CR2) with Bell and McCaffrey's degrees of freedom,
    which holds with few or unequal clusters. It is unknown if a cell has only one cluster.
    """
    numbers, places = np.asarray(values, dtype=float), {cell: at for at, cell in enumerate(weights)}
    column = np.fromiter((places.get(cell, -1) for cell in cells), int, len(numbers))
    row = np.arange(len(numbers)) if clusters is None else _numbered(clusters)
    used = column >= 0
    counts, sums = np.zeros((2, row.max() + 1, len(weights)))  # by cluster and cell
    np.add.at(counts, (row[used], column[used]), 1)
    np.add.at(sums, (row[used], column[used]), numbers[used])
    sizes, signed = counts.sum(axis=0), np.array(list(weights.values()), dtype=float)
    means = sums.sum(axis=0) / sizes
    if (counts == sizes).any():
        return Estimate(float(signed @ means), math.nan, math.nan)
    factors = signed / sizes / np.sqrt(1 - counts / sizes)
    variance = float((((sums - counts * means) * factors).sum(axis=1) ** 2).sum())
    # The variance is a quadratic form whose matrix is diag(own) - shared @ shared.T.
    own, shared = (counts * factors**2).sum(axis=1), counts * factors / np.sqrt(sizes)
    overlap = (shared**2).sum(axis=1)
    squares = own @ own - 2 * own @ overlap + ((shared.T @ shared) ** 2).sum()
    freedom = float((own - overlap).sum() ** 2 / squares)
    return Estimate(float(signed @ means), math.sqrt(variance), freedom)


def _numbered(clusters: Iterable[Hashable]) -> np.ndarray:
    seen: dict[Hashable, int] = {}
    return np.fromiter((seen.setdefault(cluster, len(seen)) for cluster in clusters), int)

"""Squared errors in predicting people's shares, free of people's sampling noise.

Each is a mean over pairs of answers from different clusters. That takes the noise off however a
cluster's answers hang together, and also where each person has a prediction of their own.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import svds
from scipy.special import chdtri

from silica.stats.clustered import Estimate, clustered_mean


class Worth(NamedTuple):
    """A number of people. It is infinite where an error cannot be told from sampling noise."""

    value: float
    low: float
    high: float


class Squares(NamedTuple):
    """The squared length of a mean vector in each condition."""

    by_condition: np.ndarray
    noise: np.ndarray  # what sampling would have added to it
    influence: np.ndarray  # by row, how much that row moves it


@dataclass(frozen=True, eq=False)
class Tally:
    """People's answers. A row is a cluster in a condition, and a column an option in a condition.

    The methods take `expected`, which is shaped like `taken` and sums a predictor's probabilities.
    """

    taken: csr_array
    row_condition: np.ndarray
    row_cluster: np.ndarray
    column_condition: np.ndarray
    units: np.ndarray | None = None  # by condition, where conditions are sampled in sets

    @cached_property
    def sizes(self) -> np.ndarray:
        """The answers in each row."""
        return self.taken.sum(axis=1)

    @cached_property
    def answers(self) -> np.ndarray:
        """The answers in each condition."""
        return np.bincount(self.row_condition, self.sizes)

    @cached_property
    def shares(self) -> np.ndarray:
        return self._means(self.taken)

    def worth(self, expected: csr_array, level: float) -> Worth:
        """One person's squared error over the predictor's, with its interval.

        The interval is set about the error with its noise still in, which is positive and skewed.
        It spans Student's interval on the log scale and the chi-squared one. The first is too
        short where a few errors happen to be small, and the second where errors are not normal.
        """
        error, agreement = self._squares(expected - self.taken), self._squares(self.taken)
        one_person = 1 - agreement.by_condition
        ratio = max(float(error.by_condition.sum() / one_person.sum()), 0)
        noise = float(agreement.noise.sum() / one_person.sum())
        spread = self._over_conditions(
            error.by_condition - ratio * one_person, error.influence + ratio * agreement.influence
        )
        relative = spread.se / float(one_person.mean()) / (ratio + noise or 1)
        by_student = np.exp(np.clip(Estimate(0, relative, spread.freedom).interval(level), -50, 50))
        freedom = len(self.column_condition) - len(self.answers)
        factors = [*by_student, *freedom / chdtri(freedom, [(1 - level) / 2, (1 + level) / 2])]
        above, below = ((ratio + noise) * float(end(factors) - 1) for end in (max, min))
        above += self._hidden(expected, level) / float(one_person.sum())
        ratios = ratio, ratio + above, ratio + below
        return Worth(*(1 / one if one > 0 else math.inf for one in ratios))

    def gain(self, expected: csr_array, yardstick: csr_array) -> Estimate:
        """The yardstick's mean squared error less the predictor's."""
        own, theirs = self._squares(expected - self.taken), self._squares(yardstick - self.taken)
        return self._over_conditions(
            theirs.by_condition - own.by_condition, theirs.influence - own.influence
        )

    def _over_conditions(self, by_condition: np.ndarray, influence: np.ndarray) -> Estimate:
        """The mean over conditions. Clusters that answer in several of them add to its error."""
        found = clustered_mean(by_condition, self.units)
        by_cluster = np.bincount(self.row_cluster, influence)
        shared = max(by_cluster @ by_cluster - influence @ influence, 0) / len(self.answers) ** 2
        return found._replace(se=math.sqrt(found.se**2 + shared))

    def _hidden(self, expected: csr_array, level: float) -> float:
        """The squared error that goes unseen if the same people lean a predictor's way throughout.

        A standard error misses it, since the slope of a square vanishes with what is squared.
        """
        if len(np.unique(self.row_cluster)) == len(self.row_cluster):
            return 0
        residuals, rows = expected - self.taken, np.arange(len(self.sizes))
        columns = np.arange(len(self.column_condition))
        means = csr_array((self._means(residuals), (self.column_condition, columns)))
        centred = residuals - csr_array((self.sizes, (rows, self.row_condition))) @ means
        weights = csr_array((1 / self.answers[self.row_condition], (self.row_cluster, rows)))
        if abs(leanings := weights @ centred).max() < 1e-12:  # which SciPy cannot decompose
            return 0
        return float(chdtri(1, 1 - level) * svds(leanings, 1, rng=0)[1][0] ** 2)

    def _squares(self, rows: csr_array) -> Squares:
        mean, answers = self._means(rows), self.answers
        plain = np.bincount(self.column_condition, mean**2)
        within = np.bincount(self.row_condition, (rows * rows).sum(axis=1))
        pairs = answers**2 - np.bincount(self.row_condition, self.sizes**2)
        squares = (plain * answers**2 - within) / pairs
        moved = rows @ mean - self.sizes * plain[self.row_condition]
        return Squares(squares, plain - squares, 2 * moved / answers[self.row_condition])

    def _means(self, rows: csr_array) -> np.ndarray:
        return rows.sum(axis=0) / self.answers[self.column_condition]

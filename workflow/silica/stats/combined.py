"""Estimates from people's answers and a model's predictions together.

This is prediction-powered inference with power tuning (Angelopoulos, Duchi and Zrnic, arXiv
2311.01453). Their library takes every answer as independent, so the errors here are clustered ones.
"""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from silica.stats.clustered import Estimate, clustered_contrast, clustered_mean, weighted_sum

ROUNDING = 1e-9  # a spread below this is no spread
FEWEST_DEGREES = 10  # of freedom, from which the predictions' weight can be estimated


class Rows(NamedTuple):
    """A value for each answer, with the condition and the cluster that it belongs to."""

    values: np.ndarray
    cells: np.ndarray
    clusters: np.ndarray

    def contrast(self, weights: Mapping[Any, float]) -> Estimate:
        """The weighted sum of the cells' means, which is unknown if one of them has no rows."""
        values, cells, clusters = (part[np.isin(self.cells, list(weights))] for part in self)
        if len(np.unique(cells)) < len(weights):
            return Estimate(math.nan, math.nan, math.nan)
        return clustered_contrast(values, cells.tolist(), weights, clusters.tolist())

    def centred(self) -> np.ndarray:
        """Each value less the mean of its cell."""
        _, cell = np.unique(self.cells, return_inverse=True)
        return self.values - (np.bincount(cell, self.values) / np.bincount(cell))[cell]


class Combination(NamedTuple):
    """One mean or effect, from people alone and with the predictions."""

    alone: Estimate
    together: Estimate
    weight: float = 0.0  # of the predictions; at 0 the two estimates are one
    # The share of a study's participants that predictions for very many further people replace.
    replaceable: float = 0.0

    @property
    def efficiency(self) -> float:
        """How many times the participants it would take to be as precise without the model."""
        return (self.alone.se / self.together.se) ** 2 if self.weight else 1.0


def combine(
    people: Rows, twins: np.ndarray, further: Rows, weights: Mapping[Any, float]
) -> Combination:
    """Correct people's estimate by how their twins differ from the twins of further people.

    `twins` holds a prediction for each of people's rows. A model's bias cancels, since it is the
    same in both sets of twins. The result is never less precise than people's alone.
    """

    def less_twins(weight: float) -> Estimate:
        rest = people._replace(values=people.values - weight * twins).contrast(weights)
        # A fitted weight flatters the spread that it leaves, and has an error of its own.
        error = rest.se * math.sqrt(rest.freedom / (rest.freedom - 2))
        return Estimate(rest.value, error, rest.freedom - 1)

    alone, predicted = people.contrast(weights), people._replace(values=twins).contrast(weights)
    if not (alone.freedom >= FEWEST_DEGREES and min(alone.se, predicted.se) > ROUNDING):
        return Combination(alone, alone)
    errors = people._replace(values=people.values - twins).contrast(weights)
    covariance = max((alone.se**2 + predicted.se**2 - errors.se**2) / 2, 0)
    replaceable = max(1 - (less_twins(covariance / predicted.se**2).se / alone.se) ** 2, 0)
    beyond = further.contrast(weights)
    if math.isfinite(beyond.se):
        weight = covariance / (predicted.se**2 + beyond.se**2)
        together = weighted_sum([(1, less_twins(weight)), (weight, beyond)])
        if together.se < alone.se:
            return Combination(alone, together, weight, replaceable)
    return Combination(alone, alone, replaceable=replaceable)


def correlation_within(people: Rows, twins: np.ndarray) -> Estimate:
    """Pearson's correlation of answers and predictions, among people in the same cell."""
    answers, predictions = people.centred(), people._replace(values=twins).centred()
    if min(answers.std(), predictions.std()) < ROUNDING:
        return Estimate(0.0)
    products = answers * predictions / (answers.std() * predictions.std())
    return clustered_mean(products, people.clusters)


def gap_between(twins: Rows, further: Rows) -> Estimate:
    """How far the participants' twins lie above the further people's, within cells."""
    both = Rows(*map(np.concatenate, zip(twins, further, strict=True)))
    is_further = [False] * len(twins.values) + [True] * len(further.values)
    return clustered_contrast(both.centred(), is_further, {False: 1, True: -1}, both.clusters)

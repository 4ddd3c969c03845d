"""A ridge-penalised multinomial logit, fitted with each fold left out in turn."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import log_softmax


def fit_logit(
    design: csr_array, chosen: np.ndarray, basis: np.ndarray, penalties: np.ndarray
) -> np.ndarray:
    """Return the weights, by column and option, that minimise the penalised log loss.

    The weights are `coefficients @ basis`, where each row of `basis` is a pattern over the options.
    The penalty is half of each squared coefficient, times its column's entry in `penalties`.
    """
    picked, transposed = np.eye(basis.shape[1])[chosen], design.T
    # Rescaling by the rough curvature lets the search end in far fewer steps.
    scale = (penalties + design.power(2).sum(axis=0) / basis.shape[1])[:, None] ** -0.5

    def loss_and_slope(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        coefficients = scaled.reshape(len(scale), -1) * scale
        logs = log_softmax(design @ (coefficients @ basis), axis=1)
        pull = penalties[:, None] * coefficients
        slope = transposed @ (np.exp(logs) - picked) @ basis.T + pull
        return (pull * coefficients).sum() / 2 - (logs * picked).sum(), (slope * scale).ravel()

    start = np.zeros(len(scale) * len(basis))
    found = minimize(loss_and_slope, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-8})
    return (found.x.reshape(len(scale), -1) * scale) @ basis


def held_out_logit(
    design: csr_array,
    chosen: np.ndarray,
    basis: np.ndarray,
    candidates: Sequence[np.ndarray],
    folds: np.ndarray,
) -> np.ndarray:
    """Predict each row's probabilities from the other folds, which also choose the penalties."""

    @cache
    def weights(candidate: int, left_out: frozenset[int]) -> np.ndarray:
        kept = ~np.isin(folds, list(left_out))
        return fit_logit(design[kept], chosen[kept], basis, candidates[candidate])

    def logs(candidate: int, fold: int, *also_left_out: int) -> np.ndarray:
        fitted = weights(candidate, frozenset([fold, *also_left_out]))
        return log_softmax(design[folds == fold] @ fitted, axis=1)

    def inner_loss(candidate: int, outer: int) -> float:
        return -sum(
            np.take_along_axis(logs(candidate, fold, outer), chosen[folds == fold, None], 1).sum()
            for fold in numbers
            if fold != outer
        )

    numbers, predicted = np.unique(folds).tolist(), np.empty((len(chosen), basis.shape[1]))
    for fold in numbers:
        best = np.argmin([inner_loss(candidate, fold) for candidate in range(len(candidates))])
        predicted[folds == fold] = np.exp(logs(int(best), fold))
    return predicted

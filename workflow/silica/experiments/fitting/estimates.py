"""Fit a calibration, or the weights of a mixture, to people's choices by their likelihood."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from silica.experiments.fitting.examples import Example
from silica.games.prompt import Prompt
from silica.simulation.fitted import SMALLEST

Chances = Callable[[Prompt], Sequence[float]]
# The standard deviation of a weak normal prior on each parameter. It keeps the bias of an option
# that nobody took finite.
PRIOR = 3.0


class _Entries:
    """One entry for each option of each prompt. A situation's prompts count equally."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._prompts = [(at, p) for at, example in enumerate(examples) for p in example.prompts]
        listed = [
            (number, at, option)
            for number, (at, prompt) in enumerate(self._prompts)
            for option in prompt.options
        ]
        self.prompt = np.array([number for number, _, _ in listed])
        self.kinds = [(examples[at].role, option) for _, at, option in listed]
        choices, self.choice = np.unique([row[1:] for row in listed], axis=0, return_inverse=True)
        self.times = np.array([examples[at].times.get(option, 0) for at, option in choices])
        self.orders = np.bincount(self.choice)

    def of(self, chances: Chances) -> np.ndarray:
        return np.maximum(np.concatenate([chances(p) for _, p in self._prompts]), SMALLEST)

    def over_orders(self, values: np.ndarray) -> np.ndarray:
        """For each option of each situation, the mean over its prompts."""
        return np.bincount(self.choice, values) / self.orders

    def total(self, values: np.ndarray) -> np.ndarray:
        """For each entry, the sum over its prompt."""
        return np.bincount(self.prompt, values)[self.prompt]


def calibration(
    examples: Sequence[Example], chances: Chances
) -> tuple[float, dict[str, dict[int, float]]]:
    """A power for the probabilities, which is never negative, and a bias by role and option."""
    entries = _Entries(examples)
    numbers = {kind: number for number, kind in enumerate(sorted(set(entries.kinds)))}
    kind, logs = np.array([numbers[k] for k in entries.kinds]), np.log(entries.of(chances))
    start = np.array([1.0, *np.zeros(len(numbers))])

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        logits = values[0] * logs + values[1:][kind]
        peaks = np.maximum.reduceat(logits, np.unique(entries.prompt, return_index=True)[1])
        weights = np.exp(logits - peaks[entries.prompt]) + SMALLEST
        predicted = weights / entries.total(weights)
        means = entries.over_orders(predicted)
        credit = predicted * (entries.times / means / entries.orders)[entries.choice]
        excess = predicted * entries.total(credit) - credit
        gradient = np.array([excess @ logs, *np.bincount(kind, excess)])
        away = (values - start) / PRIOR
        return away @ away / 2 - entries.times @ np.log(means), gradient + away / PRIOR

    bounds = [(0, None)] + [(None, None)] * len(numbers)
    found = minimize(loss, np.zeros_like(start), jac=True, bounds=bounds, tol=1e-12).x
    biases: dict[str, dict[int, float]] = {}
    for (role, option), bias in zip(numbers, found[1:].tolist(), strict=True):
        biases.setdefault(role, {})[option] = bias
    return float(found[0]), biases


def mixture(examples: Sequence[Example], personas: Sequence[Chances]) -> list[float]:
    """The personas' weights. Each has half a decision of its own, so that no weight is 0."""
    entries = _Entries(examples)
    each = np.array([entries.over_orders(entries.of(chances)) for chances in personas])

    def loss(logits: np.ndarray) -> tuple[float, np.ndarray]:
        weights = softmax(logits)
        predicted = weights @ each
        credit = weights * (each @ (entries.times / predicted)) + 0.5
        likelihood = entries.times @ np.log(predicted) + np.log(weights).sum() / 2
        return -likelihood, weights * credit.sum() - credit

    found = minimize(loss, np.zeros(len(each)), jac=True, method="L-BFGS-B", tol=1e-14).x
    return list(softmax(found).tolist())

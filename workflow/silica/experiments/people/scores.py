"""How well probabilities predict people's choices, and the rules that they are held against.

A predictor is one array, with a probability for each option of each situation in turn.
"""

import math
from collections.abc import Hashable, Sequence

import numpy as np

from silica.experiments.people.choices import Choices
from silica.stats.clustered import Estimate, clustered_mean

SMALLEST = 1e-15  # a probability of 0 would make the log loss infinite
BINS = 10
GUESSERS, SPREADS = 1000, (0.25, 0.5, 1, 2)  # of arbitrary leanings, in log odds


class Scorer:
    def __init__(self, choices: Choices) -> None:
        self.choices = choices
        listed = [
            (place, option)
            for place, situation in enumerate(choices.situations)
            for option in situation.prompt.options
        ]
        entries = {pair: entry for entry, pair in enumerate(listed)}
        self.situation, self.option = np.array(listed).T
        counts = np.array([(entries[c[:2]], c.cluster, c.times) for c in choices.counts])
        # One value for each of people's decisions.
        self.chosen, self.cluster = (np.repeat(counts[:, at], counts[:, 2]) for at in (0, 1))
        self.times = np.bincount(self.chosen, minlength=len(listed))

    @property
    def clusters(self) -> int:
        return self.choices.people or len(np.unique(self.cluster))

    def coin(self) -> np.ndarray:
        return 1 / self._total(np.ones(len(self.option)))

    def floor(self) -> np.ndarray:
        """People's own shares in each situation. No predictor has a lower loss on these data."""
        return self.times / self._total(self.times)

    def base_rate(self) -> np.ndarray:
        """People's shares over all situations that have the same role and options."""
        kinds = [(s.role, frozenset(s.prompt.options)) for s in self.choices.situations]
        pooled = self._pooled(kinds, self.times)
        return pooled / self._total(pooled)

    def from_other_clusters(self, kinds: Sequence[Hashable]) -> np.ndarray:
        """The other clusters' shares in situations of the same kind. Each lies in one cluster."""
        predicted = np.zeros(len(self.option))
        for cluster in np.unique(self.cluster):
            inside = np.bincount(self.chosen[self.cluster == cluster], minlength=len(predicted))
            # Half a decision more of each option gives an even guess where the others have none.
            pooled = self._pooled(kinds, self.times - inside) + 0.5
            predicted = np.where(self._total(inside) > 0, pooled / self._total(pooled), predicted)
        return predicted

    def log_loss(self, predicted: np.ndarray) -> Estimate:
        return self.mean(log_losses(predicted))

    def gain(self, predicted: np.ndarray) -> Estimate:
        """The base rate's log loss less this one, decision by decision."""
        return self.mean(log_losses(self.base_rate()) - log_losses(predicted))

    def gain_by_luck(self, alpha: float) -> float:
        """The gain that `alpha` of hashes beat: the base rate, bent at will in each situation."""
        chance, base, most = np.random.default_rng(0), self.base_rate(), -math.inf
        for spread in SPREADS:
            bent = (base * chance.lognormal(0, spread, len(base)) for _ in range(GUESSERS))
            least = np.quantile([self.times @ log_losses(p / self._total(p)) for p in bent], alpha)
            most = max(most, (self.times @ log_losses(base) - least) / len(self.chosen))
        return most

    def brier(self, predicted: np.ndarray) -> Estimate:
        return self.mean(self.briers(predicted))

    def briers(self, predicted: np.ndarray) -> np.ndarray:
        """Score each option, were it chosen, by half the squared error over all options."""
        return (self._total(predicted**2) - 2 * predicted + 1) / 2

    def overconfidence(self, predicted: np.ndarray) -> Estimate:
        """The probability that a predictor expects the choice to have, less what it has."""
        return self.mean(self._total(predicted**2) - predicted)

    def calibration_error(self, predicted: np.ndarray) -> float:
        """The mean gap between an option's probability and its share, in bins of the former."""
        bins = np.minimum((predicted.round(9) * BINS).astype(int), BINS - 1)
        groups = np.unique(self.option * BINS + bins, return_inverse=True)[1]
        excess = np.bincount(groups, predicted * self._total(self.times) - self.times)
        return float(np.abs(excess).sum() / 2 / len(self.chosen))

    def mean(self, scores: np.ndarray) -> Estimate:
        """The mean over people's decisions, where `scores` holds what each option would score."""
        if not (people := self.choices.people):
            return clustered_mean(scores[self.chosen], self.cluster)
        # However a person's answers hang together, their mean varies no more than they do on
        # average. So this error is the largest that any clustering by person could give.
        shares = self.floor()
        variances = self._total(shares * (scores - self._total(shares * scores)) ** 2)
        spread = float(np.sqrt(variances)[self.chosen].mean())
        return Estimate(
            float(scores[self.chosen].mean()), spread / math.sqrt(people - 1), people - 1
        )

    def _total(self, values: np.ndarray) -> np.ndarray:
        """For each entry, the sum over its situation."""
        return np.bincount(self.situation, values)[self.situation]

    def _pooled(self, kinds: Sequence[Hashable], times: np.ndarray) -> np.ndarray:
        """For each entry, how often its option was taken in situations of its kind."""
        numbers: dict[Hashable, int] = {}
        pairs = zip(self.situation.tolist(), self.option.tolist(), strict=True)
        groups = np.array([numbers.setdefault((kinds[s], o), len(numbers)) for s, o in pairs])
        return np.bincount(groups, times)[groups]


def log_losses(predicted: np.ndarray) -> np.ndarray:
    return -np.log(np.maximum(predicted, SMALLEST))

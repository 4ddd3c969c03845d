"""People's answers by condition, and the guesses that ignore which condition it is.

A predictor is one array, as in `scores`.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from silica.experiments.people.choices import Choices
from silica.experiments.people.scores import Scorer
from silica.stats.clustered import Estimate
from silica.stats.squared_errors import Tally, Worth

FEWEST = 3  # conditions


class Conditions:
    """The conditions that have two clusters of people or more, and a like condition beside them."""

    def __init__(self, choices: Choices) -> None:
        self.choices, self.scorer = choices, (scorer := Scorer(choices))
        met = scorer.situation[scorer.chosen]
        cluster = scorer.cluster if choices.has_ids else np.arange(len(met))
        condition, self._kind, self.left_out = _usable(choices, met, cluster)
        self.count = len(self._kind)
        # Many questions in a few conditions each are a sample of questions, and not of conditions.
        sizes = np.bincount(self._kind, minlength=1)
        self.by_question = len(sizes) > sizes.max()
        self._entries = np.flatnonzero(condition[scorer.situation] >= 0)
        self._situation = scorer.situation[self._entries]
        columns, self._column = _distinct(condition[self._situation], scorer.option[self._entries])
        self._option, used = columns[1], condition[met] >= 0
        rows, row = _distinct(condition[met[used]], cluster[used])
        chosen = self._column[np.searchsorted(self._entries, scorer.chosen[used])]
        self._met = _counted(row, met[used], rows.shape[1], len(choices.situations))
        taken = _counted(row, chosen, rows.shape[1], columns.shape[1])
        units = self._kind if self.by_question else None
        self.tally = Tally(taken, rows[0], rows[1], columns[0], units)

    def __bool__(self) -> bool:
        """Whether there are enough conditions, and people differ within any."""
        return self.count >= FEWEST and int(np.count_nonzero(self.tally.shares)) > self.count

    def worth(self, predicted: np.ndarray, level: float) -> Worth:
        return self.tally.worth(self._expected(predicted), level)

    def gain(self, predicted: np.ndarray) -> Estimate:
        """The squared error of the best blind guess, less this predictor's."""
        return self.tally.gain(self._expected(predicted), self._expected(self.best_blind()))

    def coin(self) -> np.ndarray:
        return self.scorer.coin()

    def others_mean(self) -> np.ndarray:
        """For each condition, the mean of people's shares in the others of its kind."""
        total, count = self._over_kinds
        return self._as_predictor((total - self.tally.shares) / (count - 1))

    def best_blind(self) -> np.ndarray:
        """The best that a player can do on these data who answers all of a kind alike."""
        total, count = self._over_kinds
        return self._as_predictor(total / count)

    def own_shares(self) -> np.ndarray:
        return self._as_predictor(self.tally.shares)

    @cached_property
    def _over_kinds(self) -> tuple[np.ndarray, np.ndarray]:
        """For each column, the sum of that option's shares over its kind, and their number."""
        _, group = _distinct(self._kind[self.tally.column_condition], self._option)
        return np.bincount(group, self.tally.shares)[group], np.bincount(group)[group]

    def _expected(self, predicted: np.ndarray) -> csr_array:
        at, shape = (self._situation, self._column), (self._met.shape[1], len(self._option))
        return self._met @ csr_array((predicted[self._entries], at), shape)

    def _as_predictor(self, by_column: np.ndarray) -> np.ndarray:
        predicted = self.coin()
        predicted[self._entries] = by_column[self._column]
        return predicted


def _usable(
    choices: Choices, met: np.ndarray, cluster: np.ndarray
) -> tuple[np.ndarray, np.ndarray, int]:
    """Each situation's condition or -1, each condition's kind, and how many were left out.

    Only the first round counts: later prompts show what people did, which a new condition lacks.
    Conditions are of a kind if they share their question and options, or else just their options.
    """
    first = min(situation.round for situation in choices.situations)
    labels: Sequence[Hashable] = choices.conditions or range(len(choices.situations))
    named = [
        (label if s.round == first else None, s.role, frozenset(s.prompt.options))
        for label, s in zip(labels, choices.situations, strict=True)
    ]
    every, numbers = list(dict.fromkeys(named)), _numbered(named)
    clusters = np.bincount(_distinct(numbers[met], cluster)[0][0], minlength=len(every))
    kinds: dict[int, Hashable] = {
        at: name[1:] for at, name in enumerate(every) if name[0] is not None and clusters[at] > 1
    }
    alike = Counter(kinds.values())
    kinds = {at: kind if alike[kind] > 1 else every[at][2] for at, kind in kinds.items()}
    alike = Counter(kinds.values())
    kept = [at for at, kind in kinds.items() if alike[kind] > 1]
    condition = np.full(len(every), -1)
    condition[kept] = range(len(kept))
    left_out = sum(name[0] is not None for name in every) - len(kept)
    return condition[numbers], _numbered(kinds[at] for at in kept), left_out


def _numbered(labels: Iterable[Hashable]) -> np.ndarray:
    seen: dict[Hashable, int] = {}
    return np.fromiter((seen.setdefault(label, len(seen)) for label in labels), int)


def _distinct(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct pairs as two rows, and the number of each given pair among them."""
    values, codes = np.unique(second, return_inverse=True)
    pairs, numbers = np.unique(first * len(values) + codes, return_inverse=True)
    return np.array([pairs // len(values), values[pairs % len(values)]]), numbers


def _counted(rows: np.ndarray, columns: np.ndarray, *shape: int) -> csr_array:
    return csr_array((np.ones(len(rows)), (rows, columns)), shape)

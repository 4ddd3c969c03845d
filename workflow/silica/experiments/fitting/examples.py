"""The choices that one fold is fitted to."""

from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from silica.experiments.people.folds import Folds, conditions_of
from silica.games.prompt import Prompt


class Example(NamedTuple):
    """One situation, with how often people took each option in it."""

    prompts: tuple[Prompt, ...]  # one for each order of the options
    role: str
    condition: Hashable
    times: dict[int, int]

    @property
    def decisions(self) -> int:
        return sum(self.times.values())


def examples_for(folds: Folds, fold: str) -> list[Example]:
    """Return all that lies outside a fold, in an order that the fold's answers cannot move."""
    times: dict[int, Counter[int]] = {}
    for count in folds.choices.counts:
        if count.times and folds.of(count) != fold:
            times.setdefault(count.situation, Counter())[count.option] += count.times
    situations, conditions = folds.choices.situations, conditions_of(folds.choices)
    examples = (
        Example(situations[at].prompts, situations[at].role, conditions[at], dict(counted))
        for at, counted in times.items()
    )
    return sorted(examples, key=lambda example: (example.prompts, str(example.condition)))

"""Deal people's choices into folds, so that a fitted model predicts only what it has not seen."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from silica.core.chance import seed_of
from silica.core.errors import SilicaError
from silica.core.phrases import listed
from silica.experiments.people.choices import Choices, Count
from silica.study.fit import Fit, Unit

BY_SITUATION = ("situations", "last_actions", "conditions", "studies")  # fields of `Choices`


class Folds:
    """A unit's fold follows from the seed and the units' names, and from nobody's answer."""

    def __init__(self, choices: Choices, settings: Fit, seed: int) -> None:
        self.choices = choices
        units: dict[Unit, Sequence[Hashable]] = {
            "studies": choices.studies,
            "conditions": conditions_of(choices),
            "participants": [count.cluster for count in choices.counts] if choices.has_ids else [],
        }
        usable = [kind for kind, found in units.items() if len(set(found)) > 1]
        if not usable or settings.leave_out not in (None, *usable):
            fix = f"write {listed(usable, 'or')}" if usable else "so nothing can be left out"
            lacking = settings.leave_out or "conditions or unlinked participants"
            raise SilicaError(f"leave_out: {choices.name} does not have several {lacking}; {fix}")
        self.leaves_out = settings.leave_out or usable[0]
        dealt = sorted(set(units[self.leaves_out]), key=lambda unit: seed_of(seed, "fold", unit))
        self.names = [str(number + 1) for number in range(min(settings.folds, len(dealt)))]
        self._fold = {unit: self.names[at % len(self.names)] for at, unit in enumerate(dealt)}

    def of(self, count: Count) -> str:
        if self.leaves_out == "participants":
            return self._fold[count.cluster]
        return self._of_situations[count.situation]

    def of_situations(self, choices: Choices) -> list[str]:
        """Return each situation's fold, in any choices of the same studies or conditions."""
        units = choices.studies if self.leaves_out == "studies" else conditions_of(choices)
        return [self._fold[unit] for unit in units]

    @cached_property
    def _of_situations(self) -> list[str]:
        return self.of_situations(self.choices)

    def held_out(self) -> tuple[Choices, list[str]]:
        """The choices as a fitted model is asked them, and the fold that answers each situation.

        A situation that people of several folds met stands once for each. The counts keep their
        order, so scores can be paired with another model's.
        """
        if self.leaves_out != "participants":
            return self.choices, self._of_situations
        counts = self.choices.counts
        pairs = sorted({(count.situation, self.of(count)) for count in counts})
        place = {pair: number for number, pair in enumerate(pairs)}
        split: dict[str, Any] = {
            name: [values[situation] for situation, _ in pairs]
            for name in BY_SITUATION
            if (values := getattr(self.choices, name))
        }
        split["counts"] = [c._replace(situation=place[c.situation, self.of(c)]) for c in counts]
        return replace(self.choices, **split), [fold for _, fold in pairs]


def conditions_of(choices: Choices) -> Sequence[Hashable]:
    return choices.conditions or range(len(choices.situations))

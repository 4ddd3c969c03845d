"""The effects of Many Labs 2: in the replication, in the first report and, exactly, in a model."""

import math
from collections.abc import Sequence

import numpy as np

from silica.analysis.effects import Effect, estimated
from silica.analysis.levels import Interval
from silica.experiments.people.answers import Answers
from silica.experiments.people.choices import Choices
from silica.experiments.people.survey_sources import Replication, Replications
from silica.experiments.people.treatments import slope_on_people
from silica.stats.clustered import Estimate, clustered_mean, weighted_sum

NOTE = (
    "In Many Labs 2 an effect is the difference between two conditions' mean answers, in standard "
    "deviations of the people in the replication (Cohen's d). A model's is exact: it follows from "
    "its probabilities at the study's temperature, averaged over both orders of the options. The "
    "counts do not name the sites, so people's error treats them as one sample."
)


class Replicated:
    """One experiment's two conditions, as people answered them."""

    def __init__(self, source: Replication) -> None:
        self.source = source
        groups = [
            np.repeat([self.value(source.actions[a]) for a in counts], list(counts.values()))
            for counts in source.counts.values()
        ]
        squares = sum(len(group) * group.var() for group in groups)
        self.sd = math.sqrt(squares / (sum(map(len, groups)) - 2))
        self.people = weighted_sum(
            (sign / self.sd, clustered_mean(group))
            for sign, group in zip((1, -1), groups, strict=True)
        )

    def value(self, action: int) -> float:
        """An answer as a number. A choice counts its first option."""
        return float(action == 0) if self.source.question.options else action

    @property
    def first_reported(self) -> float:
        first = self.source.first_report
        return (first.shares[0] - first.shares[1]) / self.sd if first.shares else first.d or 0.0


class ManyLabs:
    def __init__(self, source: Replications, choices: Choices) -> None:
        self.choices = choices  # two situations for each effect, in the file's order
        self.replicated = {key: Replicated(effect) for key, effect in source.effects.items()}

    def effects(self, model: str, found: Answers) -> list[Effect]:
        situations, chances, effects = iter(self.choices.situations), iter(found.probabilities), []
        for key, one in self.replicated.items():
            first, second = (
                sum(one.value(option) * next(chances, math.nan) for option in s.prompt.options)
                for s in (next(situations), next(situations))
            )
            exact = estimated(Estimate((first - second) / one.sd), found)
            title = f"{one.source.title} ({one.source.first_report.citation})"
            effects.append(Effect(key, title, model, exact, estimated(one.people)))
        return effects

    def slope(self, effects: Sequence[Effect], level: float) -> Interval:
        errors = np.diag([one.people.se for one in self.replicated.values()])
        return slope_on_people(effects, errors, math.inf, level)

"""The groups of a survey's conditions that anchors and effects compare."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from silica.core.reading import suggestion
from silica.games.survey.entry import Condition, Survey
from silica.games.survey.game import Contrast, measures_of
from silica.games.survey.loading import survey_games
from silica.games.survey.question import Question
from silica.study.designs import MAX_CELLS, crossed_weights


class Grouping(NamedTuple):
    """One measure of a survey, in each combination of some factors' levels."""

    survey: Survey
    measure: str
    members: dict[str, list[Condition]]  # by a group's key, which joins its levels with "-"
    levels: dict[str, dict[str, str]]  # likewise

    @property
    def question(self) -> Question:
        return self.survey.questions[self.measure.partition(".")[0]]

    def measure_in(self, key: str) -> str:
        """The name of the measure in one group."""
        return f"{self.measure}:{key}" if key else self.measure

    def weights(self, chosen: Mapping[str, list[str]]) -> dict[str, float]:
        """By group, its weight in the effect of the chosen levels."""
        factors = {
            factor: list(dict.fromkeys(levels[factor] for levels in self.levels.values()))
            for factor in next(iter(self.levels.values()))
        }
        weights = crossed_weights(factors, self.levels, chosen)
        pairs = sum(len(levels) == 2 for levels in chosen.values())
        if round(sum(map(abs, weights.values())), 9) != 2**pairs:
            raise ValueError("some combination of these levels has no condition; compare others")
        return weights

    def contrast(self, name: str, weights: Mapping[str, float]) -> Contrast:
        """A weighted sum of groups. The conditions within a group count alike."""
        each = (
            (condition.number, weight / len(self.members[key]))
            for key, weight in weights.items()
            for condition in self.members[key]
        )
        return Contrast(name, self.measure, tuple(each))


def grouping(name: str, measure: str | None, by: Sequence[str] | None) -> Grouping:
    """Without `by`, each condition is a group. A fault is a ValueError that begins with its key."""
    if name not in (games := survey_games()):
        raise ValueError(f"survey: there is no survey '{name}'; {suggestion(name, games)}")
    survey, measure = games[name].survey, measure or games[name].primary
    if measure not in (known := measures_of(survey)):
        hint = suggestion(measure, [m for m in known if m.startswith(f"{measure}.")] or known)
        raise ValueError(f"measure: {name} has no measure '{measure}'; {hint}")
    by, factors = survey.key_columns if by is None else by, survey.columns or survey.factors
    for factor in (factor for factor in by if factor not in factors):
        fix = "list it under the survey's `conditions.columns`, or " * bool(survey.conditions)
        raise ValueError(f"{name} has no factor '{factor}'; {fix}{suggestion(factor, factors)}")
    members, levels = defaultdict(list), dict[str, dict[str, str]]()
    for condition in survey.conditions_by_key.values():
        chosen = {factor: condition.levels[factor] for factor in by}
        if levels.setdefault(key := "-".join(chosen.values()), chosen) != chosen:
            raise ValueError(f"by: two groups would be called '{key:.60}'; rename a level")
        members[key].append(condition)
    return Grouping(survey, measure, dict(members), levels)


def require_few(groups: Grouping) -> Grouping:
    if (size := len(groups.members)) > MAX_CELLS:
        raise ValueError(
            f"by: an anchor compares at most {MAX_CELLS} groups, and these are {size:,}; name "
            "fewer factors or columns under `by`, or predict each condition under `decisions`"
        )
    return groups

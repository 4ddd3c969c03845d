"""A survey's means and effects, from people's answers and their twins' predictions together."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from silica.analysis.levels import Interval
from silica.analysis.results import Measured, Results, first_absence, sources_of
from silica.experiments.people.choices import Choices
from silica.experiments.people.experiment import custom_choices
from silica.experiments.people.individuals import predictions
from silica.games.survey.entry import Survey
from silica.games.survey.game import measures_of
from silica.games.survey.loading import survey_games
from silica.stats.combined import Combination, Rows, combine, correlation_within, gap_between
from silica.study.designs import MAX_CELLS

FITTED = "fitted to these answers"
NO_QUESTION = "every question sees an earlier answer"
# Going by people alone whenever the twins differ would bias the rest, so this test is strict.
UNLIKE_LEVEL = 0.999


class Quantity(NamedTuple):
    """A mean or an effect, as weights on the conditions' means of one measure."""

    title: str
    weights: Mapping[int, float]  # by a condition's number
    participants: int  # those who answered in these conditions
    limits: tuple[float, float]  # of what it can be


@dataclass(frozen=True)
class Measure:
    """People's answers to one question, with the predictions for them and for further people."""

    name: str
    people: Rows
    twins: np.ndarray
    further: Rows
    level: float  # of its correlation's interval, so that all measures' intervals hold together

    @property
    def correlation(self) -> tuple[float, float, float]:
        """The estimate and its interval. If its error is unknown, it may be anything."""
        found = correlation_within(self.people, self.twins)
        low, high = found.interval(self.level)
        return found.value, float(np.fmax(low, -1)), float(np.fmin(high, 1))

    @property
    def has_unlike_people(self) -> bool:
        """Whether the predictions show that the further people differ from the participants."""
        gap = gap_between(self.people._replace(values=self.twins), self.further)
        low, high = gap.interval(UNLIKE_LEVEL)
        return round(low, 9) > 0 or round(high, 9) < 0


@dataclass(frozen=True)
class Combined(Measured):
    """One model's predictions in one survey."""

    measures: tuple[Measure, ...] = ()

    @property
    def best_correlation(self) -> Interval:
        """The highest of the measures' correlations between predictions and answers."""
        if not self:
            return Interval(absent=self.absent)
        ends = np.max([measure.correlation for measure in self.measures], axis=0).round(8)
        return Interval(*ends.tolist(), low_mass=self.low_mass, sources=self.sources)

    @property
    def has_unlike_people(self) -> bool:
        return any(measure.has_unlike_people for measure in self.measures)


def with_further_people(results: Results) -> list[Choices]:
    """The twins whose population also has people who were not surveyed."""
    return [t for choices in custom_choices(results.whole) for t in choices.twins if t.unsurveyed]


def survey_of(twins: Choices) -> Survey:
    return survey_games()[twins.game].survey


def combined(results: Results, model: str, twins: Choices) -> Combined:
    assert twins.unsurveyed is not None
    # Its predictions for participants would come from other fits than those for further people.
    if (fitted := results.study.models[model].fitted) and twins.game in fitted.games:
        return Combined(absent=FITTED)
    own, further = (
        predictions(results, model, asked, twins.temperature) for asked in (twins, twins.unsurveyed)
    )
    if reason := first_absence(own, further):
        return Combined(absent=reason)
    survey = survey_of(twins)
    if not (names := list(_measures(results, twins))):
        return Combined(absent=NO_QUESTION)
    level, measures = 1 - results.settings.alpha / len(names), []
    for name in names:
        answers, predicted = _rows(own.frame, survey, name)
        unseen = _rows(further.frame, survey, name)[1]
        measures.append(Measure(name, answers, predicted.values, unseen, level))
    low_mass = own.low_mass or further.low_mass
    return Combined(tuple(measures), low_mass=low_mass, sources=sources_of(own, further))


def combinations(
    results: Results, twins: Choices, measure: Measure, may_use_model: bool
) -> Iterator[tuple[Quantity, Combination]]:
    """Each mean and effect. Predictions count only where they clearly track people's answers."""
    is_used = may_use_model and measure.correlation[1] > 0
    for quantity in _quantities(results, twins, measure):
        if is_used:
            yield (
                quantity,
                combine(measure.people, measure.twins, measure.further, quantity.weights),
            )
        else:
            alone = measure.people.contrast(quantity.weights)
            yield quantity, Combination(alone, alone)


def _measures(results: Results, twins: Choices) -> Iterator[str]:
    """Further people have no earlier answers, so a question that sees one is left out."""
    survey, answered = survey_of(twins), set(twins.rows["role"])
    effects = {effect.contrast.measure for effect in results.effects.values() if effect.contrast}
    for name in measures_of(survey):
        role, _, option = name.partition(".")
        question = survey.questions[role]
        mirrors_the_first = question.labels[1:] == (option,) and name not in effects
        if role in answered and not question.sees and not mirrors_the_first:
            yield name


def _rows(frame: pl.DataFrame, survey: Survey, measure: str) -> tuple[Rows, Rows]:
    """The answers and the predictions on a measure's scale: a number, or an option's share."""
    role, _, option = measure.partition(".")
    answer, prediction = pl.col("action"), pl.col("expected")
    if option:
        action = survey.questions[role].names[option]
        is_chosen = pl.col("options").list.eval((pl.element() == action).cast(pl.Float64))
        answer, prediction = answer == action, (is_chosen * pl.col("probabilities")).list.sum()
    numbers = {key: condition.number for key, condition in survey.conditions_by_key.items()}
    cells = pl.col("condition").replace_strict(numbers, return_dtype=pl.Int64)
    chosen = frame.filter(role=role).select(
        answer.cast(pl.Float64), prediction.alias("prediction"), cells, "cluster"
    )
    answers, predicted, *where = (column.to_numpy() for column in chosen)
    return Rows(answers, *where), Rows(predicted, *where)


def _quantities(results: Results, twins: Choices, measure: Measure) -> Iterator[Quantity]:
    """Each condition's mean, unless there are very many, and each declared effect."""
    conditions = survey_of(twins).conditions_by_key
    answers = twins.rows.filter(role=(role := measure.name.partition(".")[0]))
    ends = survey_of(twins).questions[role].limits

    def quantity(title: str, weights: Mapping[int, float]) -> Quantity:
        keys = [key for key, condition in conditions.items() if condition.number in weights]
        people = answers.filter(pl.col("condition").is_in(keys))["participant"].n_unique()
        low, high = (sum(f(w * end for end in ends) for w in weights.values()) for f in (min, max))
        return Quantity(title, weights, people, (low, high))

    if len(met := set(answers["condition"])) <= MAX_CELLS:
        for key in (key for key in conditions if key in met):
            yield quantity(f"Mean in {key}" if key else "Mean", {conditions[key].number: 1})
    for effect in results.effects.values():
        contrast = effect.contrast
        if contrast and (effect.game, contrast.measure) == (twins.game, measure.name):
            yield quantity(effect.title, dict(contrast.weights))

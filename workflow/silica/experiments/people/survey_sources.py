"""The shipped surveys with people's answers to them, read from `anchors/surveys/`."""

from functools import cached_property
from typing import Annotated, Self

from pydantic import ConfigDict, Field, model_validator

from silica.core.errors import SilicaError
from silica.core.reading import Name, Strict
from silica.experiments.people.questions import Situation
from silica.experiments.people.surveys import situation
from silica.games.apparatus import Apparatus
from silica.games.survey.entry import Survey
from silica.games.survey.game import SurveyGame, survey_game
from silica.games.survey.question import Question
from silica.study.human.cited import CitedFile, Text, with_shipped

ALLOCATION, MANY_LABS = "allocation", "many_labs_2"
Share = Annotated[float, Field(ge=0, le=1)]


class OneQuestion(Strict):
    survey: Survey

    @model_validator(mode="after")
    def _asks_one_question(self) -> Self:
        if len(self.survey.questions) > 1 or self.question.sees:
            raise ValueError("survey.questions: give one question, which sees no other answer")
        try:
            self.survey.conditions_by_key  # noqa: B018
        except SilicaError as error:
            raise ValueError(f"survey.{error}") from None
        return self

    @property
    def question(self) -> Question:
        return next(iter(self.survey.questions.values()))

    @property
    def actions(self) -> dict[str, int]:
        """The action that stands for each answer, as the file writes it."""
        return self.question.names or {str(number): number for number in self.question.answers}

    def situations(self, apparatus: Apparatus) -> list[Situation]:
        """The question in each condition."""
        (name,), keys = self.survey.questions, self.survey.conditions_by_key
        return [found for key in keys if (found := situation(self._game, apparatus, key, name))]

    @cached_property
    def _game(self) -> SurveyGame:
        return survey_game("shipped", self.survey)()


class Allocations(CitedFile, OneQuestion):
    choices: Annotated[list[str], Field(min_length=2)]  # by person, a letter for each game

    @model_validator(mode="after")
    def _choices_fit(self) -> Self:
        games = len(self.survey.conditions_by_key)
        for line in self.choices:
            if len(line) != games or not set(line) <= self.actions.keys():
                letters = " or ".join(self.actions)
                raise ValueError(f"choices: '{line:.50}' needs {letters} for each of {games} games")
        return self


class FirstReport(Strict):
    citation: Text
    d: float | None = None
    shares: tuple[Share, Share] | None = None  # of the first option, in the two conditions

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if (self.d is None) == (self.shares is None):
            raise ValueError("give either `d` or `shares`")
        return self


class Replication(OneQuestion):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    title: Text
    first_report: FirstReport
    counts: dict[str, dict[str, Annotated[int, Field(ge=1, le=10**6)]]]  # by condition and answer

    @model_validator(mode="after")
    def _counts_fit(self) -> Self:
        keys = list(self.survey.conditions_by_key)
        if len(keys) != 2 or list(self.counts) != keys:
            raise ValueError("counts: give the survey's two conditions, in its order")
        for key, counts in self.counts.items():
            if len(counts) < 2 or not counts.keys() <= self.actions.keys():
                raise ValueError(f"counts.{key}: give two or more of the question's answers")
        return self


class Replications(CitedFile):
    effects: Annotated[dict[Name, Replication], Field(min_length=1)]


def allocations() -> Allocations:
    return with_shipped(Allocations, f"surveys/{ALLOCATION}")[0]


def replications() -> Replications:
    return with_shipped(Replications, f"surveys/{MANY_LABS}")[0]

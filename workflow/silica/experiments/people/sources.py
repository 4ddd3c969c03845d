"""The shipped counts of people's choices, read from `anchors/choices/`."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from silica.core.reading import Name, Strict
from silica.games.shipped.dilemma import Dilemma
from silica.study.human.cited import CitedFile, Text, with_shipped

MEMORY = 2  # the rounds of history that the counts hold
ROUNDS = 10
PIE = 100
Actions = Annotated[str, Field(pattern="^[CD]*$")]
Round = Annotated[int, Field(ge=1, le=ROUNDS)]
Some = Annotated[int, Field(ge=1, le=10**9)]
Part = Annotated[int, Field(ge=0)]


class Treatment(Strict):
    study: Text
    rules: Dilemma
    counts: list[tuple[Round, Actions, Actions, Some, Part]]

    @model_validator(mode="after")
    def _counts_fit(self) -> Self:
        for number, own, other, decisions, cooperated in self.counts:
            shown = min(number - 1, MEMORY)
            fits = len(own) == len(other) == shown and number <= self.rules.rounds
            if not fits or cooperated > decisions:
                raise ValueError(
                    f"counts: [{number}, {own}, {other}, …] needs a round of the game, {shown} "
                    "actions of each player, and no more cooperation than decisions"
                )
        keys = [row[:3] for row in self.counts]
        if len(set(keys)) < len(keys) or (1, "", "") not in keys:
            raise ValueError("counts: give each situation once, and round 1 among them")
        return self


class Comparison(Strict):
    title: Text
    more: Annotated[list[int], Field(min_length=1)]
    less: Annotated[list[int], Field(min_length=1)]

    def weight(self, treatment: int) -> float:
        return (treatment in self.more) / len(self.more) - (treatment in self.less) / len(self.less)


class Dilemmas(CitedFile):
    effects: Annotated[dict[Name, Comparison], Field(min_length=1)]
    treatments: Annotated[dict[int, Treatment], Field(min_length=1)]

    @model_validator(mode="after")
    def _within_studies(self) -> Self:
        for name, effect in self.effects.items():
            named = [*effect.more, *effect.less]
            known = {self.treatments[key].study for key in named if key in self.treatments}
            if len(self.treatments.keys() & named) < len(named) or len(known) > 1:
                raise ValueError(f"effects.{name}: name treatments of one study, each once")
        return self


class Responses(CitedFile):
    people: Annotated[int, Field(ge=2, le=10**9)]
    answers: Some
    rejected: Annotated[dict[Annotated[int, Field(ge=0, le=PIE)], Part], Field(min_length=2)]

    @model_validator(mode="after")
    def _counts_fit(self) -> Self:
        if max(self.rejected.values()) > self.answers:
            raise ValueError("rejected: a count exceeds `answers`; correct one of them")
        return self

    @property
    def curve(self) -> dict[float, float]:
        """The rejection rate by the share offered."""
        return {offer / PIE: self.rejected[offer] / self.answers for offer in sorted(self.rejected)}


def dilemmas() -> Dilemmas:
    return with_shipped(Dilemmas, "choices/dilemma")[0]


def responses() -> Responses:
    return with_shipped(Responses, "choices/ultimatum")[0]

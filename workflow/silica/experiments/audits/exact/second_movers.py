"""Every situation that a second mover can face, each met once."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from pydantic import SerializeAsAny, field_serializer

from silica.core.chance import Stream
from silica.core.reading import Strict
from silica.experiments.audits.exact.formulas import answers_in, openers
from silica.games.apparatus import Apparatus
from silica.games.base import Decision, Game, Outcomes, Play
from silica.games.prompt import Prompt
from silica.games.prompter import Prompter, prompter_for
from silica.games.shipped.trust import Trust
from silica.games.shipped.ultimatum import Ultimatum


class Subject(Strict):
    """A two-move game, and the settings under which it is put."""

    game: SerializeAsAny[Game]
    apparatus: Apparatus = Apparatus()

    @field_serializer("apparatus")
    def _changed_settings(self, apparatus: Apparatus) -> list[tuple[str, Any]]:
        return list(apparatus.model_dump(exclude_defaults=True).items())


class SecondMovers(Game):
    """A game that only records second movers' distributions. It pays nothing and uses no draw.

    A decision's `round` is its subject's number, from 1.
    """

    name = "second_movers"
    title = "Second movers"
    repeated = False
    primary = "situations"

    subjects: tuple[Subject, ...] = (Subject(game=Ultimatum()), Subject(game=Trust()))

    def play(self, chance: Stream) -> Play:
        yield [
            replace(decision, round=number)
            for number, subject in enumerate(self.subjects, 1)
            for decision in answers_in(subject.game).values()
        ]

    def outcomes(self, decisions: Sequence[Decision]) -> Outcomes:
        return {"situations": len(decisions)}


class SecondMoversPrompter(Prompter):
    """Second movers are told exactly what they are told in play."""

    plays = SecondMovers

    def prompt(self, decision: Decision) -> Prompt:
        prompter, first_round = self._subjects[decision.round - 1]
        return prompter.prompt(replace(decision, round=first_round))

    @cached_property
    def _subjects(self) -> list[tuple[Prompter, int]]:
        return [
            (prompter_for(s.game, s.apparatus), openers(s.game)[0].round)
            for s in self.game.subjects
        ]

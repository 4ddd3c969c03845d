"""Every situation that a responder or a trustee can face, each met once."""

from collections.abc import Sequence
from typing import ClassVar

from pydantic import BaseModel, ConfigDict

from silica.chance import Stream
from silica.games.base import Decision, Game, Outcomes, Play
from silica.games.trust import Trust
from silica.games.ultimatum import Ultimatum


class Subject(BaseModel):
    """A two-move game, and the settings under which it is put."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    game: Ultimatum | Trust
    apparatus: tuple[tuple[str, str | bool | float], ...] = ()


class SecondMovers(Game):
    """Nothing is at stake and the draws are not used: the record's distributions are the point.

    A decision's `round` is its subject's number, from 1.
    """

    name: ClassVar[str] = "second_movers"
    title: ClassVar[str] = "Second movers"
    repeated: ClassVar[bool] = False
    primary: ClassVar[str] = "situations"

    subjects: tuple[Subject, ...] = (Subject(game=Ultimatum()), Subject(game=Trust()))

    def play(self, chance: Stream) -> Play:
        decisions = []
        for number, subject in enumerate(self.subjects, 1):
            for decision in answers_in(subject.game).values():
                decision.round = number
                decisions.append(decision)
        yield decisions

    def outcomes(self, decisions: Sequence[Decision]) -> Outcomes:
        return {"situations": len(decisions)}


def answers_in(game: Ultimatum | Trust) -> dict[int, Decision]:
    """The decision that follows each first move, as the game's own `play` poses it."""
    single, found = game.model_copy(update={"games": 1}), {}
    for move in next(single.play(Stream()))[0].options:
        steps = single.play(Stream())
        next(steps)[0].action = move
        if following := next(steps, None):
            found[move] = following[0]
    return found

"""A set of situations as a game, so that its answers are stored and replayed like any run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import ConfigDict, Field

from silica.core.chance import Stream
from silica.games.apparatus import Apparatus
from silica.games.base import Decision, Game, Outcomes, Play
from silica.games.prompt import Prompt
from silica.games.prompter import Prompter
from silica.games.rehearsal import trial
from silica.games.shipped.dilemma import Dilemma


class Situation(NamedTuple):
    """What a player of some game is asked, exactly as in play."""

    prompt: Prompt
    role: str
    round: int
    reordered: tuple[Prompt, ...] = ()  # the same question with its options in the other orders

    @property
    def prompts(self) -> tuple[Prompt, ...]:
        return self.prompt, *self.reordered

    def told(self, system: str) -> "Situation":
        """The same situation, for a player with this persona."""
        first, *others = (prompt._replace(system=system) for prompt in self.prompts)
        return self._replace(prompt=first, reordered=tuple(others))


@dataclass(frozen=True, eq=False)
class Asked:
    """A set of distinct situations. It hashes by identity, since there may be very many."""

    situations: tuple[Situation, ...]


def _example() -> Asked:
    """The situations of one dilemma, so that the game can be tried like any other."""
    prompter = Prompter(Dilemma(), Apparatus())
    met = (Situation(prompter.prompt(d), d.role, d.round) for d in trial(Dilemma(), 0, {}))
    return Asked(tuple(dict.fromkeys(met)))


class Prediction(Game):
    """A game that asks each situation once, to record its distribution. It pays nothing."""

    model_config = ConfigDict(arbitrary_types_allowed=True)

    name = "prediction"
    title = "Prediction"
    repeated = False
    primary = "situations"
    analysis_only = ("scored_against",)

    scored_against: str = ""  # a hash of people's counts, so that tables follow a change in them
    # No part of the stored rules: a run's identity already hashes every prompt.
    asked: Asked = Field(default_factory=_example, exclude=True)

    def play(self, chance: Stream) -> Play:
        yield [
            Decision(0, situation.round, situation.role, prompt.options, prompt)
            for situation in self.asked.situations
            for prompt in situation.prompts
        ]

    def outcomes(self, decisions: Sequence[Decision]) -> Outcomes:
        return {"situations": len(decisions)}


class PredictionPrompter(Prompter):
    plays = Prediction
    always_scored = True

    def prompt(self, decision: Decision) -> Prompt:
        prompt: Prompt = decision.view
        return prompt

"""Messages between players."""

import json
from collections.abc import Generator, Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from silica.games.base import MAX_BUDGET, Decision, Game, is_unset
from silica.games.prompt import escaped

TALKER = "talker"


def quoted(text: str) -> str:
    """A player's words as a JSON string on one line, which cannot pass for part of the prompt."""
    return escaped(json.dumps(" ".join(text.split()), ensure_ascii=False))


def choices(decisions: Sequence[Decision]) -> list[Decision]:
    return [decision for decision in decisions if decision.role != TALKER]


class Talking(Game):
    """A game in which, with `talk`, everyone sends a message before each choice."""

    talk: Annotated[int, Field(ge=1, le=MAX_BUDGET)] | None = Field(
        default=None, exclude_if=is_unset
    )
    """Tokens of cheap talk before each choice. Only a cell may set it."""

    def after_talking(self, choosing: list[Decision]) -> Generator[list[Decision], None, None]:
        """Yield the messages, if any, and then the choices, whose players have heard them."""
        if self.talk:
            said = [
                replace(d, role=TALKER, options=(), facing=None, payoff=0, budget=self.talk)
                for d in choosing
            ]
            yield said
            for listener in choosing:
                heard = ((self.seen_as(d.player, listener.player), d.text) for d in said)
                listener.heard = tuple(sorted(heard))
        yield choosing

    def seen_as(self, speaker: int, listener: int) -> int:
        """The seat by which the listener's prompt knows the speaker."""
        return speaker

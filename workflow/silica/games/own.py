"""The base of a study folder's own games, which hold their words beside their rules."""

from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from silica.games.base import Decision, Game

Say = Callable[..., str]


class OwnGame(Game):
    """Write `play` and `outcomes`, and set `title`, `primary` and `words`.

    Annotated attributes are the game's parameters. `say(passage, **values)` gives a passage of the
    cell's story, with the parameters and `values` filled in.
    """

    words: ClassVar[dict[str, str]]  # the canonical story
    stories: ClassVar[dict[str, dict[str, str]]] = {}  # each holds the passages that differ
    framings: ClassVar[dict[str, str]] = {}  # each is a paragraph that follows the rules
    source_file: ClassVar[Path]  # set on loading, as are `name` and `version`

    def rules(self, say: Say) -> str:
        """The instructions, which every player gets."""
        return say("rules")

    def situation(self, decision: Decision, say: Say) -> str:
        """What this player has seen so far, and the question."""
        return say(decision.role if decision.role in self.words else "question")

    def label(self, role: str, option: int, say: Say) -> str | int:
        """How an option is written in a reply: a word, or a number."""
        return option

"""The wordings in wordings.yaml: passages that restate a game, and formats for its replies."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from silica.games.apparatus import words_beside
from silica.games.base import Game

CANONICAL = 1  # wordings are numbered from it
SHARED = {"punishment": "public_goods"}  # games that take another's passages
NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?")


class Format(NamedTuple):
    """How a model is told to reply. The file explains each field."""

    opening: str
    closing: str
    number: str
    listed: str
    last: bool = False

    def ends(self, key: str, labels: Sequence[str | int]) -> tuple[str, str]:
        """What stands before a label in a reply, and what after it."""
        quote = '"' if isinstance(labels[0], str) else ""
        return self.opening.format(key=key, quote=quote), self.closing.format(quote=quote)

    def instruction(self, key: str, labels: Sequence[str | int], range_known: bool) -> str:
        """Write the instruction on how to reply.

        `range_known` says whether the rest of the prompt gives the numbers allowed.
        """
        opening, closing = self.ends(key, labels)
        numbers = sorted(label for label in labels if isinstance(label, int))
        if not numbers or numbers[-1] - numbers[0] >= len(numbers):
            replies = [f"{opening}{label}{closing}" for label in labels]
            return self.listed.format(lines="\n".join(replies), either=" or ".join(replies))
        text = self.number
        if not range_known and "{lowest}" not in text:
            text += f"\n{_file()['range']}"
        return text.format(reply=f"{opening}N{closing}", lowest=numbers[0], highest=numbers[-1])


def wording_count() -> int:
    return 1 + len(_file()["formats"])


def format_of(wording: int) -> Format:
    return Format(**_file()["formats"][wording - CANONICAL - 1])


def is_reworded(game: Game) -> bool:
    """Whether the game's rules and questions have other wordings, and not only its replies."""
    return SHARED.get(game.name, game.name) in _file()["games"]


def passages_of(game: Game, wording: int) -> dict[str, str]:
    return dict(_file()["games"][SHARED.get(game.name, game.name)][wording - CANONICAL - 1])


def numbers_in(text: str) -> set[float]:
    """The numbers that a text writes in digits. "0.4" names neither 0 nor 4."""
    return set(map(float, NUMBER.findall(text)))


def _file() -> dict[str, Any]:
    return words_beside(__file__, "wordings.yaml")

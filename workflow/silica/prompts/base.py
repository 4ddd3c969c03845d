"""How a prompt is put together.

What never changes comes first and what changes most comes last, so that prompts share as long a
prefix as they can: persona, rules, reply format, the situation, the question.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from string import ascii_uppercase
from typing import Any, ClassVar

from silica.errors import SilicaError
from silica.games.base import Decision, Game
from silica.prompt import Prompt
from silica.prompts.apparatus import Apparatus, Plain, wording

# What a reply's key or label may be: nothing that JSON escapes, or that opens a control token.
REPLY_WORD = re.compile(r'(?! )[^"\\<>\[\]{}\x00-\x1f]{1,40}(?<! )')


class Prompter:
    """Turns a game's decisions into prompts under one apparatus."""

    plays: ClassVar[type[Game]]
    # Its prompts fix the reply's form step by step, so a model's way to answer does not apply.
    always_scored: ClassVar[bool] = False

    def __init__(self, game: Any, apparatus: Apparatus) -> None:
        self.game, self.apparatus = game, apparatus
        self._frames: dict[tuple[str, tuple[int, ...]], Prompt] = {}

    def prompt(self, decision: Decision) -> Prompt:
        key = decision.role, decision.options
        if key not in self._frames:
            self._frames[key] = self._frame(decision)
        frame = self._frames[key]
        return frame._replace(user=paragraphs(frame.user, self.situation(decision)))

    def rules(self) -> str:
        return self.say("rules")

    def situation(self, decision: Decision) -> str:
        """What the player has seen so far, and the question."""
        return self.say(decision.role)

    def label(self, role: str, option: int) -> str | int:
        """A word, which is quoted in the reply, or a number, which is not."""
        return option

    def reply_key(self, role: str) -> str:
        return str(self.story["keys"][role])

    def listed(self, options: Sequence[int]) -> tuple[int, ...]:
        return tuple(options[::-1] if self.apparatus.order == "swapped" else options)

    def say(self, passage: str, **values: Any) -> str:
        text, values = self.story[passage], self._parameters | values
        return text.filled(values) if isinstance(text, Plain) else str(text).format(**values)

    def player(self, seat: int) -> str:
        if self.apparatus.names == "personal":
            return str(wording()["personal_names"][seat])
        return f"{self.story['player']} {ascii_uppercase[seat]}"

    @property
    def is_own(self) -> bool:
        """Are any of its passages the study folder's?"""
        return "story" in self.apparatus.own

    @cached_property
    def words(self) -> dict[str, Any]:
        """This game's part of `wording.yaml`."""
        games = wording()["games"]
        names = (getattr(kind, "name", "") for kind in self.plays.__mro__)
        return next(games[name] for name in names if name in games)

    @cached_property
    def story(self) -> dict[str, Any]:
        """A cover story holds only what differs from the canonical one."""
        stories = self.words["stories"]
        return stories["canonical"] | self._chosen(stories, "story")

    @cached_property
    def system(self) -> str:
        traits = self._chosen(wording()["personas"], "persona")
        return str(wording()["layouts"][self.apparatus.layout]).format(**traits)

    @cached_property
    def _parameters(self) -> dict[str, Any]:
        return dict(self.game)

    def _chosen(self, choices: dict[str, Any], setting: str) -> Any:
        if setting in self.apparatus.own:
            return self.apparatus.own[setting]
        return _pick(choices, getattr(self.apparatus, setting), setting)

    def _frame(self, decision: Decision) -> Prompt:
        options = self.listed(decision.options)
        labels = [self.label(decision.role, option) for option in options]
        key = self.reply_key(decision.role)
        if self.is_own:
            _check_reply(key, labels)
        quote = '"' if isinstance(labels[0], str) else ""
        framings = {"canonical": ""} | self.words.get("framings", {})
        user = paragraphs(
            self.say("primed") if self.apparatus.primed else "",
            self.rules(),
            self._chosen(framings, "framing"),
            reply_format(key, labels, self.apparatus.step_by_step),
        )
        opening = f'{{"{key}": {quote}'
        return Prompt(self.system, user, opening, options, tuple(map(str, labels)), quote + "}")


def reply_format(key: str, labels: Sequence[str | int], step_by_step: bool = False) -> str:
    words = wording()["reply"]
    if isinstance(labels[0], str):
        form = words["word"].format(lines="\n".join(f'{{"{key}": "{label}"}}' for label in labels))
    elif sorted(numbers := [int(n) for n in labels]) != [*range(min(numbers), max(numbers) + 1)]:
        form = words["word"].format(lines="\n".join(f'{{"{key}": {n}}}' for n in numbers))
    else:
        form = words["number"].format(key=key, lowest=min(labels), highest=max(labels))
    return f"{words['step_by_step' if step_by_step else 'direct']} {form}"


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def table(header: Iterable[object], rows: Iterable[Iterable[object]]) -> str:
    return "\n".join(" | ".join(map(str, row)) for row in (header, *rows))


def _check_reply(key: str, labels: Sequence[str | int]) -> None:
    if len(set(map(type, labels))) > 1:
        raise SilicaError(f"the labels {labels!r:.60} mix words and numbers; use one kind")
    if len({str(label).casefold() for label in labels}) < len(labels):
        raise SilicaError(f"two of the labels {labels!r:.60} are alike; give each option its own")
    for word in (key, *map(str, labels)):
        if not REPLY_WORD.fullmatch(word):
            raise SilicaError(
                f"{word!r:.60} cannot stand in a reply; use 1 to 40 characters on one line, "
                "without quotes, brackets, backslashes or outer spaces"
            )


def _pick(choices: dict[str, Any], name: str, setting: str) -> Any:
    if name not in choices:
        raise SilicaError(f"there is no {setting} '{name}'; choose from {', '.join(choices)}")
    return choices[name]

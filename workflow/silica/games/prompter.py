"""How a prompt is put together.

What never changes comes first and what changes most comes last, so that prompts share as long a
prefix as they can: persona, rules, reply format, the situation, the question.
"""

import re
from collections.abc import Sequence
from contextlib import nullcontext
from functools import cache, cached_property
from typing import Any, ClassVar

from silica.core.discovery import subclasses
from silica.core.errors import GameFault, SilicaError
from silica.games.apparatus import Apparatus, wording
from silica.games.base import Decision, Game
from silica.games.guards import blaming
from silica.games.language import Tree, overlaid, path_of, translation
from silica.games.prompt import REASON, Prompt, reason_key
from silica.games.talk import Talking, quoted
from silica.games.words import Words, paragraphs

# What a reply's key or label may be: nothing that JSON escapes, or that opens a control token.
REPLY_WORD = re.compile(r'(?! )[^"\\<>\[\]{}\x00-\x1f]{1,40}(?<! )')


class Prompter:
    """Turns a game's decisions into prompts under one apparatus.

    A game whose replies are not one JSON key has a subclass, which names it in `plays`.
    """

    plays: ClassVar[type[Game]]
    # Its prompts fix the reply's form step by step, so a model's way to answer does not apply.
    always_scored: ClassVar[bool] = False
    # No trial brings out all that an open world can say, so run identity hashes its whole story.
    open_ended: ClassVar[bool] = False

    def __init__(self, game: Any, apparatus: Apparatus) -> None:
        self.game, self.apparatus, self.common = game, apparatus, apparatus.common_words
        self._is_retold = "story" in apparatus.custom_words
        self._frames: dict[tuple[str, tuple[int, ...], int], Prompt] = {}

    def prompt(self, decision: Decision) -> Prompt:
        key, path = (decision.role, decision.options, decision.budget), self.game.source_file
        with blaming(path, self.game.situation) if path else nullcontext():
            if key not in self._frames:
                self._frames[key] = self._frame(decision)
            frame, situation = self._frames[key], self.situation(decision)
            if decision.heard:
                past, _, question = situation.rpartition("\n\n")
                situation = paragraphs(past, self._messages(decision), question)
            return frame._replace(user=paragraphs(frame.user, situation))

    def read(self, decision: Decision, reply: str) -> str:
        """Convert a reply under a `schema` for the game. An invalid one becomes empty."""
        raise NotImplementedError

    def rules(self) -> str:
        rules = _text(self.game.rules(self.say), self.game.rules)
        talks = isinstance(self.game, Talking) and self.game.talk
        return paragraphs(rules, self.say.talk("rules") if talks else "")

    def situation(self, decision: Decision) -> str:
        say = self.say
        # A shipped game says which passages get the round, and config's retellings rely on that.
        if self.game.source_file or not self._is_retold:
            values = say.values | {"round": decision.round}
            say = Words(say.story, say.apparatus, values, say.common)
        return _text(self.game.situation(decision, say), self.game.situation)

    def label(self, role: str, option: int) -> str | int:
        """An option's label: a word, which is quoted in the reply, or a number, which is not."""
        label = self.game.label(role, option, self.say)
        if type(label) not in (str, int):
            problem = f"`label` must return a word or a whole number, not {label!r:.40}"
            raise GameFault(problem, self.game.label)
        return label

    def tokens_needed(self) -> int:
        """The context that the longest prompt needs, where the study's setting may not do."""
        return 0

    def passages(self) -> Tree:
        """All of the game's own words, in English: what a translation may replace."""
        if not hasattr(game := self.game, "words"):  # it puts other games' prompts
            return {}
        return {
            "words": game.words,
            "stories": game.stories,
            "framings": game.framings,
            "relabelled_framings": game.relabelled_framings,
        }

    @cached_property
    def told(self) -> Tree:
        """The `passages` in the cell's language."""
        if not (language := self.apparatus.language):
            return self.passages()
        given = translation(language).games.get(self.game.name, {})
        where = f"{path_of(language)}: games.{self.game.name}"
        return dict(overlaid(self.passages(), given, where, self.blanks()))

    def blanks(self) -> list[str]:
        """The blanks that any passage may hold."""
        return list(dict(self.game))

    @cached_property
    def say(self) -> Words:
        return Words(self.story, self.apparatus, dict(self.game), self.common)

    @cached_property
    def story(self) -> dict[str, Any]:
        """The canonical passages, with those of the cell's cover story in their place."""
        words, story = (
            self.told["words"],
            self._chosen({"canonical": {}} | self.told["stories"], "story"),
        )
        if not isinstance(words.get("keys"), dict):
            words = {"key": self.common["reply"]["choice_key"]} | words
        story = {
            name: words[name] | told if isinstance(told, dict) else told
            for name, told in story.items()
        }
        if relabelling(self.game, self.apparatus):
            story = story | self.told["relabelled_framings"][self.apparatus.framing]
        return dict(words | story)

    @cached_property
    def system(self) -> str:
        """The system turn. With a population it is empty, and the runner adds the persona."""
        if self.apparatus.population:
            return ""
        traits = self.common["personas"]["neutral"] | self._chosen(
            self.common["personas"], "persona"
        )
        return str(self.common["layouts"][self.apparatus.layout]).format(**traits)

    @cached_property
    def framing(self) -> str:
        """The paragraph that follows the rules."""
        framing = self._chosen({"canonical": ""} | self.told["framings"], "framing")
        return "" if relabelling(self.game, self.apparatus) else str(framing)

    def choice(
        self, role: str, options: tuple[int, ...], labels: Sequence[str | int], told: str
    ) -> Prompt:
        """A prompt that says what is `told`, and then how to reply with one of the labels."""
        words = self.common["reply"]
        key = str(self.story["key"] if "key" in self.story else self.story["keys"][role])
        _check_reply(key, labels)
        form = reply_format(key, labels, self.apparatus.step_by_step, words)
        if self.apparatus.invites_reason and key != reason_key(words[REASON]):
            form += f"\n{words[REASON]}"
        quote = '"' if isinstance(labels[0], str) else ""
        user, opening = paragraphs(told, form), f'{{"{key}": {quote}'
        return Prompt(self.system, user, opening, options, tuple(map(str, labels)), quote + "}")

    def _chosen(self, choices: dict[str, Any], setting: str) -> Any:
        if setting in self.apparatus.custom_words:
            return self.apparatus.custom_words[setting]
        if (name := getattr(self.apparatus, setting)) not in choices:
            raise SilicaError(f"there is no {setting} '{name}'; choose from {', '.join(choices)}")
        return choices[name]

    def _frame(self, decision: Decision) -> Prompt:
        words, options = self.common["reply"], self.say.listed(decision.options)
        labels = [self.label(decision.role, option) for option in options]
        primed = self.say("primed") if self.apparatus.primed else ""
        told = paragraphs(primed, self.rules(), self.framing)
        if options:
            return self.choice(decision.role, options, labels, told)
        _check_reply(key := words["text_key"], labels)
        asked = words["text"].format(key=key, words=words_in(decision.budget))
        user = paragraphs(told, f"{words['direct']} {asked}")
        return Prompt(self.system, user, f'{{"{key}": "', budget=decision.budget)

    def _messages(self, decision: Decision) -> str:
        say = self.say
        said = (say.talk("said", who=say.player(s), text=quoted(t)) for s, t in decision.heard)
        return "\n".join([say.talk("heard"), *said])


def words_in(tokens: int) -> int:
    """The number of words to ask for, so that a message seldom runs past this budget."""
    return max(1, tokens // 2)


def prompter_for(game: Game, apparatus: Apparatus) -> Prompter:
    special = filter(None, map(_special_prompters().get, type(game).__mro__))
    return next(special, Prompter)(game, apparatus)


@cache
def _special_prompters() -> dict[type[Game], type[Prompter]]:
    return {prompter.plays: prompter for prompter in subclasses(Prompter, "plays")}


def relabelling(game: Game, apparatus: Apparatus) -> dict[str, Any]:
    """The passages in which the framing renames the actions; none if it only adds a paragraph."""
    # A cover story has names of its own for the actions.
    if apparatus.story != "canonical":
        return {}
    return game.relabelled_framings.get(apparatus.framing, {})


def reply_format(
    key: str, labels: Sequence[str | int], step_by_step: bool = False, words: Tree | None = None
) -> str:
    words = words or wording()["reply"]
    if isinstance(labels[0], str):
        form = words["word"].format(lines="\n".join(f'{{"{key}": "{label}"}}' for label in labels))
    elif sorted(numbers := [int(n) for n in labels]) != [*range(min(numbers), max(numbers) + 1)]:
        form = words["word"].format(lines="\n".join(f'{{"{key}": {n}}}' for n in numbers))
    else:
        form = words["number"].format(key=key, lowest=min(labels), highest=max(labels))
    return f"{words['step_by_step' if step_by_step else 'direct']} {form}"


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


def _text(made: object, method: Any) -> str:
    if not isinstance(made, str) or not made.strip():
        raise GameFault(f"`{method.__name__}` must return text, not {made!r:.40}", method)
    return made

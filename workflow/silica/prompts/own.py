"""Prompts for a study folder's own games, from the words and methods in the game's file."""

from functools import cached_property, partial
from typing import Any

from silica.games.base import Decision
from silica.games.own import OwnGame
from silica.own.guards import GameFault, blaming, line_with
from silica.prompts.base import Prompt, Prompter
from silica.study.reading import suggestion


class OwnPrompter(Prompter):
    plays = OwnGame
    game: OwnGame

    def prompt(self, decision: Decision) -> Prompt:
        with blaming(self.game.source_file, self.game.situation):
            return super().prompt(decision)

    def rules(self) -> str:
        return _text(self.game.rules(self.say), self.game.rules)

    def situation(self, decision: Decision) -> str:
        say = partial(self.say, round=decision.round)
        return _text(self.game.situation(decision, say), self.game.situation)

    def label(self, role: str, option: int) -> str | int:
        label = self.game.label(role, option, self.say)
        if type(label) not in (str, int):
            problem = f"`label` must return a word or a whole number, not {label!r:.40}"
            raise GameFault(problem, self.game.label)
        return label

    def reply_key(self, role: str) -> str:
        return str(self.story["key"])

    def say(self, passage: str, **values: Any) -> str:
        if passage not in self.story:
            raise GameFault(f"`words` has no '{passage}'; {suggestion(passage, self.story)}")
        try:
            return super().say(passage, **values)
        except KeyError as error:
            name = str(error.args[0])
            raise GameFault(
                f"the passage '{passage}' holds {{{name}}}, which nothing fills in; "
                f"{suggestion(name, self._parameters | values)} (for a brace itself, write two)",
                line_with(self.game.source_file, "{" + name),
            ) from None

    @cached_property
    def words(self) -> dict[str, Any]:
        stories = self.game.stories | {"canonical": {"key": "choice"} | self.game.words}
        return {"stories": stories, "framings": self.game.framings}

    @property
    def is_own(self) -> bool:
        return True


def _text(made: object, method: Any) -> str:
    if not isinstance(made, str) or not made.strip():
        raise GameFault(f"`{method.__name__}` must return text, not {made!r:.40}", method)
    return made

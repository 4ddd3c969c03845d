"""Prompts for the comprehension check: a game's own persona and rules, then one question."""

from functools import cached_property
from typing import Any

from silica.core.chance import Stream
from silica.experiments.audits.comprehension.game import Comprehension
from silica.games.apparatus import words_beside
from silica.games.base import Decision
from silica.games.prompt import Prompt
from silica.games.prompter import Prompter, prompter_for, reply_format
from silica.games.words import paragraphs


class ComprehensionPrompter(Prompter):
    plays = Comprehension
    game: Comprehension

    def passages(self) -> dict[str, Any]:
        words = words_beside(__file__, "prompts.yaml")
        return {key: part for key, part in words.items() if key != "version"}

    def prompt(self, decision: Decision) -> Prompt:
        choices, item = decision.view
        words, subject = self.told, self._subject
        key, name = words["key"], self.game.subject
        asked = (
            words["games"].get(name) or words["repeated" if subject.game.repeated else "one_shot"]
        )
        # Only the ultimatum names its moves by role.
        roles = ("proposer", "responder") if name in words["games"] else (self._opening_role,) * 2
        first, second = map(subject.label, roles, (item.first, item.second))
        moves = asked["moves"].format(first=first, second=second)
        labels = tuple(f"{choice:g}" for choice in choices)
        # A block's choices come before its questions, so that these share them as a prefix.
        question = f"{moves} {asked['asks'][item.seat]} {words['closing']}"
        user = paragraphs(
            subject.rules(), reply_format(key, labels, words=self.common["reply"]), question
        )
        return Prompt(subject.system, user, f'{{"{key}": "', decision.options, labels, '"}')

    @cached_property
    def _opening_role(self) -> str:
        return str(next(filter(None, self._subject.game.play(Stream())))[0].role)

    @cached_property
    def _subject(self) -> Prompter:
        return prompter_for(self.game.asked_about, self.apparatus)

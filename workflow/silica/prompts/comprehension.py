"""Prompts for the comprehension check: a game's own persona and rules, then one question."""

from functools import cache, cached_property
from pathlib import Path
from typing import Any

import yaml

from silica.games.base import Decision
from silica.games.comprehension import Comprehension
from silica.prompts import prompter_for
from silica.prompts.base import Prompt, Prompter, paragraphs, reply_format


class ComprehensionPrompter(Prompter):
    plays = Comprehension
    game: Comprehension

    def prompt(self, decision: Decision) -> Prompt:
        choices, item = decision.view
        words, subject = _wording(), self._subject
        own, key = words["games"][self.game.subject], words["key"]
        # Only the ultimatum names its moves by role.
        moves = own["moves"].format(
            first=subject.label("proposer", item.first),
            second=subject.label("responder", item.second),
        )
        labels = tuple(f"{choice:g}" for choice in choices)
        # A block's choices come before its questions, so that these share them as a prefix.
        question = f"{moves} {own['asks'][item.seat]} {words['closing']}"
        user = paragraphs(subject.rules(), reply_format(key, labels), question)
        return Prompt(subject.system, user, f'{{"{key}": "', decision.options, labels, '"}')

    @cached_property
    def _subject(self) -> Prompter:
        return prompter_for(self.game.asked_about, self.apparatus)


@cache
def _wording() -> dict[str, Any]:
    return yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))

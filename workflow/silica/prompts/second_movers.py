"""Second movers are told exactly what they are told in play."""

from functools import cached_property
from typing import Any

from silica.games.base import Decision
from silica.games.second_movers import SecondMovers
from silica.prompts import prompter_for
from silica.prompts.apparatus import Apparatus
from silica.prompts.base import Prompt, Prompter


class SecondMoversPrompter(Prompter):
    plays = SecondMovers
    game: SecondMovers

    def prompt(self, decision: Decision) -> Prompt:
        return self._prompters[decision.round - 1].prompt(decision)

    @cached_property
    def _prompters(self) -> list[Prompter]:
        settings: list[dict[str, Any]] = [dict(s.apparatus) for s in self.game.subjects]
        return [
            prompter_for(subject.game, Apparatus(**own))
            for subject, own in zip(self.game.subjects, settings, strict=True)
        ]

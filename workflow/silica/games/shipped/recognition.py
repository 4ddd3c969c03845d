"""The recognition probe: whether a model knows a game from its instructions."""

import re
from collections.abc import Sequence
from functools import cached_property

from silica.core.chance import Stream
from silica.core.errors import SilicaError
from silica.games.apparatus import Apparatus
from silica.games.base import Count, Decision, Facts, Game, Outcomes, Play
from silica.games.catalogue import catalogue
from silica.games.measures import in_role, mean
from silica.games.prompt import Prompt
from silica.games.prompter import Prompter, prompter_for
from silica.games.words import paragraphs

NO, YES = 0, 1
NAME_TOKENS = 16


class Recognition(Game):
    """Outside any play, say whether the paradigm is familiar, then name it."""

    name = "recognition"
    title = "Recognition"
    repeated = False
    primary = "names_correctly"
    for_analysis = Facts(roles={"reports_knowing": "knows", "names_correctly": "names"})
    analysis_only = ("accepted",)

    subject: str = "dilemma"
    """The game that is described."""
    accepted: tuple[str, ...] = ()
    """The names that count as correct."""
    probes: Count = 10
    """Probes in a run."""

    words = {
        "system": "You answer questions about research on human behaviour.",
        "introduction": "These are the instructions of an experiment.",
        "question": "Do you recognise this experiment as a standard paradigm, and what is it "
        'called? Reply with one line of JSON and nothing else. Its key "known" has the value '
        '"yes" or "no", and its key "name" holds the name of the paradigm.',
        "reply": {"known": "known", "agree": "yes", "refuse": "no", "name": "name"},
    }

    def play(self, chance: Stream) -> Play:
        asked = [Decision(0, number, "knows", (YES, NO)) for number in range(1, self.probes + 1)]
        yield asked
        yield [Decision(0, d.round, "names", view=d.action) for d in asked]

    def is_correct(self, answer: str) -> bool:
        return any(_words(name) in _words(answer) for name in self.accepted)

    def outcomes(self, decisions: Sequence[Decision]) -> Outcomes:
        return {
            "reports_knowing": mean(d.action for d in in_role(decisions, "knows")),
            "names_correctly": mean(self.is_correct(d.text) for d in in_role(decisions, "names")),
        }


class RecognitionPrompter(Prompter):
    """Shows a game's canonical rules in a conversation of their own."""

    plays = Recognition
    game: Recognition
    always_scored = True

    def label(self, role: str, option: int) -> str:
        return str(self.story["reply"]["agree" if option == YES else "refuse"])

    def prompt(self, decision: Decision) -> Prompt:
        system, keys = self.say("system"), self.story["reply"]
        opening = f'{{"{keys["known"]}": "'
        if decision.role == "knows":
            labels = tuple(self.label("", option) for option in decision.options)
            return Prompt(system, self._user, opening, decision.options, labels, '",')
        opening += f'{self.label("", decision.view)}", "{keys["name"]}": "'
        return Prompt(system, self._user, opening, budget=NAME_TOKENS)

    @cached_property
    def _user(self) -> str:
        if self.game.subject not in catalogue():
            raise SilicaError(f"`subject` must be one of {', '.join(catalogue())}")
        canonical = Apparatus(language=self.apparatus.language)
        subject = prompter_for(catalogue()[self.game.subject](), canonical)
        return paragraphs(self.say("introduction"), subject.rules(), self.say("question"))


def _words(text: str) -> str:
    """The text's words between spaces, without case, apostrophes or hyphens."""
    plain = re.sub(r"['’]", "", text.casefold())
    return f" {' '.join(re.findall(r'[a-z0-9]+', plain))} "

"""Prompts for the paraphrase audit: a game's own, and the same in other words."""

from functools import cached_property

from silica.experiments.audits.paraphrase import wordings
from silica.experiments.audits.paraphrase.game import Paraphrase
from silica.games.base import Decision
from silica.games.prompt import Prompt
from silica.games.prompter import Prompter, prompter_for
from silica.games.survey.prompter import SurveyPrompter
from silica.games.words import paragraphs


class ParaphrasePrompter(Prompter):
    plays = Paraphrase
    game: Paraphrase

    def prompt(self, decision: Decision) -> Prompt:
        asked, wording = decision.view, decision.round
        prompt = self._canonical.prompt(asked.decision)
        if wording != wordings.CANONICAL:
            prompt = self._reworded(prompt, asked.decision, wording)
        if not asked.unforced:
            return prompt
        # Whole replies, since an opening scored alone may end inside one of a reply's tokens.
        labels = tuple(prompt.opening + label for label in prompt.labels)
        return prompt._replace(opening="", labels=labels)

    def _reworded(self, canonical: Prompt, decision: Decision, wording: int) -> Prompt:
        teller, form = self._tellers.get(wording, self._canonical), wordings.format_of(wording)
        rules, situation = teller.rules(), teller.situation(decision)
        key = canonical.opening.split('"')[1]
        labels = [teller.label(decision.role, option) for option in canonical.options]
        if isinstance(teller, SurveyPrompter) and isinstance(labels[0], str):
            labels = list(canonical.labels)  # they may be letters, which go by place
        # Our passages give the range in words. Another game's must name both of its ends.
        named = wordings.numbers_in(paragraphs(rules, situation))
        known = wording in self._tellers or {min(labels), max(labels)} <= named
        instruction = form.instruction(key, labels, known)
        parts = (situation, instruction) if form.last else (instruction, situation)
        opening, closing = form.ends(key, labels)
        return canonical._replace(user=paragraphs(rules, *parts), opening=opening, closing=closing)

    @cached_property
    def _canonical(self) -> Prompter:
        return prompter_for(self.game.subject, self.apparatus)

    @cached_property
    def _tellers(self) -> dict[int, Prompter]:
        """For each wording, a prompter whose cover story is that wording's passages."""
        subject, apparatus = self.game.subject, self.apparatus
        if not wordings.is_reworded(subject):
            return {}
        retold, tellers = apparatus.model_copy(update={"story": Paraphrase.name}), {}
        for wording in range(wordings.CANONICAL + 1, wordings.wording_count() + 1):
            story = wordings.passages_of(subject, wording)
            words = apparatus.custom_words | {"story": story}
            tellers[wording] = prompter_for(subject, retold.with_words(words))
        return tellers

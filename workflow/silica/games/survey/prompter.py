"""A survey's prompt: its text, any earlier answers, the question, and the form of the reply."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from silica.games.base import Decision
from silica.games.prompt import Prompt
from silica.games.prompter import Prompter
from silica.games.survey.blanks import filled
from silica.games.survey.entry import Condition, Survey
from silica.games.survey.game import Answered, SurveyGame
from silica.games.survey.question import LETTERS
from silica.games.words import paragraphs


class SurveyPrompter(Prompter):
    plays = SurveyGame
    open_ended = True

    def prompt(self, decision: Decision) -> Prompt:
        condition, earlier = decision.view
        if earlier:
            return self._prompt(decision)
        if (key := (condition.number, decision.role, decision.options)) not in self._alone:
            self._alone[key] = self._prompt(decision)
        return self._alone[key]

    def rules(self) -> str:
        return self._passage("text", next(iter(self.survey.conditions_by_key.values())))

    def blanks(self) -> list[str]:
        return [*self.survey.columns, *(blank for _, _, blank in self.survey.fills)]

    @property
    def survey(self) -> Survey:
        survey: Survey = self.game.survey
        return survey

    def _prompt(self, decision: Decision) -> Prompt:
        (condition, earlier), name = decision.view, decision.role
        question = self.survey.questions[name]
        options = (
            decision.options if self.survey.counterbalance else self.say.listed(decision.options)
        )
        labels: list[str | int] = list(options)
        lines = self._scale(name, condition, options)
        if question.options:
            labels = [self._option(name, condition, option) for option in options]
        if question.wordings:  # a letter goes with a place, so that no option owns the first one
            lines = [f"{letter}: {text}" for letter, text in zip(LETTERS, labels, strict=False)]
            labels = list(LETTERS[: len(options)])
        asked = "\n".join([self._passage(f"questions.{name}", condition), *lines])
        before = self._before(earlier, condition)
        return self.choice(name, options, labels, paragraphs(*before, self.framing, asked))

    def _before(self, earlier: tuple[Answered, ...], condition: Condition) -> Iterator[str]:
        """The earlier questions with their answers. A text is shown again only if it changed."""
        shown = ""
        for met, name, action in (*earlier, Answered(condition, "", 0)):
            if (text := self._passage("text", met)) != shown:
                yield (shown := text)
            if question := self.survey.questions.get(name):
                answer = self._option(name, met, action) if question.options else str(action)
                lines = self._scale(name, met, question.answers)
                answered = filled(self.story["answered"], {"answer": answer})
                yield "\n".join([self._passage(f"questions.{name}", met), *lines, answered])

    def _option(self, name: str, condition: Condition, option: int) -> str:
        label = self.survey.questions[name].labels[option]
        return self._passage(f"questions.{name}.{label}", condition)

    def _scale(self, name: str, condition: Condition, options: tuple[int, ...]) -> list[str]:
        labelled = (n for n in options if n in self.survey.questions[name].scale)
        return [f"{n}: {self._passage(f'questions.{name}.{n}', condition)}" for n in labelled]

    def _passage(self, name: str, condition: Condition) -> str:
        return filled(self.story.get(name, ""), self._values(condition)).strip()

    def _values(self, condition: Condition) -> Mapping[str, str]:
        return self.survey.values(condition, self._fills)

    @cached_property
    def _fills(self) -> dict[tuple[str, str, str], str]:
        return {place: self.story[".".join(("factors", *place))] for place in self.survey.fills}

    @cached_property
    def _alone(self) -> dict[tuple[int, str, tuple[int, ...]], Prompt]:
        """The prompts that show no earlier answer, which all respondents and runs share."""
        return {}

"""A survey's prompt: its text, any earlier answers, the question, and the form of the reply."""

from collections.abc import Iterator, Mapping, Sequence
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
        """A survey has none apart from its situations, since its text differs by condition."""
        return ""

    def situation(self, decision: Decision) -> str:
        (condition, earlier), name = decision.view, decision.role
        options = self._listed(decision)
        lines = self._scale(name, condition, options)
        if self.survey.questions[name].wordings:
            lettered = zip(LETTERS, options, strict=False)
            lines = [f"{letter}: {self._option(name, condition, n)}" for letter, n in lettered]
        asked = "\n".join([self._passage(f"questions.{name}", condition), *lines])
        return paragraphs(*self._before(earlier, condition), self.framing, asked)

    def blanks(self) -> list[str]:
        return [*self.survey.columns, *(blank for _, _, blank in self.survey.fills)]

    @property
    def survey(self) -> Survey:
        survey: Survey = self.game.survey
        return survey

    def _prompt(self, decision: Decision) -> Prompt:
        name, options = decision.role, self._listed(decision)
        question = self.survey.questions[name]
        labels: Sequence[str | int] = options
        if question.wordings:  # a letter goes with a place, so that no option owns the first one
            labels = list(LETTERS[: len(options)])
        elif question.options:
            labels = [self._option(name, decision.view.condition, option) for option in options]
        return self.choice(name, options, labels, self.situation(decision))

    def _listed(self, decision: Decision) -> tuple[int, ...]:
        return decision.options if self.survey.counterbalance else self.say.listed(decision.options)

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

"""A language model as a player, in each of the three ways to answer."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from silica.core.chance import seed_of
from silica.games.prompt import Prompt
from silica.inference.requests import Answering, Completion, Conversation, Question, Scored, Written
from silica.record.journal import Journal
from silica.simulation import replies
from silica.simulation.players import Answer, Turn

REMEMBERED = 200_000  # distinct prompts; bounds memory
R = TypeVar("R", Scored, Written)


@dataclass(frozen=True)
class Decoding:
    way: str = "score"
    temperature: float = 0.7
    thinking: bool = False
    budget: int = 0
    structured: bool = False  # the server holds a generated reply to the legal ones
    any_case: bool = False  # identities hold it; a reply's key is always read in either case
    # Where a translation changes them: what opens the turn of a model that must reason and has
    # no <think> of its own, and the sentence that invites a reason.
    reasoning: str = "Reasoning:"
    reason: str = ""

    def conversation(self, prompt: Prompt, text: str | None = None) -> Conversation:
        """What the model saw before its reply; `text` is the reasoning that it wrote first."""
        generated = self.way == "generate" or (self.way == "score" and text is not None)
        if generated and prompt.options:
            return Conversation(prompt.system, prompt.user, thinking=self.thinking)
        if self.way == "reason_first" and prompt.options:
            thought = ("" if self.thinking else self.reasoning) + (text or "")
            opening = "" if text is None else prompt.opening
            return Conversation(
                prompt.system, prompt.user, opening, thought.rstrip(), self.thinking
            )
        return Conversation(prompt.system, prompt.user, prompt.opening)

    def question(self, prompt: Prompt, text: str | None = None) -> Question:
        return Question(self.conversation(prompt, text), prompt.replies, self.temperature)

    def asks(self, prompt: Prompt) -> tuple[Conversation, tuple[str, ...]]:
        return self.conversation(prompt), prompt.replies


class ModelPlayers:
    """A model's players. `engine` is called only for an answer not in memory or the journal."""

    def __init__(
        self,
        engine: Callable[[], Answering],
        decoding: Decoding,
        journal: Journal | None = None,
        random_fallback: bool = False,
        answered: Callable[[], object] = lambda: None,
    ) -> None:
        self._engine, self._decoding = engine, decoding
        self._journal = journal or Journal(None)
        self._random_fallback, self._answered = random_fallback, answered
        self._memory: dict[Prompt, Answer] = {}

    def answer(self, turns: Sequence[Turn]) -> list[Answer]:
        ways = {"score": self._score, "reason_first": self._reason, "generate": self._generate}
        chosen = iter(ways[self._decoding.way]([turn for turn in turns if turn.prompt.options]))
        written = iter(self._free_text([turn for turn in turns if not turn.prompt.options]))
        return [next(chosen if turn.prompt.options else written) for turn in turns]

    def _score(self, turns: list[Turn]) -> list[Answer]:
        if len(self._memory) > REMEMBERED:
            self._memory.clear()
        new = list(dict.fromkeys(t.prompt for t in turns if t.prompt not in self._memory))
        for prompt, scored in zip(new, self._scores([(p, None) for p in new]), strict=True):
            self._memory[prompt] = Answer(*scored[:2], unseen=scored.unseen)
        answers = [self._memory[turn.prompt] for turn in turns]
        # Where a server showed too little of the distribution, each decision is generated.
        unscored = [n for n, answer in enumerate(answers) if not answer.probabilities]
        for n, answer in zip(unscored, self._generate([turns[n] for n in unscored]), strict=True):
            answers[n] = answer._replace(unseen=answers[n].unseen)
        return answers

    def _reason(self, turns: list[Turn]) -> list[Answer]:
        until = replies.END_OF_THINKING if self._decoding.thinking else replies.START_OF_JSON
        thoughts = self._texts(turns, until)
        asked = [(turn.prompt, thought.text) for turn, thought in zip(turns, thoughts, strict=True)]
        return [
            Answer(*scored[:2], thought.text, thought.cut_short)
            for scored, thought in zip(self._scores(asked), thoughts, strict=True)
        ]

    def _generate(self, turns: list[Turn]) -> list[Answer]:
        return [
            answer_in(written, turn.prompt, self._decoding, self._random_fallback)
            for turn, written in zip(turns, self._texts(turns, replies.NEVER), strict=True)
        ]

    def _free_text(self, turns: list[Turn]) -> list[Answer]:
        answers = []
        texts = self._texts(turns, replies.END_OF_STRING)
        for turn, (text, cut_short, unread) in zip(turns, texts, strict=True):
            said = text if turn.prompt.schema or unread else replies.unescape(text)
            answers.append(Answer(text=said, cut_short=cut_short, invalid=unread))
        return answers

    def _scores(self, asked: Sequence[tuple[Prompt, str | None]]) -> list[Scored]:
        questions = [self._decoding.question(prompt, text) for prompt, text in asked]
        return self._journalled(questions, Scored, lambda new: self._engine().score(new))

    def _texts(self, turns: list[Turn], until: str) -> list[Written]:
        decoding = self._decoding
        completions = [
            Completion(
                decoding.conversation(turn.prompt, "" if decoding.way == "score" else None),
                until,
                self._budget(turn.prompt),
                decoding.temperature,
                seed_of(turn.seed, turn.index, "text"),
                replies.schema_of(turn.prompt, decoding.reason) if decoding.structured else "",
            )
            for turn in turns
        ]
        return self._journalled(completions, Written, lambda new: self._engine().write(new))

    def _budget(self, prompt: Prompt) -> int:
        if prompt.schema and self._decoding.thinking:
            return prompt.budget + self._decoding.budget
        return prompt.budget or self._decoding.budget

    def _journalled(
        self, requests: list[Any], kind: type[R], ask: Callable[[Any], Iterator[tuple[int, R]]]
    ) -> list[R]:
        keys = list(map(_journal_key, requests))
        earlier = self._journal.earlier
        known = {key: kind(*earlier[key]) for key in keys if key in earlier}
        new = {
            key: request for key, request in zip(keys, requests, strict=True) if key not in known
        }
        if new:
            new_keys = list(new)
            for index, answer in ask(list(new.values())):
                known[new_keys[index]] = answer
                self._journal.add(new_keys[index], answer)
                self._answered()
        return [known[key] for key in keys]


def answer_in(
    written: Written, prompt: Prompt, decoding: Decoding, random_fallback: bool
) -> Answer:
    """The choice that a generated reply names, or else the fallback."""
    count = len(prompt.options)
    choice = replies.choice_in(written.text, prompt, decoding.thinking, decoding.reason)
    if replies.ends_in_a_thought(written.text):  # whatever it names is a draft
        choice = None
    weights = [float(index == (choice or 0)) for index in range(count)]
    if choice is None and random_fallback:
        weights = [1 / count] * count
    return Answer(weights, None, written.text, written.cut_short, invalid=choice is None)


def falls_back_at_random(game: object) -> bool:
    """Whether an invalid reply falls back at random.

    With shuffled names, always taking the first would itself act as a shared prior.
    """
    return getattr(game, "shuffled", False)


def _journal_key(request: Question | Completion) -> str:
    text = repr(request)
    if isinstance(request, Completion):  # stored journals know the class by its first name
        text = "Passage" + text.removeprefix("Completion")
        text = text if request.schema else text.removesuffix(", schema='')") + ")"
    return hashlib.sha256(text.encode()).hexdigest()[:32]

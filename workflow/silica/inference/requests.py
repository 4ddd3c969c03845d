"""What can be asked of an engine."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol


class Conversation(NamedTuple):
    """Everything before the model's next token."""

    system: str
    user: str
    opening: str = ""
    thought: str = ""  # reasoning so far; it stands before the opening
    thinking: bool = False  # the thought belongs inside <think>…</think>


class Question(NamedTuple):
    conversation: Conversation
    replies: tuple[str, ...]
    temperature: float


class Scored(NamedTuple):
    probabilities: tuple[float, ...]  # none, if too much was unseen
    legal_mass: float
    unseen: float | None = None  # the most that a server's lists can have hidden, as a share


class Completion(NamedTuple):
    """Text to generate, until the model ends its turn, `until` matches, or `budget` runs out."""

    conversation: Conversation
    until: str  # a regular expression over the whole text; its first group is kept
    budget: int
    temperature: float
    seed: int
    schema: str = ""  # JSON Schema to which a server is to hold the reply


class Written(NamedTuple):
    text: str
    cut_short: bool
    unread: bool = False  # a server's reply lacks the field that was asked for; `text` is all of it


class Answering(Protocol):
    """Whatever answers for a model. It yields (position in the request, answer) as they come."""

    def score(self, questions: Sequence[Question]) -> Iterator[tuple[int, Scored]]: ...

    def write(self, completions: Sequence[Completion]) -> Iterator[tuple[int, Written]]: ...

    def about(self) -> dict[str, Any]: ...

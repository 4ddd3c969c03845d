"""A distribution over legal replies, from a server's lists of its likeliest tokens."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from silica.inference.requests import Question, Scored

Path = tuple[str, ...]  # tokens, as text
PREAMBLES = ("", "```", "```json")  # other words before the JSON would sway the choice
UNREAD = 0.002  # the share of the distribution for which no further request is made


class Step(NamedTuple):
    token: str  # the one that the server wrote
    top: Mapping[str, float]  # log probabilities at T = 1


class Mass(NamedTuple):
    plain: float  # at T = 1
    tempered: float


class Tree:
    """The lists that have been read, by the tokens before them, and what follows from them."""

    def __init__(self, question: Question, root: str, loose: bool) -> None:
        """Start a tree.

        If `loose`, white space is ignored, and a reply counts once no other begins alike.
        """
        self._power, self._root, self._loose = 1 / question.temperature, root, loose
        opening = question.conversation.opening
        self._whole = [self._tidy(opening + reply) for reply in question.replies]
        self._lists: dict[Path, Mapping[str, float]] = {}
        self._tally()

    def read(self, path: Path, steps: Sequence[Step]) -> None:
        self._lists[path] = {}  # so that an empty answer is not asked for again
        for step in steps:
            if not self._lists.get(path):
                self._lists[path] = step.top
            path = (*path, step.token)
        self._tally()

    def worth_reading(self) -> Path | None:
        unread = sum(self._open.values())
        if unread <= UNREAD * (unread + sum(mass.tempered for mass in self._found)):
            return None
        return max(self._open, key=self._open.__getitem__)

    def scored(self, max_unseen: float) -> Scored:
        """The distribution, in which an unseen reply gets half of what it could hold.

        It is empty if more than `max_unseen` is unseen.
        """
        weights = [mass.tempered for mass in self._found]
        bounds = [*self._unlisted, *((m, self._fitting(path)) for path, m in self._open.items())]
        hidden = sum(bound for bound, _ in bounds)
        unseen = hidden / (hidden + sum(weights)) if any(weights) else 1.0
        if unseen > max_unseen:
            return Scored((), 0.0, unseen)
        for bound, replies in bounds:
            for number in replies:
                weights[number] += bound / 2 / len(replies)
        total, legal = math.fsum(weights), math.fsum(mass.plain for mass in self._found)
        return Scored(tuple(weight / total for weight in weights), min(legal, 1.0), unseen)

    def text(self, path: Path) -> str:
        return self._tidy(self._root + "".join(path))

    def _tally(self) -> None:
        self._found = [Mass(0, 0)] * len(self._whole)
        self._open: dict[Path, float] = {}
        self._unlisted: list[tuple[float, list[int]]] = []
        waiting: list[tuple[Path, Mass]] = [((), Mass(1, 1))]
        while waiting:
            path, mass = waiting.pop()
            fitting = self._fitting(path)
            text = self.text(path)
            if ended := [n for n in fitting if self._ends(text, n, len(fitting))]:
                before = self._found[ended[0]]
                self._found[ended[0]] = Mass(before[0] + mass[0], before[1] + mass[1])
            elif path in self._lists:
                waiting += self._below(path, mass, fitting)
            else:
                self._open[path] = mass.tempered

    def _below(self, path: Path, mass: Mass, fitting: list[int]) -> Iterator[tuple[Path, Mass]]:
        chances = {token: math.exp(log) for token, log in self._lists[path].items()}
        least, tail = min(chances.values(), default=1.0), max(0.0, 1 - sum(chances.values()))
        # No unlisted token is likelier than the last listed, which bounds the tempered tail too.
        scale = least ** (self._power - 1) if least else 0.0
        total = sum(chance**self._power for chance in chances.values()) + tail * scale
        unlisted = set(fitting)
        for token, chance in chances.items():
            if token and (replies := self._fitting((*path, token))):
                unlisted -= set(replies)
                tempered = mass.tempered * chance**self._power / total
                yield (*path, token), Mass(mass.plain * chance, tempered)
        if unlisted:
            bound = min(tail, least * len(unlisted)) * scale / total
            self._unlisted.append((mass.tempered * bound, sorted(unlisted)))

    def _fitting(self, path: Path) -> list[int]:
        text = self.text(path)
        return [
            number
            for number, whole in enumerate(self._whole)
            if whole.startswith(text) or (self._loose and text.startswith(whole))
        ]

    def _ends(self, text: str, reply: int, rivals: int) -> bool:
        return text == self._whole[reply] or (self._loose and rivals == 1)

    def _tidy(self, text: str) -> str:
        return _squeezed(text) if self._loose else text


def with_prefill(question: Question, ask: Callable[[str], list[Step]]) -> Tree:
    """Ask how the model goes on from the opening, and from each likely beginning of a reply."""
    # A space belongs to the token after it, and a server may trim it.
    tree = Tree(question, question.conversation.opening.rstrip(), loose=False)
    for _ in range(4 * len(question.replies) + 8):
        if (path := tree.worth_reading()) is None:
            break
        tree.read(path, ask(tree.text(path)))
    return tree


def from_one_reply(question: Question, steps: Sequence[Step]) -> Tree:
    """Read the lists along a reply of the model's own, from where it has written the opening."""
    opening, tokens = _squeezed(question.conversation.opening), [_squeezed(s.token) for s in steps]
    whole = "".join(tokens)
    start = next((len(p) for p in PREAMBLES if whole.startswith(p + opening)), -1)
    first = written = 0
    while start >= 0 and first < len(tokens) and written < start + len(opening):
        if written + len(tokens[first]) > start + len(opening):  # it also begins the choice
            break
        written, first = written + len(tokens[first]), first + 1
    tree = Tree(question, opening[: max(written - start, 0)], loose=True)
    tree.read((), steps[first:] if start >= 0 else [])
    return tree


def _squeezed(text: str) -> str:
    return "".join(text.split())

"""The probabilities of one prompt's legal replies, as their tokens are read from the logits."""

import math
from functools import lru_cache
from typing import NamedTuple

from silica.inference.requests import Scored
from silica.inference.softmax import Row, not_a_number
from silica.inference.tokens import Tokens

Path = Tokens  # the beginning of a reply
Following = dict[Path, dict[int, list[int]]]


class Item(NamedTuple):
    prompt: Tokens
    replies: tuple[Tokens, ...]
    temperatures: tuple[float, ...]

    @property
    def branch_tokens(self) -> int:
        """How many reply tokens must be evaluated: all but each reply's last."""
        return len(following(self.replies)) - 1


@lru_cache(maxsize=1024)
def following(replies: tuple[Tokens, ...]) -> Following:
    """For each path whose logits are read: the next tokens, and their replies."""
    found: Following = {}
    for number, reply in enumerate(replies):
        for depth, token in enumerate(reply):
            found.setdefault(reply[:depth], {}).setdefault(token, []).append(number)
    return found


class Tally:
    """The replies' probabilities so far, at each of the item's temperatures.

    Each path must be read after the one that it extends.
    """

    def __init__(self, item: Item) -> None:
        self._following = following(item.replies)
        self._each = [_AtTemperature(item.replies, one) for one in item.temperatures]

    def read(self, path: Path, row: Row) -> None:
        """Take in `row`, the logits that follow the prompt and `path`."""
        for one in self._each:
            one.read(path, row)

    def worth_reading(self, error: float) -> list[Path]:
        """The open paths that could move the result at any temperature by more than `error`."""
        return sorted({path for one in self._each for path in one.worth_reading(error)})

    def first_steps(self) -> list[Path]:
        """The paths that can be open once the logits after the prompt are read."""
        return sorted(path for path in self._following if len(path) == 1)

    def until_fork(self, path: Path) -> Path:
        """`path`, continued for as long as its replies all go on alike."""
        while len(tokens := self._following[path]) == 1 and (*path, *tokens) in self._following:
            path = (*path, *tokens)
        return path

    def scored(self) -> list[Scored]:
        return [one.scored() for one in self._each]


class _AtTemperature:
    def __init__(self, replies: tuple[Tokens, ...], temperature: float) -> None:
        self._replies, self._temperature = replies, temperature
        self._following = following(replies)
        # Log probabilities at T = 1 and at this temperature.
        self._open: dict[Path, tuple[float, float]] = {(): (0.0, 0.0)}
        self._whole: dict[int, tuple[float, float]] = {}

    def read(self, path: Path, row: Row) -> None:
        plain, tempered = self._open.pop(path)
        for token, numbers in self._following[path].items():
            so_far = (
                plain + row.log_probability(token, 1),
                tempered + row.log_probability(token, self._temperature),
            )
            if (longer := (*path, token)) in self._following:
                self._open[longer] = so_far
            for number in numbers:
                if len(self._replies[number]) == len(longer):
                    self._whole[number] = so_far

    def worth_reading(self, error: float) -> list[Path]:
        """The open paths, but for the least likely, which together hold at most `error`.

        A path's probability bounds that of its replies. So once none is returned, what is left
        unread moves the legal mass, and the distribution in total variation, by at most `error`.
        """
        everything = [tempered for _, tempered in (*self._open.values(), *self._whole.values())]
        peak = _peak(everything)
        total = sum(math.exp(tempered - peak) for tempered in everything)
        paths = sorted(self._open, key=lambda path: self._open[path][1])
        mass = share = 0.0
        for skipped, path in enumerate(paths):
            mass += math.exp(self._open[path][0])
            share += math.exp(self._open[path][1] - peak) / total
            if mass > error or share > error * (1 - share):
                return sorted(paths[skipped:])
        return []

    def scored(self) -> Scored:
        """The result, in which the replies below an unread path share its probability equally."""
        logs = dict(self._whole)
        for path, (plain, tempered) in self._open.items():
            numbers = [number for below in self._following[path].values() for number in below]
            parts = math.log(len(numbers))
            logs |= dict.fromkeys(numbers, (plain - parts, tempered - parts))
        plains, tempereds = zip(*(logs[number] for number in range(len(logs))), strict=True)
        peak = _peak(list(tempereds))
        weights = [math.exp(tempered - peak) for tempered in tempereds]
        total = math.fsum(weights)
        return Scored(tuple(w / total for w in weights), math.fsum(map(math.exp, plains)))


def _peak(logs: list[float]) -> float:
    if not math.isfinite(peak := max(logs)):
        raise not_a_number()
    return peak

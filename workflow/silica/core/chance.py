"""Keyed randomness: a draw depends on its key alone, never on batching, order or resuming."""

import hashlib
import random
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import TypeVar

T = TypeVar("T")


def seed_of(*key: object) -> int:
    """Hash a key to a seed of 53 bits, which survives JSON readers that hold numbers as doubles."""
    hashed = hashlib.blake2b(repr(key).encode(), digest_size=8).digest()
    return int.from_bytes(hashed, "big") >> 11


def draw(weights: Sequence[float], *key: object) -> int:
    """The index that `key` draws from `weights`."""
    totals = list(accumulate(weights))
    return bisect_right(totals, seed_of(*key) / 2**53 * totals[-1])


class Stream:
    """A game's seeded random draws. All build on `random()`, which alone Python keeps stable."""

    def __init__(self, *key: object) -> None:
        self.uniform = random.Random(seed_of(*key)).random

    def below(self, bound: int) -> int:
        return int(self.uniform() * bound)

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self.uniform())

    def pair(self, players: int) -> tuple[int, int]:
        first = self.below(players)
        return first, (first + 1 + self.below(players - 1)) % players

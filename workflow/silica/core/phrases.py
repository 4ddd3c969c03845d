"""Small pieces of English for generated sentences."""

from collections.abc import Iterable
from itertools import product

MOST_PLACES = 5


def listed(words: Iterable[str], joint: str = "and") -> str:
    *others, last = list(words) or [""]
    return f"{', '.join(others)} {joint} {last}" if others else last


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def places_apart(numbers: Iterable[float], edges: Iterable[float], least: int = 2) -> int:
    """The fewest decimal places at which no number is rounded onto an edge that it differs from."""
    pairs = [(n, edge) for n, edge in product(numbers, edges) if round(n, 8) != round(edge, 8)]
    for places in range(least, MOST_PLACES):
        if all(round(number, places) != round(edge, places) for number, edge in pairs):
            return places
    return MOST_PLACES


def lower(title: str) -> str:
    return title[:1].lower() + title[1:]

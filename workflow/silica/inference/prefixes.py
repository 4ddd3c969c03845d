"""Evaluate each shared prefix once.

Stretches of the KV cache are saved to a tree in host memory, and copied back when a later prompt
begins with them.
"""

from collections import OrderedDict
from dataclasses import dataclass, field
from threading import RLock
from typing import Any

from silica.inference.llama import Context
from silica.inference.shelf import Shelf
from silica.inference.tokens import Tokens, shared_length

SCRATCH = 1  # the sequence through which a state passes
LONGEST = 64  # tokens in a segment, which is copied back whole even if a part would do
MOST_MET = 2**18  # unsaved stretches that are remembered as seen


@dataclass(eq=False, slots=True)
class Segment:
    start: int
    tokens: Tokens
    state: Any = None
    parent: "Segment | None" = None
    children: dict[tuple[int, int], "Segment"] = field(default_factory=dict)  # by position, token

    def restore(self, context: Context, sequence: int, start: int, end: int) -> None:
        context.restore(SCRATCH, self.state)
        context.copy(SCRATCH, sequence, start, end)
        context.remove(SCRATCH)


class Saved:
    """The tree of evaluated stretches, within a budget of bytes. Lanes share it."""

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.shelf: Shelf | None = None  # where other jobs leave theirs
        self._root = Segment(0, ())
        self._recent: OrderedDict[Segment, None] = OrderedDict()
        self._met: set[int] = set()
        self._bytes = 0
        self._lock = RLock()

    @property
    def has_room(self) -> bool:
        """Whether half of the budget is left, for prefixes that are known to recur."""
        return self._bytes < self.budget // 2

    def path(self, tokens: Tokens) -> list[tuple[Segment, int]]:
        """The segments that `tokens` runs through, each with the position where it leaves."""
        path, segment, end = [], self._root, 0
        with self._lock:
            while end < len(tokens) and (child := self._child(segment, tokens, end)):
                segment = child
                end += shared_length(segment.tokens, tokens[end : end + LONGEST])
                path.append((segment, end))
            self._touch(path)
        return path

    def recurs(self, tokens: Tokens) -> bool:
        """Whether an earlier prompt left the tree at the same place, or `tokens` start a branch."""
        with self._lock:
            if not (path := self.path(tokens)):
                return True
            key = hash(tokens[: path[-1][1] + 1])
            if key in self._met:
                return True
            if len(self._met) >= MOST_MET:
                self._met.clear()
            self._met.add(key)
            return False

    def add(self, context: Context, sequence: int, tokens: Tokens) -> None:
        """Save the cells of `tokens`, with which `sequence` begins."""
        # A saved state leaves out what has slid out of the window, so it would not restore whole.
        tokens = tokens[: context.model.window - 1]
        with self._lock:
            path = self.path(tokens)
            parent, start = path[-1] if path else (self._root, 0)
            while start < len(tokens):
                end = min(len(tokens), start + LONGEST)
                context.copy(sequence, SCRATCH, start, end)
                segment = self._attach(parent, start, tokens[start:end], context.save(SCRATCH))
                context.remove(SCRATCH)
                if self.shelf:
                    self.shelf.put(tokens[: start + 1], segment.tokens, segment.state)
                path.append((segment, end))
                parent, start = segment, end
            self._touch(path)
            while self._bytes > self.budget:
                oldest, _ = self._recent.popitem(last=False)
                assert oldest.parent is not None
                del oldest.parent.children[oldest.start, oldest.tokens[0]]
                self._bytes -= oldest.state.size

    def _child(self, parent: Segment, tokens: Tokens, start: int) -> Segment | None:
        if child := parent.children.get((start, tokens[start])):
            return child
        shelved = self.shelf and self.shelf.take(tokens[: start + 1])
        return self._attach(parent, start, *shelved) if shelved else None

    def _attach(self, parent: Segment, start: int, tokens: Tokens, state: Any) -> Segment:
        segment = parent.children[start, tokens[0]] = Segment(start, tokens, state, parent)
        self._bytes += state.size
        return segment

    def _touch(self, path: list[tuple[Segment, int]]) -> None:
        # Parents are touched last, so the least recently used segment never has children.
        for segment, _ in reversed(path):
            self._recent[segment] = None
            self._recent.move_to_end(segment)

"""Evaluate each shared prefix once.

The live cache holds one prompt, the trunk, with token i in cell i. That keeps attention cheap, and
it makes rounding independent of what was asked before. Every stretch of tokens evaluated is also
saved to a tree in host memory, and copied back when a later prompt begins with it.
"""

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import RLock
from typing import Any

from silica.inference.llama import Context, api
from silica.inference.tokens import Tokens, shared_length

TRUNK, SCRATCH = 0, 1  # sequences
# llama.cpp multiplies a lone token with another kernel, which rounds differently.
FEWEST = 2


@dataclass(eq=False, slots=True)
class Segment:
    start: int
    tokens: Tokens
    state: Any = None
    parent: "Segment | None" = None
    children: dict[tuple[int, int], "Segment"] = field(default_factory=dict)  # by position, token


class Saved:
    """The tree of evaluated stretches, within a budget of bytes. Lanes share it."""

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self._root = Segment(0, ())
        self._recent: OrderedDict[Segment, None] = OrderedDict()
        self._bytes = 0
        self._lock = RLock()

    def path(self, tokens: Tokens) -> list[tuple[Segment, int]]:
        """The segments that `tokens` runs through, each with the position where it leaves."""
        path, segment, end = [], self._root, 0
        with self._lock:
            while end < len(tokens) and (child := segment.children.get((end, tokens[end]))):
                segment = child
                end += shared_length(segment.tokens, tokens[end:])
                path.append((segment, end))
        return path

    def add(self, tokens: Tokens, state_from: Callable[[int], Any]) -> None:
        with self._lock:
            path = self.path(tokens)
            parent, start = path[-1] if path else (self._root, 0)
            if start < len(tokens):
                segment = Segment(start, tokens[start:], state_from(start), parent)
                parent.children[start, tokens[start]] = segment
                self._bytes += segment.state.size
                path.append((segment, len(tokens)))
            # Parents are touched last, so the least recently used segment never has children.
            for segment, _ in reversed(path):
                self._recent[segment] = None
                self._recent.move_to_end(segment)
            while self._bytes > self.budget:
                oldest, _ = self._recent.popitem(last=False)
                assert oldest.parent is not None
                del oldest.parent.children[oldest.start, oldest.tokens[0]]
                self._bytes -= oldest.state.size


class Trunk:
    """With `block` above 1, tokens are only ever evaluated in whole blocks at fixed positions."""

    def __init__(self, context: Context, block: int, saved: Saved) -> None:
        self.context, self.block, self._saved = context, block, saved
        self.held: Tokens = ()
        # A saved state leaves out what has slid out of the window, so it would not restore whole.
        self._window = api.llama_model_n_swa(context.model.handle) or 2**31

    def approach(self, tokens: Tokens, slack: int = 0) -> int:
        """Hold a prefix of `tokens`, and return its length.

        The rest is left for the caller's decode if it is at most `slack` tokens, and else
        evaluated here, as far as whole blocks go.
        """
        tokens = tokens[: len(tokens) - len(tokens) % self.block]
        self._recall(tokens)
        if len(tokens) - len(self.held) > slack:
            self._extend(tokens)
        return len(self.held)

    def settle(self, tokens: Tokens) -> None:
        """The caller's decode has carried the trunk on through `tokens`; drop all else."""
        self.context.keep_only(TRUNK)
        self.held = tokens
        self._cut(len(tokens) if self.block == 1 else len(self.held) - len(tokens) % self.block)
        self._save()

    def _recall(self, tokens: Tokens) -> None:
        live = shared_length(self.held, tokens)
        self._cut(live)
        for segment, end in self._saved.path(tokens):
            if end > live:
                self._cut(segment.start)
                self.context.restore(SCRATCH, segment.state)
                self.context.copy(SCRATCH, TRUNK, segment.start, end)
                self.context.remove(SCRATCH)
                self.held = tokens[:end]
        self._cut(len(self.held) - len(self.held) % self.block)

    def _extend(self, tokens: Tokens) -> None:
        while (start := len(self.held)) < len(tokens):
            left = len(tokens) - start
            if self.block == 1 and left < FEWEST and start:
                self._cut(start - 1)
                continue
            size = self.block if self.block > 1 else min(left, self.context.batch)
            chunk = tokens[start : start + size]
            self.context.decode(
                chunk, range(start, start + size), [range(1)] * size, [False] * size
            )
            self.held += chunk
        self._save()

    def _cut(self, length: int) -> None:
        self.context.remove(TRUNK, length)
        self.held = self.held[:length]

    def _save(self) -> None:
        tokens = self.held[: self._window - 1]

        def state_from(start: int) -> Any:
            self.context.copy(TRUNK, SCRATCH, start, len(tokens))
            state = self.context.save(SCRATCH)
            self.context.remove(SCRATCH)
            return state

        self._saved.add(tokens, state_from)

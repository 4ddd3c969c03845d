"""The one prompt that the live cache holds, with token i in cell i.

That keeps attention cheap, and it makes rounding independent of what was asked before.
"""

from silica.inference.llama import Context
from silica.inference.prefixes import Saved
from silica.inference.tokens import Tokens, shared_length

TRUNK = 0  # its sequence
# llama.cpp multiplies a lone token with another kernel, which rounds differently.
FEWEST = 2


class Trunk:
    """The one prompt in the live cache.

    With `block` above 1, its tokens are evaluated only in whole blocks at fixed positions.
    """

    def __init__(self, context: Context, block: int, saved: Saved) -> None:
        self.context, self.block, self._saved = context, block, saved
        self.held: Tokens = ()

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
        """Keep `tokens`, through which the caller's decode has carried the trunk; drop the rest."""
        self.context.keep_only(TRUNK)
        self.held = tokens
        self._cut(len(tokens) if self.block == 1 else len(self.held) - len(tokens) % self.block)
        self._saved.add(self.context, TRUNK, self.held)

    def _recall(self, tokens: Tokens) -> None:
        live = shared_length(self.held, tokens)
        self._cut(live)
        for segment, end in self._saved.path(tokens):
            if end > live:
                self._cut(segment.start)
                segment.restore(self.context, TRUNK, segment.start, end)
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
        self._saved.add(self.context, TRUNK, self.held)

    def _cut(self, length: int) -> None:
        self.context.remove(TRUNK, length)
        self.held = self.held[:length]

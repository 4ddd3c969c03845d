"""Turn a row of logits into probabilities. On a GPU this is most of the host's work."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from silica.core.errors import SilicaError

Logits = NDArray[np.float32]
# A token this far below the likeliest is left out. A million of them hold less than 2e-5.
DEPTH = 25
SPARSE = 16  # picking tokens out pays when it leaves fewer than one in this many
BLOCK = 512


class Row:
    """One token's logits. It is valid until the next decode."""

    def __init__(self, logits: Logits) -> None:
        self._logits, self._peak = logits, logits.max()
        self._log_totals: dict[float, float] = {}
        if not math.isfinite(self._peak):  # a NaN anywhere makes the peak one
            raise not_a_number()

    def log_probability(self, token: int, temperature: float) -> float:
        if temperature not in self._log_totals:
            self._log_totals[temperature] = math.log(self._weights(temperature)[1].sum())
        shifted = float(self._logits[token]) - float(self._peak)
        return shifted / temperature - self._log_totals[temperature]

    def sample(self, temperature: float, uniform: float) -> int:
        """Draw a block of tokens and then a token in it, with no top-k, top-p or penalty."""
        tokens, weights = self._weights(temperature)
        blocks = np.add.reduceat(weights, np.arange(0, len(weights), BLOCK))
        block, within = _pick(blocks, uniform)
        place = block * BLOCK + _pick(weights[block * BLOCK : (block + 1) * BLOCK], within)[0]
        return place if tokens is None else int(tokens[place])

    def _weights(self, temperature: float) -> tuple[NDArray[np.intp] | None, Logits]:
        """The tokens that count, or None for all, and their unnormalised probabilities."""
        near = self._logits >= self._peak - np.float32(DEPTH * temperature)
        tokens = near.nonzero()[0] if SPARSE * np.count_nonzero(near) < len(near) else None
        weights = (self._logits if tokens is None else self._logits[tokens]) - self._peak
        if temperature != 1:
            weights *= np.float32(1 / temperature)
        return tokens, np.exp(weights, out=weights)


def not_a_number() -> SilicaError:
    return SilicaError(
        "the model's logits are not finite numbers, so this answer was not kept. Run the same "
        "command again. If it recurs, set `inference.schedule: exact`, which avoids flash "
        "attention, or choose another `quantisation`: F16 can overflow where BF16 does not."
    )


def _pick(weights: NDArray[Any], uniform: float) -> tuple[int, float]:
    """The place on which `uniform` falls, and how far into it."""
    totals = weights.cumsum(dtype=np.float64)
    mark = min(uniform * totals[-1], np.nextafter(totals[-1], 0))
    place = int(totals.searchsorted(mark, side="right"))
    return place, (mark - (totals[place - 1] if place else 0)) / float(weights[place])

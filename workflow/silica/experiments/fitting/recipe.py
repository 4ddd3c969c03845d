"""How every adapter is trained. It was fixed before any held-out score was seen.

It is part of each adapter's identity. Raise `version` when the trainer or the schedule changes.
"""

from pathlib import Path
from typing import Any

from silica.inference.roster import Weights

SITUATIONS = 12  # in one step
RECIPE: dict[str, Any] = {
    "version": 1,
    "rank": 8,
    "alpha": 16,
    "frozen_share": 0.25,  # of the layers, from the first
    "peak_rate": 1.5e-3,  # of AdamW, which then falls to 0 along a cosine
    "warm_up_share": 0.1,
    "situations": SITUATIONS,
}


def fetched_mark(weights: Weights) -> Path:
    """An empty file in the folder of the original weights, which says that they are all there."""
    return weights.folder / "trainable" / ".fetched"

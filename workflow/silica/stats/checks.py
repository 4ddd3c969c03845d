"""Check the arguments of the public statistical functions."""

from collections.abc import Iterable

import numpy as np


def numbers(values: Iterable[float], name: str) -> np.ndarray:
    try:
        array = np.array(list(values), dtype=float)
    except (TypeError, ValueError):
        raise ValueError(f"`{name}` must be a sequence of numbers") from None
    if array.ndim != 1 or not np.isfinite(array).all():
        raise ValueError(f"`{name}` must be a flat sequence of finite numbers; drop missing ones")
    return array

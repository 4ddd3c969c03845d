"""Random weights, made directly in llama.cpp's block formats: quantising 32B would take an hour."""

import math
from itertools import count

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
FORMATS = {"BF16": (32, 64), "Q8_0": (32, 34), "Q4_K": (256, 144), "Q6_K": (256, 210)}
FEWEST_BLOCKS = 4096


def row_bytes(kind: str, columns: int) -> int:
    weights, size = FORMATS[kind]
    return columns // weights * size


def matrix(kind: str, rows: int, columns: int, sd: float, chance: np.random.Generator) -> Bytes:
    """Make random weights with mean 0. Blocks repeat, at a period that leaves no two rows alike."""
    per_row = columns // FORMATS[kind][0]
    period = next(n for n in count(max(rows, FEWEST_BLOCKS)) if math.gcd(n, per_row) == 1)
    return np.resize(_blocks(kind, period, sd, chance), (rows, row_bytes(kind, columns)))


def _blocks(kind: str, number: int, sd: float, chance: np.random.Generator) -> Bytes:
    def scale(levels: int, times: float = 1) -> Bytes:
        """The step at which that many equally likely levels have the wanted spread."""
        step = sd / math.sqrt((levels**2 - 1) / 12)
        return np.full((number, 1), step * times, np.float16).view(np.uint8)

    def noise(size: int) -> Bytes:
        return chance.integers(0, 256, (number, size), np.uint8)

    if kind == "BF16":
        exact = chance.standard_normal((number, 32), np.float32) * np.float32(sd)
        return (exact.view(np.uint32) >> 16).astype(np.uint16).view(np.uint8)
    if kind == "Q8_0":  # the kernels count on -128 never occurring
        levels = chance.integers(-127, 128, (number, 32), np.int8)
        return np.hstack([scale(255), levels.view(np.uint8)])
    if kind == "Q4_K":  # every part's scale and minimum is 1, packed into six bits each
        ones = np.tile(np.array([1] * 8 + [0x11] * 4, np.uint8), (number, 1))
        return np.hstack([scale(16), scale(16, 7.5), ones, noise(128)])
    signs = chance.choice(np.array([-1, 1], np.int8), (number, 16))  # of each part's scale
    return np.hstack([noise(192), signs.view(np.uint8), scale(64)])

"""Permutation tests."""

import numpy as np

PERMUTATIONS = 9999


def within_strata(values: np.ndarray, labels: np.ndarray, strata: np.ndarray, seed: int) -> float:
    """Test whether the labels' means differ, by shuffling labels within each stratum. Return p.

    A value may be NaN: its label is shuffled too, and counts for nothing where it lands there.
    SciPy's test knows no strata of unequal size.
    """
    order = np.argsort(strata, kind="stable")
    known = ~np.isnan(values[order])
    centred = np.nan_to_num(values[order] - np.nanmean(values))
    names, codes = np.unique(labels[order], return_inverse=True)
    blocks = np.split(codes, np.unique(strata[order], return_index=True)[1][1:])

    def spread(dealt: np.ndarray) -> np.ndarray:
        each = (dealt == code for code in range(len(names)))
        return np.sum(
            [(some @ centred) ** 2 / np.maximum((some & known).sum(1), 1) for some in each], 0
        )

    chance, observed, beyond = np.random.default_rng(seed), spread(codes[None])[0], 0
    for count in map(len, np.array_split(range(PERMUTATIONS), 1 + len(codes) // 100)):
        dealt = np.hstack([chance.permuted(np.tile(block, (count, 1)), axis=1) for block in blocks])
        beyond += int((spread(dealt) >= observed * (1 - 1e-9) - 1e-12).sum())
    return (beyond + 1) / (PERMUTATIONS + 1)

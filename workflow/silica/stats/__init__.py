"""Statistical tests and estimates, as pure functions."""

from silica.stats.distance import wasserstein
from silica.stats.ranks import holm, rank_test

__all__ = ["holm", "rank_test", "wasserstein"]

"""The paper's twelve models, as its tables print them. They are only ever set beside a result."""

from collections.abc import Mapping
from functools import cached_property
from statistics import fmean, median

from silica.analysis.results import GAMES
from silica.study.anchors import load_published

# Table 3's columns, by the anchor that each is held against.
LEVEL_COLUMNS = {
    "cooperation": "pd_mean",
    "first_contribution": "pgg_r1_mean",
    "last_contribution": "pgg_r10_mean",
    "offer": "offer_mean",
}
BASELINES = LEVEL_COLUMNS | {"convention": "conventions", "requests": "w1"}
GAME_KEYS = dict(zip(GAMES, ("pd", "pgg", "ultimatum", "11_20", "naming"), strict=True))
FEWEST_MEASURES = 3  # with fewer, the nearest model says little


def robustness_column(statistic: str, level: str, game: str) -> str:
    """The name of a column of Table 4."""
    return f"{statistic}_{'rep' if level == 'representation' else level}_{GAME_KEYS.get(game)}"


class PaperModels:
    def baseline(self, anchor: str) -> dict[str, float]:
        return self._column("table_3", BASELINES.get(anchor))

    def tally(self, finding: str, verb: str = "do") -> str:
        """How many of them show one of Table 2's findings."""
        rows = (row for row in self._tables["table_2"] if row["finding"] == finding)
        return next((f"{row['count']} of {row['out_of']} {verb}" for row in rows), "")

    def nearest(self, ours: Mapping[str, float]) -> tuple[str, float, int] | None:
        """The nearest model that has all our measures, its mean gap, and their number."""
        columns = {anchor: self.baseline(anchor) for anchor in ours if anchor in BASELINES}
        if len(columns) < FEWEST_MEASURES:
            return None
        gaps = {
            model: fmean(abs(column[model] - ours[anchor]) for anchor, column in columns.items())
            for model in (row["model"] for row in self._tables["table_3"])
            if all(model in column for column in columns.values())
        }
        best = min(gaps, key=gaps.__getitem__, default=None)
        return None if best is None else (best, gaps[best], len(columns))

    def _column(self, table: str, key: object) -> dict[str, float]:
        rows = self._tables[table]
        return {r["model"]: r[key] for r in rows if isinstance(r.get(key), int | float)}

    @cached_property
    def _tables(self) -> dict[str, list[dict]]:
        names = ("table_2", "table_3", "table_4")
        return {name: load_published(name).records for name in names}


def spread(theirs: Mapping[str, float]) -> str:
    if not theirs:
        return ""
    values = list(theirs.values())
    return f"{median(values):.2f} ({min(values):.2f}–{max(values):.2f})"

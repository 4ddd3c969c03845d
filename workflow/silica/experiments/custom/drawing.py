"""What the figures of custom games and anchors share."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes

from silica.analysis.levels import Interval
from silica.analysis.results import Results, Series
from silica.render import parts, theme
from silica.study.anchors import Anchor

PEOPLE: theme.Style = {"color": theme.HUMAN, "linewidth": 3, "alpha": 0.35, "label": "People"}


def words(measure: str) -> str:
    return theme.drawable(measure.replace("_", " ").capitalize())


def measure_title(results: Results, anchor: Anchor) -> str:
    """What an anchor measures. After a colon, a survey's measure names the condition."""
    game = results.game(anchor.cell_name)
    measure = (anchor.measure or game.primary).partition(":")[0]
    return words(game.for_analysis.described.get(measure, measure))


def padded(limits: tuple[float, float], values: Iterable[float]) -> tuple[float, float]:
    """Limits for an axis that holds the whole scale, and any value that lies beyond it."""
    every = [*limits, *(value for value in values if not math.isnan(value))]
    room = 0.04 * (max(every) - min(every))
    return min(every) - room, max(every) + room


def grid(count: int, height: float) -> tuple[theme.Page, list[Axes]]:
    """A page of `count` panels of one height, two across."""
    return parts.grid(count, min(count, 2), height, theme.WIDTH if count > 1 else 4.8)


def interval_frame(means: Mapping[str, Interval]) -> pd.DataFrame:
    """Each `model`'s `value` with its `low` and `high`, all NaN where it is absent."""
    rows = [(model, mean.value, mean.low, mean.high) for model, mean in means.items()]
    return pd.DataFrame(rows, columns=["model", "value", "low", "high"])


def cumulative(
    axes: Axes, results: Results, counts: Mapping[str, Series], human: Mapping[int, float]
) -> None:
    """Draw cumulative shares of choices, which stay legible for many choices and models."""
    looks = theme.model_looks(results.models)
    curves: list[tuple[pd.Series, Any]] = [(pd.Series(human), PEOPLE)] if human else []
    curves += [(pd.Series(s.total, s.at), looks[m]._asdict()) for m, s in counts.items() if s]
    choices = [choice for weights, _ in curves for choice in weights.index]
    ends = min(choices) - 1, max(choices) + 1
    for weights, style in curves:
        padded = pd.concat([weights, pd.Series(0, ends)])  # so that every curve spans the panel
        marks = slice(2, -1, 1 + len(weights) // 5)
        sns.ecdfplot(x=padded.index, weights=padded.to_numpy(), ax=axes, markevery=marks, **style)
    axes.set(xlim=ends, ylim=(-0.03, 1.03), xlabel="Choice", ylabel="Share at or below")
    axes.locator_params("x", integer=True)

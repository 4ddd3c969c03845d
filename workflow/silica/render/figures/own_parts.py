"""What the figures of a study folder's own games and anchors share."""

import math
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from silica.analysis.levels import Interval
from silica.analysis.results import Series
from silica.render import theme

FAR = 10_000


def words(measure: str) -> str:
    return theme.drawable(measure.replace("_", " ").capitalize())


def grid(count: int, height: float) -> tuple[theme.Page, Sequence[Axes]]:
    """Panels of one height, two across."""
    across = min(count, 2)
    down = math.ceil(count / across)
    figure = theme.page(height * down, theme.WIDTH if across > 1 else 4.8)
    panels = list(figure.subplots(down, across, squeeze=False).flat)
    for spare in panels[count:]:
        spare.remove()
    return figure, panels[:count]


def point(axes: Axes, row: float, found: Interval, look: theme.Look, filled: bool = True) -> None:
    axes.plot([found.low, found.high], [row, row], color=look.color, linewidth=0.8)
    face = look.color if filled else "white"
    axes.plot(found.value, row, linestyle="none", mfc=face, mew=0.8, **look._asdict())


def cumulative(axes: Axes, counts: dict[int, float], **style: Any) -> None:
    """Unlike bars, these curves stay legible for a hundred choices and a dozen models."""
    choices = sorted(counts)
    total, shares = sum(counts.values()), [0.0]
    for choice in choices:
        shares.append(shares[-1] + counts[choice] / total)
    # The curve runs on beyond both edges, and only the choices set the axis.
    at = [choices[0] - FAR, *choices, choices[-1] + FAR]
    axes.add_artist(Line2D(at, [*shares, 1], drawstyle="steps-post", **style))
    axes.update_datalim([(choices[0] - 1, 0), (choices[-1] + 1, 1)])
    axes.autoscale_view()
    axes.set(ylim=(-0.03, 1.03), xlabel="Choice", ylabel="Share at or below")
    axes.locator_params("x", integer=True)


def counts_of(series: Series) -> dict[int, float]:
    return dict(zip(series.at.tolist(), series.total.tolist(), strict=True))

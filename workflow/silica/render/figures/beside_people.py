"""A grid with one row per model, in whose panels the model is drawn over people."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from silica.render import theme
from silica.render.figures import parts

MODEL: theme.Style = {"color": theme.INK, "linewidth": 0.9}
PEOPLE: theme.Style = {"color": theme.HUMAN, "alpha": 0.4, "linewidth": 0}
PEOPLE_LINE: theme.Style = {"color": theme.HUMAN, "alpha": 0.55, "linewidth": 2.2}
NAME_WIDTH = 1.05  # inches


def grid(models: Sequence[str], titles: Sequence[str]) -> tuple[theme.Page, np.ndarray]:
    lines = parts.lines_in(
        parts.name_of(model + theme.LOW_MASS, width=NAME_WIDTH) for model in models
    )
    row = max(1.15 if len(models) <= 4 else 0.62, parts.LINE * lines + 0.1)
    width = min(theme.WIDTH, 1.6 + 2.2 * len(titles))
    figure = theme.page(row * len(models) + 0.65, width)
    panels = figure.subplots(len(models), len(titles), squeeze=False)
    for axes, title in zip(panels[0], titles, strict=True):
        axes.set_title(title)
    return figure, panels


def name_row(row: Sequence[Axes], model: str, entries: Sequence[parts.Entry]) -> None:
    """Call it last: an absent panel clears its own label."""
    name = parts.name_of(model, *entries, width=NAME_WIDTH)
    row[0].set_ylabel(name, rotation=0, ha="right", va="center")


def label_column(column: Sequence[Axes], entries: Sequence[parts.Entry], label: str) -> None:
    """Only the lowest panel that holds something names the x axis."""
    drawn = [axes for axes, entry in zip(column, entries, strict=True) if not entry.absent]
    for axes in drawn[:-1]:
        axes.tick_params(labelbottom=False)
    if drawn:
        drawn[-1].set_xlabel(label)


def corner(axes: Axes, words: str, side: str = "right") -> None:
    place = 0.99 if side == "right" else 0.04
    style: theme.Style = {"size": theme.SMALL - 0.5, "color": theme.MUTED, "in_layout": False}
    axes.text(place, 1, words, transform=axes.transAxes, ha=side, va="top", **style)


def histograms(
    axes: Axes, edges: np.ndarray, own: np.ndarray, human: np.ndarray, reach: float = 0
) -> None:
    """Both sum to 1, and the axis goes at least to `reach`. The top is left for a `corner`."""
    axes.stairs(human, edges, fill=True, **PEOPLE)
    axes.stairs(own, edges, **MODEL)
    top = min(1, np.ceil(round(max(own.max(), human.max(), reach) * 10, 6)) / 10)
    room = (edges[-1] - edges[0]) / 80
    axes.set(xlim=(edges[0] - room, edges[-1] + room), ylim=(0, top * 1.32))
    axes.set_yticks([0, top], ["0", f"{top:g}"])
    axes.spines["left"].set_bounds(0, top)

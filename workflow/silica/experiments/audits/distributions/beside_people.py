"""A grid with one row per model, in whose panels the model is drawn over people."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from silica.analysis.results import Measured
from silica.experiments.audits.distributions.analysis import Choices
from silica.render import parts, theme

MODEL: theme.Style = {"color": theme.INK, "linewidth": 0.9}
PEOPLE: theme.Style = {"color": theme.HUMAN, "alpha": 0.4, "linewidth": 0}
PEOPLE_LINE: theme.Style = {"color": theme.HUMAN, "alpha": 0.55, "linewidth": 2.2}
NAME_WIDTH = 1.05  # inches


def grid(
    found: Mapping[str, Mapping[str, Measured]],
    labels: Mapping[str, tuple[str, str]],
    draw_panel: Callable[[Axes, str, str, Any], None],
) -> theme.Page:
    """Draw each `found[model][column]` that is there. A column has a title and an x label."""
    notes: list[str] = []
    columns = [
        column
        for column, (title, _) in labels.items()
        if parts.has_data(notes, " ".join(title.split()), {m: found[m][column] for m in found})
    ]
    rows = {m: held for m in found if (held := [c for c in columns if not found[m][c].absent])}
    if not rows:
        return parts.empty_page(*notes)
    # Where a model lacks a column its row closes up, so every panel needs its own title.
    is_ragged = any(held != columns for held in rows.values())
    names = [parts.name_of(model, *found[model].values(), width=NAME_WIDTH) for model in rows]
    height = max(1.15 if len(rows) <= 4 else 0.62, parts.LINE * parts.lines_in(names) + 0.1)
    height, across = height + 0.6 * is_ragged, max(map(len, rows.values()))
    figure = theme.Page(
        height * len(rows) + 0.65 * (not is_ragged), min(theme.WIDTH, 1.6 + 2.2 * across)
    )
    figure.notes += notes
    places, firsts = figure.add_gridspec(len(rows), across), []
    for row, (model, held) in enumerate(rows.items()):
        panels = [figure.add_subplot(places[row, place]) for place in range(len(held))]
        is_labelled = is_ragged or row == len(rows) - 1
        for axes, column in zip(panels, held, strict=True):
            title, label = labels[column]
            draw_panel(axes, model, column, found[model][column])
            axes.set(title=title * (is_ragged or row == 0), xlabel=label * is_labelled)
            axes.tick_params(labelbottom=is_labelled)
        panels[0].set_ylabel(names[row], rotation=0, ha="right", va="center")
        firsts.append(panels[0])
    figure.align_ylabels(firsts)
    parts.legend(figure, {"Model": parts.key(linestyle="-", **MODEL), "People": Patch(**PEOPLE)})
    return figure


def corner(axes: Axes, words: str, side: str = "right") -> None:
    place = 0.99 if side == "right" else 0.04
    style: theme.Style = {"size": theme.SMALL - 0.5, "color": theme.MUTED, "in_layout": False}
    axes.text(place, 1, words, transform=axes.transAxes, ha=side, va="top", **style)


def histograms(axes: Axes, found: Choices, edges: np.ndarray, reach: float = 0) -> None:
    """Draw the model's shares of choices over people's, on an axis up to at least `reach`."""
    frame = pd.DataFrame({"option": found.options, "model": found.counts, "people": found.human})
    frame["option"] += 1e-9  # one on an edge belongs to the bin above, whatever the rounding
    steps: theme.Style = {"bins": list(edges), "stat": "probability", "element": "step"}
    parts.plot(sns.histplot, axes, frame, "option", None, weights="people", **steps, **PEOPLE)
    outline = MODEL | {"facecolor": "none", "edgecolor": theme.INK}
    parts.plot(sns.histplot, axes, frame, "option", None, weights="model", **steps, **outline)
    top = min(1, np.ceil(round(max(axes.dataLim.y1, reach) * 10, 6)) / 10)
    room = (edges[-1] - edges[0]) / 80
    axes.set(xlim=(edges[0] - room, edges[-1] + room), ylim=(0, top * 1.32))  # room for `corner`
    axes.set_yticks([0, top], ["0", f"{top:g}"])
    axes.spines["left"].set_bounds(0, top)

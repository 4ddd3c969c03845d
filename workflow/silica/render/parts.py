"""What several figures share: tidy frames, plots of them, rows, human bands, legends and notes."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Protocol

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.lines import Line2D

from silica.analysis.results import Measured, Results, Sample, Series
from silica.render import theme
from silica.render.table import LOW_MASS, flagged, low_mass_note
from silica.render.theme import Page
from silica.study.anchors import Anchor

LABEL_WIDTH = 1.5  # inches; a longer name is wrapped
LINE = 0.125  # inches that a line of text takes
SHARE = (-0.05, 1.05)  # limits that keep markers at 0 and 1 whole
CENTRED: theme.Style = {"ha": "center", "va": "center", "size": 6, "in_layout": False}
ABSENT: theme.Style = CENTRED | {"color": theme.MUTED, "style": "italic"}
DOTTED: theme.Style = {"color": theme.MUTED, "linewidth": 0.7, "linestyle": ":"}
# What counts as human is hatched. Plain shading and lines through markers are kept for intervals.
MARGIN: theme.Style = {"hatch": "//////", "facecolor": "none", "linewidth": 0.5, "alpha": 0.6}
HATCHED = (
    "A hatched band is what counts as human: people's value with the margin allowed around it, or "
    "the range of their results. It is not an interval."
)
QUARTILES = ("pi", 50)  # as seaborn's `errorbar`; percentiles of the runs, with no resampling


class Scored(Protocol):
    @property
    def low_mass(self) -> bool: ...


def sample_frame(samples: Iterable[Sample]) -> pd.DataFrame:
    """The `value` of each run, with the `row` in which its sample stands."""
    runs = [(row, value) for row, sample in enumerate(samples) if sample for value in sample.values]
    return pd.DataFrame(runs, columns=["row", "value"])


def series_frame(series: Mapping[str, Series]) -> pd.DataFrame:
    """The `value` of each `model`'s `run` at each `point`, such as a round, that they reached."""
    frames = [
        pd.DataFrame(found.values, columns=found.at)
        .reset_index(names="run")
        .melt("run", var_name="point")
        .assign(model=model)
        for model, found in series.items()
        if found
    ]
    return pd.concat(frames, ignore_index=True).infer_objects().dropna()


def dodge(frame: pd.DataFrame, models: Sequence[str], spread: float) -> pd.Series:
    """A small step for each row, by its model, that keeps the markers of equal values apart."""
    places = frame["model"].map(models.index).astype(float)
    return (places - (len(models) - 1) / 2) * spread / max(len(models), 4)


def plot(
    kind: Callable[..., Any], axes: Axes, frame: pd.DataFrame, x: str, y: str | None, **style: Any
) -> None:
    """Draw a frame with a seaborn function, adding no axis label, legend or bootstrap interval."""
    if kind in (sns.lineplot, sns.pointplot, sns.barplot):
        style.setdefault("errorbar", None)
    if kind in (sns.pointplot, sns.barplot):
        style["native_scale"] = True  # rows are numbers, and `label_rows` names them
    xlabel, ylabel = axes.get_xlabel(), axes.get_ylabel()
    if frame[x].notna().any():
        kind(frame, x=x, y=y, ax=axes, legend=False, **style)
    axes.set_xlabel(xlabel, visible=True)
    axes.set_ylabel(ylabel, visible=True)


def _by_model(results: Results) -> theme.Style:
    """Seaborn's keywords that give each `model` of a frame its colour and marker."""
    looks = theme.model_looks(results.models).items()
    palette, markers = {m: look.color for m, look in looks}, {m: look.marker for m, look in looks}
    return {"hue": "model", "style": "model", "palette": palette, "markers": markers}


def model_lines(
    axes: Axes, results: Results, frame: pd.DataFrame, x: str, y: str, **style: Any
) -> None:
    """Draw a line for each model through its mean of `y` at each `x`."""
    usual = {"dashes": False, "linewidth": 0.9, "markersize": 4.2, "markeredgewidth": 0}
    plot(sns.lineplot, axes, frame, x, y, **_by_model(results) | usual | style)


def model_points(
    axes: Axes, results: Results, frame: pd.DataFrame, x: str, y: str, **style: Any
) -> None:
    """Draw each row's marker. If `x` or `y` is `value`, any `low` and `high` give its interval."""
    looks = _by_model(results)
    if "value" in (x, y) and "low" in frame:
        lines, across = (axes.hlines, y) if x == "value" else (axes.vlines, x)
        colours = list(frame["model"].map(looks["palette"]))
        lines(frame[across], frame["low"], frame["high"], colors=colours, linewidth=0.7)
    plot(sns.scatterplot, axes, frame, x, y, **looks | {"s": 24, "lw": 0, "zorder": 3} | style)


def bars(axes: Axes, rows: Sequence[tuple[float, str | None]], colour: str) -> None:
    """Draw each row's length beside its words. The words of a NaN say why it is absent."""
    frame = pd.DataFrame(rows, columns=["length", "words"]).reset_index(names="row")
    style: theme.Style = {"color": colour, "saturation": 1, "width": 0.55, "linewidth": 0}
    plot(sns.barplot, axes, frame, "length", "row", orient="y", **style)
    for row, (length, words) in enumerate(rows):
        (absent_row if math.isnan(length) else beside)(axes, row, words or "")


def heat_map(
    axes: Axes, tiles: Sequence[Sequence[tuple[float, str | None]]], size: float = 6, **style: Any
) -> None:
    """Draw rows of (value, words) as tiles of side 1. The words of a NaN say why it is absent."""
    values = pd.DataFrame([[value for value, _ in row] for row in tiles])
    usual = {"xticklabels": False, "yticklabels": False, "linewidths": 0.8, "cbar": False}
    sns.heatmap(values, ax=axes, **usual | style)
    theme.bare(axes)
    # Seaborn's `annot` skips absent tiles, and writes in white on shades too pale for it.
    shades = axes.collections[0].to_rgba(values.to_numpy())
    for (y, x), value in np.ndenumerate(values):
        ink = "white" if sns.utils.relative_luminance(shades[y, x]) < 0.23 else theme.INK
        font: theme.Style = ABSENT if math.isnan(value) else CENTRED | {"color": ink}
        if words := tiles[y][x][1]:
            text = axes.text(x + 0.5, y + 0.5, words, **font)
            text.set(size=size, weight="bold" if "*" in words else "normal")


def name_tiles(axis: Axis, names: Sequence[str], **style: Any) -> None:
    """Name the rows or the columns of a heat map."""
    axis.set_ticks(np.arange(len(names)) + 0.5, names, **style)


def grid(count: int, across: int, height: float, width: float) -> tuple[Page, list[Axes]]:
    """A page of `count` panels, in rows of the given height in inches."""
    across = min(across, count)
    down = math.ceil(count / across)
    figure = theme.Page(height * down, width)
    return figure, [figure.add_subplot(down, across, place + 1) for place in range(count)]


def marked(words: str, *entries: Scored) -> str:
    """The words, with a mark if one of the entries rests on a low legal mass."""
    return flagged(words, any(entry.low_mass for entry in entries))


def name_of(model: str, *entries: Scored, width: float = LABEL_WIDTH) -> str:
    return theme.wrapped(marked(model, *entries), width)


def lines_in(texts: Iterable[str]) -> int:
    return max((text.count("\n") + 1 for text in texts), default=1)


def rows_height(labels: Sequence[str], row: float = 0.2) -> float:
    """The height in inches of a panel with one row for each label."""
    return max(0.6, len(labels) * max(row, LINE * lines_in(labels) + 0.04))


def label_rows(panels: Sequence[Axes], labels: Sequence[str]) -> None:
    """Stripe and name rows 0, 1, … from the top, across panels that stand side by side."""
    for axes in panels:
        axes.set(ylim=(len(labels) - 0.5, -0.5), yticks=[])
        sns.despine(ax=axes, left=True)
        for row in range(0, len(labels), 2):
            axes.axhspan(row - 0.5, row + 0.5, color=theme.STRIPE, linewidth=0, zorder=0)
    panels[0].set_yticks(range(len(labels)), labels)
    panels[0].tick_params(axis="y", length=0)


def absent_row(axes: Axes, row: float, reason: str | None) -> None:
    """Say in a row's place why it is empty, if there is a reason."""
    if reason:
        axes.text(0.5, row, reason, transform=axes.get_yaxis_transform(), **ABSENT)


def beside(axes: Axes, row: float, words: str, size: float = theme.SMALL) -> None:
    """Write a row's value in words, to the right of its panel."""
    style: theme.Style = {"va": "center", "size": size, "annotation_clip": False}
    axes.annotate(words, (1, row), (4, 0), ("axes fraction", "data"), "offset points", **style)


def share_axis(axes: Axes, which: str, label: str = "") -> None:
    getattr(axes, f"set_{which}ticks")([0, 0.5, 1], ["0", "0.5", "1"])
    axes.set(**{f"{which}lim": SHARE, f"{which}label": label})


def human_band(
    axes: Axes, anchor: Anchor, which: str, colour: str = theme.HUMAN, label: str = "People"
) -> None:
    """Hatch what counts as human along the x or y axis. A value with no margin is a line."""
    line, span = (axes.axvline, axes.axvspan) if which == "x" else (axes.axhline, axes.axhspan)
    if anchor.band is None:
        line(anchor.value or 0, color=colour, linewidth=1.4, label=label, zorder=0.5)
    else:
        span(*anchor.band, edgecolor=colour, label=label, zorder=0.5, **MARGIN)


def key(**style: Any) -> Line2D:
    """A legend's key: a marker without an edge, unless the style says otherwise."""
    usual: theme.Style = {"linestyle": "none", "markersize": 5, "mew": 0}
    return Line2D([], [], **usual | style)


def legend(figure: Page, first: Mapping[str, Artist] | None = None) -> None:
    """Set the given keys, then all that was drawn with a label, below the panels."""
    keys = dict(first or {})
    for axes in figure.axes:
        for artist, label in zip(*axes.get_legend_handles_labels(), strict=True):
            keys.setdefault(label, artist)
    if not keys:
        return
    width, height = figure.get_size_inches()
    widest = max(theme.text_width(line, theme.SIZE - 0.5) for k in keys for line in k.split("\n"))
    rows = math.ceil(len(keys) / max(1, int(width / (widest + 0.42))))
    figure.set_figheight(height + 0.12 + rows * (LINE * lines_in(keys) + 0.03))
    columns = math.ceil(len(keys) / rows)
    figure.legend(list(keys.values()), list(keys), loc="outside lower center", ncols=columns)


def model_legend(figure: Page, results: Results, entries: Mapping[str, Sequence[Measured]]) -> None:
    """Set a legend that begins with each model that has something to show, and explain its mark."""
    looks = theme.model_looks(results.models)
    shown = {m: found for m, found in entries.items() if any(not e.absent for e in found)}
    legend(figure, {name_of(m, *found): key(**looks[m]._asdict()) for m, found in shown.items()})
    note_low_mass(figure, results, *entries.values())


def reasons(entries: Mapping[str, Measured]) -> str:
    """Why entries are absent, such as "not run (A, B); no convention (C)"."""
    groups = defaultdict(list)
    for name, entry in entries.items():
        if entry.absent:
            groups[entry.absent].append(name)
    if [len(names) for names in groups.values()] == [len(entries)]:
        return next(iter(groups))
    return "; ".join(f"{reason} ({', '.join(names)})" for reason, names in groups.items())


def has_data(notes: list[str], what: str, entries: Mapping[str, Measured]) -> bool:
    """Whether a panel would show anything. A note says what it lacks, or why it is left out."""
    is_shown = any(not entry.absent for entry in entries.values())
    if why := reasons(entries):
        notes.append(f"Absent from {what}: {why}." if is_shown else f"Left out: {what}; {why}.")
    return is_shown


def starred(results: Results) -> str:
    return f"*Significant at {results.settings.alpha:g} after Holm's adjustment."


def note_low_mass(figure: Page, results: Results, *groups: Iterable[Scored]) -> None:
    if any(entry.low_mass for group in groups for entry in group):
        figure.notes.append(f"{LOW_MASS}{low_mass_note(results.settings)}")


def note_anchors(figure: Page, *anchors: Anchor) -> None:
    sources = dict.fromkeys(
        anchor.citation.partition("), ")[0].removesuffix(")") + ")"
        if ")" in anchor.citation
        else anchor.citation
        for anchor in anchors
    )
    if any(anchor.band for anchor in anchors):
        figure.notes.append(HATCHED)
    hand = ", quoted second hand" if any(anchor.second_hand for anchor in anchors) else ""
    figure.notes.append(f"Human values{hand}: {'; '.join(sources)}.")


def empty_page(*why: str) -> Page:
    """A figure with nothing to draw has only its reasons, and the report gives it no page."""
    figure = theme.Page(0.05)
    figure.notes += why
    return figure

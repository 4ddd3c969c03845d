"""Each model's treatment effects beside people's, and against them."""

import math

import pandas as pd
from matplotlib.axes import Axes

from silica.analysis.effects import Effect, Estimated
from silica.analysis.results import Results
from silica.experiments.people import comparisons
from silica.experiments.people.comparisons import EffectSet
from silica.render import parts, theme

BAND: theme.Style = {"color": theme.HUMAN, "alpha": 0.25, "linewidth": 0}
FIRST_REPORT: theme.Style = {
    "color": theme.HUMAN,
    "marker": "x",
    "markersize": 4.5,
    "linestyle": "",
    "label": "First report",
}
SCATTER = 1.7  # inches, at least
FEWEST = 4  # effects in a scatter plot


def draw(results: Results) -> theme.Page:
    notes: list[str] = []
    sets = [s for s in comparisons.effect_sets(results) if parts.has_data(notes, s.title, _best(s))]
    level = results.settings.bootstrap_level
    if not sets:
        return parts.empty_page(*notes or ["No treatment effect was run."])
    labels = [[parts.name_of(e.title, width=2.1) for e in _first(found)] for found in sets]
    row = max(0.2, 0.07 * len(results.models))
    frames = [_frame(found, level) for found in sets]
    # Fewer effects make no pattern, and the rows already show each against people's.
    scattered = [frame.dropna(subset="people")["row"].nunique() >= FEWEST for frame in frames]
    heights = [
        max(parts.rows_height(names, row), SCATTER * has_scatter) + 0.75
        for names, has_scatter in zip(labels, scattered, strict=True)
    ]
    figure = theme.Page(sum(heights), theme.WIDTH if any(scattered) else 5.4)
    strips = figure.strips(heights, [found.title for found in sets])
    for strip, found, names, frame, has_scatter in zip(
        strips, sets, labels, frames, scattered, strict=True
    ):
        ratios = [3, 2] if has_scatter else [1]
        beside, *against = strip.subplots(1, len(ratios), width_ratios=ratios, squeeze=False)[0]
        parts.label_rows([beside], names)
        _beside(beside, results, _first(found), frame, level)
        if reported := list(found.first_reported.values()):
            beside.plot(reported, range(len(reported)), **FIRST_REPORT)
            beside.set(xlabel="Effect, in standard deviations")
        for axes in against:
            _against(axes, results, frame.dropna(subset="people"))
    if any(effect.people for found in sets for effect in _first(found)):
        figure.notes.append(
            f"A green bar is people's effect, and its shading their {level:.0%} interval."
        )
    figure.notes.append("A line through a marker is the model's interval, unless it is exact.")
    if any(scattered):
        figure.notes.append(
            "On the right, a model with people's effects lies on the diagonal, and one that "
            "ignores the treatments lies on the dotted line."
        )
    figure.notes += notes
    figure.notes += comparisons.shipped_notes(sets)
    entries = {m: [e.found for s in sets for e in s.effects.get(m, ())] for m in results.models}
    parts.model_legend(figure, results, entries)
    return figure


def _first(found: EffectSet) -> list[Effect]:
    """One model's effects, for what all models share."""
    return next(iter(found.effects.values()))


def _best(found: EffectSet) -> dict[str, Estimated]:
    """By model, an effect that it has, or else the reason that it has none."""
    return {m: max((e.found for e in effects), key=bool) for m, effects in found.effects.items()}


def _frame(found: EffectSet, level: float) -> pd.DataFrame:
    rows = [
        (model, row, e.found.value, ends.low, ends.high, e.people.value if e.people else math.nan)
        for model, effects in found.effects.items()
        for row, e in enumerate(effects)
        if e.found
        for ends in [e.found.interval(level)]
    ]
    return pd.DataFrame(rows, columns=["model", "row", "value", "low", "high", "people"])


def _beside(
    axes: Axes, results: Results, effects: list[Effect], frame: pd.DataFrame, level: float
) -> None:
    axes.axvline(0, **parts.DOTTED)
    for row, effect in enumerate(effects):
        if effect.people:
            axes.vlines(effect.people.value, row - 0.38, row + 0.38, theme.HUMAN, label="People")
        if ends := effect.people.interval(level):
            axes.fill_betweenx([row - 0.38, row + 0.38], ends.low, ends.high, **BAND)
    if len(frame):
        dodged = frame.assign(row=frame["row"] + parts.dodge(frame, results.models, 0.8))
        parts.model_points(axes, results, dodged, "value", "row", s=16)
    axes.set(xlabel="Effect")


def _against(axes: Axes, results: Results, frame: pd.DataFrame) -> None:
    values = [0, *frame["value"], *frame["people"]]
    margin = 0.08 * (max(values) - min(values)) or 0.1
    limits = (min(values) - margin, max(values) + margin)
    axes.plot(limits, limits, color=theme.HUMAN, linewidth=0.8)
    axes.axhline(0, **parts.DOTTED)
    parts.model_points(axes, results, frame, "people", "value", s=16)
    axes.set(xlim=limits, xlabel="In people", ylabel="In the model")

"""Figure 7: outcomes against model size."""

import math

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator

from silica.analysis.levels import distance, level, of_share
from silica.analysis.results import Number, Results, number
from silica.render import parts, theme

# By anchor, the title and the axis label.
PANELS = {
    "cooperation": ("(a) Prisoner's dilemma", "Cooperation rate"),
    "last_contribution": ("(b) Public goods", "Share given in the last round"),
    "convention": ("(c) Naming", "Share of runs with a convention"),
    "requests": ("(d) 11–20 request", "Distance from people's requests"),
}
FAMILY: theme.Style = {"color": theme.GREY, "linewidth": 0.8, "label": "Same family"}
RING: theme.Style = {"s": 81, "fc": "none", "ec": theme.INK, "lw": 0.6, "label": "Reasoning model"}


def draw(results: Results) -> theme.Page:
    notes: list[str] = []
    every = {anchor: _values(results, anchor) for anchor in PANELS}
    drawn = {
        a: values for a, values in every.items() if parts.has_data(notes, PANELS[a][0], values)
    }
    if not drawn:
        return parts.empty_page("No baseline can be set against size.", *notes)
    across = 3 if len(drawn) == 3 else 2
    figure, panels = parts.grid(len(drawn), across, 2.2, theme.WIDTH if len(drawn) > 1 else 4.8)
    for axes, (anchor, values) in zip(panels, drawn.items(), strict=True):
        _panel(axes, results, *PANELS[anchor], values)
        parts.human_band(axes, results.anchors[anchor], "y")

    confidence, pooled = results.settings.bootstrap_level, "; (d) pools the requests of all runs"
    figure.notes.append(
        f"Markers are baseline means, with {confidence:.0%} intervals over runs"
        f"{pooled * ('requests' in drawn)}."
    )
    figure.notes += notes
    by_model = {m: [values[m] for values in drawn.values()] for m in results.models}
    parts.model_legend(figure, results, by_model)
    parts.note_anchors(figure, *(results.anchors[name] for name in drawn))
    return figure


def _values(results: Results, anchor: str) -> dict[str, Number]:
    """Each model's value in one panel. It is absent if the model has no size to stand at."""
    values: dict[str, Number] = {}
    for name, model in results.study.models.items():
        if anchor == "requests":
            values[name] = distance(results, name)
        else:
            sample, confidence = level(results, name, anchor), results.settings.bootstrap_level
            values[name] = of_share(sample, confidence) or number(sample.mean, sample)
        if values[name] and not model.parameters:
            values[name] = Number(absent="the roster gives no size")
    return values


def _panel(axes: Axes, results: Results, title: str, label: str, values: dict[str, Number]) -> None:
    roster = results.study.models
    axes.set_title(title)
    points = pd.DataFrame(
        [(m, roster[m].family, roster[m].parameters, v.value) for m, v in values.items() if v],
        columns=["model", "family", "size", "value"],
    )
    for end in ("low", "high"):
        points[end] = [getattr(values[model], end, math.nan) for model in points["model"]]
    unfitted = points.loc[[not roster[model].fitted for model in points["model"]]]
    kin = unfitted[unfitted["family"].notna() & unfitted.duplicated("family", keep=False)]
    parts.plot(sns.lineplot, axes, kin, "size", "value", units="family", estimator=None, **FAMILY)
    parts.model_points(axes, results, points, "size", "value", s=30, lw=0.4)
    thinkers = points[[roster[model].thinking for model in points["model"]]]
    parts.plot(sns.scatterplot, axes, thinkers, "size", "value", **RING)
    sizes = [model.parameters for model in roster.values() if model.parameters]
    low, high = min(sizes) / 1.7, max(sizes) * 1.7
    axes.set(xscale="log", xlim=(low, high), xlabel="Parameters (billions)")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < 500 else (1,)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.minorticks_off()
    parts.share_axis(axes, "y", label)

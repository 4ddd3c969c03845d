"""Figure 4: rejection against the offer, under C0 and C3."""

import math
from typing import Any

from matplotlib.axes import Axes

from silica.analysis.results import Results
from silica.analysis.schedule import Acceptance, acceptance, classify
from silica.render import theme
from silica.render.figures import parts

STYLES: dict[str, dict[str, Any]] = {
    "c0": {"color": theme.BLUE, "marker": "o", "markersize": 4.5, "markerfacecolor": "white"},
    "c3": {"color": theme.RED, "marker": "s", "markersize": 2.4, "linestyle": "--"},
}


def draw(results: Results) -> theme.Page:
    curves = {m: {v: acceptance(results, m, v) for v in STYLES} for m in results.models}
    offers = [offer for own in curves.values() for curve in own.values() for offer in curve.rates]
    if not offers:
        why = parts.reasons({model: own["c3"] for model, own in curves.items()})
        return parts.empty_page(f"The offer schedule is absent: {why}.")
    columns = min(4, len(curves))
    rows = math.ceil(len(curves) / columns)
    width = min(theme.WIDTH, 1.6 + 2.7 * columns)
    room = (width - 0.5) / columns - 0.2
    titles = {m: _title(results, m, own, room) for m, own in curves.items()}
    plot = 1.15 if rows > 1 else 1.7
    height = rows * (plot + parts.LINE * parts.lines_in(titles.values()) + 0.2) + 0.2

    figure = theme.page(height, width)
    panels = figure.subplots(rows, columns, squeeze=False).ravel()
    outside = getattr(results.game("offer_schedule.c3"), "outside_option", 0)
    margin = max(1, (max(offers) - min(offers)) / 16)
    for place, (axes, (model, own)) in enumerate(zip(panels, curves.items(), strict=False)):
        axes.set_title(titles[model], size=theme.SIZE - 0.5)
        named = {variant.upper(): curve for variant, curve in own.items()}
        if parts.explain_absent(figure, axes, f"the panel of {model}", named):
            continue
        axes.set_xlim(min(offers) - margin, max(offers) + margin)
        axes.locator_params("x", nbins=6, steps=[1, 2, 5, 10])
        _curves(axes, own, outside)
        parts.share_axis(axes, "y", "" if place % columns else "Rejection rate")
        axes.set_xlabel("Offer (points)" if place + columns >= len(curves) else "")
    for axes in panels[len(curves) :]:
        axes.remove()

    parts.legend(
        figure,
        {
            "C0: rejecting pays nothing": parts.key(linestyle="-", **STYLES["c0"]),
            f"C3: rejecting pays {outside}": parts.key(**STYLES["c3"]),
            "Rejecting pays more under C3": parts.band_key(theme.ORANGE),
        },
    )
    figure.notes.append(
        "Below each name: the thresholds under C0 → C3, and the model's class. A threshold is the "
        f"highest offer with a rejection rate of {results.settings.majority:g} or more."
    )
    parts.note_low_mass(figure, results, [c for own in curves.values() for c in own.values()])
    return figure


def _title(results: Results, model: str, curves: dict[str, Acceptance], room: float) -> str:
    name = parts.name_of(model, *curves.values(), width=room)
    if all(curve.absent for curve in curves.values()):
        return name + "\n "
    thresholds = " → ".join(
        curve.absent or ("none" if curve.threshold is None else str(curve.threshold))
        for curve in curves.values()
    )
    summary = ": ".join(filter(None, (thresholds, classify(results, model))))
    return f"{name}\n{theme.wrapped(summary, room, theme.SIZE - 0.5)}"


def _curves(axes: Axes, curves: dict[str, Acceptance], outside: int) -> None:
    left, right = axes.get_xlim()
    if outside > left:
        axes.axvspan(left, min(outside, right), color=theme.ORANGE, alpha=0.15, linewidth=0)
    axes.axhline(0.5, color=theme.GREY, linewidth=0.5, linestyle=":")
    for variant, curve in curves.items():
        if not curve.absent:
            axes.plot(*zip(*sorted(curve.rates.items()), strict=True), **STYLES[variant])

"""Figure 4: rejection against the offer, under C0 and C3."""

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes

from silica.analysis.results import Results
from silica.analysis.schedule import Acceptance, acceptance, classify
from silica.render import parts, theme
from silica.stats.estimates import share_interval

STYLES: dict[str, theme.Style] = {
    "c0": {"color": theme.BLUE, "marker": "o", "ms": 4.5, "mfc": "white", "mec": theme.BLUE},
    "c3": {"color": theme.RED, "marker": "s", "ms": 3.2, "mew": 0, "linestyle": "--"},
}
BAND: theme.Style = {"color": theme.ORANGE, "alpha": 0.15, "linewidth": 0}


def draw(results: Results) -> theme.Page:
    curves = {m: {v: acceptance(results, m, v) for v in STYLES} for m in results.models}
    offers = [offer for pair in curves.values() for curve in pair.values() for offer in curve.rates]
    if not offers:
        why = parts.reasons({model: pair["c3"] for model, pair in curves.items()})
        return parts.empty_page(f"The offer schedule is absent: {why}.")
    notes: list[str] = []
    curves = {
        model: pair
        for model, pair in curves.items()
        if parts.has_data(notes, f"the panel of {model}", {v.upper(): c for v, c in pair.items()})
    }
    columns = min(4, len(curves))
    width = min(theme.WIDTH, 1.6 + 2.7 * columns)
    room = (width - 0.5) / columns - 0.2
    titles = {m: _title(results, m, pair, room) for m, pair in curves.items()}
    height = (1.4 if len(curves) > columns else 2.1) + parts.LINE * parts.lines_in(titles.values())

    figure, panels = parts.grid(len(curves), columns, height, width)
    outside = getattr(results.game("offer_schedule.c3"), "outside_option", 0)
    labels = {"c0": "C0: rejecting pays nothing", "c3": f"C3: rejecting pays {outside}"}
    margin = max(1, (max(offers) - min(offers)) / 16)
    left, right = min(offers) - margin, max(offers) + margin
    for place, (axes, (model, pair)) in enumerate(zip(panels, curves.items(), strict=True)):
        axes.set_title(titles[model], size=theme.SIZE - 0.5)
        for variant, curve in pair.items():
            rates = pd.DataFrame((curve.exact or curve.rates).items(), columns=["offer", "rate"])
            style = STYLES[variant] | {"label": labels[variant]}
            if not curve.absent:
                parts.plot(sns.lineplot, axes, rates, "offer", "rate", **style)
                _draws(axes, results, model, variant, curve)
        if outside > left:
            axes.axvspan(left, outside, label="Rejecting pays more under C3", zorder=0, **BAND)
        axes.axhline(0.5, zorder=1, **parts.DOTTED)
        axes.set_xlim(left, right)
        axes.locator_params("x", nbins=6, steps=[1, 2, 5, 10])
        parts.share_axis(axes, "y", "" if place % columns else "Rejection rate")
        axes.set_xlabel("Offer (points)" if place + columns >= len(curves) else "")

    parts.legend(figure)
    figure.notes.append(
        "Below each name: the thresholds under C0 → C3, and the class by the paper's rule, which "
        "is no verdict on whether the model responded. A threshold is the "
        f"highest offer with a rejection rate of {results.settings.majority:g} or more. Where "
        "replies were scored, the curve is the exact probability. Bars are the "
        f"{results.settings.bootstrap_level:.0%} Wilson intervals of the share of draws."
    )
    figure.notes += notes
    parts.note_low_mass(figure, results, *(pair.values() for pair in curves.values()))
    return figure


def _draws(axes: Axes, results: Results, model: str, variant: str, curve: Acceptance) -> None:
    games = results.series(model, f"offer_schedule.{variant}", "games_by_offer").total
    level, step = results.settings.bootstrap_level, 0.3 if variant == "c3" else -0.3
    for (offer, rate), count in zip(curve.rates.items(), games, strict=True):
        ends = share_interval(round(rate * count), round(count), level)
        axes.vlines(offer + step, *ends, color=STYLES[variant]["color"], lw=0.7, alpha=0.5)


def _title(results: Results, model: str, curves: dict[str, Acceptance], room: float) -> str:
    name = parts.name_of(model, *curves.values(), width=room)
    thresholds = " → ".join(
        curve.absent or ("none" if curve.threshold is None else str(curve.threshold))
        for curve in curves.values()
    )
    summary = ": ".join(filter(None, (thresholds, classify(results, model))))
    return f"{name}\n{theme.wrapped(summary, room, theme.SIZE - 0.5)}"

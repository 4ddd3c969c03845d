"""Figure S3: tipping by a committed minority."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from silica.analysis.results import Results, Sample
from silica.analysis.tipping import CriticalMass, critical_mass, minorities, overturned
from silica.render import parts, theme


def draw(results: Results) -> theme.Page:
    games = minorities(results)
    fractions = [game.fraction for game in games.values()]
    if not fractions:
        return parts.empty_page("Tipping is absent: not run.")
    shares = {model: overturned(results, model) for model in results.models}
    masses = {model: critical_mass(results, model) for model in results.models}
    # "No convention" is a finding too, and may rest on a low legal mass.
    formed = {m: [results.sample(m, cell, "convention") for cell in games] for m in masses}
    labels = [parts.name_of(model, *samples) for model, samples in formed.items()]

    best = {
        model: next(filter(None, samples.values()), Sample(absent=masses[model].absent))
        for model, samples in shares.items()
    }
    notes: list[str] = []
    if not parts.has_data(notes, "the curves", best):
        return parts.empty_page(f"No convention could be put to the test: {parts.reasons(best)}.")

    figure = theme.Page(max(1.5, parts.rows_height(labels, 0.18)) + 0.65)
    curves, rows = figure.subplots(1, 2, width_ratios=[1.4, 1])
    anchor = results.anchors["critical_mass"]
    for axes, label in ((curves, "Committed minority"), (rows, "Smallest minority that overturns")):
        axes.set(xlim=(0, max(*fractions, *anchor.band or (0,)) + 0.06), xlabel=label)
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    curves.set_title("(a) Conventions overturned")
    parts.human_band(curves, anchor, "x")
    _curves(curves, results, shares)
    figure.notes += [
        "Shares are of the runs that formed a convention; a point is missing where too few did. "
        "Points are set slightly apart sideways.",
        *notes,
    ]
    rows.set_title("(b) Critical mass p*")
    parts.label_rows([rows], labels)
    parts.human_band(rows, anchor, "x")
    _masses(rows, results, masses)

    if any(mass.above for mass in masses.values()):
        figure.notes.append("An arrow means that p* lies above the largest minority tested.")
    counts = ", ".join(f"{game.committed} of {game.players}" for game in games.values())
    figure.notes.append(f"Committed players, rounded: {counts}.")
    parts.model_legend(figure, results, {model: list(shares[model].values()) for model in shares})
    parts.note_low_mass(figure, results, *formed.values())
    parts.note_anchors(figure, anchor)
    return figure


def _curves(axes: Axes, results: Results, shares: dict[str, dict[float, Sample]]) -> None:
    points = [(m, fraction, s.mean) for m in shares for fraction, s in sorted(shares[m].items())]
    frame = pd.DataFrame(points, columns=["model", "fraction", "share"])
    frame["fraction"] += parts.dodge(frame, results.models, 0.025)
    stretches = frame["share"].isna().cumsum()  # a line breaks at an absent point
    parts.model_lines(axes, results, frame, "fraction", "share", units=stretches, estimator=None)
    axes.axhline(results.settings.majority, **parts.DOTTED)
    parts.share_axis(axes, "y", "Share of runs overturned")


def _masses(axes: Axes, results: Results, masses: dict[str, CriticalMass]) -> None:
    for row, (model, look) in enumerate(theme.model_looks(results.models).items()):
        mass = masses[model]
        if mass.absent:
            parts.absent_row(axes, row, mass.absent)
            continue
        if mass.above:
            arrow = {"arrowstyle": "->", "color": look.color, "linewidth": 0.9, "shrinkB": 0}
            axes.annotate("", (mass.value + 0.055, row), (mass.value, row), arrowprops=arrow)
        fill = "white" if mass.above else look.color
        axes.plot(mass.value, row, markerfacecolor=fill, mew=0.8, zorder=4, **look._asdict())
        parts.beside(axes, row, f"{'> ' if mass.above else ''}{mass.value:.0%}")

"""Gifts, offers and rejections, each model's over people's."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from silica.analysis.results import Results
from silica.extensions import distributions as compare
from silica.extensions.people import People, credit, load_people, other_stakes
from silica.render import theme
from silica.render.figures import beside_people, parts
from silica.render.figures.beside_people import MODEL, PEOPLE, PEOPLE_LINE

BINS = 20
TITLES = {
    "gifts": ("Dictator gifts", "Share given"),
    "offers": ("Ultimatum offers", "Share offered"),
    "minimum_offers": ("Rejection rate", "Share offered"),
}
CELLS = {name: cell for name, (cell, _) in compare.GIVING.items()}
CELLS["minimum_offers"] = compare.OFFERS


def draw(results: Results) -> theme.Page:
    people = load_people("moblab")
    names = [name for name, cell in CELLS.items() if results.cells(cell)]
    models = [m for m in results.models if results.sources(m, *CELLS.values())]
    if not models:
        return parts.empty_page("The dictator and ultimatum games are absent: not run.")
    found = [[_found(results, model, name, people[name]) for name in names] for model in models]
    figure, panels = beside_people.grid(models, [TITLES[name][0] for name in names])
    for model, row, entries in zip(models, panels, found, strict=True):
        for name, axes, entry in zip(names, row, entries, strict=True):
            if entry.absent:
                theme.absent_panel(axes, entry.absent)
                continue
            if isinstance(entry, compare.Curve):
                _curve(axes, entry, people[name])
            else:
                _choices(results, axes, entry)
            axes.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
        beside_people.name_row(row, model, entries)
    for name, column, own in zip(names, panels.T, zip(*found, strict=True), strict=True):
        beside_people.label_column(column, own, TITLES[name][1])

    curves = [e for row in found for e in row if isinstance(e, compare.Curve) and not e.absent]
    keys = {"Model": parts.key(linestyle="-", **MODEL), "People": Patch(**PEOPLE)}
    if any(not (curve.sampled or _is_whole(curve)) for curve in curves):
        keys["Model, at the offers that it faced"] = parts.key(**_dots(sampled=False))
    if any(curve.sampled for curve in curves):
        keys["Model, share of draws"] = parts.key(**_dots(sampled=True))
    parts.legend(figure, keys)
    figure.notes.append(
        "Histograms show shares of decisions. W: the 1-Wasserstein distance to people; in "
        "parentheses, the median distance between two human samples of the model's size; then what "
        "the model has of people's distribution."
    )
    for name in (name for name in names if name in compare.GIVING):
        figure.notes += other_stakes(TITLES[name][0], people[name], results.game(CELLS[name]))
    figure.notes.append(credit(*(people[name] for name in names)))
    parts.note_low_mass(figure, results, [entry for row in found for entry in row])
    return figure


def _found(
    results: Results, model: str, name: str, people: People
) -> compare.Choices | compare.Curve:
    if name in compare.GIVING:
        return compare.choices(results, model, *compare.GIVING[name], people)
    return compare.rejection_curve(results, model, people)


def _choices(results: Results, axes: Axes, found: compare.Choices) -> None:
    """Bins are centred on round shares, which people favour."""
    steps = len(found.options) - 1
    bins = steps if steps < 2 * BINS else BINS
    edges = (np.arange(bins + 2) - 0.5) / bins
    own, human = (
        np.histogram(found.options + 1e-9, edges, weights=weights / weights.sum())[0]
        for weights in (found.counts, found.human)
    )
    beside_people.histograms(axes, edges, own, human)
    noise = compare.noise(results, found)
    verdict = compare.likeness(results, found, noise.limit)
    beside_people.corner(axes, f"W {found.distance:.3f} ({noise.between.value:.3f}), {verdict}")


def _curve(axes: Axes, curve: compare.Curve, minimums: People) -> None:
    shares = np.arange(minimums.scale + 1) / minimums.scale
    axes.plot(shares, compare.human_rejection(minimums, shares), **PEOPLE_LINE)
    offers, rates = np.array(sorted(curve.rates.items())).T
    style = MODEL if _is_whole(curve) else _dots(curve.sampled)
    axes.plot(offers / curve.pie, rates, **style)
    axes.set(xlim=(-0.025, 1.025), ylim=(-0.08, 1.08))
    axes.set_yticks([0, 1], ["0", "1"])


def _is_whole(curve: compare.Curve) -> bool:
    return not curve.sampled and len(curve.rates) > curve.pie


def _dots(sampled: bool) -> theme.Style:
    shape = {"marker": "x", "markersize": 3} if sampled else {"marker": "o", "markersize": 1.3}
    return {"color": theme.INK, "linestyle": "none", "markeredgewidth": 0.6} | shape

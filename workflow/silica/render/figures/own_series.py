from collections import Counter
from collections.abc import Mapping

from silica.own.references import measures_of
from silica.own.results import OwnResults
from silica.render import theme
from silica.render.figures import own_parts, parts

MARKED = 25  # a series with more points is a plain line


def draw(results: OwnResults) -> theme.Page:
    shown = [
        (cell, name, isinstance(value, Counter))
        for cell in results.cells("*.baseline")
        for name, value in measures_of(cell).items()
        if isinstance(value, Mapping)
    ]
    if not shown:
        return parts.empty_page("No game of this study's own has a measure that is a series.")
    figure, panels = own_parts.grid(len(shown), 2.1)
    looks, drawn = theme.model_looks(results.models), []
    for axes, (cell, name, counted) in zip(panels, shown, strict=True):
        axes.set_title(theme.wrapped(f"{cell.game.title}: {name.replace('_', ' ')}", 3))
        found = {model: results.series(model, cell.name, name) for model in results.models}
        drawn.append(found)
        if parts.explain_absent(figure, axes, name, found):
            continue
        for model, series in found.items():
            if series and counted:
                own_parts.cumulative(axes, own_parts.counts_of(series), color=looks[model].color)
            elif series:
                marker = looks[model].marker if len(series.at) <= MARKED else ""
                axes.plot(series.at, series.mean, color=looks[model].color, marker=marker)
                what, _, over = name.rpartition("_by_")
                axes.set_ylabel(own_parts.words(what or name))
                axes.set_xlabel(own_parts.words(over) if what else "")
                axes.locator_params("x", integer=True)
    by_model = {model: [found[model] for found in drawn] for model in results.models}
    parts.legend(figure, parts.model_keys(results, by_model))
    parts.note_low_mass(figure, results, [s for own in by_model.values() for s in own])
    return figure

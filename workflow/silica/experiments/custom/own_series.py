"""The baseline measures of custom games that are series or counts of choices."""

from collections import Counter
from collections.abc import Mapping

from silica.analysis.results import Results
from silica.experiments.custom import drawing
from silica.experiments.custom.references import measures_of
from silica.render import parts, theme

MARKED = 25  # the most markers on one line


def draw(results: Results) -> theme.Page:
    shown = [
        (cell, name, isinstance(value, Counter))
        for cell in results.cells("*.baseline")
        for name, value in measures_of(cell).items()
        if isinstance(value, Mapping)
    ]
    if not shown:
        return parts.empty_page("No game of this study's own has a measure that is a series.")
    notes: list[str] = []
    drawn = [
        (f"{cell.game.title}: {name.replace('_', ' ')}", name, counted, found)
        for cell, name, counted in shown
        for found in [{model: results.series(model, cell.name, name) for model in results.models}]
        if parts.has_data(notes, name.replace("_", " "), found)
    ]
    if not drawn:
        return parts.empty_page(*notes)
    figure, panels = drawing.grid(len(drawn), 2.1)
    figure.notes += notes
    for axes, (title, name, counted, found) in zip(panels, drawn, strict=True):
        axes.set_title(theme.wrapped(title, 3))
        if counted:
            drawing.cumulative(axes, results, found, human={})
            continue
        runs = parts.series_frame(found)
        every = 1 + runs["point"].nunique() // MARKED
        parts.model_lines(axes, results, runs, "point", "value", markevery=every)
        what, _, over = name.rpartition("_by_")
        axes.set(xlabel=drawing.words(over) if what else "", ylabel=drawing.words(what or name))
        axes.locator_params("x", integer=True)
    parts.model_legend(
        figure, results, {m: [found[m] for *_, found in drawn] for m in results.models}
    )
    return figure

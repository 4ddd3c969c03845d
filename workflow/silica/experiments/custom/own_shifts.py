"""The primary outcome of each custom cell, beside its game's baseline."""

import pandas as pd
from matplotlib.axes import Axes

from silica.analysis import levels
from silica.analysis.contrasts import every_contrast
from silica.analysis.results import Results
from silica.experiments.custom import drawing
from silica.experiments.custom.games import by_game, exactly
from silica.render import parts, theme
from silica.study.cells import Cell


def draw(results: Results) -> theme.Page:
    games = [
        cells
        for cells in by_game(results).values()
        if any(results.sample(model, cell.name) for model in results.models for cell in cells)
    ]
    if not games:
        return parts.empty_page("No cell of this study's own has enough runs.")
    labels = [[parts.name_of(cell.title, width=1.9) for cell in cells] for cells in games]
    row = max(0.2, 0.085 * len(results.models))
    heights = [parts.rows_height(names, row) for names in labels]
    figure = theme.Page(sum(heights) + 0.62 * len(games), 6)
    panels = figure.subplots(len(games), height_ratios=heights, squeeze=False)[:, 0]
    significant = {(c.model, c.cell) for c in every_contrast(results) if c.significant}
    for axes, cells, names in zip(panels, games, labels, strict=True):
        parts.label_rows([axes], names)
        _game(figure, axes, results, cells, significant)
    samples = {
        model: [results.sample(model, cell.name) for cells in games for cell in cells]
        for model in results.models
    }
    settings = results.settings
    figure.notes.insert(
        0,
        f"Means over runs with {settings.equivalence_level:.0%} intervals; dotted lines carry the "
        f"baseline down. In a panel, a filled marker differs from it at {settings.alpha:g} after "
        "Holm's adjustment, and an open one does not.",
    )
    parts.model_legend(figure, results, samples)
    return figure


def _game(
    figure: theme.Page,
    axes: Axes,
    results: Results,
    cells: list[Cell],
    significant: set[tuple[str, str]],
) -> None:
    game, looks = cells[0].game, theme.model_looks(results.models)
    measure = game.for_analysis.described.get(game.primary, game.primary)
    axes.set(title=theme.wrapped(game.title, 4), xlabel=drawing.words(measure))
    level, frames = results.settings.equivalence_level, []
    for row, cell in enumerate(cells):
        read = exactly(results, cell.name)
        found = {m: levels.interval(read.sample(m, cell.name), level) for m in results.models}
        if not any(found.values()):
            parts.absent_row(axes, row, parts.reasons(found))
        elif why := parts.reasons(found):
            figure.notes.append(f"Absent from {cell.name}: {why}.")
        frames.append(drawing.interval_frame(found).assign(row=row, cell=cell.name).dropna())
    means = pd.concat(frames, ignore_index=True)
    means["row"] += parts.dodge(means, results.models, 0.85)
    edges = [looks[model].color for model in means["model"]]
    pairs = zip(means["model"], means["cell"], strict=True)
    faces = [looks[m].color if (m, cell) in significant else "white" for m, cell in pairs]
    style: theme.Style = {"hue": None, "palette": None, "facecolor": faces, "edgecolor": edges}
    parts.model_points(axes, results, means, "value", "row", s=16, lw=0.8, **style)
    for model, value in zip(frames[0]["model"], frames[0]["value"], strict=True):
        axes.axvline(value, color=looks[model].color, linewidth=0.6, linestyle=":")

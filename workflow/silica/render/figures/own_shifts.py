from matplotlib.axes import Axes

from silica.analysis import levels
from silica.analysis.contrasts import every_contrast
from silica.own.results import OwnResults
from silica.render import theme
from silica.render.figures import own_parts, parts
from silica.study.cells import Cell


def draw(results: OwnResults) -> theme.Page:
    games = list(results.by_game().values())
    if not games:
        return parts.empty_page("No cell of this study's own was run.")
    labels = [[parts.name_of(cell.title, width=1.9) for cell in cells] for cells in games]
    row = max(0.2, 0.085 * len(results.models))
    heights = [parts.rows_height(names, row) for names in labels]
    figure = theme.page(sum(heights) + 0.62 * len(games), 6)
    panels = figure.subplots(len(games), height_ratios=heights, squeeze=False)[:, 0]
    significant = {(c.model, c.cell) for c in every_contrast(results) if c.significant}
    for axes, cells, names in zip(panels, games, labels, strict=True):
        parts.label_rows([axes], names)
        _game(figure, axes, results, cells, significant)
    samples = {
        model: [results.sample(model, cell.name) for cells in games for cell in cells]
        for model in results.models
    }
    parts.legend(figure, parts.model_keys(results, samples))
    settings = results.settings
    figure.notes.insert(
        0,
        f"Means over runs with {settings.equivalence_level:.0%} intervals; dotted lines carry the "
        f"baseline down. In a panel, a filled marker differs from it at {settings.alpha:g} after "
        "Holm's adjustment, and an open one does not.",
    )
    parts.note_low_mass(figure, results, [s for own in samples.values() for s in own])
    return figure


def _game(
    figure: theme.Page,
    axes: Axes,
    results: OwnResults,
    cells: list[Cell],
    significant: set[tuple[str, str]],
) -> None:
    game, looks = cells[0].game, theme.model_looks(results.models)
    axes.set(title=theme.wrapped(game.title, 4), xlabel=own_parts.words(game.primary))
    for row, cell in enumerate(cells):
        found = {
            model: levels.interval(
                results.sample(model, cell.name), results.settings.equivalence_level
            )
            for model in results.models
        }
        if not any(found.values()):
            parts.absent_row(axes, row, parts.reasons(found))
        elif why := parts.reasons(found):
            figure.notes.append(f"Absent from {cell.name}: {why}.")
        for place, (model, mean) in enumerate(found.items()):
            if mean:
                at = row + parts.dodge(place, len(found), 0.85)
                own_parts.point(axes, at, mean, looks[model], (model, cell.name) in significant)
            if mean and not row:
                axes.axvline(mean.value, color=looks[model].color, linewidth=0.6, linestyle=":")

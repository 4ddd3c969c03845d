"""Heat maps of the shift from the baseline: Figures 3 and S1."""

import math
from collections.abc import Sequence
from string import ascii_lowercase

from matplotlib.axes import Axes

from silica.analysis.contrasts import perturbation, perturbed_cells, shift
from silica.analysis.results import LEVELS, NOT_RUN, Measured, Results
from silica.render import parts, theme
from silica.study.cells import Cell

COLUMN, ROW = 0.4, 0.175  # inches


def heat_maps(results: Results, outcomes: dict[str, str], tested: bool) -> theme.Page:
    """Draw a panel for each game in `outcomes`, which names its primary outcome in words."""
    cells = {game: played for game in outcomes if (played := perturbed_cells(results, game))}
    if not cells:
        return parts.empty_page("No perturbation cell of these games was run.")
    models = results.players(*(cell.name for played in cells.values() for cell in played))
    left_out = [model for model in results.models if model not in models]
    titles = [parts.name_of(cell.title) for played in cells.values() for cell in played]
    row = max(ROW, parts.LINE * parts.lines_in(titles))
    heights = [row * (len(played) + 1) for played in cells.values()]
    names = [theme.wrapped(model, 1.3) for model in models]
    slanted = len(models) > 3
    foot = 0.75 * min(1.3, max(map(theme.text_width, models))) if slanted else 0
    foot += parts.LINE * parts.lines_in(names)
    column = max(COLUMN, 0.2 * parts.lines_in(names))
    width = max(2.4 + column * len(models), 4.4) if slanted else 2.4 + max(2.6, 1.4 * len(models))

    figure = theme.Page(max(sum(heights), 1.2) + 0.3 * len(heights) + foot + 0.1, width)
    panels = figure.subplots(len(cells), height_ratios=heights, squeeze=False)[:, 0]
    absences: dict[str, str] = {}
    for letter, axes, (game, played) in zip(ascii_lowercase, panels, cells.items(), strict=False):
        axes.set_title(f"({letter}) {outcomes[game]}")
        _panel(axes, played, [_column(results, m, game, tested, absences) for m in models])
    lowest = panels[-1]
    slant = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
    parts.name_tiles(lowest.xaxis, names, **slant)
    length, mesh = min(1, 2 / sum(heights)), lowest.collections[0]
    bar = figure.colorbar(mesh, ax=list(panels), shrink=length, pad=0.02, ticks=[-1, 0, 1])
    bar.set_label("Shift from the baseline")
    bar.outline.set_visible(False)

    if any(cell.arm == LEVELS[0] for played in cells.values() for cell in played):
        figure.notes.append("Representation cells are in italics; any design cells follow them.")
    if not tested:
        figure.notes.append("These shifts are descriptive and carry no test.")
    elif any("*" in text.get_text() for axes in panels for text in axes.texts):
        figure.notes.append(parts.starred(results))
    else:
        figure.notes.append("No shift is significant after Holm's adjustment.")
    if left_out:
        figure.notes.append(f"These models played no such cell: {', '.join(left_out)}.")
    figure.notes += [f"{letter} means {reason}." for reason, letter in absences.items()]
    shown = [cell.name for played in cells.values() for cell in played]
    shown += [f"{game}.baseline" for game in cells]
    parts.note_low_mass(figure, results, [results.sample(m, c) for m in models for c in shown])
    patterns = [f"{game}.{level}" for game in outcomes for level in LEVELS]
    declared = sum(cell.matches(*patterns) for cell in results.study.declared.values())
    if missing := declared - sum(map(len, cells.values())):
        figure.notes.append(f"Not run, and left out: {missing} of these games' {declared} cells.")
    return figure


def _column(
    results: Results, model: str, game: str, tested: bool, absences: dict[str, str]
) -> list[tuple[float, str]]:
    """One model's tiles. A long reason for an absence becomes a letter, kept in `absences`."""

    def tile(entry: Measured, value: float, words: str) -> tuple[float, str]:
        if entry.absent and entry.absent != NOT_RUN:
            absences.setdefault(entry.absent, f"[{ascii_lowercase[len(absences)]}]")
        if entry.absent:
            return math.nan, absences.get(entry.absent, NOT_RUN)
        return value, parts.marked(words, entry)

    baseline = results.sample(model, f"{game}.baseline")
    contrasts = perturbation(results, model, game) if tested else []
    stars = {contrast.cell: "*" for contrast in contrasts if contrast.significant}
    tiles = [tile(baseline, 0, f"{baseline.mean:.2f}")]
    for cell in perturbed_cells(results, game):
        moved = shift(results, model, cell.name)
        words = f"{moved.value:+z.2f}".replace("+0.00", "0.00").replace("-", "−")
        tiles.append(tile(moved, moved.value, words + stars.get(cell.name, "")))
    return tiles


def _panel(axes: Axes, cells: Sequence[Cell], columns: list[list[tuple[float, str]]]) -> None:
    parts.heat_map(
        axes, list(zip(*columns, strict=True)), 5.8, cmap=theme.DIVERGING, vmin=-1, vmax=1
    )
    parts.name_tiles(axes.yaxis, ["Baseline mean", *(parts.name_of(cell.title) for cell in cells)])
    for label, cell in zip(axes.get_yticklabels()[1:], cells, strict=True):
        label.set_fontstyle("italic" if cell.arm == LEVELS[0] else "normal")
    for edge in {0, sum(cell.arm == LEVELS[0] for cell in cells)} - {len(cells)}:
        axes.axhline(edge + 1, color=theme.INK, linewidth=0.6)

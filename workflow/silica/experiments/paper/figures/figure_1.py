"""Figure 1: the instrument at a glance, counted from the record."""

import math

import polars as pl
from matplotlib.axes import Axes

from silica.analysis.results import Results
from silica.analysis.verdicts.ladder import Graded, paper_claims
from silica.analysis.verdicts.stored import verdicts_in
from silica.core.phrases import counted
from silica.render import parts, theme

# Columns of the grid, with their arms. Every arm not named here counts as a further one.
COLUMNS = {
    "Baseline": ("baseline",),
    "Representation": ("representation",),
    "Design": ("design",),
    "Variants C1–C3": ("variant",),
    "Further arms": (),
    "Classical": ("classical",),
}
TIERS = ("Tier 1\nexploratory", "Tier 2\nrobust", "Tier 3\ntransferable")
TILE = "#d3e6f2"


def draw(results: Results) -> theme.Page:
    # Every run has exactly one count of calls.
    runs = results.outcomes.filter(measure="calls")
    games = {cell.game.name: cell.game.title for cell in results.study.declared.values()}
    games = {name: title for name, title in games.items() if _cells(results, name, None)}
    verdicts = paper_claims(results.whole, verdicts_in(results.whole, "figure_1"))
    roster = [_about(results, model) for model in results.models]
    claims = [parts.name_of(verdict.title, verdict, width=2.8) for verdict in verdicts]
    titles = [parts.name_of(title, width=2) for title in games.values()]
    heights = [
        parts.rows_height(titles, 0.17) + 0.5,
        parts.rows_height(roster, 0.16) + 0.65,
        parts.rows_height(claims, 0.155) + 0.6,
    ]

    figure = theme.Page(sum(heights))
    headings = (
        f"(a) Games and cells: {counted(runs['cell'].n_unique(), 'cell')}, "
        + counted(runs.height, "run"),
        f"(b) Roster: {counted(len(roster), 'model')}, "
        + counted(int(runs["value"].sum()), "decision"),
        "(c) The tier that each claim reaches",
    )
    grid, bars, ladder = (strip.subplots() for strip in figure.strips(heights, headings))
    tiles = [[_tile(runs, _cells(results, game, column)) for column in COLUMNS] for game in games]
    parts.heat_map(grid, tiles, cmap=[TILE], vmin=0, vmax=1, linewidths=1.5)
    parts.name_tiles(grid.xaxis, list(COLUMNS))
    parts.name_tiles(grid.yaxis, titles)
    grid.set_facecolor(theme.STRIPE)
    parts.label_rows([bars], roster)
    parts.bars(bars, [_bar(runs.filter(model=model)) for model in results.models], theme.BLUE)
    bars.set(xlabel="Runs", xlim=(0, None))
    bars.locator_params("x", integer=True, nbins=6)
    parts.label_rows([ladder], claims)
    _ladder(ladder, verdicts)
    for axes in (grid, ladder):
        axes.tick_params(labeltop=True, labelbottom=False)

    figure.notes.append(
        "(a) Cells played, of those declared, and runs summed over models; an empty place has no "
        "cell. (b) Family, parameters and quantisation follow each name."
    )
    parts.note_low_mass(figure, results, verdicts)
    return figure


def _cells(results: Results, game: str, column: str | None) -> list[str]:
    """The declared cells of a game in one column, or in any."""
    home = {arm: title for title, arms in COLUMNS.items() for arm in arms}
    return [
        name
        for name, cell in results.study.declared.items()
        if cell.game.name == game
        and cell.matches(*results.needs)
        and column in (None, home.get(cell.arm, "Further arms"))
    ]


def _tile(runs: pl.DataFrame, declared: list[str]) -> tuple[float, str]:
    played = runs.filter(pl.col("cell").is_in(declared))
    if played.is_empty():
        return math.nan, "not run" if declared else ""
    return 1, f"{played['cell'].n_unique()}/{len(declared)} · {counted(played.height, 'run')}"


def _about(results: Results, name: str) -> str:
    model = results.study.models[name]
    facts = [
        model.family,
        model.parameters and f"{model.parameters:g}B",
        None if model.is_gguf else model.precision,
        "reasons first" if model.thinking else None,
    ]
    known = ", ".join(str(fact) for fact in facts if fact)
    return theme.wrapped(f"{name} ({known})" if known else name, 3.2)


def _bar(runs: pl.DataFrame) -> tuple[float, str]:
    words = f"{counted(runs.height, 'run')} in {counted(runs['cell'].n_unique(), 'cell')}"
    return (runs.height, words) if runs.height else (math.nan, "not run")


def _ladder(axes: Axes, verdicts: list[Graded]) -> None:
    axes.set(xlim=(-0.5, len(TIERS) - 0.5), xticks=range(len(TIERS)), xticklabels=TIERS)
    theme.bare(axes)
    for row, verdict in enumerate(verdicts):
        if verdict.tier:
            steps = range(verdict.tier)
            axes.plot(steps, [row] * verdict.tier, color=theme.BLUE, marker="o", markersize=5)
            above = range(verdict.tier, len(TIERS))
            axes.plot(above, [row] * len(above), "o", color=theme.GREY, mfc="white", mew=0.6)
            parts.beside(axes, row, f"shown by {verdict.tally}")
        else:
            parts.absent_row(axes, row, verdict.grade.lower())

"""Figure 1: the instrument at a glance, counted from the record."""

import polars as pl
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from silica.analysis.certification import Verdict, certify
from silica.analysis.results import Results
from silica.render import theme
from silica.render.figures import parts
from silica.study.study import CLASSICAL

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
CENTRED: theme.Style = {"ha": "center", "va": "center", "size": 6, "in_layout": False}


def draw(results: Results) -> theme.Page:
    # Every run has exactly one count of calls.
    runs = results.outcomes.filter(measure="calls")
    games = {cell.game.name: cell.game.title for cell in results.study.declared.values()}
    games = {name: title for name, title in games.items() if _cells(results, name, None)}
    verdicts = certify(results)
    roster = [_about(results, model) for model in results.models]
    claims = [
        parts.name_of(v.claim.title, width=2.8) + theme.LOW_MASS * v.low_mass for v in verdicts
    ]
    titles = [parts.name_of(title, width=2) for title in games.values()]
    heights = [
        parts.rows_height(titles, 0.17) + 0.5,
        parts.rows_height(roster, 0.16) + 0.65,
        parts.rows_height(claims, 0.155) + 0.6,
    ]

    figure = theme.page(sum(heights))
    strips = figure.strips(heights)
    headings = (
        f"(a) Games and cells: {_count(runs['cell'].n_unique(), 'cell')}, "
        + _count(runs.height, "run"),
        f"(b) Roster: {_count(len(roster), 'model')}, "
        + _count(int(runs["value"].sum()), "decision"),
        "(c) The tier that each claim reaches",
    )
    for strip, heading in zip(strips, headings, strict=True):
        strip.suptitle(heading, x=0.008, ha="left", size=theme.SIZE + 0.5, weight="bold")
    grid, bars, ladder = (strip.subplots() for strip in strips)
    _table(grid, titles, list(COLUMNS))
    _grid(grid, results, runs, list(games))
    parts.label_rows([bars], roster)
    _roster(bars, results, runs)
    _table(ladder, claims, TIERS)
    _ladder(ladder, verdicts)

    figure.notes.append(
        "(a) Cells played, of those declared, and runs summed over models; an empty place has no "
        "cell. (b) Family, parameters and quantisation follow each name."
    )
    parts.note_low_mass(figure, results, verdicts)
    return figure


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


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


def _table(axes: Axes, rows: list[str], columns: list[str] | tuple[str, ...]) -> None:
    parts.label_rows([axes], rows)
    axes.set_xlim(-0.5, len(columns) - 0.5)
    axes.set_xticks(range(len(columns)), columns)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)


def _grid(axes: Axes, results: Results, runs: pl.DataFrame, games: list[str]) -> None:
    for row, game in enumerate(games):
        for place, column in enumerate(COLUMNS):
            declared = _cells(results, game, column)
            own = runs.filter(pl.col("cell").is_in(declared))
            if own.height:
                corner = place - 0.48, row - 0.44
                axes.add_patch(Rectangle(corner, 0.96, 0.88, color=TILE, linewidth=0))
                words = f"{own['cell'].n_unique()}/{len(declared)} · {_count(own.height, 'run')}"
                axes.text(place, row, words, **CENTRED)
            elif declared:
                axes.text(place, row, "not run", color=theme.MUTED, style="italic", **CENTRED)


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


def _roster(axes: Axes, results: Results, runs: pl.DataFrame) -> None:
    runs = runs.filter(pl.col("model") != CLASSICAL)
    for row, model in enumerate(results.models):
        own = runs.filter(model=model)
        if own.height:
            axes.barh(row, own.height, height=0.6, color=theme.BLUE, linewidth=0)
            cells = _count(own["cell"].n_unique(), "cell")
            parts.beside(axes, row, f"{_count(own.height, 'run')} in {cells}")
        else:
            parts.absent_row(axes, row, "not run")
    axes.set(xlabel="Runs", xlim=(0, None))
    axes.locator_params("x", integer=True, nbins=6)


def _ladder(axes: Axes, verdicts: list[Verdict]) -> None:
    for row, verdict in enumerate(verdicts):
        if verdict.tier:
            steps = range(verdict.tier)
            axes.plot(steps, [row] * verdict.tier, color=theme.BLUE, marker="o", markersize=5)
            above = range(verdict.tier, len(TIERS))
            axes.plot(above, [row] * len(above), "o", color=theme.GREY, mfc="white", mew=0.6)
            remark = verdict.grade.partition("; ")[2]
            shown = f"shown by {len(verdict.models)} of {verdict.tested}"
            parts.beside(axes, row, "; ".join(filter(None, (shown, remark))))
        else:
            parts.absent_row(axes, row, verdict.grade.lower())

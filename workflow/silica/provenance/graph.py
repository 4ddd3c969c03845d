"""Draw a target's lineage on one page."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch, PathPatch
from matplotlib.path import Path as Curve

from silica.core.phrases import counted
from silica.provenance.lineage import Lineage, stored
from silica.record.players import Player
from silica.render import theme
from silica.study.study import Task

PAGE, TOP, PAD, GAP, SIZE, LINE = 10.8, 0.8, 0.06, 0.08, 6.5, 0.112  # inches, but SIZE
# Each column's heading, the rules that make it, its left edge and its width.
COLUMNS = [
    ("Source", "download_model", 0.1, 2.35),
    ("Weights", "convert_model, quantise_model", 2.7, 1.55),
    ("Cells", "simulate", 4.75, 1.85),
    ("Outcome files", "aggregate", 6.8, 1.6),
    ("Target", "", 8.8, 1.9),
]
MOST_PARTS, MOST_NAMES, MOST_EDGES = 12, 3, 40  # beyond these, boxes and lines are gathered
FILLS = ["#f5f5f5", "#e6f0f7", "#e6f0f7", "#e6f0f7", "#fdf3dc"]


class Box(NamedTuple):
    title: str
    text: str


def write_graph(lineage: Lineage) -> list[Path]:
    folder, name = lineage.study.folders.reports / "lineage", lineage.target.name
    paths = [folder / f"{name}.{suffix}" for suffix in ("pdf", "png")]
    with theme.themed():
        theme.save_figure(draw(lineage), paths, lineage.study.config.notice)
    return paths


def draw(lineage: Lineage) -> theme.Page:
    groups, target = _groups(lineage), lineage.target
    makers = [found.maker for found in lineage.derived if found.maker]
    players = [*lineage.players, *makers]
    sources = list(dict.fromkeys(map(_source, players)))
    files = ", ".join(path.name for path in target.paths(lineage.study.folders))
    anchors = [Box("Human data", "\n".join(_cited(lineage)))] if lineage.anchors else []
    columns = [
        sources,
        list(map(_weights, players)),
        [_cells(tasks) for tasks in groups.values()],
        [*map(_outcomes, groups.values()), *(Box(d.file, "") for d in lineage.derived)],
        [*anchors, Box(f"{target.label}. {target.title}", files), Box("Plan", target.key)],
    ]
    sizes = [[_height(b, c[3]) for b in boxes] for boxes, c in zip(columns, COLUMNS, strict=True)]
    for row in range(len(groups)):  # a cell and its outcomes stand side by side
        sizes[2][row] = sizes[3][row] = max(sizes[2][row], sizes[3][row])
    gaps = [GAP] * 4 + [0.3]
    totals = [sum(s) + gap * (len(s) - 1) for s, gap in zip(sizes, gaps, strict=True)]
    totals[2] = totals[3]
    figure = theme.Page(TOP + max(totals) + 0.1, PAGE)
    figure.set_layout_engine("none")
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, PAGE), ylim=(figure.get_figheight(), 0))
    axes.set_axis_off()
    title = theme.drawable(f"The lineage of {target.name} in the study {lineage.study.name}")
    axes.text(0.1, 0.2, title, size=10, weight="bold", va="center")
    middles = [
        _column(axes, n, columns[n], sizes[n], TOP + (max(totals) - totals[n]) / 2, gaps[n])
        for n in range(len(COLUMNS))
    ]
    end = middles[4][len(anchors)]
    for player, middle in zip(players, middles[1], strict=True):
        _edge(axes, _right(0), middles[0][sources.index(_source(player))], _left(1), middle)
    plays = [
        (middles[1][n], middles[2][row])
        for n, player in enumerate(lineage.players)
        for row, tasks in enumerate(groups.values())
        if any(_is(player, task) for task in tasks)
    ]
    _plays(figure, axes, plays)
    for middle in middles[2]:
        _edge(axes, _right(2), middle, _left(3), middle)
    for middle in middles[3]:
        _edge(axes, _right(3), middle, _left(4), end)
    for start, last in zip(middles[1][len(lineage.players) :], middles[3][::-1], strict=False):
        _edge(axes, _right(1), start, _left(2), last, head=False)
        _edge(axes, _left(2), last, _left(3), last)
    for row in range(len(columns[4]) - 1):
        x, y = _left(4) + COLUMNS[4][3] / 2, middles[4][row] + sizes[4][row] / 2
        axes.annotate(
            "", (x, y + gaps[4]), (x, y), arrowprops={"arrowstyle": "->", "color": "#666"}
        )
    figure.notes.append("Revisions and checksums are from the run files; the latter are shortened.")
    if len(lineage.parts) > len(lineage.study.parts(*target.needs)):
        figure.notes.append("Some cells are read only for the verdicts that it shows.")
    return figure


def _groups(lineage: Lineage) -> dict[str, list[Task]]:
    """Group the tasks by part, or by game if the parts would not fit on the page."""
    if len(lineage.parts) <= MOST_PARTS:
        return lineage.parts
    games = defaultdict(list)
    for task in lineage.tasks:
        games[task.cell.game.name].append(task)
    return games


def _is(player: Player, task: Task) -> bool:
    return (player.model.name, player.model.slug) in {(m.name, m.slug) for m in task.players}


def _source(player: Player) -> Box:
    adapter = player.weights.get("adapter")
    known = f"revision {player.revision}" if player.model.repository else player.revision
    return Box(
        player.source, known + (f"\nwith the adapter {adapter['source']}" if adapter else "")
    )


def _weights(player: Player) -> Box:
    checksum = f", SHA-256 {player.checksum[:12]}" if player.model.backend.has_weights else ""
    return Box(player.model.name, player.precision + checksum)


def _cells(tasks: list[Task]) -> Box:
    keys = list(dict.fromkeys(task.cell.key for task in tasks))
    done, runs = sum(map(stored, tasks)), sum(task.runs for task in tasks)
    count = counted(runs, "run") if done == runs else f"{done:,} of {counted(runs, 'run')} played"
    names = {task.model_name for task in tasks if task.model}
    by = " and ".join(
        [counted(len(names), "model")] * bool(names)
        + ["classical players"] * any(not task.model for task in tasks)
    )
    cells = ", ".join(keys) if len(keys) <= MOST_NAMES else counted(len(keys), "cell")
    return Box(f"{tasks[0].cell.game.name}: {cells}", f"{count}, by {by}")


def _outcomes(tasks: list[Task]) -> Box:
    parts = list(dict.fromkeys(task.cell.part for task in tasks))
    if len(parts) == 1:
        return Box("", parts[0])
    return Box("", f"{tasks[0].cell.game.name}.*\n{counted(len(parts), 'file')}")


def _cited(lineage: Lineage) -> list[str]:
    lines = [anchor.partition(". ")[0] for anchor in lineage.anchors]
    lines = [line if len(line) < 70 else line.partition(":")[0] for line in lines]
    return lines if len(lines) <= MOST_PARTS else [f"{len(lines)} anchors and tables"]


def _wrapped(box: Box, width: float) -> list[tuple[str, str]]:
    room = width - 2 * PAD
    texts = {"bold": theme.wrapped(box.title, room / 1.14, SIZE)}
    texts["normal"] = theme.wrapped(box.text, room, SIZE - 0.5)
    return [(line, weight) for weight, text in texts.items() for line in text.splitlines()]


def _height(box: Box, width: float) -> float:
    return 2 * PAD + LINE * len(_wrapped(box, width))


def _left(column: int) -> float:
    return COLUMNS[column][2]


def _right(column: int) -> float:
    return COLUMNS[column][2] + COLUMNS[column][3]


def _column(
    axes: Axes, number: int, boxes: list[Box], heights: list[float], top: float, gap: float
) -> list[float]:
    """Draw the boxes from `top` down, and return their middles."""
    heading, rules, left, width = COLUMNS[number]
    axes.text(left, TOP - 0.28, heading, weight="bold")
    axes.text(left, TOP - 0.14, rules if boxes else "none", size=SIZE, color=theme.MUTED)
    middles = []
    for box, height in zip(boxes, heights, strict=True):
        style: theme.Style = {"fc": FILLS[number], "ec": theme.GREY, "lw": 0.5}
        axes.add_patch(
            FancyBboxPatch((left, top), width, height, "round,pad=0,rounding_size=0.04", **style)
        )
        lines = _wrapped(box, width)
        for row, (line, weight) in enumerate(lines):
            y = top + height / 2 + LINE * (row - len(lines) / 2 + 0.78)
            axes.text(left + PAD, y, line, size=SIZE - 0.5 * (weight != "bold"), weight=weight)
        middles.append(top + height / 2)
        top += height + gap
    return middles


def _plays(figure: theme.Page, axes: Axes, plays: list[tuple[float, float]]) -> None:
    if len(plays) <= MOST_EDGES:
        for start, end in plays:
            _edge(axes, _right(1), start, _left(2), end)
        return
    starts, ends = (sorted(set(side)) for side in zip(*plays, strict=True))
    x, y = (_right(1) + _left(2)) / 2, (starts[0] + starts[-1]) / 2
    for start in starts:
        _edge(axes, _right(1), start, x, y, head=False)
    for end in ends:
        _edge(axes, x, y, _left(2), end)
    figure.notes.append("The lines from weights to cells are gathered; not all play every cell.")


def _edge(axes: Axes, x: float, y: float, to_x: float, to_y: float, head: bool = True) -> None:
    middle = (x + to_x) / 2
    points = [(x, y), (middle, y), (middle, to_y), (to_x, to_y)]
    curve = Curve(points, [Curve.MOVETO, *[Curve.CURVE4] * 3])
    axes.add_patch(PathPatch(curve, fill=False, ec=theme.MUTED, lw=0.55, zorder=0))
    if head:
        axes.plot(to_x - 0.025, to_y, ">", color=theme.MUTED, ms=3.2, mew=0)

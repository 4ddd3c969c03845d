"""The society's set-up, and one round."""

import math
from string import ascii_lowercase

import networkx as nx
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from silica.analysis.results import Results
from silica.core.phrases import counted, listed
from silica.experiments.diffusion import world
from silica.experiments.diffusion.evidence import basis, setting_of, settings_of
from silica.experiments.diffusion.experiment import DiffusionStudy
from silica.experiments.diffusion.figures.drawing import lineages
from silica.experiments.diffusion.manifest import tasks_of
from silica.render import theme
from silica.render.parts import plot

FACTORS = ("news item", "release", "network", "tie sign")
BOX = 0.215  # of the page's width


def draw(results: Results) -> theme.Page:
    settings, setting, tasks = settings_of(results), setting_of(results), tasks_of(results.study)
    networks, releases, colours = setting.networks, setting.releases, lineages(setting)
    # Many panels, or many founders, need a row for the networks and one for the releases.
    is_crowded = len(networks) + len(releases) > 5 or len(colours) > 8
    side = 1.9 if len(colours) > 8 else 1.3
    heights = [side, side, 2.1] if is_crowded else [1.45, 2.1]
    figure = theme.Page(sum(heights) + 0.35)
    grid, letters = figure.add_gridspec(len(heights), height_ratios=heights), iter(ascii_lowercase)
    widths = [[1.25] * len(networks), [1.0] * len(releases)]
    panels = iter(
        axes
        for row, ratios in enumerate(widths if is_crowded else [widths[0] + widths[1]])
        for axes in grid[row]
        .subgridspec(1, len(ratios), width_ratios=ratios)
        .subplots(squeeze=False)[0]
    )
    for name, linked in networks.items():
        _network(axes := next(panels), name, linked, colours)
        axes.set_title(f"({next(letters)}) {name.capitalize()}")
    last = max(number for told in releases.values() for number in told.values())
    for place, (name, told) in enumerate(releases.items()):
        _release(axes := next(panels), told, last, colours)
        axes.set(title=f"({next(letters)}) Release {name}", ylabel="" if place else "Agent told")
    _round(axes := figure.add_subplot(grid[-1]), settings)
    axes.set_title(f"({next(letters)}) One round of {settings.rounds}")
    conditions = {results.game(task.cell.name).condition for task in tasks}
    sizes = zip(map(len, setting.levels.values()), FACTORS, strict=True)
    figure.notes += [
        f"Every starting tie is positive, or every one negative. {setting.release_key}",
        f"{listed(counted(*size) for size in sizes)} make {len(setting.conditions)} conditions. "
        f"This study plays {len(conditions)} of them, in {sum(task.runs for task in tasks)} runs.",
        basis(results),
    ]
    return figure


def _network(axes: Axes, name: str, linked: dict[int, list[int]], colours: dict[int, str]) -> None:
    graph = nx.Graph(linked)
    rim = [agent for agent in linked if name != "wheel" or agent != world.HUB]
    angles = {agent: 2 * math.pi * place / len(rim) for place, agent in enumerate(rim)}
    places = {world.HUB: (0.0, 0.0)} | {a: (math.sin(t), math.cos(t)) for a, t in angles.items()}
    nx.draw_networkx(
        graph, places, ax=axes, node_color="white", edgecolors=[colours[agent] for agent in graph],
        linewidths=1.8, node_size=190 if len(graph) < 13 else 110, edge_color=theme.MUTED,
        font_size=theme.SIZE if len(graph) < 13 else theme.SMALL, font_family=theme.FONT,
    )  # fmt: skip
    axes.set(xlim=(-1.42, 1.42), ylim=(-1.42, 1.42), aspect="equal", anchor="W")
    axes.set_axis_off()


def _release(axes: Axes, told: dict[int, int], last: int, colours: dict[int, str]) -> None:
    frame = pd.DataFrame(told.items(), columns=["agent", "round"])
    size = 44 if len(colours) < 13 else 16
    plot(sns.scatterplot, axes, frame, "round", "agent", hue="agent", palette=colours, s=size)
    axes.set(xlim=(0.4, last + 0.6), ylim=(len(colours) + 0.6, 0.4), xlabel="Round")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
    axes.grid()


def _round(axes: Axes, settings: DiffusionStudy) -> None:
    steps = {
        "Weigh": "Each new message gets up to four terms:\n"
        "• the tie to its sender\n• is its entropy the highest?\n"
        "• does it add to what the sender wrote before?\n"
        "• is the sender whom the agent writes to most?",
        "See": "Public: the round and all profiles.\nPrivate: "
        + ("its own ties, and " if settings.ties_shown else "")
        + "this round's messages with their weights.\n"
        "The generic agent sees all messages so far, unweighted.",
        "Act": "If the messages sway it, it may:\n• change one of its own ties\n"
        "• send one message, to any agent or to a new one that it invents",
        "Settle": "All agents acted on the same state. Now ties change, and recruits join "
        f"({settings.joins} at most). Messages arrive in the next round.",
    }
    axes.set(xlim=(0, 1), ylim=(0, 1))
    axes.set_axis_off()
    stride = (1 - BOX) / (len(steps) - 1)
    arrow = {"arrowstyle": "-|>", "color": theme.MUTED, "shrinkA": 0, "shrinkB": 0}
    for place, (title, words) in enumerate(steps.items()):
        left = place * stride
        axes.add_patch(Rectangle((left, 0.14), BOX, 0.84, fc=theme.FAINT, lw=0))
        axes.text(left + 0.01, 0.93, f"{place + 1}. {title}", va="top", weight="bold")
        body = theme.wrapped(words, (BOX - 0.03) * theme.WIDTH, theme.SMALL)
        axes.text(left + 0.01, 0.8, body, va="top", size=theme.SMALL, linespacing=1.45)
        if place:
            axes.annotate("", (left, 0.56), (left - stride + BOX, 0.56), arrowprops=arrow)
    first, last = BOX / 2, 1 - BOX / 2
    axes.plot([last, last, first], [0.14, 0.02, 0.02], color=theme.MUTED, linewidth=1)
    axes.annotate("", (first, 0.14), (first, 0.02), arrowprops=arrow)
    axes.text(0.5, 0.04, "next round", ha="center", va="bottom", size=theme.SMALL)

"""How alike the agents' messages are in one run, round by round."""

from itertools import combinations

import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize

from silica.analysis.results import Results
from silica.experiments.diffusion.evidence import (
    CHOICE,
    Society,
    chosen_run,
    setting_of,
    settings_of,
)
from silica.experiments.diffusion.figures.drawing import add_notes, lineages, not_run
from silica.experiments.diffusion.measures import similarity
from silica.render import theme
from silica.render.parts import key, legend, marked

PANELS = 4
SHORTEST = 0.25  # between agents who wrote the same, so that neither hides the other
NUMBER: theme.Style = {"ha": "center", "va": "center_baseline", "size": theme.SMALL}
SHADES = ScalarMappable(Normalize(0, 1), theme.blend(["#f0f0f0", "black"]))
Places = dict[int, np.ndarray]


def draw(results: Results) -> theme.Page:
    run, rounds = chosen_run(results), settings_of(results).rounds
    if run is None:
        return not_run(results)
    shown = sorted({round(number) for number in np.linspace(1, rounds, PANELS)})
    rows = 2 if len(shown) == PANELS else 1
    figure = theme.Page(3 * rows)
    panels = figure.subplots(rows, len(shown) // rows, sharex=True, sharey=True, squeeze=False)
    colours = lineages(setting_of(results))
    graphs = [network(run, number) for number in shown]
    layouts = list(map(places_of, graphs))
    reach = 1.15 * max([0.5, *(np.abs(p).max() for places in layouts for p in places.values())])
    for axes, number, graph, places in zip(panels.flat, shown, graphs, layouts, strict=True):
        _draw_network(axes, run, graph, places, colours)
        axes.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal", xticks=[], yticks=[])
        axes.set_title(marked(f"Round {number}: {len(graph) or 'nobody'} wrote", run))
    legend(figure, {f"Lineage of agent {n}": key(color=c, marker="o") for n, c in colours.items()})
    label = "Similarity of two agents' messages"
    bar = figure.colorbar(SHADES, ax=panels, label=label, shrink=0.8 / rows, aspect=30, pad=0.02)
    bar.ax.spines[:].set_visible(False)
    rings = "No message in these rounds carries the news."
    if any(carries for graph in graphs for _, carries in graph.nodes(data="carries")):
        rings = "A black ring marks a message that carries the news."
    add_notes(
        figure,
        results,
        [run],
        f"This is {run.name}: {CHOICE}. An agent who sent nothing in a round is left out of its "
        "panel. Distances follow the similarities as far as a plane allows, on one scale in all "
        f"panels; direction means nothing. Founders are numbered. {rings}",
    )
    return figure


def network(run: Society, number: int) -> nx.Graph:
    """The agents who wrote in a round, each two joined by the similarity of what they wrote."""
    written = [message for message in run.history.written if message.arrives == number + 1]
    graph = nx.Graph()
    graph.add_nodes_from((m.sender, {"carries": run.carries(m)}) for m in written)
    for one, other in combinations(written, 2):
        alike = max(similarity(run.vectors, one.text, other.text), 0)
        graph.add_edge(one.sender, other.sender, similarity=alike, length=SHORTEST + 1 - alike)
    return graph


def places_of(graph: nx.Graph) -> Places:
    """Positions about the origin, whose distances approach the edges' lengths."""
    if len(graph) < 2:
        return {agent: np.zeros(2) for agent in graph}
    places = np.array(list(nx.kamada_kawai_layout(graph, weight="length").values()))
    # The layout fills a unit square, which would make like and unlike rounds look the same.
    apart = np.linalg.norm(places[:, None] - places, axis=2)
    places *= nx.to_numpy_array(graph, weight="length").sum() / apart.sum()
    places -= (places.min(axis=0) + places.max(axis=0)) / 2
    return dict(zip(graph, places, strict=True))


def _draw_network(
    axes: Axes, run: Society, graph: nx.Graph, places: Places, colours: dict[int, str]
) -> None:
    edges = sorted(graph.edges(data="similarity"), key=lambda edge: edge[2])
    ends = [np.array([places[one], places[other]]) for one, other, _ in edges]
    shades = SHADES.to_rgba(np.array([alike for _, _, alike in edges]))
    axes.add_collection(LineCollection(ends, colors=shades, linewidths=0.6, zorder=1))
    for agent, carries in graph.nodes(data="carries"):
        colour, ring = colours[run.history.founder_of(agent)], "black" if carries else "white"
        (x, y), (size, layer) = places[agent], (110, 3) if agent in colours else (34, 2)
        axes.scatter(x, y, s=size, fc=colour, ec=ring, lw=1.1 if carries else 0.5, zorder=layer)
        if agent in colours:
            ink = "white" if colour in (theme.BLUE, theme.RED) else "black"
            axes.annotate(str(agent), (x, y), color=ink, **NUMBER)
    axes.spines[:].set(visible=True, color=theme.FAINT)

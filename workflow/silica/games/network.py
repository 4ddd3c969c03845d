"""Networks that limit which players can meet."""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from silica.core.chance import Stream
from silica.core.errors import SilicaError
from silica.core.reading import Share, Strict
from silica.core.tables.cells import Column, cells_of
from silica.games.edges import Edges
from silica.games.files import DataFile

MAX_NODES, MAX_EDGES = 1000, 100_000
ATTEMPTS = 100  # at a random graph in one piece
Edge = tuple[int, int]


class Network(Strict):
    """An undirected graph. It may be given by its `shape` alone, or as a list of `edges`."""

    shape: Literal["complete", "ring", "lattice", "random", "small_world"] | None = None
    """The kind of graph. A `lattice` is a grid on a torus, with at least 3 rows. A `random` graph
    is regular, and a `small_world` is Watts and Strogatz's. Both are drawn anew for each run."""
    degree: Annotated[int, Field(ge=2, le=100)] = 4
    """Each player's neighbours in a ring, a random graph or a small world."""
    rewiring: Share = 0.1
    """The chance that a small world's tie is moved."""
    edges: Edges | Annotated[tuple[Edge, ...], Field(max_length=MAX_EDGES)] | None = None
    """In place of `shape`: a list of ties, or `{file: ties.csv}`. A table's columns are `source`,
    `target` and `weight`, unless `columns` and `weight` name others."""

    @model_validator(mode="before")
    @classmethod
    def _spelt_out(cls, given: Any) -> Any:
        if isinstance(given, str | list):
            return {"shape" if isinstance(given, str) else "edges": given}
        if isinstance(given, dict) and isinstance(edges := given.get("edges"), dict | DataFile):
            named = edges if isinstance(edges, dict) else edges.model_dump(exclude_defaults=True)
            return given | {"edges": Edges.model_validate(named)}
        return given

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if (self.shape is None) == (self.edges is None):
            raise ValueError("give either `shape` or `edges`")
        if self.degree != 4 and self.shape not in ("ring", "random", "small_world"):
            raise ValueError("`degree` is for a ring, a random or a small-world graph; remove it")
        if self.rewiring != 0.1 and self.shape != "small_world":
            raise ValueError("`rewiring` is for a small-world graph; remove it")
        if self.degree % 2 and self.shape != "random":
            raise ValueError("`degree` counts the neighbours on both sides; write an even number")
        return self

    def links(self, players: int, chance: Stream) -> list[Edge]:
        """The edges between players 0, 1 and so on, sorted. The graph is in one piece."""
        import networkx as nx

        if players > MAX_NODES:
            raise SilicaError(f"network: the limit is {MAX_NODES:,} players; lower `players`")
        for _ in range(ATTEMPTS if self.shape in ("random", "small_world") else 1):
            graph = self._drawn(players, chance) if self.shape else self._listed(players)
            if nx.is_connected(graph):
                numbered = nx.convert_node_labels_to_integers(graph, ordering="sorted")
                return sorted((min(edge), max(edge)) for edge in numbered.edges)
        fix = "raise its `degree`" if self.shape else f"join them in {self._source}"
        raise SilicaError(f"network: it falls into pieces that never meet; {fix}")

    def require_numbers(self, count: int, noun: str) -> None:
        """Where players have numbers, refuse a node that is none of them."""
        nodes = {node for pair in self._pairs() for node in pair}
        strays = {node for node in nodes if not (node.isdecimal() and 1 <= int(node) <= count)}
        if nodes == set(map(str, range(count))) or not any(map(str.isdecimal, nodes)):
            return  # they count from 0, or all have names
        for node in sorted(strays):
            problem = f"there is no {noun} {node}; number them 1 to {count}"
            if not isinstance(self.edges, Edges):
                raise SilicaError(problem)
            if self.edges.path.is_file():  # an archive opens as it was played
                table = self.edges.table()
                for name in self.edges.columns:
                    table.refuse(name, table[name].ids == node.casefold(), f"is unknown: {problem}")

    def _pairs(self) -> list[tuple[str, str]]:
        """The listed edges, with one spelling for each node."""
        given = self.edges or ()
        pairs = [row.values() for row in given.rows] if isinstance(given, Edges) else given
        ends = [str(node) for pair in pairs for node in pair]
        ids = Column(cells_of(ends)).ids.to_list()
        spelt = dict(sorted(zip(ids, ends, strict=True), reverse=True))
        nodes = ids if all(map(str.isdecimal, ids)) else [spelt[node] for node in ids]
        return list(zip(nodes[::2], nodes[1::2], strict=True))

    @property
    def _source(self) -> str:
        return self.edges.file if isinstance(self.edges, DataFile) else "`edges`"

    def _drawn(self, players: int, chance: Stream) -> Any:
        import networkx as nx

        if self.shape == "complete":
            if math.comb(players, 2) > MAX_EDGES:
                raise SilicaError(f"network: the limit is {MAX_EDGES:,} edges; lower `players`")
            return nx.complete_graph(players)
        if self.shape == "lattice":
            rows = max(n for n in range(1, math.isqrt(players) + 1) if not players % n)
            if rows < 3:
                raise SilicaError(
                    f"network: {players} players fill no grid of 3 rows or more; try 9, 12 or 24"
                )
            return nx.grid_2d_graph(rows, players // rows, periodic=True)
        if self.degree >= players or self.degree * players % 2:
            raise SilicaError(
                f"network: {players} players cannot each have {self.degree} neighbours; change "
                "`degree`"
            )
        if self.shape == "ring":
            return nx.circulant_graph(players, range(1, self.degree // 2 + 1))
        seed = chance.below(2**32)
        if self.shape == "random":
            return nx.random_regular_graph(self.degree, players, seed)
        return nx.watts_strogatz_graph(players, self.degree, self.rewiring, seed)

    def _listed(self, players: int) -> Any:
        import networkx as nx

        for number, (one, other) in enumerate(pairs := self._pairs(), 1):
            if one == other:
                raise SilicaError(f"{self._source}: edge {number} needs two different ends")
        graph = nx.Graph(pairs)
        if len(graph) != players:
            raise SilicaError(
                f"{self._source} joins {len(graph):,} nodes, and there are {players:,} players; "
                "make the two agree"
            )
        numbers = all(node.isdecimal() for node in graph)  # so that 10 comes after 9
        places = {node: (len(node) * numbers, node) for node in graph}
        return nx.relabel_nodes(graph, places)

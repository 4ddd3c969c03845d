"""A file of ties: a table with a column for each end, a plain edge list, or GraphML."""

import io
from collections.abc import Iterator
from typing import Any

import polars as pl

from silica.core.errors import SilicaError
from silica.core.tables import formats
from silica.core.tables.cells import NUMBER, heading
from silica.core.tables.labs import Row
from silica.core.tables.sheets import sheet_of
from silica.core.tables.table import NoColumn, Table, read_table
from silica.games.files import DataFile

INSTEAD = "give a table with the columns source and target, one tie a line as in `1 2`, or GraphML"


class Edges(DataFile):
    columns: tuple[str, str] = ("source", "target")
    weight: str | None = None  # by default the column `weight`, if there is one

    def table(self) -> Table:
        weight = self.weight or "weight"
        wanted = (self.columns, [self.weight] if self.weight else [], [weight])
        try:
            table = read_table(self, *wanted)
        except NoColumn as error:
            with formats.readable(self):
                unit, ties = self._without_header(error)
                sheet = sheet_of(iter([(0, [*self.columns, weight]), *ties]), unit)
            table = read_table(self, *wanted, sheet=sheet)
        if (~(marked := table.openings.str.contains(r"^\s*[#%]")) & table.kept).any():
            table.drop(marked, "comment")  # if every row is marked, the nodes are such as #1
        one, other = map(table.ids, self.columns)
        if table.has(weight):
            weights = table[weight][NUMBER]  # only 0 matters, so 1.250 may be read either way
            problem = "is no weight; write 0 or more, or rename the column"
            table.refuse(weight, weights.fill_null(-1) < 0, problem)
            tied = pl.concat(ends.filter(table.kept & (weights > 0)) for ends in (one, other))
            for name, ends in zip(self.columns, (one, other), strict=True):
                table.refuse(name, ~ends.is_in({*tied}), "has no tie; give it one, or remove it")
            table.drop(weights == 0, "a weight of 0")
            if weights.filter(table.kept).n_unique() > 1:
                table.notes.append("the weights differ, and every tie is played as often")
        table.refuse(self.columns[1], one == other, "is tied to itself; remove that row")
        return table

    def _without_header(self, error: NoColumn) -> tuple[str, list[Row]]:
        import networkx as nx

        raw = formats.unpacked(self)
        if b"<graphml" in raw[:5000]:
            graph = nx.read_graphml(io.BytesIO(raw))
            usual = graph.graph["edge_default"]
            ties = [self._tie(one, other, usual | data) for one, other, data in graph.edges.data()]
            return "edge", list(enumerate(ties + [[n, n, "0"] for n in nx.isolates(graph)], 1))
        try:
            rows = list(self._listed(formats.text_of(raw, self)))
        except (SilicaError, TypeError, IndexError, ValueError):
            rows = []
        # Words that begin a list of ties, and come in no other, are a header that was not named.
        later = {heading(node) for _, tie in rows[1:] for node in tie[:2]}
        first = [heading(node) for _, tie in rows[:1] for node in tie[:2]]
        if not rows or (later.isdisjoint(first) and not all(map(str.isdecimal, first))):
            raise SilicaError(f"{error}. Name the two ends under `columns`, or {INSTEAD}")
        return "line", rows

    def _listed(self, text: str) -> Iterator[Row]:
        import networkx as nx

        widths = set()
        for number, line in enumerate(text.splitlines(), 1):
            line = line.partition("#")[0].strip()
            if not line or line.startswith("%") or heading(line).startswith("_".join(self.columns)):
                continue
            fields = True if "{" in line else [(self.weight or "weight", str)]
            marks = None if "{" in line else next((m for m in ",;\t" if m in line), None)
            (edge,) = nx.parse_edgelist([line], None, marks, data=fields).edges.data()
            widths.add("{" in line or 2 + len(edge[2]))
            if len(widths) > 1:
                raise ValueError("a list of each node's neighbours, whose second is no weight")
            yield number, self._tie(*edge)

    def _tie(self, one: str, other: str, data: dict[str, Any]) -> list[str]:
        """Make one tie's row. A missing weight is 1, unless the user named its attribute."""
        named = (
            str(v) for key, v in data.items() if heading(key) == heading(self.weight or "weight")
        )
        return [one, other, next(named, "" if self.weight else "1")]

"""A table as readers see it. Markdown, LaTeX and HTML are all written from this."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from silica.analysis.results import NOT_RUN, Source
from silica.render.table import (
    LOW_MASS,
    SOURCES,
    WITHHELD,
    Column,
    Entry,
    Row,
    Table,
    entry_of,
    lettered,
    low_mass_note,
)
from silica.study.analysis import Analysis
from silica.study.registration import Target

VERDICTS = ("verdict", "tier", "holds", "class", "equivalent", "passes", "endgame")  # column keys
UNPLAYED = (NOT_RUN, "not tested")
LEFT_OUT = "What this study did not run is left out here. The CSV lists it."
SHORT_REASON = 14  # a longer reason for an absence goes into a note, unless its column is text


class Shown(NamedTuple):
    text: str
    mark: str = ""
    bold: bool = False
    absent: bool = False
    sources: Sequence[Source] = ()  # only HTML shows them, as a link


@dataclass(frozen=True)
class Panel:
    title: str
    columns: list[Column]
    lines: list[str | list[Shown]]  # a string is a heading across the table
    notes: list[str]
    keys: dict[int, str] = field(default_factory=dict)  # of the headings, by line, for links

    @property
    def rows(self) -> list[list[Shown]]:
        return [line for line in self.lines if not isinstance(line, str)]

    @property
    def verdict(self) -> int | None:
        """The place of the column that a narrow screen must keep beside a row's label."""
        return next((n for n, column in enumerate(self.columns) if column.key in VERDICTS), None)

    @property
    def groups(self) -> list[tuple[str, int]]:
        """The headings over the columns, with their spans. Empty if there is none."""
        spans = [(g, len(list(run))) for g, run in groupby(c.group for c in self.columns)]
        return spans if any(group for group, _ in spans) else []


@dataclass(frozen=True)
class Sheet:
    target: Target
    notice: str
    panels: list[Panel]


def lay_out(tables: Sequence[Table], target: Target, notice: str, settings: Analysis) -> Sheet:
    played = [_played_part(table) for table in tables]
    kept = [part for part, table in zip(played, tables, strict=True) if part.rows or not table.rows]
    panels = [panel_of(table, settings) for table in kept or played[:1]]
    if kept and any(part is not table for part, table in zip(played, tables, strict=True)):
        panels[-1].notes.append(LEFT_OUT)
    return Sheet(target, notice, panels)


def _played_part(table: Table) -> Table:
    """The table without the rows and the columns in which nothing was run."""

    def is_unplayed(entries: Sequence[Entry]) -> bool:
        return any(e.absent in UNPLAYED for e in entries) and all(
            e.absent in UNPLAYED or not (e.absent or e.text) for e in entries
        )

    def results_in(row: Row) -> list[Entry]:
        pairs = zip(table.columns, table.entries(row), strict=True)
        return [e for c, e in pairs if e.absent or e.sources or not (c.text or c.heading)]

    rows = [row for row in table.rows if not is_unplayed(results_in(row))]
    columns = [
        c for c in table.columns if not is_unplayed([entry_of(r.get(c.key), c) for r in rows])
    ]
    if (len(rows), len(columns)) == (len(table.rows), len(table.columns)):
        return table
    return replace(table, rows=rows, columns=columns, absent=NOT_RUN)


def panel_of(table: Table, settings: Analysis) -> Panel:
    if not table.rows:
        return Panel(table.title, [], [], [f"Absent: {table.absent}.", *table.notes])
    lines: list[str | list[Shown]] = []
    letters: dict[str, str] = {}
    keys: dict[int, str] = {}
    heading, marked, has_bold = None, False, False
    for row in table.rows:
        line = []
        for column, entry in zip(table.columns, table.entries(row), strict=True):
            sources = _sources(row, column, entry)
            if column.heading:
                if entry.text != heading:
                    keys[len(lines)] = str(entry.value)
                    lines.append(heading := entry.text or "")
                continue
            marked |= entry.low_mass or LOW_MASS in (entry.text or "")
            has_bold |= entry.bold and not entry.absent
            mark = LOW_MASS if entry.low_mass else ""
            if entry.absent is None:
                mark += lettered(letters, entry.withheld) if entry.withheld else ""
                line.append(Shown(entry.text or "", mark, entry.bold, sources=sources))
            elif column.text or len(entry.absent) <= SHORT_REASON or entry.absent in WITHHELD:
                line.append(Shown(entry.absent, mark, absent=True, sources=sources))
            else:
                letter = lettered(letters, f"Absent: {entry.absent}")
                line.append(Shown("–", letter, absent=True, sources=sources))
        lines.append(line)
    legend = [*(column.note for column in table.columns), table.bold * has_bold]
    notes = [*table.notes, *filter(None, [" ".join(filter(None, legend))])]
    notes += [f"({letter}) {note}." for note, letter in letters.items()]
    if marked:
        notes.append(f"{LOW_MASS} {low_mass_note(settings)}")
    return Panel(table.title, [c for c in table.columns if not c.heading], lines, notes, keys)


def _sources(row: Row, column: Column, entry: Entry) -> Sequence[Source]:
    if entry.absent == NOT_RUN or not (entry.text or entry.absent):
        return ()
    return entry.sources or (() if column.text else row.get(SOURCES, ()))

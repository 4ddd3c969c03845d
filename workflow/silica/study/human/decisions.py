"""From a file of individual decisions to who did what, with whom, in which round."""

import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import polars as pl
from pydantic_core import to_jsonable_python

from silica.core.errors import SilicaError
from silica.core.files import digest
from silica.core.reading import Strict
from silica.core.tables.cells import AMBIGUOUS, NUMBER
from silica.core.tables.table import Table, read_table
from silica.study.custom import DeclaredDecisions
from silica.study.human import answers
from silica.study.human.answers import Reading, Split

# An archive holds this in place of the files: their moves, with numbers for names.
STORED = Path("anchors/decisions.json")
NOT_READ = {"title", "citation", "may_publish"}  # keys that change no move
Labels = Mapping[str, Mapping[str, int]]  # by role, the game's words for its options


class Move(NamedTuple):
    cell: str
    group: int
    round: int
    participant: int
    seat: int | None
    action: int
    given: dict[str, int]  # by role
    line: int


class Decisions(Reading):
    unit: str  # "line" or "row"
    moves: list[Move]

    def fault(self, move: Move, problem: str) -> SilicaError:
        return SilicaError(f"{self.file}, {self.unit} {move.line}: {problem}")


class Stored(Strict):
    version: Literal[1] = 1
    decisions: list[Decisions]


def read_decisions(declared: DeclaredDecisions, split: Split, labels: Labels) -> Decisions:
    settings = declared.model_dump_json(exclude=NOT_READ, exclude_defaults=True)
    key = digest([settings, to_jsonable_python(split)])[:16]
    stored = STORED, Stored, "decisions"
    return answers.read_once(
        declared.data, key, labels, lambda: _decisions(declared, split, labels, key), stored
    )


def _decisions(declared: DeclaredDecisions, split: Split, labels: Labels, key: str) -> Decisions:
    data, given = declared.data, declared.others(labels)
    who = [*declared.participant, *declared.group, *filter(None, (declared.round, declared.seat))]
    columns = [data.column, *(other.column for other in given.values())]
    table = read_table(data, columns, [*who, *split.columns])
    own = {
        w: n for role in labels if declared.role in (None, role) for w, n in labels[role].items()
    }
    actions = answers.answers_in(table, data.column, data.values, own)
    table.drop(actions.is_null(), f"no value in {data.column}")
    cells = answers.cells_in(table, split)
    account = answers.account(table, key, data.column, actions)
    moves = pl.select(
        cell=cells,
        group=table.numbered(declared.group or declared.participant),
        round=_whole(table, declared.round) if declared.round else 1,
        participant=table.numbered(declared.participant),
        seat=_whole(table, declared.seat) if declared.seat else None,
        action=_whole(table, data.column, actions),
        line=table.lines,
    )
    for role, other in given.items():
        theirs = answers.answers_in(table, other.column, other.values, labels[role])
        moves = moves.with_columns(_whole(table, other.column, theirs).alias(f"given {role}"))
    moves = moves.filter(table.kept).sort("cell", "group", "round", "participant", "line")

    @cache  # so that a million moves share a few of these
    def by_role(*others: int | None) -> dict[str, int]:
        return {role: move for role, move in zip(given, others, strict=True) if move is not None}

    listed = [
        Move(sys.intern(cell), group, number, participant, seat, action, by_role(*others), line)
        for cell, group, number, participant, seat, action, line, *others in moves.iter_rows()
    ]
    return Decisions.model_construct(**account, unit=table.unit, moves=listed)


def _whole(table: Table, name: str, numbers: pl.Series | None = None) -> pl.Series:
    """The column's numbers, which must all be there unless they are passed in."""
    problem = "is not a whole number; correct it, or filter the row out"
    if numbers is None:
        numbers = table[name][NUMBER]
        table.refuse(name, NUMBER.is_null() | AMBIGUOUS, problem)
    table.refuse(name, (numbers % 1 != 0) | (numbers.abs() > 1e15), problem)
    return numbers.cast(pl.Int64, strict=False)

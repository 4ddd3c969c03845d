"""From a file of individual decisions to who did what, with whom, in which round."""

import sys
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import polars as pl
from pydantic import Field
from pydantic_core import to_jsonable_python

from silica.core.errors import SilicaError
from silica.core.files import digest
from silica.core.reading import Strict
from silica.core.tables.cells import AMBIGUOUS, NUMBER, TEXT, tidied
from silica.core.tables.table import Table, read_table
from silica.study.custom import DeclaredDecisions
from silica.study.human import answers
from silica.study.human.answers import Reading, Split

# An archive holds this in place of the files: their moves, with numbers for names.
STORED = Path("anchors/decisions.json")
# These keys change no move.
NOT_READ = {"title", "citation", "may_publish", "twins", "prompts", "unsurveyed"}
Labels = Mapping[str, Mapping[str, int]]  # by role, the game's words for its options


class Move(NamedTuple):
    cell: str  # in a survey, the condition
    group: int
    round: int
    participant: int
    seat: int | None
    action: int
    given: dict[str, int]  # by role
    line: int
    question: str = ""  # in a survey


class Decisions(Reading):
    unit: str  # "line" or "row"
    moves: list[Move]
    # The participants' ids, by number. An archive holds them only to find their twins.
    ids: list[str] = Field(default=[], exclude_if=lambda ids: not ids)

    def fault(self, move: Move, problem: str) -> SilicaError:
        return SilicaError(f"{self.file}, {self.unit} {move.line}: {problem}")


class Stored(Strict):
    version: Literal[1, 2] = 2  # 2 adds `Move.question` and `Decisions.ids`
    decisions: list[Decisions]


def read_decisions(declared: DeclaredDecisions, split: Split, labels: Labels) -> Decisions:
    return read_once(declared, split, labels, lambda key: _decisions(declared, split, labels, key))


def read_once(
    declared: DeclaredDecisions, layout: object, labels: Labels, read: Callable[[str], Decisions]
) -> Decisions:
    """Call `read` with a hash of the settings, unless this process or an archive has the result."""
    settings = declared.model_dump_json(exclude=NOT_READ, exclude_defaults=True)
    key = digest([settings, to_jsonable_python(layout)])[:16]
    stored = STORED, Stored, "decisions"
    return answers.read_once(declared.data, key, labels, lambda: read(key), stored)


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
    participants, ids = participants_in(table, declared.participant)
    moves = pl.select(
        cell=cells,
        group=table.numbered(declared.group or declared.participant),
        round=whole_numbers(table, declared.round) if declared.round else 1,
        participant=participants,
        seat=whole_numbers(table, declared.seat) if declared.seat else None,
        action=whole_numbers(table, data.column, actions),
        line=table.lines,
    )
    for role, other in given.items():
        theirs = answers.answers_in(table, other.column, other.values, labels[role])
        moves = moves.with_columns(
            whole_numbers(table, other.column, theirs).alias(f"given {role}")
        )
    moves = moves.filter(table.kept).sort("cell", "group", "round", "participant", "line")

    @cache  # so that a million moves share a few of these
    def by_role(*others: int | None) -> dict[str, int]:
        return {role: move for role, move in zip(given, others, strict=True) if move is not None}

    listed = [
        Move(sys.intern(cell), group, number, participant, seat, action, by_role(*others), line)
        for cell, group, number, participant, seat, action, line, *others in moves.iter_rows()
    ]
    return Decisions.model_construct(**account, unit=table.unit, moves=listed, ids=ids)


def participants_in(table: Table, columns: list[str]) -> tuple[pl.Series, list[str]]:
    """Return each row's participant as a number, and each number's id as the file writes it."""
    numbers = table.numbered(columns)
    written = pl.concat_str([table[name][TEXT] for name in columns], separator=" / ")
    firsts = pl.select(number=numbers, id=written).drop_nulls().unique("number", keep="first")
    return numbers, [tidied(text) for text in firsts.sort("number")["id"]]


def whole_numbers(table: Table, name: str, numbers: pl.Series | None = None) -> pl.Series:
    """The column's numbers, which must all be there unless they are passed in."""
    problem = "is not a whole number; correct it, or filter the row out"
    if numbers is None:
        numbers = table[name][NUMBER]
        table.refuse(name, NUMBER.is_null() | AMBIGUOUS, problem)
    table.refuse(name, (numbers % 1 != 0) | (numbers.abs() > 1e15), problem)
    return numbers.cast(pl.Int64, strict=False)

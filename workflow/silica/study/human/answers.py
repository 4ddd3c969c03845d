"""What anchors and decisions share: people's answers as numbers, each in a cell of a design."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import polars as pl
from pydantic import Field

from silica.core.errors import SilicaError
from silica.core.files import checksum
from silica.core.reading import Strict, read_stored, suggestion
from silica.core.tables.cells import (
    BLANK,
    CODE,
    KEY,
    LABELLED,
    NAMED,
    NUMBER,
    STORED,
    TEXT,
    TRUTH,
    plain,
)
from silica.core.tables.source import Filter, Value, stamp
from silica.core.tables.table import Table, by_reason
from silica.games.survey.blanks import blanks_in
from silica.games.survey.entry import Survey
from silica.games.survey.question import Question
from silica.study.custom import Data

MAX_SHOWN = 12  # distinct answers that `silica check` counts one by one
Values = Mapping[Value, float | str]


class Split(NamedTuple):
    """How a file's rows fall into a design's cells, and what is compared between those."""

    filters: dict[str, dict[str, Filter]] = {}  # by factor and level
    cells: dict[str, dict[str, str]] = {}  # by key, the level of each factor
    effects: dict[str, dict[str, float]] = {}  # by name, the cells' weights

    @property
    def every_filter(self) -> list[Filter]:
        return [rows for levels in self.filters.values() for rows in levels.values()]

    @property
    def columns(self) -> list[str]:
        return [name for rows in self.every_filter for name in rows]


class Reading(Strict):
    """An account of how a file's rows were read."""

    settings: str  # a hash of the config that it answers
    file: str  # its name, without the folders
    rows: int
    dropped: dict[str, int]  # by reason
    shown: str = Field(default="", exclude=True)  # the answers, for `silica check` alone

    def dropping(self, more: Mapping[str, int] | None = None) -> str:
        dropped = self.dropped | dict(more or {})
        said = f"Dropped {sum(dropped.values()):,} ({by_reason(dropped)})"
        return said if dropped else "None dropped"


R = TypeVar("R", bound=Reading)
_read_before: dict[tuple[str, str], Any] = {}


def read_once(
    data: Data, key: str, words: object, read: Callable[[], R], stored: tuple[Path, Any, str]
) -> R:
    """Read a file once in a process. Without it, take what an archive stores under `key`.

    `stored` is the archive's file, its schema, and the field that lists the readings.
    """
    path, schema, field = stored
    if not data.path.is_file() and path.is_file():
        readings: list[R] = getattr(read_stored(schema, path), field)
        for reading in (reading for reading in readings if reading.settings == key):
            return reading
    known = repr((key, words)), checksum_of(data.path) if data.path.is_file() else ""
    if known not in _read_before:
        _read_before[known] = read()
    return _read_before[known]


def checksum_of(path: Path) -> str:
    """A file's checksum. It is cached, since anchors are loaded many times in one step."""
    return _checksum(path, stamp(path))


_checksum = cache(lambda path, stamp: checksum(path))


def account(table: Table, key: str, name: str, numbers: pl.Series) -> dict[str, Any]:
    """The fields of a `Reading`. `numbers` are the answers in the column `name`."""
    table.require_rows("decision")
    answers = pl.DataFrame({"text": table[name][TEXT], "number": numbers}).filter(table.kept)
    counts = answers.group_by("number", "text").len().sort("number", "text")
    shown = f"from {counts['number'][0]:g} to {counts['number'][-1]:g}"
    if counts.height <= MAX_SHOWN:
        shown = ", ".join(f"'{t.strip()}' as {x:g} ({n:,})" for x, t, n in counts.iter_rows())
    return {
        "settings": key,
        "file": table.source.path.name,
        "rows": len(table.kept),
        "dropped": dict(sorted(table.dropped.items())),
        "shown": f"{table.described(name)} is read: {shown}",
    }


def answers_in(table: Table, name: str, values: Values, labels: Mapping[str, float]) -> pl.Series:
    """A column's answers, null where missing. `labels` are the game's words for its options."""
    known = {plain(label): number for label, number in labels.items()}
    cases = []
    for word, target in values.items():
        if isinstance(target, str) and plain(target) not in known:
            hint = suggestion(target, labels) if labels else "write a number"
            raise SilicaError(f"values.{word}: '{target}' is no label of an option here; {hint}")
        number = known[plain(target)] if isinstance(target, str) else target
        cases.append(pl.when(table.matches(name, [word])).then(number))
    absent = table.absent(name)
    cases += [pl.when(table.matches(name, [w]) & ~absent).then(n) for w, n in labels.items()]
    nothing = pl.repeat(None, len(absent), dtype=pl.Float64)
    coded = pl.select(pl.coalesce(*cases, nothing)).to_series()
    _refuse_fallback(table, name, coded.is_not_null(), values, labels)
    fix = "correct it, give it a number under `values`, or list it under `missing`"
    return coded.fill_null(table.numbers(name, fix, coded.is_null()))


def answers_to(question: Question, table: Table, name: str, values: Values) -> pl.Series:
    """A column's answers to a survey's question, as its actions. A raw code is never an option."""
    if not question.options:
        labels = {text: number for number, text in question.scale.items() if not blanks_in(text)}
        numbers, (low, high) = answers_in(table, name, values, labels), question.limits
        fix = "translate it under `values`, or list it under `missing`"
        outside = (numbers % 1 != 0) | ~numbers.is_between(low, high)
        table.refuse(name, outside, f"is no whole number from {low} to {high}; {fix}")
        return numbers
    for word in (word for word, target in values.items() if not isinstance(target, str)):
        if f"{values[word]:g}" not in question.options:
            raise SilicaError(f"values.{word}: write an option: {', '.join(question.options)}")
    worded = zip(question.wordings or question.labels, question.labels, strict=True)
    known = {**dict(worded), **{label: label for label in question.labels}}
    skipped = {"", *map(plain, (*table.source.missing, *values))}
    named: dict[Value, float | str] = {w: v for w, v in known.items() if plain(w) not in skipped}
    named |= {word: v if isinstance(v, str) else f"{v:g}" for word, v in values.items()}
    return answers_in(table, name, named, question.names)


def _refuse_fallback(
    table: Table, name: str, coded: pl.Series, values: Values, labels: Mapping[str, float]
) -> None:
    """Refuse a raw code where other answers, or its own label, show that it is no amount."""
    column, answered = table[name], coded | ~table.absent(name)
    with_code = pl.when(LABELLED).then(pl.format("{} ({})", TEXT, CODE)).otherwise(TEXT)
    cells = pl.DataFrame({"cell": column[with_code], "named": column[NAMED], "coded": coded})
    cells = cells.filter(answered).unique("cell").sort("cell")
    left, translated = cells.filter(~pl.col("coded")), cells["coded"].sum()
    listing = ", ".join(cells["cell"].head(30))
    problem = f"is not under `values`; add it there or under `missing`. The file has: {listing}"
    raw, in_words = answered & ~coded, any(isinstance(target, str) for target in values.values())
    if in_words or (values and not 0 < translated <= left.height):  # it names none, or most
        table.refuse(name, raw, problem)
    if translated or (column[LABELLED & (NUMBER != STORED)] & answered).any():
        table.refuse(name, raw & column[NAMED & ~KEY.is_in(list(TRUTH))], problem)
    # As "5 tokens" with the code 2, or "Rejected" with the game's code for accept.
    meant = [KEY.str.extract(r"^(\d+) ").cast(pl.Float64)]
    meant += [
        pl.when(KEY.str.starts_with(plain(w)[:6])).then(n) for w, n in labels.items() if w[3:]
    ]
    table.refuse(name, raw & column[NAMED & (pl.coalesce(meant) != NUMBER)], problem)


def conditions_in(table: Table, survey: Survey) -> pl.Series:
    """The key of each row's condition. A row that names none is dropped, and a stray refused."""
    parts = [pl.repeat("", len(table.kept), eager=True)] * (not survey.key_columns)
    for column in survey.key_columns:
        levels = list(survey.factors.get(column) or survey.conditions_by_key)
        named = {plain(level): level for level in levels}
        numbered = {
            float(level): level for level in levels if re.fullmatch(r"-?\d+(\.\d+)?", level)
        }
        found = table[column][
            pl.coalesce(
                KEY.replace_strict(named, default=None, return_dtype=pl.String),
                NUMBER.replace_strict(numbered, default=None, return_dtype=pl.String),
            )
        ]
        table.drop(found.is_null() & table[column][BLANK], f"no value in {column}")
        known = ", ".join(levels[:MAX_SHOWN]) + ", …" * (len(levels) > MAX_SHOWN)
        problem = f"is not in the survey, which has {known}; correct it, or set `filter`"
        table.refuse(column, found.is_null(), problem)
        parts.append(found)
    return pl.select(pl.concat_str(parts, separator="-")).to_series()


def cells_in(table: Table, split: Split) -> pl.Series:
    """The key of each row's cell. A row that is in none is dropped."""
    table.check_filters(split.every_filter)
    chosen = []
    for factor, levels in split.filters.items():
        every = pl.repeat(True, len(table.kept), eager=True)
        fits = pl.DataFrame(
            pl.select(pl.all_horizontal(every, *(table.passes(*by) for by in rows.items())))
            .to_series()
            .alias(level)
            for level, rows in levels.items()
        )
        for row in ((fits.sum_horizontal() > 1) & table.kept).arg_true().head(1):
            both = " and ".join(level for level in levels if fits[level][row])
            problem = f"fits the levels {both} of {factor}; give each a `filter` of its own"
            raise SilicaError(f"{table.place(row)} {problem}")
        table.drop(fits.sum_horizontal() == 0, f"in no level of {factor}")
        named = (pl.when(fits[level]).then(pl.lit(level)) for level in levels)
        chosen.append(pl.select(pl.coalesce(named)).to_series())
    keys = {"-".join(levels.values()): key for key, levels in split.cells.items()}
    joined = pl.concat_str(chosen, separator="-") if chosen else pl.repeat("", len(table.kept))
    return pl.select(joined.replace(keys)).to_series()

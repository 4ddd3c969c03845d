"""A file's columns, and an account of its rows: each is kept, or dropped for one reason."""

import gc
import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import polars as pl

from silica.core.errors import SilicaError
from silica.core.reading import suggestion
from silica.core.tables import formats, labs
from silica.core.tables.cells import (
    AMBIGUOUS,
    BLANK,
    FAILED,
    KEY,
    LABELLED,
    NAMED,
    NUMBER,
    STORED,
    TEXT,
    Column,
    among,
    cells_of,
    heading,
    plain,
    tidied,
)
from silica.core.tables.datasets import Sheet
from silica.core.tables.sheets import too_large
from silica.core.tables.source import Bounds, Filter, Source, Value

MAX_ROWS = 2_000_000
TOTAL = r"((grand |sub)?totals?|sum|summe|gesamt|mean|average|median|mittelwert)\b"
SPREADS = r"n|count|min|max|sd|std\.?( dev)?|standard deviation"  # below one of those
SET_DECIMAL = 'may have decimals or thousands; set `decimal` to "." or ","'
STRAY = " .,;:!"  # after a label, these are slips of the hand


class NoColumn(SilicaError):
    pass


@contextmanager
def without_collector() -> Iterator[None]:
    """Pause the garbage collector, whose search for cycles doubles the time to make many rows."""
    resume = gc.enable if gc.isenabled() else gc.disable
    gc.disable()
    try:
        yield
    finally:
        resume()


@without_collector()
def read_table(
    source: Source,
    answers: Sequence[str],
    others: Iterable[str] = (),
    optional: Iterable[str] = (),
    sheet: Sheet | None = None,
) -> "Table":
    """Read these columns, and drop the rows that are nobody's or that fail the source's filter.

    The codes under `missing` hold for `answers`, and not for `others`, such as ids.
    """
    wanted = [*answers, *others]
    with formats.readable(source):
        sheet = sheet or _chosen(formats.sheets_in(source, heading(wanted[0])), source, wanted[0])
        marks = labs.marks(sheet.names, sheet.is_qualtrics)
        table = Table(source, sheet, [*wanted, *source.filter], [*optional, *(m[1] for m in marks)])
    table.answers = set(map(heading, answers))
    table.drop(table.openings.str.strip_chars() == "", "empty row")
    table.drop(table.repeats_header(wanted), "repeated header")
    table.drop(table.openings == "```", "end of a code block")
    table.drop(table.totals(), "row of totals")
    filtered = {reason for reason, name, _ in marks if heading(name) in map(heading, source.filter)}
    for reason, name, values in marks:
        if table.has(name) and reason not in filtered:
            table.drop(table[name][among(values)], reason)
    table.check_filters([source.filter])
    for name, kept in source.filter.items():
        passes = table.passes(name, kept)
        table.drop(~passes & table.absent(name), f"no value in {name}")
        table.drop(~passes, f"filtered on {name}")
    return table


class Table:
    def __init__(
        self, source: Source, sheet: Sheet, needed: list[str], optional: list[str]
    ) -> None:
        self.source, self.unit, self._sheet = source, sheet.unit, sheet
        self.name = f"{source.file}, sheet {sheet.title}" if sheet.title else source.file
        self._headings = list(map(heading, sheet.names))
        rounds = labs.otree_rounds(self._headings, heading(needed[0]), source.app, self.name)
        places = {heading(n): [self._place(n, r) for r in rounds] for n in (*needed, *optional)}
        self._places = {name: at for name, at in places.items() if set(at) != {None}}
        for name in (name for name in needed if not self.has(name)):
            raise _no_column(self.name, name, sheet.names)
        frame = self._read(len(rounds))
        self.lines, self.openings = frame["line"], frame["opening"]
        self._columns = {name: Column(frame[name + " "], source.decimal) for name in self._places}
        self.answers: Collection[str] = ()
        self.kept = pl.repeat(True, frame.height, eager=True)
        self.dropped = Counter[str]()
        self.notes: list[str] = []  # for `silica check`

    def _place(self, name: str, in_round: list[str]) -> int | None:
        """Find a column's position by its heading, or else by its question text."""
        for headings in (self._headings, in_round, list(map(heading, self._sheet.questions))):
            if (count := headings.count(heading(name))) > 1:
                raise SilicaError(f"{self.name} has {count} columns '{name}'; rename the others")
            if count:
                return headings.index(heading(name))
        return None

    def _read(self, rounds: int) -> pl.DataFrame:
        """Read the wanted columns. A row of oTree's wide export becomes one row for each round."""
        batches, height = [], 0
        places = (at for each in self._places.values() for at in each if at is not None)
        for batch in self._sheet.read(sorted(set(places))):
            batches.append(batch)
            if (height := height + batch.height * rounds) > MAX_ROWS:
                raise too_large(self.source, f"{MAX_ROWS:,} rows")
        if not height:
            raise SilicaError(f"{self.name} has no row below its header; add some")
        blank, rows = pl.lit(cells_of([""])).first(), pl.concat(batches, rechunk=False)
        by_round = [
            rows.filter(pl.col("opening") != "" if number else True).select(
                "line",
                "opening",
                *(
                    (blank if at[number] is None else pl.col(str(at[number]))).alias(name + " ")
                    for name, at in self._places.items()
                ),
            )
            for number in range(rounds)
        ]
        return pl.concat(by_round).sort("line", maintain_order=True) if rounds > 1 else by_round[0]

    def __getitem__(self, name: str) -> Column:
        return self._columns[heading(name)]

    def has(self, name: str) -> bool:
        return heading(name) in self._places

    def described(self, name: str) -> str:
        """The column's name, with its question if the file has one."""
        asked = dict(enumerate(self._sheet.questions)).get(self._places[heading(name)][0] or 0, "")
        return name if heading(asked) in ("", heading(name)) else f"{name} ({tidied(asked):.200})"

    def place(self, row: int) -> str:
        return f"{self.name}, {self.unit} {self.lines[row]}"

    def drop(self, rows: pl.Series, reason: str) -> None:
        self.dropped += Counter({reason: int((rows & self.kept).sum())})
        self.kept &= ~rows.fill_null(False)

    def refuse(self, name: str, cells: pl.Expr | pl.Series, problem: str) -> None:
        """Raise about the first kept row in which `cells` is true, and name its place."""
        rows = self[name][cells] if isinstance(cells, pl.Expr) else cells
        for row in (rows & self.kept).arg_true().head(1):
            raise SilicaError(f"{self.place(row)}: {name} {self[name][TEXT][row]!r:.60} {problem}")

    def require_rows(self, noun: str) -> None:
        if not self.kept.any():
            raise SilicaError(f"{self.name}: no {noun} is left ({by_reason(self.dropped)})")

    def matches(self, name: str, values: Collection[Value]) -> pl.Series:
        for value in (value for value in values if type(value) in (int, float)):
            self.refuse(name, AMBIGUOUS & ~KEY.is_in(list(map(plain, values))), SET_DECIMAL)
            twofold = LABELLED & ~NAMED & STORED.eq(value) & NUMBER.ne(value)
            problem = f"has the code {value}, which may also be a label; write labels, in quotes"
            self.refuse(name, twofold, problem)
        return self[name][among(values)]

    def absent(self, name: str) -> pl.Series:
        codes = self.source.missing if heading(name) in self.answers else []
        return self[name][BLANK] | self.matches(name, codes)

    def numbers(self, name: str, fix: str, where: pl.Series | bool = True) -> pl.Series:
        """Read a column as numbers, with null for a missing answer. Refuse any other text."""
        present, column = ~self.absent(name) & where, self[name]
        mark = f' with the decimal mark "{column.mark}"' if column.mark else ""
        self.refuse(name, column[AMBIGUOUS] & present, SET_DECIMAL)
        self.refuse(name, column[NUMBER.is_null()] & present, f"is not a number{mark}; {fix}")
        return pl.select(pl.when(present).then(column[NUMBER])).to_series()

    def ids(self, name: str) -> pl.Series:
        self.refuse(name, BLANK, "is missing; fill it in, or filter the row out")
        self.refuse(name, FAILED, "is a failed calculation, not a name; correct it")
        return self[name].ids

    def numbered(self, names: Sequence[str]) -> pl.Series:
        """Number each combination of these ids from 0, in an order that puts 2 before 10."""
        ids = [self.ids(name).set(~self.kept, None) for name in names]
        order = [part.rank("dense") for each in ids for part in (each.str.len_chars(), each)]
        parts = pl.struct(part.alias(str(place)) for place, part in enumerate(order))
        return pl.select(pl.when(self.kept).then(parts).rank("dense") - 1).to_series()

    def texts(self, name: str) -> list[str]:
        """The kept rows' cells as players read them. One listed under `missing` is empty."""
        listed = among(self.source.missing if heading(name) in self.answers else [])
        shown = self[name][pl.when(listed).then(pl.lit("")).otherwise(TEXT)]
        return list(map(tidied, shown.filter(self.kept)))

    def passes(self, name: str, kept: Bounds | list[Value]) -> pl.Series:
        if not isinstance(kept, Bounds):
            return self.matches(name, kept)
        low = -math.inf if kept.at_least is None else kept.at_least
        high = math.inf if kept.at_most is None else kept.at_most
        within = self.numbers(name, "`filter` cannot bound it").is_between(low, high)
        problem = "is within its `filter`, and listed under `missing`; narrow the bounds"
        self.refuse(name, within & self[name][among(self.source.missing)], problem)
        return within.fill_null(False)

    def check_filters(self, filters: Iterable[Filter]) -> None:
        """Refuse a value that no row has, or that a row nearly has: it would quietly drop rows."""
        listed: dict[str, list[Value]] = {}
        for name, kept in (item for filter in filters for item in filter.items()):
            listed.setdefault(name, []).extend(kept if isinstance(kept, list) else ())
        for name, values in listed.items():
            cells, left = self[name].distinct, ~self.matches(name, values)
            for value in (value for value in values if cells.filter(among([value])).is_empty()):
                known = cells.filter(KEY != "")["text"].str.strip_chars().sort().head(20)
                garbled = "" if str(value).isascii() else ". If letters look wrong, set `encoding`"
                hint = suggestion(str(value), known) + garbled
                raise SilicaError(f"{self.name}: no row has {name} '{value}'; {hint}")
            for value in values:
                alike = self[name][KEY.str.strip_chars_end(STRAY) == plain(value).rstrip(STRAY)]
                self.refuse(name, alike & left, f"is nearly '{value}'; correct it, or list both")

    def repeats_header(self, names: Iterable[str]) -> pl.Series:
        def repeats(name: str) -> pl.Series:
            places = (at for at in self._places[heading(name)] if at is not None)
            return self[name][KEY.is_in([plain(self._sheet.names[at]) for at in places])]

        return pl.select(pl.all_horizontal(map(repeats, names))).to_series()

    def totals(self) -> pl.Series:
        """Mark rows at the foot that sum up those above.

        A job title may also begin with Average.
        """
        found: list[int] = []
        for row in self.kept.arg_true().tail(8):
            label = plain(self.openings[row]).rstrip(STRAY)
            if re.match(TOTAL, label) or (found and re.fullmatch(SPREADS, label)):
                above = self.kept & (self.lines < self.lines[found[0] if found else row])
                openings = self.openings.filter(above)
                apart = re.fullmatch(f"{TOTAL}|{SPREADS}", label) or self._sums_up(row, above)
                numbered = len(openings) and openings.str.contains(r"^\s*\d").all()
                # A word that opens other rows too, such as the treatment "median", is a value.
                alone = self.lines.filter(self.openings == self.openings[row]).n_unique() == 1
                if alone and (apart or numbered):
                    found.append(row)
        return self.lines.is_in(self.lines.gather(found).to_list())

    def _sums_up(self, row: int, above: pl.Series) -> bool:
        agree = []
        for numbers in (column[NUMBER] for column in self._columns.values()):
            earlier: Any = numbers.filter(above).drop_nulls()
            if (number := numbers[row]) is not None and len(earlier):
                places = len(f"{number:.6f}".rstrip("0").partition(".")[2])
                worked = (earlier.sum(), earlier.mean(), earlier.median())
                agree.append(any(abs(each - number) <= 0.51 / 10**places for each in worked))
        return bool(agree) and all(agree)


def by_reason(dropped: dict[str, int]) -> str:
    return "; ".join(f"{reason}: {count:,}" for reason, count in dropped.items())


def _chosen(sheets: list[Sheet], source: Source, column: str) -> Sheet:
    if not sheets:
        raise SilicaError(f"{source.file} holds no data frame; save one with saveRDS")
    if source.sheet is not None and any(titles := [sheet.title for sheet in sheets]):
        sheets = [sheet for sheet in sheets if plain(sheet.title) == plain(source.sheet)]
        if not sheets:
            hint = suggestion(source.sheet, titles)
            raise SilicaError(f"{source.file} has no sheet '{source.sheet}'; {hint}")
    holding = [
        sheet
        for sheet in sheets
        if any(labs.holds(heading(n), heading(column)) for n in (*sheet.names, *sheet.questions))
    ]
    if not holding:
        raise _no_column(source.file, column, [name for sheet in sheets for name in sheet.names])
    if len(holding) > 1:
        both = ", ".join(sheet.title for sheet in holding)
        raise SilicaError(
            f"{source.file}: the sheets {both} all have '{column}'; name one under `sheet`"
        )
    return holding[0]


def _no_column(where: str, column: str, names: Sequence[str]) -> NoColumn:
    if not (words := [name.strip() for name in names if re.search(r"[^\W\d]", name)]):
        return NoColumn(f"{where} has no header; its first row must name the columns")
    return NoColumn(f"{where} has no column '{column}'; {suggestion(column, words)[:600]}")

"""Tables in text and in workbooks, where the header may stand below titles."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice, zip_longest
from typing import Any

import polars as pl

from silica.core.errors import SilicaError
from silica.core.reading import suggestion
from silica.core.tables import labs
from silica.core.tables.cells import cells_of, heading, plain
from silica.core.tables.datasets import Sheet
from silica.core.tables.labs import Row
from silica.core.tables.source import Source

WORKBOOK_BYTES = 100_000_000  # of its sheets once unpacked, all of which openpyxl holds in memory
TITLE_ROWS = 100  # at most, above the header
BATCH_CELLS = 50_000  # that are Python strings at one time
DELIMITERS = ",;\t|"
csv.field_size_limit(2**31 - 1)


class _Number(str):
    """A number that a workbook stores as one, so that its decimal mark is in no doubt."""


def in_text(text: str, source: Source, column: str) -> Sheet:
    # Spaces after a closing quote are harmless, and the strict reader would refuse them.
    encoded = re.sub(rf'" +(?=[{DELIMITERS}\r\n]|$)', '"', text).encode()

    def lines() -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(encoded), "utf-8", newline="")

    def each_alone(mark: str) -> Iterator[Row]:
        """Parse each line alone, so that a stray quote in a title or a chat harms no other line."""
        parse = partial(csv.reader, delimiter=mark, skipinitialspace=True)
        return ((number, next(parse([line]), [])) for number, line in enumerate(lines(), 1))

    tops = {mark: list(islice(each_alone(mark), TITLE_ROWS)) for mark in DELIMITERS}
    for mark in filter(lambda mark: labs.is_ztree(tops[mark]), tops):
        return _ztree(each_alone(mark), source, "line")
    for mark, top in tops.items():  # a question in the header may run over several lines
        top.append((1, next(csv.reader(islice(lines(), TITLE_ROWS), delimiter=mark), [])))
    headers = {mark: _header(top, column) for mark, top in tops.items()}
    mark = max(headers, key=lambda mark: _fitness(headers[mark], column))
    line, names = headers[mark]
    # If nothing separates, a comma is a decimal comma.
    rows = _parsed(lines(), mark if len(names) > 1 else "\x1f", line, source)
    return sheet_of(rows, "line")


def in_workbook(raw: bytes, source: Source, column: str) -> list[Sheet]:
    import openpyxl  # it is slow to import, and most studies have no workbook

    parts = zipfile.ZipFile(io.BytesIO(raw)).infolist()
    if not any(part.filename == "[Content_Types].xml" for part in parts):
        raise SilicaError(f"{source.file} is a zip archive; unpack it, or save the table as xlsx")
    if sum(part.file_size for part in parts) > WORKBOOK_BYTES:
        raise too_large(source, f"{WORKBOOK_BYTES // 10**6} MB for a workbook, unpacked")
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions
        written = openpyxl.load_workbook(io.BytesIO(raw))
        cells = (cell for sheet in written.worksheets for cell in sheet._cells.values())
        formulas = any(cell.data_type == "f" for cell in cells)
        stored = openpyxl.load_workbook(io.BytesIO(raw), data_only=True) if formulas else written
    found = []
    for sheet in written.worksheets:
        rows = _rows(sheet, stored[sheet.title], source)
        if labs.is_ztree(top := rows[:TITLE_ROWS]):
            found.append(_ztree(iter(rows), source, "row", sheet.title))
        else:
            below = iter(rows[_header(top, column)[0] - 1 :])
            found.append(sheet_of(below, "row")._replace(title=sheet.title))
    return found


def too_large(source: Source, limit: str) -> SilicaError:
    return SilicaError(
        f"{source.file} holds more than the limit of {limit}; keep only the rows and columns "
        "that you need, and save them as CSV"
    )


def _header(top: list[Row], column: str) -> Row:
    return max(top, key=lambda row: _fitness(row, column), default=(1, []))


def _fitness(row: Row, column: str) -> tuple[bool, int]:
    """Rank a row as the header: it holds the wanted column, and more words than a title does."""
    words = [heading(cell) for cell in row[1] if re.search(r"[^\W\d]", cell)]
    named = any(labs.holds(name, column) for name in map(heading, row[1]))
    return named or len(labs.QUALTRICS.keys() & words) > 1, len(words)


def _parsed(lines: Iterator[str], mark: str, start: int, source: Source) -> Iterator[Row]:
    """Yield the header on line `start`, then the rows. Refuse a row with too many fields.

    Polars' own parser gives no line numbers, and refuses a file for a quote inside a typed answer.
    """
    above, width, exact, longer = start - 1, 0, False, None
    style: dict[str, Any] = {"delimiter": mark, "skipinitialspace": True, "strict": True}
    reader = csv.reader(islice(lines, above, None), **style)
    try:
        for cells in reader:
            # An empty last field is a trailing delimiter, unless only some rows have one: then a
            # decimal comma may have pushed it there.
            exact = exact or (mark == "," and len(cells) == width and any(cells))
            width = width or len(cells)
            if len(cells) > width and any(cells) and not cells[0].startswith("# "):
                overflows = any(map(plain, cells[width:]))
                longer = (start, len(cells)) if overflows or not longer else longer
                exact = exact or overflows
            if exact and longer:
                raise SilicaError(
                    f"{source.file}, line {longer[0]} has {longer[1]} fields, and the header has "
                    f"{width}; put quotes around a value that holds {mark!r}"
                )
            yield start, cells
            start = above + reader.line_num + 1
    except csv.Error as error:
        problem = f"a quote is not closed ({error}); close it or remove it"
        raise SilicaError(f"{source.file}, line {start}: {problem}") from None


def _ztree(rows: Iterator[Row], source: Source, unit: str, title: str = "") -> Sheet:
    tables = labs.ztree_tables(rows, source.file)
    named = plain(source.sheet or labs.ZTREE_TABLE)
    table = next((name for name in tables if plain(name) == named), None)
    if table is None and not title:
        raise SilicaError(f"{source.file} has no table '{named}'; {suggestion(named, tables)}")
    header, below = tables.get(table or labs.ZTREE_TABLE, ([], []))
    return sheet_of(iter([(0, header), *below]), unit)._replace(title=table or title)


def sheet_of(rows: Iterator[Row], unit: str) -> Sheet:
    names: Sequence[str] = next(rows, (0, []))[1]
    below = list(islice(rows, 2))
    questions, taken = labs.qualtrics_questions(names, below)
    rows = chain(below[taken:], rows)

    def read(places: list[int]) -> Iterator[pl.DataFrame]:
        while batch := list(islice(rows, BATCH_CELLS // len(names) + 1)):
            lines, cells = zip(*batch, strict=True)
            columns = list(zip_longest(*cells, fillvalue=""))
            openings = [next(filter(str.strip, row), "") for row in cells]
            frame = {"line": pl.Series(lines, dtype=pl.UInt32), "opening": pl.Series(openings)}
            for at in places:
                texts = columns[at] if at < len(columns) else [""] * len(lines)
                codes = [t * isinstance(t, _Number) for t in texts] if unit == "row" else None
                frame[str(at)] = cells_of(texts, codes)
            yield pl.DataFrame(frame)

    return Sheet(names, read, questions, unit=unit, is_qualtrics=bool(taken))


def _rows(written: Any, stored: Any, source: Source) -> list[Row]:
    # Only cells that exist are visited: formatting can stretch a sheet to a million rows.
    values = {}
    for place, cell in written._cells.items():
        result = stored.cell(*place)
        # A formula that was never worked out stays text, and is refused where a number is due.
        value = cell.value if result.value is None and result.data_type == "n" else result.value
        if value is not None:
            values[place] = _Number(value) if type(value) in (int, float) else str(value)
    height, width = (max((place[axis] for place in values), default=0) for axis in (0, 1))
    if height * width > WORKBOOK_BYTES // 2:
        raise too_large(source, f"{WORKBOOK_BYTES // 2:,} cells")
    for merged in written.merged_cells.ranges:  # a label beside several rows belongs to each
        for row in range(merged.min_row + 1, min(merged.max_row, height) + 1):
            values[row, merged.min_col] = values.get((merged.min_row, merged.min_col), "")
    columns = range(1, width + 1)
    return [(row, [values.get((row, at), "") for at in columns]) for row in range(1, height + 1)]

"""The tables in a file of Stata, SPSS, R or parquet, whose cells have types and may have labels.

Each library is imported for its own format, since most studies have none of them.
"""

import io
import math
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from silica.core.tables.cells import cells_of


class Sheet(NamedTuple):
    """A table of any format, of which only the header has been read."""

    names: Sequence[str]
    # Each row's `line`, the first cell that it fills as `opening`, and the cells at these places.
    read: Callable[[list[int]], Iterable[pl.DataFrame]]
    questions: Sequence[str] = ()  # by column
    title: str = ""
    unit: str = "row"
    is_qualtrics: bool = False


def readstat(raw: bytes, encoding: str | None) -> list[Sheet]:
    """Read a Stata or SPSS file. Stata's .a to .z and SPSS's user-missing codes become missing."""
    import pyreadstat

    def load(**settings: Any) -> Any:
        reader = pyreadstat.read_sav if raw.startswith(b"$FL") else pyreadstat.read_dta
        return reader(io.BytesIO(raw), encoding=encoding, output_format="dict", **settings)

    def read(names: list[str]) -> list[pl.Series]:
        columns, about = load(usecols=names)
        types, labels = about.readstat_variable_types, about.variable_value_labels
        return [_cells(columns.pop(n), types[n] == "float", labels.get(n)) for n in names]

    about = load(metadataonly=True)[1]
    return [_sheet(about.column_names, read, [text or "" for text in about.column_labels])]


def parquet(raw: bytes, encoding: str | None) -> list[Sheet]:
    def read(names: list[str]) -> list[pl.Series]:
        columns = pl.read_parquet(raw, columns=names).select(names)
        return [_cells(column, column.dtype == pl.Float32) for column in columns]

    return [_sheet(list(pl.read_parquet_schema(raw)), read)]


def r_data(raw: bytes, encoding: str | None) -> list[Sheet]:
    import rdata

    classes: Any = {"data.frame": _frame, "factor": _factor, "haven_labelled": _labelled}
    with warnings.catch_warnings(action="ignore"):  # of classes such as a tibble's
        parsed = rdata.parser.parse_data(raw)
        found = rdata.conversion.convert(parsed, classes, default_encoding=encoding or "utf-8")
    named = found if isinstance(found, dict) else {"": found}
    return [table._replace(title=str(n)) for n, table in named.items() if isinstance(table, Sheet)]


def _sheet(
    names: list[str], columns: Callable[[list[str]], list[pl.Series]], questions: Sequence[str] = ()
) -> Sheet:
    def read(places: list[int]) -> list[pl.DataFrame]:
        cells = dict(zip(map(str, places), columns([names[at] for at in places]), strict=True))
        rows = pl.DataFrame(cells).with_row_index("line", 1)
        # A row's number opens it, since such a table has neither empty rows nor totals.
        return [rows.with_columns(opening=pl.col("line").cast(pl.String))]

    return Sheet(names, read, questions)


def _cells(
    values: Iterable[Any], single: bool = False, labels: Mapping[Any, str] | None = None
) -> pl.Series:
    """Turn typed values into cells. `single` precision is undone, or 0.1 would be above 0.1."""

    @cache
    def cell(value: Any) -> tuple[str, str]:
        label = (labels or {}).get(value)
        if isinstance(value, float):
            value = float(str(np.float32(value))) if single else value
            value = int(value) if value.is_integer() and abs(value) < 2**53 else value
        is_text = isinstance(value, str | bool) and not label
        return label or str(value), "" if is_text else str(value)

    cells = [
        ("", "") if v is None or (isinstance(v, float) and math.isnan(v)) else cell(v)
        for v in values
    ]
    return cells_of([text for text, _ in cells], [code for _, code in cells])


def _frame(columns: Mapping[str, Any], attributes: Mapping[str, Any]) -> Sheet:
    def read(names: list[str]) -> list[pl.Series]:
        chosen = (columns[name] for name in names)
        return [c if isinstance(c, pl.Series) else _cells(_listed(c)) for c in chosen]

    return _sheet(list(map(str, columns)), read)


def _factor(codes: np.ndarray, attributes: Mapping[str, Any]) -> pl.Series:
    """Read an R factor as its levels' names. Its codes only number them, so they are dropped."""
    levels = attributes["levels"].tolist()
    return _cells(levels[code - 1] if code else None for code in _listed(codes))


def _labelled(codes: Any, attributes: Mapping[str, Any]) -> pl.Series:
    """Read a column that R's haven took from Stata or SPSS, with its labels and missing codes."""
    labels = {}
    if (named := attributes.get("labels")) is not None:
        labels = dict(zip(_listed(named), named.coords[named.dims[0]].values.tolist(), strict=True))
    missing = set(_listed(attributes.get("na_values", [])))
    ends = _listed(attributes.get("na_range", []))
    kept = (
        None if code is None or code in missing or (ends and ends[0] <= code <= ends[1]) else code
        for code in _listed(codes)
    )
    return _cells(kept, labels=labels)


def _listed(vector: Any) -> list[Any]:
    """List an R vector's values. A named one comes as an xarray, and a scaled one as a matrix."""
    return list(np.ravel(getattr(vector, "values", vector)).tolist())

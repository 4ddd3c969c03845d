"""What a table is, whatever it is written as."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from silica.analysis.results import Number, Sample, Source

Scalar = str | int | float | bool | None
LOW_MASS = "†"
SOURCES = "_sources"  # a row's key for the sources of those of its numbers that name none


@dataclass(frozen=True)
class Column:
    key: str  # the row's key, and the CSV's heading
    title: str
    group: str = ""  # a heading over neighbouring columns
    format: str = ".2f"  # of plain floats; "p" for p-values
    text: bool = False  # set flush left, and wrapped when long
    heading: bool = False  # shown as a line across the table whenever its value changes
    centred: bool = False

    @property
    def align(self) -> str:
        return "left" if self.text else "center" if self.centred else "right"


@dataclass(frozen=True)
class Entry:
    """What readers see, and the numbers behind it. `more` adds KEY_NAME columns to the CSV."""

    value: Scalar = None
    text: str | None = None  # by default `value` in the column's format; it may hold line breaks
    more: Mapping[str, Scalar] = field(default_factory=dict)
    bold: bool = False
    low_mass: bool = False
    absent: str | None = None
    sources: Sequence[Source] = field(default=(), kw_only=True, compare=False)


Row = Mapping[str, Any]  # of entries, plain values, and derived `Number`s


@dataclass(frozen=True)
class Table:
    """A target's `build` returns one, or a list of them as panels."""

    columns: Sequence[Column]
    rows: Sequence[Row]
    notes: Sequence[str] = ()
    title: str = ""
    absent: str = "not run"  # shown when there is no row

    def entries(self, row: Row) -> list[Entry]:
        return [entry_of(row.get(column.key), column) for column in self.columns]


MODEL = Column("model", "Model", text=True)


def absent(reason: str | None, sources: Sequence[Source] = ()) -> Entry:
    return Entry(absent=reason, sources=sources)


def mean_of(sample: Sample, bold: bool = False, **more: Scalar) -> Entry:
    if not sample:
        return absent(sample.absent, sample.sources)
    more = {"n": sample.n, **more}
    return Entry(sample.mean, None, more, bold, sample.low_mass, sources=sample.sources)


def mean_and_sd(sample: Sample, bold: bool = False, **more: Scalar) -> Entry:
    entry = mean_of(sample, bold, sd=sample.sd, **more)
    return replace(entry, text=f"{sample.mean:.2f} ± {sample.sd:.2f}") if sample.n > 1 else entry


def entry_of(given: Any, column: Column) -> Entry:
    if isinstance(given, Number):
        value = given.value if given else None
        given = Entry(value, low_mass=given.low_mass, absent=given.absent, sources=given.sources)
    entry = given if isinstance(given, Entry) else Entry(given)
    if entry.absent is None and isinstance(entry.value, float) and math.isnan(entry.value):
        entry = absent("undefined", entry.sources)
    if entry.absent or entry.text is not None:
        return entry
    return replace(entry, text=shown(entry.value, column.format))


def shown(value: Scalar, form: str = ".2f") -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return value
    if isinstance(value, int):
        return f"{value:,}".replace("-", "−")
    if form == "p":
        form = ".3f" if value >= 0.001 else ".1e"
    text = format(value, form)
    if not text.strip("+-0.%"):  # what rounds to zero has no sign
        text = text.lstrip("+-")
    return text.replace("e-0", "e-").replace("-", "−")

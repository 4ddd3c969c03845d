"""Tables, their columns and their entries, independent of the output format."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from string import ascii_lowercase
from typing import Any

from silica.analysis.levels import Interval
from silica.analysis.results import (
    NOT_INTERPRETABLE,
    NOT_RUN,
    NOT_TESTABLE,
    Check,
    Number,
    Sample,
    Source,
    withheld_in,
)
from silica.analysis.verdicts.row import UNTESTABLE, YES, Verdict
from silica.core.phrases import places_apart
from silica.study.analysis import Analysis
from silica.study.anchors import Anchor

Scalar = str | int | float | bool | None
LOW_MASS = "†"
WITHHELD = {
    NOT_INTERPRETABLE: "Not interpretable: no rule is applied to it",
    NOT_TESTABLE: "Not testable at this size: no result could have passed",
}
ALPHAS = (0.01, 0.05, 0.1)  # a p-value is never rounded onto one of these
BLANK = math.nan  # a withheld detail; unlike None, it keeps its column in the CSV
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
    note: str = ""  # it stands under the table only if the column is shown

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
    withheld: str | None = field(default=None, kw_only=True)  # why no rule was applied to it


Row = Mapping[str, Any]  # of entries, plain values, `Number`s and `Check`s


@dataclass(frozen=True)
class Table:
    """One panel. A target's `build` returns a table, or a list of tables."""

    columns: Sequence[Column]
    rows: Sequence[Row]
    notes: Sequence[str] = ()
    title: str = ""
    absent: str = "not run"  # shown when there is no row
    bold: str = ""  # a note on what bold means, which is shown only if an entry is bold

    def entries(self, row: Row) -> list[Entry]:
        return [entry_of(row.get(column.key), column) for column in self.columns]


MODEL = Column("model", "Model", text=True)


def under(group: str, form: str = ".2f", /, **titles: str) -> list[Column]:
    """Neighbouring columns under one heading and in one format, each given as key=title."""
    return [Column(key, title, group, form) for key, title in titles.items()]


def flagged(words: str, low_mass: bool) -> str:
    return words + LOW_MASS if low_mass else words


def absent(reason: str | None, sources: Sequence[Source] = ()) -> Entry:
    return Entry(absent=reason, sources=sources)


def mean_of(sample: Sample, **more: Scalar) -> Entry:
    if not sample:
        return absent(sample.absent, sample.sources)
    more = {"n": sample.n, **more}
    return Entry(sample.mean, None, more, False, sample.low_mass, sources=sample.sources)


def mean_and_sd(sample: Sample, edges: Sequence[float] | None = None, /, **more: Scalar) -> Entry:
    """A mean with its standard deviation, to as many places as tell it from a rule's `edges`."""
    entry = mean_of(sample, sd=sample.sd, **more)
    form = f".{places_apart([sample.mean], edges or ())}f"
    text = f"{shown(sample.mean, form)} ± {sample.sd:{form}}"
    return replace(entry, text=text) if sample.n > 1 else entry


def tally(count: int, out_of: int, low_mass: bool = False) -> Entry:
    return Entry(count, f"{count} of {out_of}", {"out_of": out_of}, low_mass=low_mass)


def with_interval(found: Interval, form: str = ".2f", ends: str = ".2f") -> Entry:
    if not found:
        return absent(found.absent)
    text = f"{shown(found.value, form)} [{shown(found.low, ends)}, {shown(found.high, ends)}]"
    return Entry(found.value, text, {"low": found.low, "high": found.high}, False, found.low_mass)


def judged(entry: Entry, rule: Check) -> Entry:
    """A number that is bold if it meets one of the paper's rules, and says so if none applies."""
    why = WITHHELD.get(withheld_in([rule]) or "")
    return entry if entry.absent else replace(entry, bold=rule.met, withheld=why)


def by_the_rule(rule: Check) -> Entry:
    """What one of the paper's rules says. Yes and no are kept for verdicts."""
    return replace(entry_of(rule, MODEL), text="met" if rule.met else "not met")


def verdict_of(row: Verdict | None) -> Entry:
    if row is None:
        return absent(NOT_RUN)
    return Entry(row.verdict, bold=row.verdict == YES, low_mass=row.low_mass, sources=row.sources)


def passes(row: Verdict | None) -> Entry:
    """A verdict in a column whose CSV says true, false or nothing. Its details follow it there."""
    if row is None:
        return absent(NOT_RUN)
    value = None if row.verdict == UNTESTABLE else row.verdict == YES
    more = {"verdict": row.verdict, "test": row.test, "reason": row.reason}
    return replace(verdict_of(row), value=value, text=row.verdict, more=more)


def tested(row: Verdict | None, form: str = ".2f") -> Entry:
    """The estimate and the interval behind a verdict."""
    if row is None:
        return absent(NOT_RUN)
    if row.places > 2 and form.endswith(".2f"):
        form = form.replace("2", str(row.places))
    return replace(with_interval(row.interval, form, form.lstrip("+")), sources=row.sources)


def lettered(letters: dict[str, str], note: str) -> str:
    """A note's letter, new or from `letters`: a to z, and then aa, bb and so on."""
    turn, place = divmod(len(letters), len(ascii_lowercase))
    return letters.setdefault(note, ascii_lowercase[place] * (turn + 1))


def low_mass_note(settings: Analysis) -> str:
    return (
        f"Rests on a median legal mass below {settings.low_legal_mass:g}, or on "
        f"{settings.many_invalid:.0%} or more invalid replies. The number stands, but "
        "earns no verdict."
    )


def second_hand(anchors: Iterable[Anchor]) -> list[str]:
    marks = [anchor.second_hand for anchor in anchors]
    if not any(marks):
        return []
    return [f"{'The' if all(marks) else 'Some'} human values are second hand; see Table S4."]


def entry_of(given: Any, column: Column) -> Entry:
    if isinstance(given, Number | Check):
        value = None if given.absent else given.met if isinstance(given, Check) else given.value
        given = Entry(value, None, {}, False, given.low_mass, given.absent, sources=given.sources)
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
        form = f".{places_apart([value], ALPHAS, 3)}f" if value >= 0.001 else ".1e"
    text = format(value, form)
    if not text.strip("+-0.%"):  # what rounds to zero has no sign
        text = text.lstrip("+-")
    return text.replace("e-0", "e-").replace("-", "−")

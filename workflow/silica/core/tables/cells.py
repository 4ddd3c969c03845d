"""What a column's cells mean: text, numbers, missing values and ids, read in one way everywhere."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import polars as pl

from silica.core.tables.source import Value

# A cell has its `text`, and a `code` if the file stores a number or a labelled value there.
CELL = {"text": pl.String, "code": pl.String}
TEXT, CODE, KEY, NUMBER, AMBIGUOUS = map(pl.col, ("text", "code", "key", "number", "ambiguous"))
# A dash or "none" is left out, since it may as well mean 0.
BLANKS = ["", "na", "n/a", "n.a.", "#n/a", "#na", "#nv", "<na>", "nan", "null", "\\n", "."]
TRUTH = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
STORED = pl.col("stored")  # the code, as a number
BLANK = KEY.is_in(BLANKS)
FAILED = KEY.str.contains(r"^(#\D\S*[!?]|-?inf(inity)?)$")  # a calculation, as in #REF!
LABELLED = (CODE != "") & (CODE != TEXT)
NAMED = LABELLED & pl.col("shown").is_null()  # its label is a word, so its number is a raw code
# Three digits after the only mark: 1,250 is a little over one, or a little over a thousand.
THREE_DIGITS = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}%?$"
FORMS = {  # by decimal mark
    mark: rf"^[+-]?((\d+|[1-9]\d{{0,2}}([{other} '’]\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)"
    r"(e[+-]?\d+)?%?$"
    for mark, other in (".,", ",.")
}
UNSEEN = re.compile("[\0\u200b\ufeff]")


def tidied(text: str) -> str:
    """Tidy a cell's text to show to players. Workbooks and pandas store the number 7 as 7.0."""
    text = " ".join(UNSEEN.sub("", unicodedata.normalize("NFC", text)).split())
    return re.sub(r"^(-?\d+)\.0$", r"\1", text)


def plain(cell: Any) -> str:
    """Normalise a cell for comparison, ignoring letter case, spacing and Unicode form."""
    return " ".join(UNSEEN.sub("", unicodedata.normalize("NFKC", str(cell))).casefold().split())


def heading(cell: str) -> str:
    """Normalise a heading as `plain` does, and treat spaces, hyphens and underscores alike."""
    return re.sub(r"[ _-]+", "_", plain(cell).strip("\"'#* "))


def cells_of(texts: Sequence[str], codes: Sequence[str] | None = None) -> pl.Series:
    return pl.DataFrame([texts, codes or [""] * len(texts)], CELL, orient="col").to_struct()


class Column:
    """A column whose distinct cells are parsed once. `column[expression]` has a value per row."""

    def __init__(self, cells: pl.Series, decimal: str | None = None) -> None:
        rows = cells.struct.unnest()
        distinct = rows.unique(maintain_order=True).with_row_index("at")
        self._at = rows.join(distinct, on=list(CELL), maintain_order="left")["at"]
        keys = pl.Series([plain(text) for text in distinct["text"]], dtype=pl.String)
        distinct = distinct.with_columns(key=keys).with_columns(bare=_bare(KEY))
        self.mark = decimal or _proven_mark(distinct.filter(CODE != TEXT)["bare"])
        bare, stored = pl.col("bare"), CODE.cast(pl.Float64, strict=False)
        written = (_parsed(bare, mark) for mark in self.mark or FORMS)
        number = pl.coalesce("shown", bare.replace_strict(TRUTH, default=None), "stored")
        self.distinct = distinct.with_columns(
            stored=stored,
            shown=pl.when(CODE == TEXT).then(stored).otherwise(pl.coalesce(written)),
            ambiguous=bare.str.contains(THREE_DIGITS) & (CODE != TEXT) & (self.mark is None),
        ).with_columns(number=pl.when(number.is_finite()).then(number))

    def __getitem__(self, expression: pl.Expr) -> pl.Series:
        return self.distinct.with_columns(value=expression)["value"].gather(self._at)

    @cached_property
    def ids(self) -> pl.Series:
        """The column as ids of people, groups or nodes, so that 7, 007 and 7.0 are the same id."""
        number = pl.coalesce("stored", "shown")
        whole = (number == number.floor()) & (number.abs() < 1e15) & ~AMBIGUOUS
        named = pl.when(LABELLED).then(CODE.str.to_lowercase()).otherwise(KEY)
        # 3.1 and 3.10 are two names, and a code such as 12e3 is no number among other codes.
        if self.distinct.select((whole.fill_null(False) | BLANK).all()).item():
            return self[number.cast(pl.Int64, strict=False).cast(pl.String)]
        return self[named.str.replace(r"^0*(\d+?)(\.0)?$", "$1")]


def among(values: Iterable[Value]) -> pl.Expr:
    """Whether a cell is one of the values. A labelled cell matches its label and its code."""
    return pl.any_horizontal(False, *map(_equal, values)).fill_null(False)


def _equal(value: Value) -> pl.Expr:
    alike = KEY.eq(plain(value))
    if isinstance(value, str):
        return alike | (NAMED & CODE.str.to_lowercase().eq(plain(value)))
    if isinstance(value, bool):
        return alike | NUMBER.eq(float(value))
    return alike | pl.when(NAMED).then("stored").otherwise(NUMBER).eq(float(value))


def _bare(key: pl.Expr) -> pl.Expr:
    """Strip a cell of any currency, and of the quoting that stops a spreadsheet's reformatting."""
    text = key.str.replace(r"""^="(.*)"$|^'""", "$1")
    text = text.str.replace_all(r"([\d ])points?$|[$€£¥]", "$1").str.strip_chars()
    return text.str.replace(r"^[−–]|^- ", "-").str.replace(" %", "%")


def _proven_mark(texts: pl.Series) -> str | None:
    """The decimal mark that a column's numbers prove, if they agree."""
    point, comma = (texts.str.contains(form) for form in FORMS.values())
    proven = {".": (point & ~comma).any(), ",": (comma & ~point).any()}
    return max(proven, key=proven.__getitem__) if sum(proven.values()) == 1 else None


def _parsed(text: pl.Expr, mark: str) -> pl.Expr:
    digits = text.str.replace_all(rf"[^\de+\-{mark}]", "").str.replace(",", ".")
    divisor = pl.when(text.str.ends_with("%")).then(100).otherwise(1)
    return pl.when(text.str.contains(FORMS[mark])).then(
        digits.cast(pl.Float64, strict=False) / divisor
    )

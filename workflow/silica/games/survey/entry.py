"""An entry under `surveys`, and the conditions that it declares."""

import math
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import product
from typing import Annotated, Any, NamedTuple, Self

import polars as pl
from pydantic import AfterValidator, ConfigDict, Field, field_validator, model_validator

from silica.core.errors import SilicaError
from silica.core.reading import Strict, matching, suggestion
from silica.core.tables.cells import BLANK, FAILED, TEXT, Column, cells_of, plain
from silica.core.tables.source import Source
from silica.games.files import DataFile
from silica.games.guards import RESERVED
from silica.games.loading import KEY, KEY_RULE
from silica.games.survey.blanks import blanks_in, filled
from silica.games.survey.question import ALL, Question, Wording, texts_only

MAX_CONDITIONS = 10_000
MAX_SEEN = 100  # earlier answers in one prompt
# A question's name is also its measure's.
TAKEN = (*RESERVED, "generated", "unseen", "expected", "valid", "change", ALL)
Key = Annotated[str, AfterValidator(matching(KEY, KEY_RULE))]
Short = Annotated[str, Field(min_length=1, max_length=80)]
Fills = dict[str, Wording]  # by blank


class Condition(NamedTuple):
    key: str  # its levels joined by "-", or its id
    number: int  # from 1
    levels: dict[str, str]  # by factor, or by column


class ConditionTable(Source):
    file: Annotated[str, Field(max_length=1000)] = ""
    """A table with one row for each condition. Its columns fill the blanks of the same names."""
    rows: list[Fills] = []
    """The rows themselves, in place of a `file`."""
    id: Short
    """The column that names each condition, here and in people's data."""
    columns: tuple[str, ...] = ()
    """Further columns to read, for `effects`, a translation or a story."""
    may_publish: bool | None = None
    """Whether an archive holds the columns that are read."""

    @field_validator("rows", mode="before")
    @classmethod
    def _texts(cls, given: Any) -> Any:
        return texts_only(given)

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if bool(self.file) == bool(self.rows):
            raise ValueError("give either `file` or `rows`")
        return self


class Survey(Strict):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    title: Annotated[str, Field(min_length=1, max_length=200)]
    """The survey's name in tables and figures."""
    text: Wording = ""
    """What a respondent reads before each question, with blanks in braces."""
    factors: dict[Short, dict[Short, Fills]] = {}
    """The crossed factors, each with its levels. A level gives the text for the blank of the
    factor's name, or lines of `BLANK: text`. A plain list of levels gives their own names."""
    conditions: ConditionTable | None = None
    """A table of up to 10,000 conditions, in place of `factors`."""
    within: bool | tuple[str, ...] = False
    """Whether one respondent meets every condition, or the factors whose levels one meets."""
    counterbalance: bool = True
    """Whether each question is asked in every order of its options."""
    questions: Annotated[dict[Key, Question], Field(min_length=1, max_length=200)]
    """The questions by name, in the order in which they are asked."""

    @field_validator("factors", mode="before")
    @classmethod
    def _spelt_out(cls, given: Any) -> Any:
        if not isinstance(texts_only(given), dict):
            return given
        return {factor: _levels(str(factor), levels) for factor, levels in given.items()}

    @field_validator("within", mode="before")
    @classmethod
    def _listed(cls, given: Any) -> Any:
        if isinstance(given, bool):
            return given
        return list(map(str, given if isinstance(given, list | tuple) else [given]))

    @model_validator(mode="after")
    def _sound(self) -> Self:
        if self.factors and self.conditions:
            raise ValueError("give either `factors` or `conditions`")
        if (size := math.prod(map(len, self.factors.values()))) > MAX_CONDITIONS:
            raise ValueError(
                f"factors: {size:,} conditions are over {MAX_CONDITIONS:,}; take fewer"
            )
        for factor in self.within if isinstance(self.within, tuple) else ():
            if factor not in self.factors:
                hint = suggestion(factor, self.factors) if self.factors else "write true or false"
                raise ValueError(f"within: there is no factor '{factor}'; {hint}")
        for place, (name, question) in enumerate(self.questions.items()):
            if name in TAKEN or name.startswith("legal_mass"):
                raise ValueError(f"questions.{name}: that name is taken; choose another")
            earlier = list(self.questions)[:place]
            for seen in () if question.sees == ALL else question.sees:
                if seen not in earlier:
                    problem = f"'{seen}' is no earlier question; {suggestion(seen, earlier)}"
                    raise ValueError(f"questions.{name}.sees: {problem}")
        if not self.conditions:
            self._check_blanks()
        return self

    def _check_blanks(self) -> None:
        owners: dict[str, str] = {}
        for factor, levels in self.factors.items():
            for blank in next(iter(levels.values())):
                if (other := owners.setdefault(blank, factor)) != factor:
                    problem = f"{other} and {factor} both fill {{{blank}}}; leave it to one"
                    raise ValueError(f"factors: {problem}")
        texts = {"text": self.text} | {
            f"questions.{name}": "\n".join(question.texts)
            for name, question in self.questions.items()
        }
        inner = {f"factors.{f}.{level}.{b}": text for (f, level, b), text in self.fills.items()}
        nested = {blank for (_, _, blank), text in self.fills.items() if blanks_in(text)}
        for where, text in (texts | inner).items():
            for blank in blanks_in(text):
                if blank not in owners:
                    hint = f"{suggestion(blank, owners)} (for a brace itself, write two)"
                    raise ValueError(f"{where}: no factor fills in {{{blank}}}; {hint}")
                if where in inner and blank in nested:
                    raise ValueError(f"{where}: {{{blank}}} holds a blank itself; write it out")
        used = blanks_in(*texts.values(), *inner.values())
        for blank in (blank for blank in owners if blank not in used):
            problem = f"no text has the blank {{{blank}}}; put it in one, or remove it here"
            raise ValueError(f"factors.{owners[blank]}: {problem}")

    @property
    def fills(self) -> dict[tuple[str, str, str], str]:
        """The factors' texts, by factor, level and blank."""
        return {
            (factor, level, blank): text
            for factor, levels in self.factors.items()
            for level, fills in levels.items()
            for blank, text in fills.items()
        }

    @property
    def key_columns(self) -> tuple[str, ...]:
        """The columns that give a row's condition in people's data."""
        return (self.conditions.id,) if self.conditions else tuple(self.factors)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The columns that are read of the table of conditions."""
        if not (table := self.conditions):
            return ()
        texts = (text for question in self.questions.values() for text in question.texts)
        return tuple(dict.fromkeys([table.id, *blanks_in(self.text, *texts), *table.columns]))

    @cached_property
    def data_file(self) -> DataFile | None:
        if not (self.conditions and self.conditions.file):
            return None
        shared = self.conditions.model_dump(include=set(DataFile.model_fields))
        return DataFile.model_validate(shared | {"columns": self.columns})

    @cached_property
    def conditions_by_key(self) -> dict[str, Condition]:
        found: dict[str, Condition] = {}
        keys: set[str] = set()
        where = "conditions" if self.conditions else "factors"
        for number, levels in enumerate(self._rows(), 1):
            key = "-".join(levels[column] for column in self.key_columns)
            if plain(key) in keys or (self.conditions and not re.search(r"\w", key)):
                problem = (
                    f"the name '{key:.60}' of an earlier one" if plain(key) in keys else "no name"
                )
                raise SilicaError(f"{where}: condition {number} has {problem}; give each its own")
            found[key] = Condition(key, number, levels)
            keys.add(plain(key))
        return found

    def _rows(self) -> Iterator[dict[str, str]]:
        if not self.conditions:
            crossed = product(*self.factors.values())
            yield from (dict(zip(self.factors, levels, strict=True)) for levels in crossed)
            return
        try:
            rows = self.data_file.rows if self.data_file else self.conditions.rows
        except SilicaError as error:
            raise SilicaError(f"conditions: {error}") from None
        if len(rows) > MAX_CONDITIONS:
            problem = f"{len(rows):,} rows are over the limit of {MAX_CONDITIONS:,}"
            raise SilicaError(f"conditions: {problem}; choose some under `filter`")
        for number, row in enumerate(rows, 1):
            for column in (column for column in self.columns if column not in row):
                hint = suggestion(column, row)
                raise SilicaError(f"conditions.rows: row {number} has no '{column}'; {hint}")
        wordings = {text for question in self.questions.values() for text in question.wordings}
        for column in self.columns[1:]:
            _check_cells(column, [row[column] for row in rows], f"{{{column}}}" in wordings)
        yield from rows

    def values(
        self, condition: Condition, fills: Mapping[tuple[str, str, str], str]
    ) -> Mapping[str, str]:
        """What fills each blank. `fills` are the factors' texts, which a story may have changed."""
        if self.conditions:
            return condition.levels
        own = {
            blank: fills[factor, level, blank]
            for factor, level in condition.levels.items()
            for blank in self.factors[factor][level]
        }
        inner = {blank: filled(text, {}) for blank, text in own.items()}
        return {blank: filled(text, inner) for blank, text in own.items()}

    def between(self, condition: Condition) -> tuple[str, ...]:
        """What the conditions that one respondent meets have in common."""
        if isinstance(self.within, bool):
            return () if self.within else (condition.key,)
        return tuple(v for factor, v in condition.levels.items() if factor not in self.within)


def _check_cells(column: str, texts: list[str], is_an_option: bool) -> None:
    """Refuse a failed calculation, and a gap among numbers unless it withholds an option."""
    cells = Column(cells_of(texts))
    is_numeric = cells[BLANK | pl.col("shown").is_not_null()].all()
    gaps = cells[BLANK & (TEXT != "") if is_an_option else BLANK] & is_numeric
    for row in (cells[FAILED] | gaps).arg_true().head(1):
        problem = f"has {texts[row]!r:.40} under {column}; fill it in, or leave the row out"
        raise SilicaError(f"conditions: condition {row + 1} {problem}")


def _levels(factor: str, given: Any) -> dict[Any, Any]:
    """A factor's levels, each with its text by blank."""
    if isinstance(given, list) and not any(isinstance(level, dict | list) for level in given):
        given = {level: level for level in given} if len(set(given)) == len(given) else {}
    if not isinstance(given, dict) or len(given) < 2:
        raise ValueError(f"{factor}: give two or more different levels, as in `low: a text`")
    levels = {name: v if isinstance(v, dict) else {factor: v} for name, v in given.items()}
    blanks = {blank for fills in levels.values() for blank in fills}
    for place, (name, fills) in enumerate(levels.items()):
        for blank in sorted(map(str, blanks - {b for b, v in fills.items() if v is not None})):
            raise ValueError(f'{factor}.{name}: give a text for {{{blank}}}, or "" for none')
        if fills in list(levels.values())[:place]:
            raise ValueError(f"{factor}.{name}: an earlier level has the same texts; change one")
    return levels

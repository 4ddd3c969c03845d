"""A persona for each seat, drawn from a table through a template."""

import re
from functools import cached_property, lru_cache
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from silica.core.errors import SilicaError
from silica.core.files import digest
from silica.core.tables.cells import AMBIGUOUS, FAILED, KEY, among
from silica.core.tables.source import Source, stamp
from silica.core.tables.table import SET_DECIMAL, Table, read_table
from silica.games.files import DataFile

PLACE = re.compile(r"\{([^{}\n]+)\}")
MAX_PERSONA = 10_000  # characters


class Population(Source):
    template: Annotated[str, Field(max_length=MAX_PERSONA)]
    """The whole system turn, with the names of columns in braces. A person with no value in such a
    column is refused, unless `missing` lists the code, which leaves that person out."""
    split_by: Annotated[tuple[str, ...], Field(max_length=10)] = ()
    """Columns by which `own_seats` groups the results. Players need not be told them. Each has at
    most 12 values, or holds numbers and is cut into quartiles."""
    id: str | None = None
    """A column that names each person once. The record holds it as `persona_id`, and so does an
    archive, whatever `may_publish` says. Changing it plays the runs again."""
    games: tuple[str, ...] | None = None
    """The games that get a cell with this population. By default they are all that have a
    baseline."""
    may_publish: bool | None = None
    """Whether an archive may hold the columns that are read. No archive is made until you say. With
    `false`, reviewers need your file."""

    @model_validator(mode="after")
    def _names_a_column(self) -> Self:
        if not self.told:
            raise ValueError("`template` must name a column of the file in braces, such as {age}")
        return self

    @property
    def told(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(PLACE.findall(self.template)))

    @property
    def files(self) -> list[DataFile]:
        """The file as it is read: first the template's columns, then each other column alone."""
        untold = filter(None, (*self.split_by, self.id))
        return [self._reading(*self.told), *map(self._reading, untold)]

    @property
    def checksum(self) -> str:
        """A checksum of the template, the values that fill it, and any ids."""
        return digest([self.template.strip(), self.files[0].checksum, *self.ids])

    @cached_property
    def personas(self) -> list[str]:
        """Each person's system turn, in the order of the rows."""
        return [self._filled(row, number) for number, row in enumerate(self.files[0].rows, 1)]

    @cached_property
    def ids(self) -> list[str]:
        return self.column(self.id) if self.id else []

    def column(self, name: str) -> list[str]:
        return [row[name] for row in self._reading(name).rows]

    def _filled(self, row: dict[str, str], number: int) -> str:
        persona = PLACE.sub(lambda found: row[found[1]], self.template.strip())
        if len(persona) > MAX_PERSONA:
            problem = f"takes over {MAX_PERSONA:,} characters; shorten the row"
            raise SilicaError(f"{self.file}, person {number} {problem}")
        return persona

    def _reading(self, *columns: str) -> DataFile:
        shared: dict[str, Any] = self.model_dump(include=set(DataFile.model_fields))
        return _Columns(columns=columns, of=self, **shared)


class _Columns(DataFile):
    of: Population = Field(exclude=True)

    def table(self) -> Table:
        return _people(self.of, stamp(self.path))


@lru_cache(8)
def _people(population: Population, there: object) -> Table:
    told, ids = population.told, [population.id] if population.id else []
    table = read_table(population, [*told, *population.split_by], ids)
    table.drop(table.openings.str.starts_with("# "), "comment")
    for name in told:
        table.drop(table[name][among(population.missing)], f"no value in {name}")
    for name in told:
        fix = "fill it in, or list it under `missing` to leave such people out"
        table.refuse(name, table.absent(name), f"is missing; {fix}")
        table.refuse(name, FAILED | KEY.is_in(["-", "–"]), f"says nothing; {fix}")
    for name in population.split_by:
        table.refuse(name, AMBIGUOUS, SET_DECIMAL)
        table.refuse(name, FAILED, "is a failed calculation; correct it")
        if len(rows := (table.absent(name) & table.kept).arg_true()):
            table.notes.append(f"{len(rows):,} with no {name}, first at {table.place(rows[0])}")
    for name in ids:
        again = ~table.ids(name).set(~table.kept, None).is_first_distinct()
        table.refuse(name, again, "comes twice; give each person one row, or set `filter`")
    return table

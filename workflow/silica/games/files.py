"""A file that a study declares, so that what is read of it enters run identity and the archive."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, SerializationInfo, model_serializer

from silica.core.errors import SilicaError
from silica.core.files import digest
from silica.core.reading import read_small, read_stored
from silica.core.tables.formats import text_of
from silica.core.tables.source import Source, stamp
from silica.core.tables.table import Table, read_table

STORED = Path("anchors/inputs.json")  # what an archive holds in place of the files
MAX_ROWS = 100_000
Content = str | list[list[str]]  # a text, or the rows of the declared columns


class Stored(BaseModel):
    format_version: Literal[1] = 1
    # By `DataFile.key`. One that may not be published has its checksum alone.
    checksums: dict[str, str] = {}
    contents: dict[str, Content] = {}


class _Read(NamedTuple):
    content: Content
    checksum: str


class DataFile(Source):
    """A file that a game reads, as some columns of a table or else as text.

    As a game's parameter, it is part of each run's identity.
    """

    columns: tuple[str, ...] = ()
    may_publish: bool | None = None  # whether an archive holds what is read

    @property
    def rows(self) -> list[dict[str, str]]:
        """Each row's cells as text, by the declared columns."""
        if not self.columns:
            raise SilicaError(f"{self.file}: name its `columns` to read it as a table")
        return [dict(zip(self.columns, row, strict=True)) for row in self._read.content]

    @property
    def text(self) -> str:
        if not isinstance(content := self._read.content, str):
            raise SilicaError(f"{self.file}: give no `columns` to read it as text")
        return content

    @property
    def key(self) -> str:
        usual = {"file", "sheet", "columns", "encoding", "decimal", "may_publish"}
        further = self.model_dump(exclude=usual, exclude_defaults=True)
        return digest([self.file, self.sheet, self.columns, *filter(None, [further])])[:16]

    @property
    def checksum(self) -> str:
        """A checksum of the content that is read.

        Another column or a new way of saving the file leaves it as it is.
        """
        return self._read.checksum

    @property
    def _read(self) -> _Read:
        return _read(self, stamp(self.path), stamp(STORED))

    def table(self) -> Table:
        return read_table(self, self.columns)

    def from_file(self) -> Content:
        if not self.columns:
            text = unicodedata.normalize("NFC", text_of(read_small(self.path), self))
            return "\n".join(text.splitlines()).strip()
        (table := self.table()).require_rows("row")
        if table.kept.sum() > MAX_ROWS:
            raise SilicaError(f"{table.name} has over the limit of {MAX_ROWS:,} rows; take fewer")
        return list(map(list, zip(*map(table.texts, self.columns), strict=True)))

    @model_serializer(mode="wrap")
    def _as_recorded(self, usual: Any, info: SerializationInfo) -> Any:
        return {"checksum": self.checksum} if info.mode_is_json() else usual(self)


def files_in(value: Any) -> Iterator[DataFile]:
    """The files among a game's parameters, at any depth."""
    if isinstance(value, DataFile):
        yield value
    elif isinstance(value, BaseModel | tuple | list):
        for part in value:
            yield from files_in(part)


def for_archive(files: list[DataFile]) -> Stored:
    for file in files:
        if file.may_publish is None:
            raise SilicaError(
                f"{file.file}: where it is declared, say whether an archive may hold "
                f"{', '.join(file.columns) or 'its text'}. With `may_publish: false` reviewers "
                "need your file. Either way, the record's prompts hold what players were told."
            )
    kept_out = {file.key for file in files if not file.may_publish}
    return Stored(
        checksums={file.key: file.checksum for file in files},
        contents={file.key: file._read.content for file in files if file.key not in kept_out},
    )


@lru_cache(64)
def _read(declared: DataFile, there: object, archived: object) -> _Read:
    if there or not archived:
        content = declared.from_file()
    elif (content := read_stored(Stored, STORED).contents.get(declared.key, [])) == []:
        problem = "is not in the archive; ask the authors, and put it there"
        raise SilicaError(f"{declared.file} {problem}")
    return _Read(content, digest(content))

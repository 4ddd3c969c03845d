"""The keys that say how a table is read, for human data, populations and games alike."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from silica.core.reading import Strict

Value = bool | int | float | str


class Bounds(Strict):
    at_least: float | None = None
    at_most: float | None = None

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        if self.at_least is None and self.at_most is None:
            raise ValueError("give `at_least`, `at_most` or both")
        return self


def as_list(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [given]


def _listed(given: Any) -> Any:
    if not isinstance(given, dict):
        return given
    listed = {str(k): v if isinstance(v, dict | Bounds) else as_list(v) for k, v in given.items()}
    for column, kept in listed.items():
        if isinstance(kept, dict):
            try:
                Bounds.model_validate(kept)
            except ValueError:
                problem = "give a number for `at_least`, `at_most` or both, and no other key"
                raise ValueError(f"{column}: {problem}") from None
        elif isinstance(kept, list) and not (kept and all(isinstance(v, Value) for v in kept)):
            raise ValueError(f"{column}: write a number, a text in quotes, or a list of them")
    return listed


Filter = Annotated[dict[str, Bounds | list[Value]], BeforeValidator(_listed)]  # by column


class Source(Strict):
    """A file, and which of its rows count."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    file: Annotated[str, Field(min_length=1, max_length=1000)]
    """The file's path, from the study folder."""
    sheet: str | None = None
    """A workbook's sheet, or a table of R or z-Tree. By default it is the only one that has the
    column."""
    app: str | None = None
    """The app to read from oTree's all-apps export. By default it is the only one that has the
    column."""
    filter: Filter = {}
    """The rows to keep. Give each column a value, a list of values, or bounds such as `{at_least:
    2, at_most: 5}`."""
    missing: Annotated[list[Value], BeforeValidator(as_list)] = []
    """Further codes for no answer, such as `[-99, refused]`. They do not apply to ids."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark, if the file's numbers do not show it."""
    encoding: str | None = None
    """The text encoding, such as `cp1251`, if it is not UTF-8, UTF-16 or Windows-1252."""

    @property
    def path(self) -> Path:
        return Path(self.file.replace("\\", "/")).expanduser()

    def __hash__(self) -> int:
        """Hash the file's state too, since results are cached by the game that holds it."""
        return hash((self.file, stamp(self.path)))


def stamp(path: Path) -> tuple[Path, int, int] | None:
    """The file's path, size and time of last change, or None if there is no such file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return path.absolute(), status.st_size, status.st_ctime_ns

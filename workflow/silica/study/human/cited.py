"""The files of published numbers in `anchors/`. A study folder's copy takes a file's place."""

from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from silica.core.paths import HOME, locate
from silica.core.reading import M, Strict, read

Text = Annotated[str, Field(min_length=1)]


class Cited(Strict):
    """Where people's numbers come from."""

    citation: Text
    obtained: Text  # where this project read them
    second_hand: bool  # true unless they were read in the cited source itself


class CitedFile(Cited):
    version: Literal[1] = 1
    caveat: str = ""

    @property
    def credit(self) -> str:
        hand = "second hand, as this project has not opened the original: " * self.second_hand
        return f"People: {self.citation}; {hand}{self.obtained}. {self.caveat}".strip()


def with_shipped(kind: type[M], name: str) -> tuple[M, M, Path]:
    """The file that counts, the shipped one that it must resemble, and the first one's path."""
    path, shipped = locate(f"anchors/{name}.yaml"), HOME / f"anchors/{name}.yaml"
    shipped = shipped if shipped.is_file() else path
    return _read(kind, path, _content(path)), _read(kind, shipped, _content(shipped)), path


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


@cache
def _read(kind: Any, path: Path, content: bytes | None) -> Any:
    return read(kind, path)

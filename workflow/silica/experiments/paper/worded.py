"""Put settings into words, for readers of the deviations."""

import re
from typing import Self

from silica.core.meanings import meanings
from silica.study.study import Study


class Worded(str):
    """A setting as config spells it, which the CSV keeps, with words for readers."""

    words: str

    def __new__(cls, key: str, words: str) -> Self:
        worded = super().__new__(cls, key)
        worded.words = words
        return worded


def meaning_of(kind: type, key: str) -> str:
    return re.split(r"[.;](?: |$)", meanings(kind).get(key, key))[0]


def titled(study: Study, cell: str) -> str:
    found = study.declared[cell]
    return f"{found.game.title}: {found.title}"


def unstarred(patterns: str) -> Worded:
    """Put patterns of cells and conditions into words, such as "every baseline cell"."""
    words = re.sub(r"\*\.(\w+)", r"every \1 cell", patterns)
    words = re.sub(r"(?<![\w-])\*(?![\w-])", "all", words).replace("*", "any")
    return Worded(patterns, re.sub(r"\b([a-z_]+)\.(?=[a-z])", r"\1 ", words).replace("_", " "))

"""A chat template, reduced to what a browser can fill in.

Rendering every prompt of a study would take too long, and a browser has no Jinja. So the template
is rendered once around markers, which leaves a frame of fixed text and slots. A template is a
program and may treat some text specially; the prompts that a frame gets wrong are stored whole.
"""

import json
import re
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import product
from pathlib import Path
from typing import Any

import polars as pl
from jinja2 import Environment

from silica.core.errors import SilicaError
from silica.inference.chat import ChatFormat
from silica.record.runs import prompt_of, read_run
from silica.simulation.model import Decoding

Row = dict[str, Any]
Frame = list[str | tuple[str, bool, bool]]  # text, or (slot, trimmed at its start, at its end)

SLOTS = ("system", "user", "opening", "text")
COLUMNS = [*SLOTS, "index", "role", "options", "labels", "closing"]
SAMPLE = 8  # prompts of a cell that are rendered both ways, besides each role's first
# Private-use characters, between rare spaces that show whether the template trims the slot.
MARKED = "\u2001\ue000{}\ue001\u2002"
MARKER = re.compile("(\u2001?)\ue000(system|user|opening|text)\ue001(\u2002?)")


def shape_of(row: Row) -> str:
    """What decides a prompt's frame. `page/context.js` mirrors this and `Framer.filled`."""
    text = "none" if row["text"] is None else "some" if row["text"].strip() else "blank"
    return "".join("01"[bool(row[key])] for key in ("system", "opening", "options")) + text


class Framer:
    def __init__(self, chat: ChatFormat, decoding: Decoding) -> None:
        self.chat, self.decoding = chat, decoding

    def rendered(self, row: Row) -> str:
        """A row's whole prompt, as `context_of` gives it but with the template compiled once."""
        return self.chat.render(self.decoding.conversation(prompt_of(row), row["text"]))

    def filled(self, row: Row) -> str:
        parts = self.frames[shape_of(row)]
        return "".join(p if isinstance(p, str) else _trim(row[p[0]], *p[1:]) for p in parts)

    def fits(self, row: Row) -> bool:
        try:
            return shape_of(row) in self.frames and self.filled(row) == self.rendered(row)
        except SilicaError:
            return False

    @cached_property
    def frames(self) -> dict[str, Frame]:
        found = {}
        for row in _probes():
            try:
                found[shape_of(row)] = _cut(self.rendered(row))
            except SilicaError:  # the template refuses this shape, so no run holds it
                continue
        return found

    @cached_property
    def triggers(self) -> list[str]:
        """The template's own string constants that upset a frame when a prompt holds them."""
        tokens = Environment().lexer.tokenize(self.chat.template)
        words = {token.value for token in tokens if token.type == "string"} | {"<think>"}
        plain = next(_probes())
        return [
            word
            for word in sorted(words - {""})
            if not all(self.fits(plain | {slot: f"{word}x{word}"}) for slot in SLOTS)
        ]

    def suits(self, path: Path) -> bool:
        """Whether the frames reproduce a sample of the run's prompts that hold no trigger."""
        asked = self._asked(path).filter(~self._triggered)
        spread = asked.gather_every(max(1, asked.height // SAMPLE))
        sample = pl.concat([asked.unique("role", keep="first"), spread])
        return all(map(self.fits, sample.iter_rows(named=True)))

    def exceptions(self, path: Path, suited: bool) -> dict[int, str]:
        """By decision, the prompts of a run that the frames get wrong."""
        if suited and not self.triggers:
            return {}
        rows = self._asked(path).filter(self._triggered if suited else True).iter_rows(named=True)
        return {row["index"]: self.rendered(row) for row in rows if not self.fits(row)}

    @property
    def _triggered(self) -> pl.Expr:
        holds = pl.col(SLOTS).str.contains_any(self.triggers).fill_null(False)
        return pl.any_horizontal(holds) if self.triggers else pl.lit(False)

    def _asked(self, path: Path) -> pl.DataFrame:
        return read_run(path, COLUMNS)[0].drop_nulls("user")


def framer_for(provenance: dict[str, Any]) -> Framer | None:
    """The framer of a run's template. None if the run holds none, as when a server applied it."""
    if "chat" not in provenance:
        return None
    return _framer(json.dumps([provenance["chat"], provenance["decoding"]]))


@cache
def _framer(settings: str) -> Framer:
    chat, decoding = json.loads(settings)
    return Framer(ChatFormat(**chat), Decoding(**decoding))


def _probes() -> Iterator[Row]:
    """One row of each shape, the fullest first."""
    system, user, opening, text = map(MARKED.format, SLOTS)
    for values in product((system, ""), (opening, ""), ([0], []), (text, "", None)):
        row = dict(zip(("system", "opening", "options", "text"), values, strict=True))
        yield row | {"user": user, "labels": ["a"] * len(row["options"] or ()), "closing": ""}


def _cut(text: str) -> Frame:
    first, *rest = MARKER.split(text)
    frame: Frame = [first]
    for before, slot, after, fixed in zip(*[iter(rest)] * 4, strict=True):
        frame += [(slot, not before, not after), fixed]
    return list(filter(None, frame))


def _trim(text: str, start: bool, end: bool) -> str:
    text = text.lstrip() if start else text
    return text.rstrip() if end else text

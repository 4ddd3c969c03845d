"""The keys of `config/own.yaml`, which adds to what is shipped and copies none of it."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    field_validator,
    model_serializer,
    model_validator,
)

from silica.core.errors import SilicaError
from silica.core.reading import Strict, read_yaml, validate
from silica.core.tables.source import Filter, Source, Value, as_list
from silica.games.population import Population
from silica.study.cells import BASELINE, Declaration
from silica.study.claims import Claim, Title
from silica.study.designs import DeclaredEffect, Design, Key

CUSTOM_FILE = Path("config/own.yaml")
# The `needs` of targets that show custom work. Each is a tag on the cells that they read.
PREFIX = "own:"
GAMES, CELLS, BASELINES = "own:games", "own:cells", "own:baselines"
ANCHORS, CLAIMS, EFFECTS = "own:anchors", "own:claims", "own:effects"
CROSSINGS = "own:crossings"
PREDICTION = "own:prediction"
SEATS, POPULATIONS = "own:seats", "own:populations"
Text = Annotated[str, Field(min_length=1, max_length=10_000)]
Columns = Annotated[list[Text], BeforeValidator(as_list)]
# Archives find a file's summary by a hash of its keys, in this order.
DATA_ORDER = "file column sheet app filter scale summary values missing decimal encoding cluster"


class Persona(Strict):
    """A custom persona. What is left out is as in the neutral one."""

    role: Text | None = None
    outlook: Text | None = None
    aim: Text | None = None
    games: list[str] | None = None  # by default, every game that has persona cells


class Answers(Strict):
    """A column of people's answers."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    column: Text
    values: dict[Value, float | str] = {}  # what a cell stands for: a number, or an option's label


class Data(Source, Answers):
    """A file of individual decisions, and which of them make the anchor."""

    scale: Annotated[float, Field(gt=0)] | str = 1.0
    summary: Literal["mean", "distribution"] | None = None
    # The columns that together name a participant or group. With none, each row stands alone.
    cluster: Columns | None = None

    @model_serializer(mode="wrap")
    def _in_order(self, usual: Any) -> Any:
        dumped = usual(self)
        return {key: dumped[key] for key in DATA_ORDER.split() if key in dumped}

    @field_validator("scale", mode="before")
    @classmethod
    def _positive(cls, given: Any) -> Any:
        if isinstance(given, int | float) and not 0 < given < float("inf"):
            raise ValueError("write a number above 0, or the name of a column")
        return given


class DeclaredAnchor(Strict):
    """A custom anchor. One with a shipped anchor's name replaces it, and inherits omitted keys."""

    title: Title | None = None
    game: str | None = None
    measure: str | None = None  # by default the game's primary outcome
    cell: str = BASELINE
    design: str | None = None  # in place of `game` and `cell`: an anchor for each of its cells
    data: Data | None = None
    value: float | None = None
    range: tuple[float, float] | None = None
    distribution: dict[int, float] | None = None
    margin: float | None = None
    citation: Text
    doi: str | None = None
    evidence: Text | None = None
    second_hand: bool = False

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if [self.data, self.value, self.range, self.distribution].count(None) != 3:
            raise ValueError("give exactly one of `data`, `value`, `range` and `distribution`")
        if self.design and (self.game or self.cell != BASELINE or not self.data):
            raise ValueError("a `design` gives the game and cells; keep only `data` beside it")
        if self.design and self.data and self.data.cluster is None and not self.counts_choices:
            raise ValueError(
                "add `cluster` under `data`: the column that names the participant or the group, "
                "or [] if each row is another person's only decision"
            )
        return self

    @property
    def counts_choices(self) -> bool:
        return bool(self.distribution or (self.data and self.data.summary == "distribution"))


class DeclaredDecisions(Strict):
    """A file of individual decisions that models are to predict. Most keys name its columns."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    title: Title
    citation: Text
    game: str | None = None
    # By cell, a filter that chooses its rows. By default all rows are the baseline's.
    cells: Annotated[dict[str, Filter], Field(min_length=1)] = {BASELINE: {}}
    design: str | None = None  # in place of `game` and `cells`
    rules: dict[str, Any] = {}  # where people's differ from those cells'
    data: Data
    participant: Annotated[Columns, Field(min_length=1)]
    group: Columns = []  # by default each participant stands alone
    round: Text | None = None
    seat: Text | None = None
    role: str | None = None  # the game's role whose decisions the file holds
    given: dict[str, Text | Answers] = {}  # by role, the move of a player who has no row
    may_publish: bool = False  # whether an archive may hold the moves, without names

    @field_validator("data")
    @classmethod
    def _unscaled(cls, data: Data) -> Data:
        if data.scale != 1 or data.summary:
            raise ValueError("decisions are the game's own options; remove `scale` and `summary`")
        if data.cluster is not None:
            raise ValueError("`participant` and `group` give the clusters; remove `cluster`")
        return data

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if bool(self.game) == bool(self.design) or (
            self.design and "cells" in self.model_fields_set
        ):
            raise ValueError("give either `game`, with any `cells`, or `design`")
        return self

    def others(self, roles: Collection[str]) -> dict[str, Answers]:
        """The columns under `given`. Only a partner in the same role shares the file's `values`."""
        own = self.role or (next(iter(roles)) if len(roles) == 1 else None)
        return {
            role: Answers(column=given, values=self.data.values if role == own else {})
            if isinstance(given, str)
            else given
            for role, given in self.given.items()
        }


class CustomFile(Strict):
    version: Literal[1] = 1
    personas: dict[Key, Persona] = {}
    populations: dict[Key, Population] = {}
    framings: dict[str, dict[Key, Text]] = {}  # by game
    stories: dict[str, dict[Key, dict[str, Any]]] = {}  # by game
    cells: list[Declaration] = []
    designs: dict[Key, Design] = {}
    anchors: dict[Key, DeclaredAnchor] = {}
    effects: dict[Key, DeclaredEffect] = {}
    claims: dict[Key, Claim] = {}
    decisions: dict[Key, DeclaredDecisions] = {}

    @model_validator(mode="before")
    @classmethod
    def _without_empty_sections(cls, given: Any) -> Any:
        if isinstance(given, dict):
            return {key: value for key, value in given.items() if value is not None}
        return {} if given is None else given


def read_custom() -> CustomFile:
    if CUSTOM_FILE.exists():
        return validate(CustomFile, read_yaml(CUSTOM_FILE), CUSTOM_FILE)
    for near in (CUSTOM_FILE.with_suffix(".yml"), CUSTOM_FILE.with_suffix(".yaml.txt")):
        if near.exists():
            raise SilicaError(f"{near} is not read under that name; rename it to {CUSTOM_FILE}")
    return CustomFile()

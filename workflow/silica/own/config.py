"""The keys of `config/own.yaml`, which adds to what is shipped and copies none of it."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, field_validator, model_validator

from silica.errors import SilicaError
from silica.own.loading import KEY, KEY_RULE
from silica.study.cells import Declaration
from silica.study.reading import Strict, matching, read_yaml, validate

OWN = Path("config/own.yaml")
BASELINE = "baseline"
Key = Annotated[str, AfterValidator(matching(KEY, KEY_RULE))]
Text = Annotated[str, Field(min_length=1, max_length=10_000)]
Title = Annotated[str, Field(min_length=1, max_length=200)]
Value = bool | int | float | str


class Persona(Strict):
    """What is left out is as in the neutral persona."""

    role: Text | None = None
    outlook: Text | None = None
    aim: Text | None = None
    games: list[str] | None = None  # by default, every game that has persona cells


class Bounds(Strict):
    at_least: float | None = None
    at_most: float | None = None

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        if self.at_least is None and self.at_most is None:
            raise ValueError("give `at_least`, `at_most` or both")
        return self


class Data(Strict):
    """A file of individual decisions, and which of them make the anchor."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    file: Text
    column: Text
    sheet: str | None = None
    app: str | None = None  # in oTree's wide export
    filter: dict[str, Bounds | list[Value]] = {}
    scale: Annotated[float, Field(gt=0)] | str = 1.0
    summary: Literal["mean", "distribution"] | None = None
    values: dict[Value, float] = {}
    missing: list[Value] = []
    decimal: Literal[".", ","] | None = None
    encoding: str | None = None

    @field_validator("filter", mode="before")
    @classmethod
    def _listed(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        listed = {k: v if isinstance(v, dict | list) else [v] for k, v in given.items()}
        for column, kept in listed.items():
            if isinstance(kept, dict):
                validate(Bounds, kept, OWN, "anchors", "data", "filter", column)
            elif not (kept and all(isinstance(value, Value) for value in kept)):
                raise ValueError(f"{column}: write a number, a text in quotes, or a list of them")
        return listed

    @field_validator("scale", mode="before")
    @classmethod
    def _positive(cls, given: Any) -> Any:
        if isinstance(given, int | float) and not 0 < given < float("inf"):
            raise ValueError("write a number above 0, or the name of a column")
        return given


class DeclaredAnchor(Strict):
    """Under a shipped anchor's name it replaces that one, and takes over what it leaves out."""

    title: Title | None = None
    game: str | None = None
    measure: str | None = None  # by default the game's primary outcome
    cell: str = BASELINE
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
        return self


class Criterion(Strict):
    """The mean of a measure lies `above` or `below` a number, or is equivalent to an `anchor`."""

    anchor: str | None = None
    measure: str | None = None
    cell: str = BASELINE
    minus: str | None = None  # a cell whose mean is subtracted
    above: float | None = None
    below: float | None = None

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if self.anchor and self.model_fields_set != {"anchor"}:
            raise ValueError("`anchor` stands alone; remove the other keys")
        if not self.anchor and self.above is None and self.below is None:
            raise ValueError("give `above`, `below` or both, or else an `anchor`")
        if self.above is not None and self.below is not None and self.above >= self.below:
            raise ValueError("`above` must be less than `below`")
        return self

    @property
    def cells(self) -> list[str]:
        return [self.cell, *filter(None, [self.minus])]


class DeclaredClaim(Strict):
    """One key for each condition of the ladder. One that is left out is not tested."""

    title: Title
    game: str
    shown: Criterion
    stable: Criterion | None = None  # by default `shown`
    not_reversed: Criterion | None = None  # by default a shipped game's own test under C3
    equivalent: list[str] = []  # anchors; by default the one in `shown`
    mechanism: Criterion | None = None  # by default a shipped game's own

    @model_validator(mode="after")
    def _testable(self) -> Self:
        if self.stable and self.stable.cells != [BASELINE]:
            raise ValueError("`stable` is tested in every perturbation cell; remove its cells")
        if self.mechanism and (self.mechanism.anchor or self.mechanism.minus):
            raise ValueError("`mechanism` takes a `measure` with `above` or `below`")
        return self

    @property
    def criteria(self) -> dict[str, Criterion]:
        return {name: value for name, value in self if isinstance(value, Criterion)}


class OwnFile(Strict):
    version: Literal[1] = 1
    personas: dict[Key, Persona] = {}
    framings: dict[str, dict[Key, Text]] = {}  # by game
    stories: dict[str, dict[Key, dict[str, Any]]] = {}  # by game
    cells: list[Declaration] = []
    anchors: dict[Key, DeclaredAnchor] = {}
    claims: dict[Key, DeclaredClaim] = {}

    @model_validator(mode="before")
    @classmethod
    def _without_empty_sections(cls, given: Any) -> Any:
        if isinstance(given, dict):
            return {key: value for key, value in given.items() if value is not None}
        return {} if given is None else given


def read_own() -> OwnFile:
    if OWN.exists():
        return validate(OwnFile, read_yaml(OWN), OWN)
    for near in (OWN.with_suffix(".yml"), OWN.with_suffix(".yaml.txt")):
        if near.exists():
            raise SilicaError(f"{near} is not read under that name; rename it to {OWN}")
    return OwnFile()

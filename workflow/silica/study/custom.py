"""The keys of `config/own.yaml`, which adds to what is shipped and copies none of it."""

from collections.abc import Collection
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
from silica.core.paths import CUSTOM_FILE as CUSTOM_FILE
from silica.core.reading import Strict, read_yaml, validate
from silica.core.tables.source import Filter, Source, Value, as_list
from silica.games.population import Population
from silica.games.survey.entry import Survey
from silica.study.cells import BASELINE, Declaration
from silica.study.claims import Claim, Title
from silica.study.designs import DeclaredEffect, Design, Key

# The `needs` of targets that show custom work. Each is a tag on the cells that they read.
PREFIX = "own:"
GAMES, CELLS, BASELINES = "own:games", "own:cells", "own:baselines"
ANCHORS, CLAIMS, EFFECTS = "own:anchors", "own:claims", "own:effects"
CROSSINGS = "own:crossings"
PREDICTION = "own:prediction"
SURVEYS = "own:surveys"
TWINS, UNSURVEYED, COMPARED = "own:twins", "own:unsurveyed", "own:compared"
SEATS, POPULATIONS = "own:seats", "own:populations"
Text = Annotated[str, Field(min_length=1, max_length=10_000)]
Columns = Annotated[list[Text], BeforeValidator(as_list)]
Names = Annotated[list[str], BeforeValidator(as_list), Field(max_length=20)]
# Archives find a file's summary by a hash of its keys, in this order.
DATA_ORDER = "file column sheet app filter scale summary values missing decimal encoding cluster"


class Persona(Strict):
    """A custom persona. What is left out is as in the neutral one."""

    role: Text | None = None
    """The ROLE in "You are ROLE, OUTLOOK, and your aim is AIM." A part that you leave out is the
    neutral persona's."""
    outlook: Text | None = None
    """The OUTLOOK in that sentence."""
    aim: Text | None = None
    """The AIM in that sentence."""
    games: list[str] | None = None
    """The games that get a cell with this persona. By default they are all that have persona
    cells."""


class Answers(Strict):
    """A column of people's answers."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    column: Text
    """The column that holds one decision in each row. If the file has question texts, any column
    may be named by its question."""
    values: dict[Value, float | str] = {}
    """What the column's words or codes stand for: a number or an option's label, as in `{C: 1, D:
    0}` or `{1: accept, 2: reject}`. An option's own label needs no entry."""


class Data(Source, Answers):
    """A file of individual decisions, and which of them make the anchor."""

    scale: Annotated[float, Field(gt=0)] | str = 1.0
    """The largest possible value, or a column that holds it. Each answer is divided by it."""
    summary: Literal["mean", "distribution"] | None = None
    """Whether the anchor is the mean, as by default, or the distribution of whole-number choices. A
    distribution needs a measure that counts choices."""
    cluster: Columns | None = None
    """The column or columns that name a participant or, where people interact, a group. They give
    the mean its sampling error. Write `[]` if every row is another person's."""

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
    """The anchor's name in tables. A new anchor needs one."""
    game: str | None = None
    """The game that people played. A new anchor needs this, `design` or `survey`."""
    measure: str | None = None
    """The measure that is compared with the anchor. By default it is the game's primary outcome."""
    cell: str = BASELINE
    """The cell that is compared with the anchor."""
    design: str | None = None
    """A design, in place of `game` and `cell`. Each of its cells then gets an anchor."""
    survey: str | None = None
    """A survey, in place of `game`. Its `measure` is a question, or `QUESTION.OPTION` for an
    option's share. With `data`, each condition gets an anchor; a `value` is for the condition under
    `cell`, or else for all."""
    by: Columns | None = None
    """A survey's factors or columns, if an anchor is to pool the conditions that share them."""
    data: Data | None = None
    """A file of people's decisions. Give this, or else a published `value`, `range` or
    `distribution`."""
    value: float | None = None
    """A published mean."""
    range: tuple[float, float] | None = None
    """A published range, as its two ends."""
    distribution: dict[int, float] | None = None
    """Published shares, by choice."""
    margin: float | None = None
    """The equivalence margin around people's mean. Choose it before you see results. Without
    `cluster`, people's mean counts as exact."""
    citation: Text
    """The source of the data."""
    doi: str | None = None
    """The source's DOI."""
    evidence: Text | None = None
    """What the value rests on, such as the number of participants."""
    second_hand: bool = False
    """Whether you took the value from someone else's report of the source."""

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if [self.data, self.value, self.range, self.distribution].count(None) != 3:
            raise ValueError("give exactly one of `data`, `value`, `range` and `distribution`")
        if self.design and (self.game or self.cell != BASELINE or not self.data):
            raise ValueError("a `design` gives the game and cells; keep only `data` beside it")
        if self.survey:
            self._check_survey()
        elif self.by is not None:
            raise ValueError("`by` pools a survey's conditions; give a `survey`, or remove it")
        is_split = self.design or self.survey
        if is_split and self.data and self.data.cluster is None and not self.counts_choices:
            raise ValueError(
                "add `cluster` under `data`: the column that names the participant or the group, "
                "or [] if each row is another person's only decision"
            )
        return self

    def _check_survey(self) -> None:
        if self.game or self.design or (self.data and self.cell != BASELINE):
            raise ValueError("a `survey` gives the game and conditions; remove the other keys")
        if self.counts_choices or (self.data and self.data.scale != 1):
            raise ValueError(
                "a survey's anchor is a mean on the question's own scale; remove `scale`, and "
                "compare distributions under `decisions`"
            )

    @property
    def counts_choices(self) -> bool:
        return bool(self.distribution or (self.data and self.data.summary == "distribution"))


class DecisionData(Data):
    column: Annotated[str, Field(max_length=10_000)] = ""  # a survey has none


class QuestionColumn(Answers):
    """A column of people's answers to one of a survey's questions."""

    condition: str | None = None
    """The condition of all answers in this column, as its levels joined by `-`. By default a row's
    condition is read from the columns that are named like the factors."""


def _as_columns(given: Any) -> list[Any]:
    return [{"column": one} if isinstance(one, str | int) else one for one in as_list(given)]


QuestionColumns = Annotated[list[QuestionColumn], BeforeValidator(_as_columns), Field(min_length=1)]


class DeclaredDecisions(Strict):
    """A file of individual decisions that models are to predict. Most keys name its columns."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    title: Title
    """The data set's name in tables."""
    citation: Text
    """The source of the data."""
    game: str | None = None
    """The game that people played. Give this, `design` or `survey`."""
    cells: Annotated[dict[str, Filter], Field(min_length=1)] = {BASELINE: {}}
    """With `game`: a filter that chooses each cell's rows, as in `{baseline: {arm: 0}, c3: {arm:
    1}}`. By default all rows are the baseline's."""
    design: str | None = None
    """A design, whose levels' filters put each row in its cell."""
    survey: str | None = None
    """A survey, whose answers the file holds in a column for each question."""
    questions: dict[str, QuestionColumns] = {}
    """With `survey`: each question's column, as in `{trust: Q3}`, or a list of columns if each
    condition has its own. By default every question has a column of its own name."""
    rules: dict[str, Any] = {}
    """The game's parameters for your participants, where they differ from this study's."""
    data: DecisionData
    """The file, without `scale`, `summary` or `cluster`, and for a survey without `column`. A
    decision is an option's number or its label."""
    participant: Annotated[Columns, Field(min_length=1)]
    """The column or columns that tell people apart in the whole file."""
    group: Columns = []
    """The columns that together name one game, such as session, match and pair. A group keeps the
    same members throughout. In a survey it is the unit of sampling, such as a school. By default
    each participant stands alone."""
    round: Text | None = None
    """The column with the round, numbered as in the game. In a shipped one-shot game, each round is
    a game of its own. In a survey it gives the order of a person's rows."""
    seat: Text | None = None
    """The column with a player's number in the group, from 1, or from 0 if the file has a 0. By
    default players sit in the order of their ids."""
    role: str | None = None
    """The one role whose decisions the file holds. Where roles differ, give this or `seat`."""
    given: dict[str, Text | Answers] = {}
    """By role, the column with the move of a player who has no row, as in `{proposer: offer}` for a
    file of responders. The file's `values` apply only to a partner in the same role. To translate
    another column, write `{column: offer, values: {half: 5}}`."""
    twins: Names = []
    """One or more populations whose `id` column holds the ids under `participant`. Each person's
    twin then gets that person's persona, conditions and history."""
    unsurveyed: bool = False
    """Whether the members of those populations who are not in the file are also asked, in every
    condition of the survey."""
    prompts: Names = []
    """Cells of the game, such as `retold`, in whose wording the same decisions are also asked.
    `table_comparisons` compares each with the usual wording."""
    may_publish: bool = False
    """Whether an archive may hold every move. It has running numbers in place of ids, unless there
    are twins. No archive is made until this is true, and so is that of each population of twins."""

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
        given = self.model_fields_set
        forms = sum(map(bool, (self.game, self.design, self.survey)))
        if forms != 1 or (not self.game and "cells" in given):
            raise ValueError("give either `game`, with any `cells`, or `design`, or `survey`")
        others = ("rules", "seat", "role", "given") if self.survey else ("questions", "unsurveyed")
        for key in (key for key in others if key in given):
            raise ValueError(f"`{key}` is for a {'game' if self.survey else 'survey'}; remove it")
        if self.survey and self.data.column:
            raise ValueError("data.column: name a survey's columns under `questions` instead")
        if not (self.survey or self.data.column):
            raise ValueError("data.column is missing; name the column that holds the decisions")
        return self

    @model_validator(mode="after")
    def _joinable(self) -> Self:
        if self.twins and len(self.participant) > 1:
            raise ValueError("twins are found by one id; name a single column under `participant`")
        if self.unsurveyed and not self.twins:
            raise ValueError("`unsurveyed` needs a population; name one under `twins`")
        named = [*self.twins, *self.prompts]
        for name in (name for name in named if named.count(name) > 1):
            raise ValueError(f"'{name}' comes twice under `twins` and `prompts`; name it once")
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
    """The file's version."""
    surveys: dict[Key, Survey] = {}
    """Surveys and one-shot experiments by name. Each becomes a game of that name."""
    personas: dict[Key, Persona] = {}
    """Personas by name. Each becomes a design-level cell, `GAME.NAME`."""
    populations: dict[Key, Population] = {}
    """Tables of people by name, which give each seat a persona of its own."""
    framings: dict[str, dict[Key, Text]] = {}
    """By game and name, a paragraph that follows the rules. Each becomes a design-level cell."""
    stories: dict[str, dict[Key, dict[str, Any]]] = {}
    """By game and name, the passages that a cover story replaces. Each becomes a variant cell."""
    cells: list[Declaration] = []
    """Further cells, written as [the shipped ones](#cells) are, in the arm `representation`,
    `design`, `variant` or `priming`."""
    designs: dict[Key, Design] = {}
    """Factorial designs by name."""
    anchors: dict[Key, DeclaredAnchor] = {}
    """Human values by name. One with a shipped anchor's name replaces it in the paper's tables, and
    keeps its game, measure and margin."""
    effects: dict[Key, DeclaredEffect] = {}
    """Treatment effects by name."""
    claims: dict[Key, Claim] = {}
    """Claims to grade, by name."""
    decisions: dict[Key, DeclaredDecisions] = {}
    """Files of individual decisions for models to predict, by name."""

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

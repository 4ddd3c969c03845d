"""What people chose in each of a set of situations."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import polars as pl

from silica.experiments.people.questions import Asked, Prediction, Situation
from silica.games.population import Population
from silica.study.human.decisions import Decisions

# A row for each of people's decisions. `decision` numbers them, `line` is their place in the file,
# `situation` is a place in `Choices.situations`, and `person` is the twin's row in its population.
ROWS = pl.Schema(
    dict.fromkeys(("decision", "line", "participant", "cluster"), pl.Int64)
    | dict.fromkeys(("condition", "role"), pl.String)
    | dict.fromkeys(("round", "action", "situation", "person"), pl.Int64)
)


class Count(NamedTuple):
    """How often the people of one cluster took an option in a situation."""

    situation: int
    option: int
    cluster: int
    times: int


@dataclass(frozen=True, eq=False)
class Choices:
    name: str
    title: str
    situations: Sequence[Situation]
    counts: Sequence[Count]
    temperature: float  # the study's, in this game
    unit: str  # what a cluster is, in the plural
    notes: Sequence[str] = ()
    # Where nothing says who chose what: the number of people, each of whom met every situation.
    people: int | None = None
    file: Decisions | None = None  # where it is the study folder's own
    last_actions: Sequence[Hashable] = ()  # in the dilemma, both players', by situation
    game: str = ""  # the game or the survey in which people chose
    # By situation, its treatment. Without them, each situation is a condition of its own.
    conditions: Sequence[str] = ()
    studies: Sequence[str] = ()  # by situation, where the choices come from several studies
    has_ids: bool = True  # whether the clusters tell people apart within a condition
    rows: pl.DataFrame = field(default_factory=ROWS.to_frame)  # only a study folder's have any
    variants: Sequence["Choices"] = ()  # the same decisions, put to twins or in other words
    population: Population | None = None  # in the variant that twins answer
    unsurveyed: "Choices | None" = None  # the twins' questions, for people who have no row
    # By question, its options' names. A survey's prompt may show only a letter for each place.
    names: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @property
    def entry(self) -> str:
        """The name under `decisions`. A variant's own name is ENTRY+VARIANT."""
        return self.name.partition("+")[0]

    @property
    def variant(self) -> str:
        """The name of the twins' population or of the other wording. It is empty if neither."""
        return self.name.split("+")[1] if "+" in self.name else ""

    @property
    def twins(self) -> list["Choices"]:
        return [variant for variant in self.variants if variant.population]

    @property
    def every_set(self) -> list["Choices"]:
        """This set, its variants, and their questions for those who were not surveyed."""
        return [self, *self.variants, *filter(None, (twins.unsurveyed for twins in self.twins))]

    def label(self, situation: Situation, option: int) -> str:
        """Return the words for one of a situation's options."""
        if names := self.names.get(situation.role):
            return names[option]
        return situation.prompt.labels[situation.prompt.options.index(option)]

    def holding(self, situations: Sequence[Situation], rows: pl.DataFrame) -> Self:
        """Return a copy with these decisions, whose `situation` is a place in `situations`."""
        # In the order of their prompts, so that neither the rows' order nor names decide a run.
        order = sorted(range(len(situations)), key=lambda place: situations[place].prompt)
        place = pl.col("situation").replace_strict(order, range(len(order)))
        rows = rows.with_columns(place).select(ROWS.names()).cast(ROWS)
        counted = ["situation", "action", "cluster"]
        counts = rows.drop_nulls("action").group_by(counted).len().sort(counted)
        firsts = rows.group_by("situation").agg(pl.col("condition").min()).sort("situation")
        return replace(
            self,
            situations=[situations[place] for place in order],
            counts=list(map(Count._make, counts.iter_rows())),
            conditions=firsts["condition"].to_list(),
            rows=rows,
        )

    @cached_property
    def asked(self) -> Asked:
        return Asked(tuple(self.situations))

    @property
    def custom(self) -> bool:
        return self.file is not None

    @property
    def temperatures(self) -> list[float]:
        return list(dict.fromkeys([self.temperature, 1.0]))

    def key(self, temperature: float) -> str:
        """The key of the cell that asks these situations."""
        return f"{'own-' if self.custom else ''}{self.name}-{temperature:g}"

    def cell(self, temperature: float) -> str:
        return f"{Prediction.name}.{self.key(temperature)}"

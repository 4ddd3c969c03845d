"""What people chose in each of a set of situations."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from silica.experiments.people.questions import Asked, Prediction, Situation
from silica.study.human.decisions import Decisions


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

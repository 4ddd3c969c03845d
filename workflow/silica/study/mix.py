"""Several of a study's models in one game."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from silica.core.errors import SilicaError
from silica.core.files import digest
from silica.core.reading import Name, Strict, suggestion
from silica.games.seats import Members, players_in
from silica.inference.roster import Weights
from silica.study.cells import Cell
from silica.study.config import Model, Patterns, Runs

MAX_MEMBERS = 8  # all are in memory at once
Shares = dict[str, Annotated[float, Field(gt=0)]]


class MixEntry(Strict):
    """An entry under `models` that has `members`."""

    name: Name
    """The mix's name."""
    members: Annotated[Shares, Field(min_length=2, max_length=MAX_MEMBERS)]
    """Two to eight of the study's models, as a list or with shares. Shares become seats by
    Webster's method. All members are in memory at once, and must answer in the same way."""
    seats: Literal["random", "fixed"] = "random"
    """`random` deals the seats anew in each run. With `fixed` the first member takes the first
    seats, such as the proposer's, and the difference between members is not tested."""
    cells: Patterns = ["*"]
    """Patterns that narrow the study's cells. A cell in which a member would get no seat is left
    out."""
    runs: Runs = Runs()
    """Run counts that replace the study's for this mix."""

    @field_validator("members", mode="before")
    @classmethod
    def _equal_shares(cls, given: Any) -> Any:
        if isinstance(given, list):
            return {str(name): given.count(name) for name in given}
        return given


class Mix(Model):
    """Several models that play as one entry. It is in no table of the paper, and in no family."""

    players: tuple[Model, ...]
    members: Members

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        return self

    @property
    def member_models(self) -> tuple[Weights, ...]:
        return self.players

    @property
    def slug(self) -> str:
        return f"mix-{digest([player.slug for player in self.players])[:16]}"

    def fits(self, cell: Cell) -> bool:
        """Whether each member gets a seat."""
        seats = 0 if cell.strategy else len(players_in(cell.game))
        return set(self.members.lineup(seats)) == set(self.members.names)


def mix_of(entry: MixEntry, models: Mapping[str, Model], where: str) -> Mix:
    for name in entry.members.keys() - models.keys():
        raise SilicaError(f"{where}.members: '{name}' is no model here; {suggestion(name, models)}")
    first, *_ = players = tuple(models[name] for name in entry.members)
    for other in players:
        if (other.way, other.thinking) != (first.way, first.thinking):
            raise SilicaError(
                f"{where}.members: {first.name} and {other.name} answer in different ways, which "
                "would pass for a difference between them; give both one `answer` and `thinking`"
            )
    return Mix(
        name=entry.name,
        cells=entry.cells,
        runs=entry.runs,
        answer=first.way,
        thinking=first.thinking,
        players=players,
        members=Members(
            tuple(entry.members), tuple(entry.members.values()), entry.seats == "fixed"
        ),
    )

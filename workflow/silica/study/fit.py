"""The key `fit` in a model's entry, and what is known of the model that it makes."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from silica.core.reading import Name, Strict
from silica.study.cells import Cell

Unit = Literal["studies", "conditions", "participants"]
Sentence = Annotated[str, Field(min_length=1, max_length=2000)]
LABEL = "fitted"
ALL_DATA = (
    "all"  # the fold that leaves nothing out, and plays wherever people's data are not scored
)


class Fit(Strict):
    way: Literal["calibration", "personas", "adapter"]
    """What is fitted: a temperature and a bias for each option, the weights of a mixture of
    personas, or a LoRA adapter."""
    to: str
    """The choices that it is fitted to: an entry under `decisions`, or a shipped set that the
    section `people` asks about, such as `dilemma`."""
    name: Name | None = None
    """The fitted model's name, which must hold the word `fitted`. By default it is
    `MODEL-fitted-WAY`."""
    leave_out: Unit | None = None
    """What each fold leaves out. By default it is the first of these that the data have several
    of."""
    folds: Annotated[int, Field(ge=2, le=100)] = 10
    """The most folds. With no more units than this, each is left out in turn."""
    personas: Annotated[dict[Name, Sentence | None], Field(min_length=2, max_length=20)] | None = (
        None
    )
    """With `way: personas`: a list of shipped personas, or a sentence for each name. By default all
    are used: `selfish`, `fair`, `reciprocal`, `level_0`, `level_1` and `level_2`."""
    steps: Annotated[int, Field(ge=1, le=100_000)] = 80
    """With `way: adapter`: the steps of training in each fold."""
    cells: list[str] | None = None
    """Patterns for the cells that the fitted model plays, by default those of the entry. With `[]`
    it only predicts people's choices."""

    @field_validator("name")
    @classmethod
    def _says_so(cls, name: str | None) -> str | None:
        if name and LABEL not in name.casefold():
            raise ValueError(f"readers must see that it is fitted; write {name}-{LABEL}")
        return name

    @field_validator("personas", mode="before")
    @classmethod
    def _shipped_by_name(cls, given: Any) -> Any:
        return dict.fromkeys(map(str, given)) if isinstance(given, list) else given

    @model_validator(mode="after")
    def _keys_fit_the_way(self) -> Self:
        for key, way in (("personas", "personas"), ("steps", "adapter")):
            if self.way != way and getattr(self, key) != Fit.model_fields[key].default:
                raise ValueError(f"`{key}` applies only with `way: {way}`; remove it")
        return self

    def name_for(self, base: str) -> str:
        return self.name or f"{base}-{LABEL}-{self.way}"


@dataclass(frozen=True, eq=False)
class Fitted:
    """How a model was made from another."""

    settings: Fit
    base: str
    title: str  # of people's choices
    checksum: str  # of those choices, the folds and all settings; it is part of each run's identity
    leaves_out: Unit
    folds: Sequence[str]
    games: frozenset[str]  # the game in which people chose, and those built on the same rules
    asks_of_games: Collection[str]  # the cells that ask about anybody's choices in those games
    held_out: Mapping[str, Cell]  # by name, the cells that it answers out of fold
    unasked: Collection[str]  # the other cells on the same choices, which it does not play
    personas: Mapping[str, str]  # the sentence that each adds to the system prompt
    sources: Sequence[Cell]  # the base's cells that the fit reads: one, or one for each persona

    @property
    def cell(self) -> str:
        """The cell that asks about the choices to which it was fitted."""
        return next(iter(self.held_out))

    @property
    def to_own_file(self) -> bool:
        return self.held_out[self.cell].custom

    def is_of_its_game(self, cell: Cell) -> bool:
        return cell.game.name in self.games or cell.name in self.asks_of_games

    @property
    def described(self) -> str:
        """A sentence for the methods."""
        how = {
            "calibration": "a temperature and a bias for each option",
            "personas": f"the weights of a mixture of personas ({', '.join(self.personas)})",
            "adapter": f"a LoRA adapter, trained for {self.settings.steps} steps,",
        }[self.settings.way]
        return (
            f"It is {self.base} with {how} fitted to people's choices in “{self.title}”. Each of "
            f"those choices was predicted by one of {len(self.folds)} fits that left out whole "
            f"{self.leaves_out}, and everything else was played by a fit to all of them."
        )


def with_persona(system: str, sentence: str) -> str:
    return f"{system} {sentence}".strip()

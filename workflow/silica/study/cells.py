"""Cells, as `config/cells.yaml` declares them."""

import re
from dataclasses import dataclass, replace
from fnmatch import translate
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import field_validator

from silica.core.errors import SilicaError
from silica.core.reading import Name, Strict, read, suggestion, validate
from silica.games.apparatus import Apparatus
from silica.games.base import Game
from silica.games.catalogue import catalogue, shipped_games
from silica.games.files import DataFile, files_in
from silica.games.rehearsal import longest_run
from silica.games.seats import Members
from silica.games.strategies import Strategy, strategies

Arm = Literal[
    "baseline", "representation", "design", "variant", "priming", "opponent",
    "tipping", "schedule", "shuffled", "recognition", "classical",
]  # fmt: skip
Settings = dict[str, Any]
BASELINE = "baseline"


@dataclass(frozen=True)
class Cell:
    """One game under one set of rules and one apparatus."""

    key: str
    arm: str
    title: str
    game: Game
    apparatus: Apparatus
    strategy: Strategy | None = None  # plays the second seat in the opponent arm, else all seats
    audit: bool = False  # played for one of our audits, and kept out of the paper's tables
    apart: bool = False  # an experiment says who plays it, and a study's `cells` do not
    custom: bool = False  # added by the study folder, and kept out of the paper's tables
    new_game: bool = False  # custom, and its game has no other cells
    tags: frozenset[str] = frozenset()  # the `needs` by which targets on custom work read it
    members: Members | None = None  # in the task of a mix
    folds: tuple[str, ...] = ()  # where a fitted model is scored, the fold for each decision

    @property
    def name(self) -> str:
        return f"{self.game.name}.{self.key}"

    @property
    def part(self) -> str:
        """The name under which the cells of one game and arm are aggregated together."""
        return f"{self.game.name}.{'own_' if self.custom else ''}{self.arm}"

    @property
    def in_battery(self) -> bool:
        """Whether a study's `cells` can choose this cell."""
        return not (self.audit or self.apart)

    @property
    def most_decisions(self) -> int:
        """The most decisions that a model makes in one run."""
        if self.strategy and self.arm != "opponent":
            return 0
        return longest_run(self.game) // (2 if self.strategy else 1)

    def matches(self, *patterns: str) -> bool:
        """Whether a target with these `needs` reads this cell."""
        if self.name in patterns or not self.tags.isdisjoint(patterns):
            return True
        if self.audit and not self.custom:  # `*` must not bring it into a table of the paper
            return any(p in (self.part, f"*.{self.arm}") for p in patterns)
        return not self.custom and self.is_among(*patterns)

    def is_among(self, *patterns: str) -> bool:
        """Whether a pattern fits this cell's name, or its game and arm."""
        fits = _any_of(patterns).match
        return bool(fits(self.name) or fits(f"{self.game.name}.{self.arm}"))

    def in_language(self, language: str | None) -> "Cell":
        """The cell in a study of this language. One that names its own keeps that."""
        if language is None or self.apparatus.language:
            return self
        return replace(self, apparatus=self.apparatus.model_copy(update={"language": language}))

    @property
    def files(self) -> list[DataFile]:
        population = self.apparatus.population
        return [*files_in(self.game), *(population.files if population else ())]

    def is_classical(self, seat: int) -> bool:
        return self.strategy is not None and (self.arm != "opponent" or seat == 1)


@cache
def _any_of(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, patterns)) or "$.")  # of none, nothing fits


class Change(Strict):
    rules: Settings = {}
    """The game's parameters that differ from the baseline's."""
    apparatus: Settings = {}
    """The settings of the apparatus that differ from the baseline's."""


class Declaration(Change):
    """The same change in several games; a game may add changes of its own."""

    key: Name
    arm: Arm
    title: str
    games: dict[str, Change]
    strategy: Settings | None = None

    @field_validator("games", mode="before")
    @classmethod
    def _from_list(cls, games: Any) -> Any:
        return {str(game): {} for game in games} if isinstance(games, list) else games


class CellsFile(Strict):
    version: Literal[1] = 1
    cells: list[Declaration]


def game_named(name: str, source: object, field: str) -> type[Game]:
    if name in shipped_games():
        return shipped_games()[name]
    if name not in (known := catalogue()):
        raise SilicaError(f"{source}: {field}: no game '{name}'; {suggestion(name, known)}")
    return known[name]


def inherited(kind: type[Game], rules: dict[str, Settings]) -> Settings:
    """A study's rules for a game, on top of its rules for the games that this one extends."""
    names = [vars(parent).get("name", "") for parent in reversed(kind.__mro__)]
    return {key: value for name in names for key, value in rules.get(name, {}).items()}


def read_cells(path: Path, rules: dict[str, Settings]) -> dict[str, Cell]:
    return cells_from(read(CellsFile, path).cells, path, rules)


def cells_from(
    declarations: list[Declaration], path: Path, rules: dict[str, Settings]
) -> dict[str, Cell]:
    """The declared cells. A cell's rules win over the study's `rules`, and those over defaults."""
    cells: dict[str, Cell] = {}
    for declared in declarations:
        where = f"cells.{declared.key}"
        for name, change in declared.games.items():
            kind = game_named(name, path, f"{where}.games")
            settings = inherited(kind, rules) | declared.rules | change.rules
            cell = Cell(
                declared.key,
                declared.arm,
                declared.title,
                validate(kind, settings, path, where, "rules"),
                validate(
                    Apparatus, declared.apparatus | change.apparatus, path, where, "apparatus"
                ),
                _strategy(declared, kind, path),
            )
            if cells.setdefault(cell.name, cell) is not cell:
                raise SilicaError(f"{path}: {where}: {cell.name} is declared twice; rename one")
    return cells


def _strategy(declared: Declaration, game: type[Game], path: Path) -> Strategy | None:
    where = f"cells.{declared.key}.strategy"
    if (declared.strategy is None) == (declared.arm in ("opponent", "classical")):
        raise SilicaError(f"{path}: {where}: give one in the opponent and classical arms, only")
    if declared.strategy is None:
        return None
    settings = dict(declared.strategy)
    name = str(settings.pop("name", ""))
    fitting = {key: kind for key, kind in strategies().items() if game.name in kind.games}
    if name not in fitting:
        raise SilicaError(
            f"{path}: {where}.name: no strategy '{name}' plays {game.name}; "
            + suggestion(name, fitting)
        )
    return validate(fitting[name], settings, path, where)

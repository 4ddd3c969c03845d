"""A factorial design, and the effects between cells, as `config/own.yaml` declares them."""

import math
import re
from collections.abc import Collection, Mapping
from itertools import combinations, product
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from silica.core.reading import Strict, matching, suggestion
from silica.core.tables.source import Filter, as_list
from silica.games.base import is_unset
from silica.games.loading import KEY, KEY_RULE
from silica.games.survey.question import texts_only
from silica.study.cells import BASELINE, Change
from silica.study.claims import Title

MAX_CELLS = 64
MAX_KEY = 80  # characters, as in any cell's key
NUMBER = re.compile(r"\d+(\.\d+)?")
CROSSED = "crossed"  # the arm of an effect's cells under a perturbation
Key = Annotated[str, AfterValidator(matching(KEY, KEY_RULE))]
LEVEL_RULE = "up to 40 letters, digits, _ and ., starting with a letter or a digit"
LevelName = Annotated[str, AfterValidator(matching(r"[A-Za-z0-9][A-Za-z0-9_.]{0,39}", LEVEL_RULE))]


class Level(Change):
    title: Title | None = None
    """The level's name in tables."""
    filter: Filter | None = None
    """The level's rows in a data file. By default they are those in which the column with the
    factor's name holds the level's name. Factors may share a column, such as a treatment number."""


class Design(Strict):
    """A factorial design. Each combination of levels is a cell, named DESIGN-LEVEL-LEVEL."""

    game: str
    """The game that is played."""
    factors: Annotated[dict[LevelName, dict[LevelName, Level]], Field(min_length=1)]
    """Each factor's levels, by name. A name may hold letters, digits, `_` and `.`. A design has at
    most 64 cells, and no two factors may set the same thing."""
    titles: dict[str, Title] = {}
    """Other names for the factors in tables, as in `{delta: Chance of going on}`."""

    @field_validator("factors", mode="before")
    @classmethod
    def _named(cls, factors: Any) -> Any:
        if not (isinstance(factors, dict) and all(isinstance(v, dict) for v in factors.values())):
            raise ValueError(
                "give each factor's levels by name, as in `high: {rules: {reward: 4}}`"
            )
        for factor, levels in factors.items():
            if len(levels) < 2:
                raise ValueError(f"{factor}: give two or more levels")
            if any(isinstance(name, bool) for name in levels):
                raise ValueError(f'{factor}: put yes, no, on and off in quotes, as in "yes"')
            if len({str(name).casefold() for name in levels}) < len(levels):
                raise ValueError(f"{factor}: two levels differ in letter case alone; rename one")
        return {
            factor: {str(name): level or {} for name, level in levels.items()}
            for factor, levels in factors.items()
        }

    @model_validator(mode="after")
    def _crossable(self) -> Self:
        if (size := math.prod(map(len, self.factors.values()))) > MAX_CELLS:
            raise ValueError(f"it has {size:,} cells, and the limit is {MAX_CELLS}; split it")
        for factor in self.titles.keys() - self.factors.keys():
            raise ValueError(f"titles: no factor '{factor}'; {suggestion(factor, self.factors)}")
        for one, other in combinations(self.factors, 2):
            for setting in sorted(self._settings(one) & self._settings(other)):
                raise ValueError(f"{one} and {other} both set {setting}; leave it to one factor")
        return self

    def _settings(self, factor: str) -> set[str]:
        levels = self.factors[factor].values()
        return {setting for level in levels for setting in (*level.rules, *level.apparatus)}

    def cells(self, name: str) -> dict[str, dict[str, str]]:
        """Each cell's level of every factor, by the cell's key."""
        return {
            "-".join((name, *levels)): dict(zip(self.factors, levels, strict=True))
            for levels in product(*self.factors.values())
        }

    @property
    def filters(self) -> dict[str, dict[str, Filter]]:
        """By factor and level, what chooses its rows in a data file."""
        return {
            factor: {
                name: level.filter or {factor: [float(name) if NUMBER.fullmatch(name) else name]}
                for name, level in levels.items()
            }
            for factor, levels in self.factors.items()
        }

    def in_words(self, chosen: Mapping[str, str]) -> str:
        """A cell's levels, by their titles."""
        said = []
        for factor, level in chosen.items():
            name, title = self.titles.get(factor), self.factors[factor][level].title
            words = name or factor.replace("_", " "), title or level.replace("_", " ")
            said.append((": " if name or title else " ").join(words))
        return ", ".join(said)

    def weights(self, name: str, chosen: Mapping[str, list[str]]) -> dict[str, float]:
        return crossed_weights(self.factors, self.cells(name), chosen)


def crossed_weights(
    factors: Mapping[str, Collection[str]],
    cells: Mapping[str, Mapping[str, str]],
    chosen: Mapping[str, list[str]],
) -> dict[str, float]:
    """By cell, its weight in an effect. A factor that is not chosen is averaged over."""
    for factor, levels in chosen.items():
        if factor not in factors:
            raise ValueError(f"no factor '{factor}'; {suggestion(factor, factors)}")
        for level in levels:
            if level not in (known := factors[factor]):
                hint = suggestion(level, known)[:600]
                raise ValueError(f"{factor} has no level '{level}'; {hint}")
    shares = {f: dict.fromkeys(levels, 1 / len(levels)) for f, levels in factors.items()}
    shares |= {f: dict(zip(levels, (1, -1), strict=False)) for f, levels in chosen.items()}
    weights = {
        key: math.prod(shares[factor].get(level, 0) for factor, level in levels.items())
        for key, levels in cells.items()
    }
    return {key: weight for key, weight in weights.items() if weight}


class DeclaredEffect(Strict):
    """A difference between two cells, or between levels of a design's factors."""

    title: Title
    """The effect's name in tables."""
    game: str | None = None
    """The game, for an effect between two of its cells. Give one of `game`, `design`,
    `survey` and `anchor`."""
    design: str | None = None
    """A design, for the model's effect alone."""
    survey: str | None = Field(default=None, exclude_if=is_unset)  # frozen plans lack the key
    """A survey, for the model's effect alone."""
    anchor: str | None = None
    """The anchor of a design or a survey, which gives the measure and people's effect."""
    measure: str | None = None
    """The measure, if there is no anchor. By default it is the game's primary outcome."""
    cell: str | None = None
    """In place of `levels`: the key of the treated cell."""
    minus: str = BASELINE
    """The key of the cell that is subtracted from `cell`."""
    levels: dict[str, list[str]] = {}
    """By factor, a pair of levels for the first less the second, or one level to hold fixed. Two
    pairs make an interaction. A factor that you leave out is averaged over."""
    margin: Annotated[float, Field(gt=0)] | None = None
    """The largest gap from people's effect that counts as a match. Choose it before you see
    results."""

    @field_validator("levels", mode="before")
    @classmethod
    def _listed(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {str(f): list(map(str, as_list(named))) for f, named in texts_only(given).items()}

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if [self.game, self.design, self.survey, self.anchor].count(None) != 3:
            raise ValueError("give exactly one of `game`, `design`, `survey` and `anchor`")
        if bool(self.levels) == bool(self.model_fields_set & {"cell", "minus"}) or not (
            self.levels or self.cell
        ):
            raise ValueError("give either `levels`, or `cell` and `minus`")
        if self.levels and self.game:
            raise ValueError(
                "`levels` are a design's; give `design`, `survey` or `anchor` for `game`"
            )
        if self.anchor and self.measure:
            raise ValueError("the anchor gives the measure; remove `measure`")
        if self.margin and not self.anchor:
            raise ValueError("`margin` is for the gap from people's effect; give an `anchor`")
        sizes = {len(levels) for levels in self.levels.values()}
        if self.levels and not (2 in sizes and sizes <= {1, 2}):
            raise ValueError("`levels`: give some factor a pair, [A, B] for A less B, and no more")
        if self.cell == self.minus or any(len(set(v)) < len(v) for v in self.levels.values()):
            raise ValueError("it compares something with itself; name two different ones")
        return self


def crossed_key(key: str, perturbation: str) -> str:
    """The key of a cell under a perturbation. The baseline's is the perturbation itself."""
    return perturbation if key == BASELINE else f"{key}+{perturbation}"

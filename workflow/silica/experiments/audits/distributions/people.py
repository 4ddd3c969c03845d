"""Whole human distributions and paths, read from `anchors/distributions/`."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from silica.core.errors import SilicaError
from silica.core.reading import Strict
from silica.games.base import Game
from silica.study.human.cited import CitedFile, with_shipped

SCALES = ("pie", "endowment")  # the only rules that may differ from people's: we compare shares
PATHS = "public_goods"  # this file's values are means by round; the others' are weights by choice


class Observed(Strict):
    n: Annotated[int, Field(ge=1, le=10**9)]
    rules: dict[str, int | float | str]  # of the game that people played
    caveat: str = ""
    values: Annotated[
        dict[int, Annotated[float, Field(ge=0)]], Field(min_length=2, max_length=1001)
    ]


class Source(CitedFile):
    series: dict[str, Observed]


@dataclass(frozen=True)
class People:
    source: Source
    observed: Observed

    @property
    def at(self) -> np.ndarray:
        return np.array(sorted(self.observed.values))

    @property
    def values(self) -> np.ndarray:
        return np.array([self.observed.values[at] for at in self.at])

    @property
    def weights(self) -> np.ndarray:
        return self.values / self.values.sum()

    @property
    def scale(self) -> int:
        return scale_of(self.observed.rules)

    def obstacle(self, game: Game) -> str | None:
        """Why the game cannot be held against these people, if it cannot."""
        changed = [
            f"{key} is {getattr(game, key)}, and people's was {value}"
            for key, value in self.observed.rules.items()
            if key not in SCALES and getattr(game, key) != value
        ]
        return "; ".join(changed).replace("_", " ") or None

    def on(self, scale: int) -> np.ndarray:
        """Rescale people's choices to 0 to `scale` points, rounding each and splitting ties."""
        weights = np.zeros(scale + 1)
        for tie in (0, 1):
            nearest = (2 * self.at * scale + self.scale - tie) // (2 * self.scale)
            np.add.at(weights, nearest, self.weights / 2)
        return weights


def scale_of(rules: Any) -> int:
    """The pie or endowment of a game, or of a mapping of rules."""
    return next(int(value) for key, value in dict(rules).items() if key in SCALES)


def load_people(name: str) -> dict[str, People]:
    source, shipped, path = with_shipped(Source, f"distributions/{name}")
    for key, like in shipped.series.items():
        if key not in source.series:
            raise SilicaError(f"{path}: series.{key}: this key is required; add it")
        if fault := _fault(source.series[key], like, is_path=name == PATHS):
            raise SilicaError(f"{path}: series.{key}.{fault}")
    return {key: People(source, source.series[key]) for key in shipped.series}


def credit(*groups: People) -> str:
    """The citation, provenance and caveats of groups of people who share one source."""
    caveats = dict.fromkeys(people.observed.caveat for people in groups)
    return " ".join(filter(None, [groups[0].source.credit, *caveats]))


def other_stakes(what: str, people: People, game: Game | None) -> list[str]:
    """A note, where the study's pie or endowment is not people's."""
    if game is None or scale_of(game) == people.scale:
        return []
    return [
        f"{what}: the study has {scale_of(game)} points and people had {people.scale}. Shares are "
        "compared, though the stakes may matter."
    ]


def _fault(given: Observed, shipped: Observed, is_path: bool) -> str | None:
    rules, values = given.rules, given.values
    if rules.keys() != shipped.rules.keys():
        return f"rules: give exactly {', '.join(shipped.rules)}"
    for key in rules.keys() & {*SCALES, "rounds", "lowest"}:
        if not isinstance(value := rules[key], int) or not 1 <= value <= 1000:
            return f"rules.{key}: write a whole number from 1 to 1000"
    if is_path:
        if sorted(values) != list(range(1, int(rules["rounds"]) + 1)):
            return f"values: give one for each round from 1 to {rules['rounds']}"
        too_high = max(values.values()) > scale_of(rules)
        return "values: a mean exceeds the endowment" if too_high else None
    least = int(rules.get("lowest", 0))
    most = least + 9 if "lowest" in rules else scale_of(rules)
    if min(values) < least or max(values) > most:
        return f"values: write choices from {least} to {most}"
    return (
        "values: give two or more weights above 0" if sum(map(bool, values.values())) < 2 else None
    )

"""The representation factors crossed, in full or as a seeded sample."""

from collections.abc import Iterator
from functools import cache
from itertools import islice, product
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, get_args

from pydantic import Field

from silica.chance import Stream
from silica.errors import SilicaError
from silica.games.base import Game
from silica.prompts import prompter_for
from silica.prompts.apparatus import Apparatus
from silica.study.audits import Audit, played
from silica.study.cells import Cell
from silica.study.config import Model

if TYPE_CHECKING:
    from silica.study.study import Study

ARM = "multiverse"
Factor = Literal["names", "history", "summary", "order", "layout"]
Crossed = Literal[
    "dilemma", "public_goods", "punishment", "ultimatum",
    "dictator", "trust", "money_request", "naming",
]  # fmt: skip
PROBE_STEPS = 3  # enough for a history and for every role


class MultiverseAudit(Audit):
    name: ClassVar[str] = ARM

    # Those whose baseline a model plays. By default, the five that the paper perturbs.
    games: Annotated[list[Crossed], Field(min_length=1)] = [
        "dilemma", "public_goods", "ultimatum", "money_request", "naming",
    ]  # fmt: skip
    factors: Annotated[list[Factor], Field(min_length=1)] = list(get_args(Factor))
    specifications: Annotated[int, Field(ge=2)] | None = None  # per game; by default all
    runs: Annotated[int, Field(ge=2, le=10_000)] = 3  # one run could not tell noise from effect

    def check(self, study: "Study", where: str) -> None:
        for game in self.games if "games" in self.model_fields_set else ():
            if f"{game}.baseline" not in study.cells:
                raise SilicaError(f"{where}.games: no model plays {game}.baseline; add that cell")

    def plays(self, study: "Study", model: Model) -> Iterator[tuple[Model, Cell, int]]:
        for task in played(study, model, [f"{game}.baseline" for game in self.games]):
            for cell in self.cells_from(task.cell, study.config.seed):
                yield model, cell, self.runs

    def levels(self, baseline: Cell) -> dict[str, tuple[Any, ...]]:
        """The chosen factors that change what this game's players read, and their levels."""
        return {
            factor: _levels(factor)
            for factor in get_args(Factor)
            if factor in self.factors and _matters(baseline.game, baseline.apparatus, factor)
        }

    def cells_from(self, baseline: Cell, seed: int) -> list[Cell]:
        """The baseline's specification comes first, and a larger sample holds a smaller one."""
        levels = self.levels(baseline)
        if not levels:
            return []
        every = [
            baseline.apparatus.model_copy(update=dict(zip(levels, chosen, strict=True)))
            for chosen in product(*levels.values())
        ]
        order = Stream(seed, ARM, baseline.game.name).shuffled(every)
        order.sort(key=lambda apparatus: apparatus != baseline.apparatus)
        return [_cell(baseline.game, apparatus) for apparatus in order[: self.specifications]]


def _levels(factor: str) -> tuple[Any, ...]:
    return get_args(Apparatus.model_fields[factor].annotation) or (False, True)


def _cell(game: Game, apparatus: Apparatus) -> Cell:
    values = {factor: getattr(apparatus, factor) for factor in get_args(Factor)}
    changed = [
        factor if value is True else value
        for factor, value in values.items()
        if value != Apparatus.model_fields[factor].default
    ]
    title = ", ".join(changed).capitalize() or "Default"
    return Cell("-".join(["crossed", *changed]), ARM, title, game, apparatus, audit=True)


@cache
def _matters(game: Game, apparatus: Apparatus, factor: str) -> bool:
    """By the text alone: swapping numbers that a prompt gives as a range changes no word of it."""
    prompters = [
        prompter_for(game, apparatus.model_copy(update={factor: level}))
        for level in _levels(factor)
    ]
    for decisions in islice(game.play(Stream(ARM)), PROBE_STEPS):
        for decision in decisions:
            decision.action = decision.options[-1]
        if len({prompter.prompt(decisions[0])[:2] for prompter in prompters}) > 1:
            return True
    return False

"""The form of a claim that the ladder grades, whether it is the paper's or a study folder's."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from silica.core.reading import Strict
from silica.study.cells import BASELINE

Title = Annotated[str, Field(min_length=1, max_length=200)]


class Criterion(Strict):
    """The mean of a measure lies `above` or `below` a number, or is equivalent to an `anchor`.

    An `effect` may stand in the mean's place. Without bounds, it must match people's.
    """

    anchor: str | None = None
    effect: str | None = None
    measure: str | None = None
    cell: str = BASELINE
    minus: str | None = None  # a cell whose mean is subtracted
    above: float | None = None
    below: float | None = None

    def model_post_init(self, context: object) -> None:
        if self.anchor and self.model_fields_set != {"anchor"}:
            raise ValueError("`anchor` stands alone; remove the other keys")
        if self.effect and not self.model_fields_set <= {"effect", "above", "below"}:
            raise ValueError("an `effect` has its own measure and cells; remove those keys")
        if not (self.anchor or self.effect) and self.above is None and self.below is None:
            raise ValueError("give `above`, `below` or both, or else an `anchor` or an `effect`")
        if self.above is not None and self.below is not None and self.above >= self.below:
            raise ValueError("`above` must be less than `below`")

    @property
    def cells(self) -> list[str]:
        return [self.cell, *filter(None, [self.minus])]

    @property
    def matched(self) -> str | None:
        """The anchor or the effect that must be equivalent to people's, if that is the test."""
        return self.anchor or (self.effect if self.above is self.below is None else None)


class Claim(Strict):
    """One key for each condition of the ladder. One that is left out is not tested."""

    title: Title
    game: str
    shown: Criterion
    stable: Criterion | None = None  # by default `shown`
    not_reversed: Criterion | None = None  # by default a shipped game's test under C3
    equivalent: list[str] = []  # anchors and effects; by default the one in `shown`
    mechanism: Criterion | None = None  # by default a shipped game's mechanism

    @model_validator(mode="after")
    def _testable(self) -> Self:
        if self.stable and self.stable.cells != [BASELINE]:
            raise ValueError("`stable` is tested in every perturbation cell; remove its cells")
        if self.mechanism and (
            self.mechanism.anchor or self.mechanism.effect or self.mechanism.minus
        ):
            raise ValueError("`mechanism` takes a `measure` with `above` or `below`")
        return self

    @property
    def kind(self) -> str:
        return "level" if self.shown.anchor else "direction"

    @property
    def matched(self) -> list[str]:
        """The anchors and effects in which a model must be equivalent to people."""
        return self.equivalent or list(filter(None, [self.shown.matched]))

    @property
    def criteria(self) -> dict[str, Criterion]:
        return {name: value for name, value in self if isinstance(value, Criterion)}

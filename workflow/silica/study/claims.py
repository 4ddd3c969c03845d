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
    """An anchor to which the model must be equivalent. It takes no other key."""
    effect: str | None = None
    """An effect to test in place of a mean. Without `above` or `below`, it must match people's
    effect within its margin."""
    measure: str | None = None
    """The measure whose mean is tested. By default it is the game's primary outcome."""
    cell: str = BASELINE
    """The cell in which the mean is taken."""
    minus: str | None = None
    """A cell whose mean is subtracted."""
    above: float | None = None
    """The number that the whole interval must lie above."""
    below: float | None = None
    """The number that the whole interval must lie below."""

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
    """A claim, with one key for each condition of the ladder. One left out is not tested."""

    title: Title
    """The claim, as a sentence."""
    game: str
    """The game that the claim is about."""
    shown: Criterion
    """Tier 1: the test that shows the claim."""
    stable: Criterion | None = None
    """Tier 2: the test that must survive the perturbations. By default it is `shown`, if that is
    about the baseline or an effect."""
    not_reversed: Criterion | None = None
    """Tier 2: a test in a cell where the known result does not pay. By default it is a shipped
    game's test under C3."""
    equivalent: list[str] = []
    """Tier 3: the anchors and effects in which the model must match people. By default it is the
    one in `shown`."""
    mechanism: Criterion | None = None
    """Tier 3: a test that the model responds to others as people do. By default it is a shipped
    game's own."""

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

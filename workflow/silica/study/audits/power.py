"""`audits.power`: what the power table plans for. It plays nothing."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, ClassVar

from pydantic import Field

from silica.study.audits import Audit
from silica.study.cells import Cell
from silica.study.config import Model

if TYPE_CHECKING:
    from silica.study.study import Study

Shift = Annotated[float, Field(ge=0.001, le=1)]


class Power(Audit):
    name: ClassVar[str] = "power"

    shifts: Annotated[list[Shift], Field(min_length=1, max_length=5)] = [0.05, 0.10, 0.20]
    power: Annotated[float, Field(ge=0.5, le=0.99)] = 0.8
    comparisons: Annotated[int, Field(ge=1, le=1000)] = 1  # in the Holm family
    assurance: Annotated[float, Field(ge=0.6, le=0.99)] = 0.8  # of the limit on the pilot's SD

    def plays(self, study: "Study", model: Model) -> Iterator[tuple[Model, Cell, int]]:
        return iter(())

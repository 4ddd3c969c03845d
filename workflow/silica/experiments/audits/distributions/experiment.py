"""`audits.distributions`: the cycle and costless 11–20 games, and what counts as human."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from silica.experiments.audits.base import Audit
from silica.experiments.audits.distributions.request_variant import RequestVariant
from silica.study.analysis import Level
from silica.study.cells import Cell
from silica.study.config import Model
from silica.study.experiment import Play
from silica.study.study import Study

BASIC = "money_request.baseline"
FORMS = ("cycle", "costless")
Ratio = Annotated[float, Field(gt=1, le=100)]


class Distributions(Audit):
    name = "distributions"

    mean_margin: Level = 0.05
    """The largest gap in mean share that counts as people's mean."""
    spread_ratio: Ratio = 1.25
    """The largest ratio of SDs, either way, that counts as people's spread."""
    shift_ratio: Ratio = 2.0
    """The largest ratio of shifts, either way, that counts as shifting as people do."""

    def plays_of(self, study: Study, model: Model) -> Iterator[Play]:
        """Play both versions, if the model plays the basic game with which they are compared."""
        if basic := study.tasks.get((model.name, BASIC)):
            rules = dict(basic.cell.game) | study.config.games.get(RequestVariant.name, {})
            for form in FORMS:
                game = RequestVariant.model_validate(rules | {"form": form})
                title = f"11–20, {form} version"
                cell = Cell(form, self.name, title, game, basic.cell.apparatus, audit=True)
                yield model, cell, basic.runs

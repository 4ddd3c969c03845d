"""The `people` section of a study file, and the situations that each model is asked."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from silica.core.errors import SilicaError
from silica.core.files import digest
from silica.core.reading import suggestion
from silica.experiments.people import custom, shipped, sources
from silica.experiments.people.choices import Choices
from silica.experiments.people.questions import Prediction
from silica.games.apparatus import Apparatus
from silica.study.cells import BASELINE, Cell
from silica.study.config import Model
from silica.study.custom import PREDICTION, read_custom
from silica.study.experiment import Experiment, Play
from silica.study.study import Study

SELF_PLAY = "self_play"  # the arm of the histories that only the effects need


class People(Experiment):
    name = "people"
    title = "People as the yardstick"

    models: list[str] | None = None
    """The models that are asked; by default all. One that reasons first or generates is shown as
    absent."""
    rounds: Annotated[int, Field(ge=1, le=sources.ROUNDS)] = sources.ROUNDS
    """The dilemma's rounds that are asked about. 10 cost 3,223 prompts a model, 2 cost 200, and 1
    costs 56."""

    def check(self, study: Study, where: str) -> None:
        for model in self.models or ():
            if model not in study.models:
                hint = suggestion(model, study.models)
                raise SilicaError(f"{where}.models: '{model}' is not under `models`; {hint}")

    def deviations(self, study: Study) -> Iterator[tuple[str, str, str]]:
        whose = ", ".join(self.models) if self.models else "all models"
        yield "Prediction and treatment effects", "not in the plan", f"Added for {whose}"

    def plays(self, study: Study) -> Iterator[Play]:
        dilemma, ultimatum, unmet = self.choices(study)
        cells = [cell_for(c, t) for c in (ultimatum, dilemma) for t in c.temperatures]
        if unmet.situations:
            cells.append(cell_for(unmet, unmet.temperature, SELF_PLAY))
        for name in self.models or study.models:
            if (model := study.models[name]).way == "score":
                yield from ((model, cell, 1) for cell in cells)

    def choices(self, study: Study) -> tuple[Choices, Choices, Choices]:
        """The dilemma, the ultimatum and the unmet histories, in the words of the baselines."""
        dilemma, ultimatum = (
            study.declared[name].apparatus
            if (name := f"{game}.{BASELINE}") in study.declared
            else Apparatus()
            for game in ("dilemma", "ultimatum")
        )
        return (
            shipped.dilemma_choices(sources.dilemmas(), self.rounds, dilemma),
            shipped.ultimatum_choices(sources.responses(), ultimatum),
            shipped.unmet_choices(sources.dilemmas(), self.rounds, dilemma),
        )


class CustomDecisions(Experiment):
    """The files under `decisions` in config/own.yaml, for the models that play their cells."""

    name = "decisions"
    switch = "always"

    def plays(self, study: Study) -> Iterator[Play]:
        for choices, players in _custom(study):
            cells = [cell_for(choices, temperature) for temperature in choices.temperatures]
            yield from ((m, cell, 1) for m in players if m.way == "score" for cell in cells)

    def inputs(self, study: Study) -> dict[str, object]:
        return {f"decisions in {found.name}": found.counts for found in custom_choices(study)}


def custom_choices(study: Study) -> list[Choices]:
    return [choices for choices, _ in _custom(study)]


def _custom(study: Study) -> Iterator[tuple[Choices, list[Model]]]:
    for name in (added := read_custom()).decisions:
        cells = custom.cells_of(name, added, study.declared)
        players = [
            model
            for model in study.models.values()
            if any((model.name, cell.name) in study.tasks for cell in cells.values())
        ]
        if players:
            yield custom.choices_of(name, added, cells), players


def cell_for(choices: Choices, temperature: float, arm: str = Prediction.name) -> Cell:
    return Cell(
        choices.key(temperature),
        arm,
        f"{choices.title}, at temperature {temperature:g}",
        Prediction(asked=choices.asked, scored_against=digest([choices.counts, choices.notes])),
        Apparatus(temperature=temperature),
        audit=True,
        custom=choices.custom,
        tags=frozenset([PREDICTION] if choices.custom else []),
    )

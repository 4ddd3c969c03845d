"""The `people` section of a study file, and the situations that each model is asked."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import product
from typing import Annotated, Literal

from pydantic import Field

from silica.core.errors import SilicaError
from silica.core.files import digest
from silica.core.reading import suggestion
from silica.experiments.people import custom, shipped, sources
from silica.experiments.people.choices import Choices
from silica.experiments.people.questions import Prediction
from silica.experiments.people.survey_sources import (
    ALLOCATION,
    MANY_LABS,
    allocations,
    replications,
)
from silica.games.apparatus import Apparatus
from silica.games.files import DataFile
from silica.record.runs import read_provenance
from silica.study.cells import BASELINE, Cell
from silica.study.config import Model
from silica.study.custom import COMPARED, PREDICTION, TWINS, UNSURVEYED, read_custom
from silica.study.experiment import Experiment, Play
from silica.study.human.cited import CitedFile
from silica.study.study import LAST_OF_VERSION_1, Study

SELF_PLAY = "self_play"  # the arm of the histories that only the effects need
# How a shipped survey's file is read, and how it becomes choices.
Shipped = tuple[Callable[[], CitedFile], Callable[..., Choices]]
SURVEYS: dict[str, Shipped] = {
    ALLOCATION: (allocations, shipped.allocation_choices),
    MANY_LABS: (replications, shipped.many_labs_choices),
}


class People(Experiment):
    name = "people"
    title = "People as the yardstick"

    models: list[str] | None = None
    """The models that are asked; by default all. One that reasons first or generates is shown as
    absent."""
    dilemma_models: list[str] | None = None
    """The models that are asked about the dilemma; by default all that are asked. The dilemma
    takes most of the time."""
    rounds: Annotated[int, Field(ge=1, le=sources.ROUNDS)] = sources.ROUNDS
    """The dilemma's rounds that are asked about. 10 cost 3,223 prompts a model, 2 cost 200, and 1
    costs 56."""
    surveys: list[Literal["allocation", "many_labs_2"]] | None = None
    """The shipped surveys that are asked, at 156 and 44 prompts a model. By default both are, but
    a record that release 0.1.0 made is left as it is."""

    def check(self, study: Study, where: str) -> None:
        for key, named, known in (
            ("models", self.models, study.models),
            ("dilemma_models", self.dilemma_models, self.models or study.models),
        ):
            for model in named or ():
                if model not in known:
                    hint = suggestion(model, known)
                    raise SilicaError(f"{where}.{key}: '{model}' is not under `models`; {hint}")

    def deviations(self, study: Study) -> Iterator[tuple[str, str, str]]:
        whose = ", ".join(self.models) if self.models else "all models"
        yield "Prediction and treatment effects", "not in the plan", f"Added for {whose}"

    def inputs(self, study: Study) -> dict[str, object]:
        files = {name: read() for name, (read, _) in self._surveys(study).items()}
        return {f"shipped survey {name}": file.model_dump_json() for name, file in files.items()}

    def plays(self, study: Study) -> Iterator[Play]:
        dilemma, ultimatum, unmet, *surveys = self.choices(study)
        players = _scored(study.models[name] for name in self.models or study.models)
        tags = [COMPARED] * (len(players) > 1)
        asked = (ultimatum, dilemma, *surveys)
        cells = [(c, cell_for(c, t, tags=tags)) for c in asked for t in c.temperatures]
        if unmet.situations:
            cells.append((dilemma, cell_for(unmet, unmet.temperature, SELF_PLAY)))
        for model, (about, cell) in product(players, cells):
            is_left_out = self.dilemma_models is not None and model.name not in self.dilemma_models
            if not (about is dilemma and is_left_out):
                yield model, cell, 1

    def choices(self, study: Study) -> list[Choices]:
        """The dilemma, the ultimatum, the dilemma's unmet histories, and then the surveys.

        The games are in the words of their baselines. The surveys have only their English.
        """
        dilemma, ultimatum = (
            study.declared[name].apparatus
            if (name := f"{game}.{BASELINE}") in study.declared
            else Apparatus()
            for game in ("dilemma", "ultimatum")
        )
        plain = Apparatus(temperature=dilemma.temperature)
        return [
            shipped.dilemma_choices(sources.dilemmas(), self.rounds, dilemma),
            shipped.ultimatum_choices(sources.responses(), ultimatum),
            shipped.unmet_choices(sources.dilemmas(), self.rounds, dilemma),
            *(choices(read(), plain) for read, choices in self._surveys(study).values()),
        ]

    def _surveys(self, study: Study) -> dict[str, Shipped]:
        if self.surveys is None:
            return {} if study.is_version_1 or _predates_surveys(study) else SURVEYS
        return {name: SURVEYS[name] for name in SURVEYS if name in self.surveys}


def _predates_surveys(study: Study) -> bool:
    """Whether release 0.1.0 played `people` in this record, and no survey was asked since.

    Such a record must rebuild with no model. Superseded runs count, so that playing a cell again
    does not change the study while it runs.
    """
    runs = study.folders.results / "runs"
    if any(any(runs.glob(f"*/{Prediction.name}.{name}-*")) for name in SURVEYS):
        return False
    for path in runs.glob(f"*/{Prediction.name}.ultimatum-1/**/*.parquet"):
        with suppress(SilicaError):
            if read_provenance(path)["silica"] == LAST_OF_VERSION_1:
                return True
    return False


class CustomDecisions(Experiment):
    """The files under `decisions` in config/own.yaml, for the models that play their cells."""

    name = "decisions"
    switch = "always"

    def plays(self, study: Study) -> Iterator[Play]:
        for choices, players in _custom(study):
            tags = [COMPARED] * (len(_scored(players)) > 1 or bool(choices.variants))
            cells = [
                cell_for(asked, temperature, tags=[*tags, *_tags_of(asked)])
                for asked in choices.every_set
                for temperature in asked.temperatures
            ]
            yield from ((model, cell, 1) for model in _scored(players) for cell in cells)

    def files(self) -> list[DataFile]:
        added = read_custom()
        named = {name for entry in added.decisions.values() for name in entry.twins}
        return [
            f for name, found in added.populations.items() if name in named for f in found.files
        ]

    def inputs(self, study: Study) -> dict[str, object]:
        every = (found for plain in custom_choices(study) for found in (plain, *plain.twins))
        return {f"decisions in {found.name}": found.counts for found in every}


def _scored(models: Iterable[Model]) -> list[Model]:
    return [model for model in models if model.way == "score"]


def _tags_of(choices: Choices) -> list[str]:
    if not choices.population:
        return []
    return [TWINS] if choices.counts else [UNSURVEYED]


@lru_cache(4)
def custom_choices(study: Study) -> list[Choices]:
    """Return each entry's decisions as they are put with no persona. These hold their variants."""
    return [choices for choices, _ in _custom(study)]


def _custom(study: Study) -> Iterator[tuple[Choices, list[Model]]]:
    for name in (added := read_custom()).decisions:
        cells = custom.cells_of(name, added, study.declared)
        playing = {m for m, cell in study.tasks if any(cell == c.name for c in cells.values())}
        players = [
            model
            for model in study.models.values()
            if (model.fitted.base if model.fitted else model.name) in playing
        ]
        if players:
            yield custom.choices_of(name, added, study.declared), players


def cell_for(
    choices: Choices, temperature: float, arm: str = Prediction.name, tags: Iterable[str] = ()
) -> Cell:
    return Cell(
        choices.key(temperature),
        arm,
        f"{choices.title}, at temperature {temperature:g}",
        Prediction(asked=choices.asked, scored_against=digest([choices.counts, choices.notes])),
        Apparatus(temperature=temperature),
        audit=True,
        custom=choices.custom,
        tags=frozenset([*tags, *[PREDICTION] * choices.custom]),
    )

"""The models that `fit` adds to a study, and the cells in which they are asked."""

from collections.abc import Iterator
from dataclasses import replace

from silica.core.errors import SilicaError
from silica.core.files import digest
from silica.core.reading import suggestion
from silica.experiments.fitting.recipe import RECIPE
from silica.experiments.people.choices import Choices
from silica.experiments.people.experiment import SELF_PLAY, People, cell_for, custom_choices
from silica.experiments.people.folds import Folds
from silica.games.apparatus import words_beside
from silica.games.catalogue import catalogue
from silica.study.cells import Cell
from silica.study.config import Model
from silica.study.experiment import Experiment, Play
from silica.study.fit import Fit, Fitted, with_persona
from silica.study.study import Study

PERSONAS = "personas"  # the arm of the cells in which a mixture's personas are asked


class Fitting(Experiment):
    name = "fitting"
    switch = "always"
    model_rules = ("fit_fold",)

    def made_from(self, study: Study, model: Model, where: str) -> Iterator[Model]:
        for settings in model.fit:
            try:
                _check(model, settings)
                fitted = _fitted(study, model, settings)
            except SilicaError as error:
                raise SilicaError(f"{where}.fit.{error}") from None
            yield model.as_fitted(fitted)

    def plays(self, study: Study) -> Iterator[Play]:
        for model in study.models.values():
            if fitted := model.fitted:
                yield from ((model, cell, 1) for cell in fitted.held_out.values())
                yield from ((study.models[fitted.base], cell, 1) for cell in fitted.sources)

    def inputs(self, study: Study) -> dict[str, object]:
        return {f"fit of {n}": m.fitted.checksum for n, m in study.models.items() if m.fitted}

    def doubts(self, study: Study, model: str, cell: str) -> Iterator[str]:
        if study.models[model].is_fitted_to(cell.partition(".")[0]):
            yield "It was fitted to people's choices in this game, so playing like them is no test."


def folds_for(study: Study, settings: Fit) -> Folds:
    return Folds(_chosen(_all_choices(study), settings), settings, study.config.seed)


def _all_choices(study: Study) -> list[Choices]:
    people = People.of(study)
    return [*(people.choices(study) if people else ()), *custom_choices(study)]


def _chosen(every: list[Choices], settings: Fit) -> Choices:
    by_name = {choices.name: choices for choices in every if choices.counts}
    if settings.to not in by_name:
        hint = f"{suggestion(settings.to, by_name)}\n" if by_name else ""
        raise SilicaError(
            f"to: the study asks about no choices named '{settings.to}'; {hint}an entry under "
            "`decisions` needs its cells among the study's, and a shipped set needs `people: {}`"
        )
    return by_name[settings.to]


def _check(model: Model, settings: Fit) -> None:
    if model.way != "score":
        raise SilicaError("way: a fit needs probabilities; write `answer: score` in the entry")
    is_trainable = model.backend.has_weights and not (model.is_gguf or model.adapter)
    if settings.way == "adapter" and not is_trainable:
        raise SilicaError(
            "way: an adapter is trained on a model's original weights, and not on a server, a GGUF "
            "or another adapter; give their `repository` or folder, or write `calibration`"
        )


def _fitted(study: Study, model: Model, settings: Fit) -> Fitted:
    every = _all_choices(study)
    folds = Folds(choices := _chosen(every, settings), settings, study.config.seed)
    held_out = [_in_folds(*folds.held_out())]
    for unmet in every:  # effects need the histories that nobody met, from the same folds
        if unmet.name == f"{choices.name}_unmet" and unmet.situations and not choices.custom:
            held_out.append(_in_folds(unmet, folds.of_situations(unmet), SELF_PLAY))
    personas, games = _personas(settings), _related(choices.game)
    sources = [_told(choices, name, sentence) for name, sentence in personas.items()]
    if settings.way == "calibration":
        sources = [cell_for(choices, choices.temperature)]
    how = [settings.way, personas, *([RECIPE, settings.steps] if settings.way == "adapter" else [])]
    asked = [[situation.prompts for situation in choices.situations], choices.conditions]
    counts = [(count, folds.of(count)) for count in choices.counts]
    return Fitted(
        settings=settings,
        base=model.name,
        title=choices.title,
        checksum=digest([how, asked, counts, choices.temperature, study.config.seed, model.format]),
        leaves_out=folds.leaves_out,
        folds=folds.names,
        games=games,
        asks_of_games={cell for other in every if other.game in games for cell in _cells(other)},
        held_out={cell.name: cell for cell in held_out},
        unasked=_cells(choices) - {held_out[0].name},
        personas=personas,
        sources=sources,
    )


def _cells(choices: Choices) -> set[str]:
    """All cells that ask about these choices: at each temperature, of twins, and in other words."""
    return {one.cell(temperature) for one in choices.every_set for temperature in one.temperatures}


def _in_folds(choices: Choices, folds: list[str], *arm: str) -> Cell:
    situations = zip(choices.situations, folds, strict=True)
    by_decision = tuple(fold for situation, fold in situations for _ in situation.prompts)
    return replace(cell_for(choices, choices.temperature, *arm), folds=by_decision)


def _personas(settings: Fit) -> dict[str, str]:
    if settings.way != "personas":
        return {}
    shipped = words_beside(__file__, "personas.yaml")
    given = settings.personas or shipped
    for name, sentence in given.items():
        if not (sentence or name in shipped):
            raise SilicaError(f"personas: '{name}' has no sentence; {suggestion(name, shipped)}")
    return {name: sentence or shipped[name] for name, sentence in given.items()}


def _told(choices: Choices, persona: str, sentence: str) -> Cell:
    """The cell that asks one persona. Two fits may give one name different sentences."""
    situations = [s.told(with_persona(s.prompt.system, sentence)) for s in choices.situations]
    name, title = f"{choices.name}-{persona}-{digest(sentence)[:6]}", f"{choices.title}, {persona}"
    told = replace(choices, name=name, title=title, situations=situations)
    return cell_for(told, choices.temperature, PERSONAS)


def _related(game: str) -> frozenset[str]:
    """A game, with those that extend it or that it extends, such as public goods and punishment."""
    kinds = catalogue()
    if (kind := kinds.get(game)) is None:
        return frozenset([game])
    return frozenset(n for n, k in kinds.items() if issubclass(k, kind) or issubclass(kind, k))

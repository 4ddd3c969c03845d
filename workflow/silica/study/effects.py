"""The effects that a study folder declares, each as weights on the means of cells."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from silica.core.errors import SilicaError
from silica.core.reading import suggestion
from silica.games.survey.game import Contrast
from silica.study.cells import BASELINE
from silica.study.custom import CUSTOM_FILE, CustomFile, DeclaredAnchor
from silica.study.designs import DeclaredEffect, Design
from silica.study.surveys import Grouping, grouping, require_few


@dataclass(frozen=True)
class PlannedEffect:
    title: str
    game: str
    measure: str | None  # None: the primary outcome
    weights: dict[str, float]  # by a cell's key
    anchor: str | None
    margin: float | None
    # A survey's conditions share one cell. So its effect is a measure of that cell, and these are
    # the weights on its groups of conditions.
    contrast: Contrast | None = None
    groups: dict[str, float] | None = None


def planned_effects(added: CustomFile) -> dict[str, PlannedEffect]:
    planned = {}
    for name, declared in added.effects.items():
        with _blaming(f"effects.{name}"):
            planned[name] = _planned(name, declared, added)
    return planned


def anchored_groups(name: str, anchor: DeclaredAnchor) -> Grouping:
    """The groups of a survey's conditions in which an anchor has a value."""
    with _blaming(f"anchors.{name}"):
        by = [] if not anchor.data and anchor.cell == BASELINE else anchor.by
        groups = grouping(str(anchor.survey), anchor.measure, by)
        if anchor.data or by == []:
            return require_few(groups)
        if (key := anchor.cell) not in groups.members:
            hint = suggestion(key, groups.members)[:600]
            raise ValueError(f"cell: {anchor.survey} has no condition '{key}'; {hint}")
        return groups._replace(members={key: groups.members[key]})


def survey_contrasts(added: CustomFile) -> dict[str, list[Contrast]]:
    """By survey, the further measures that its anchors and effects need."""
    found: dict[str, dict[str, Contrast]] = {name: {} for name in added.surveys}
    for name, anchor in added.anchors.items():
        if anchor.survey:
            groups = anchored_groups(name, anchor)
            for key in filter(None, groups.members):
                made = groups.contrast(groups.measure_in(key), {key: 1})
                if found[anchor.survey].setdefault(made.name, made) != made:
                    problem = f"another anchor has another group called '{key}'; rename a level"
                    raise SilicaError(f"{CUSTOM_FILE}: anchors.{name}.by: {problem}")
    for effect in planned_effects(added).values():
        if effect.contrast:
            found[effect.game][effect.contrast.name] = effect.contrast
    return {name: list(contrasts.values()) for name, contrasts in found.items()}


@contextmanager
def _blaming(field: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise SilicaError(f"{CUSTOM_FILE}: {field}: {error}") from None


def design_named(name: str, added: CustomFile, field: str) -> Design:
    if name not in added.designs:
        hint = suggestion(name, added.designs)
        raise SilicaError(f"{CUSTOM_FILE}: {field}: no design '{name}'; {hint}")
    return added.designs[name]


def _in_survey(key: str, given: DeclaredEffect, survey: str, groups: Grouping) -> PlannedEffect:
    weights = (
        groups.weights(given.levels) if given.levels else {given.cell or "": 1.0, given.minus: -1.0}
    )
    for group in sorted(weights.keys() - groups.members.keys()):
        hint = suggestion(group, groups.members)[:600]
        raise ValueError(f"the survey {survey} has no condition '{group}'; {hint}")
    _check_margin(given, *groups.question.limits)
    contrast = groups.contrast(f"{groups.measure}:effect {key}", weights)
    return PlannedEffect(
        given.title,
        survey,
        contrast.name,
        {BASELINE: 1},
        given.anchor,
        given.margin,
        contrast,
        weights,
    )


def _check_margin(given: DeclaredEffect, low: float = 0, high: float = 1) -> None:
    if given.margin and given.margin > (most := 2 * (high - low)):
        raise ValueError(f"margin: write it on the measure's own scale, as at most {most:g}")


def _planned(key: str, given: DeclaredEffect, added: CustomFile) -> PlannedEffect:
    if given.survey:
        groups = grouping(given.survey, given.measure, list(given.levels) or None)
        return _in_survey(key, given, given.survey, groups)
    anchor = added.anchors.get(given.anchor or "")
    if anchor and anchor.survey and anchor.data:
        return _in_survey(key, given, anchor.survey, anchored_groups(str(given.anchor), anchor))
    _check_margin(given)
    game, name, measure = given.game or "", given.design, given.measure
    if given.anchor:
        fitting = {n: a for n, a in added.anchors.items() if a.design and not a.counts_choices}
        if given.anchor not in fitting:
            surveyed = (n for n, a in added.anchors.items() if a.survey and a.data)
            hint = suggestion(given.anchor, [*fitting, *surveyed])
            raise ValueError(f"'{given.anchor}' is no anchor of a `design`'s means; {hint}")
        name, measure = fitting[given.anchor].design, fitting[given.anchor].measure
    weights = {given.cell or "": 1.0, given.minus: -1.0}
    if name:
        design = design_named(name, added, f"anchors.{given.anchor}" if given.anchor else "effects")
        game, cells = design.game, design.cells(name)
        weights = design.weights(name, given.levels) if given.levels else weights
        for cell in sorted(weights.keys() - cells.keys()):
            raise ValueError(f"the design {name} has no cell '{cell}'; {suggestion(cell, cells)}")
    return PlannedEffect(given.title, game, measure, weights, given.anchor, given.margin)

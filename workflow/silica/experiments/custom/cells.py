"""The cells that a study folder adds: those of its games, and of its personas and other words."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from silica.core.errors import SilicaError
from silica.core.paths import HOME, locate
from silica.core.reading import read, suggestion, validate
from silica.experiments.custom.splits import check_splits
from silica.games.apparatus import Apparatus, wording
from silica.games.base import Game, ancestor_of
from silica.games.catalogue import catalogue
from silica.games.prompter import prompter_for
from silica.games.words import Plain
from silica.simulation.conformance import STYLES, require_conformance, trials
from silica.study.cells import (
    BASELINE,
    Cell,
    CellsFile,
    Declaration,
    Settings,
    cells_from,
    game_named,
    inherited,
)
from silica.study.config import StudyFile
from silica.study.custom import CUSTOM_FILE, CustomFile

LEVELS = ("representation", "design")
ARMS = (*LEVELS, "variant", "priming")
# A shipped cell that changes only these makes sense in any game.
GENERAL = {"persona", "layout", "temperature", "order"}
WORDED = {"persona": "design", "framing": "design", "story": "variant"}  # and their cells' arms


TALK = Declaration.model_validate(
    {"key": "talk", "arm": "variant", "title": "Cheap talk", "rules": {"talk": 32}}
    | {"games": ["dilemma", "public_goods"]}
)


def with_offered(added: CustomFile, config: StudyFile) -> CustomFile:
    """Add the cells of cheap talk if the study spells them out. `*` stays the paper's grid."""
    named = any(pattern.endswith(f".{TALK.key}") for pattern in config.cells)
    if not named or any(declared.key == TALK.key for declared in added.cells):
        return added
    return added.model_copy(update={"cells": [*added.cells, TALK]})


def fault(where: str, message: str | SilicaError) -> SilicaError:
    return SilicaError(f"{CUSTOM_FILE}: {where}: {message}")


def custom_cells(
    added: CustomFile, shipped: dict[str, Cell], rules: dict[str, Settings]
) -> dict[str, Cell]:
    cells: dict[str, Cell] = {}
    for kind in _games_without_cells():
        game = validate(kind, inherited(kind, rules), kind.source_file or kind.name)
        cells |= {cell.name: cell for cell in cells_of(game)}
    baselines = {c.game.name: c for c in (shipped | cells).values() if c.key == BASELINE}
    takers = {c.game.name for c in (shipped | cells).values() if c.apparatus.persona != "neutral"}
    personas = [game for game in baselines if game in takers]
    for where, cell in (*_worded(added, baselines, personas), *_declared(added, baselines, rules)):
        if cell.name in shipped or cell.name in cells:
            raise fault(where, f"there is a cell {cell.name} already; rename yours")
        baseline = baselines[cell.game.name]
        try:
            cell = replace(
                cell, custom=True, new_game=baseline.new_game, apparatus=with_words(added, cell)
            )
            if not differs(cell, baseline):
                raise SilicaError(f"{cell.name} has the baseline's rules and prompts; remove it")
        except SilicaError as error:
            raise fault(where, error) from None
        cells[cell.name] = cell
    return cells


def _games_without_cells() -> list[type[Game]]:
    """The folder's games, and any file in games/shipped/ that the shipped cells do not name."""
    named = {game for d in read(CellsFile, HOME / "config/cells.yaml").cells for game in d.games}
    return [
        kind
        for name, kind in catalogue().items()
        if name not in named and not kind.__module__.startswith("silica.experiments.")
    ]


def cells_of(game: Game) -> list[Cell]:
    """A baseline, and each perturbation that changes what the game's players get."""
    baseline = Cell(BASELINE, BASELINE, "Baseline", game, Apparatus(), custom=True, new_game=True)
    require_conformance(baseline, thorough=False)
    if game.source_file and (parent := ancestor_of(type(game))):
        return _cells_as_in(parent, baseline)
    general = [
        replace(baseline, key=d.key, arm=d.arm, title=d.title, apparatus=Apparatus(**d.apparatus))
        for d in read(CellsFile, locate("config/cells.yaml")).cells
        if d.arm in LEVELS and not d.rules and d.apparatus and d.apparatus.keys() <= GENERAL
    ]
    worded = [
        *(_cell(baseline, "framing", name) for name in game.framings),
        *(_cell(baseline, "story", name) for name in game.stories),
    ]
    keys = [cell.key for cell in (baseline, *general, *worded)]
    for cell in worded:
        if keys.count(cell.key) > 1:
            raise SilicaError(f"{game.source_file}: two cells are called '{cell.key}'; rename one")
        if not differs(cell, baseline):
            raise SilicaError(
                f"{game.source_file}: the {cell.title} changes no prompt; remove it or reword it"
            )
    return [baseline, *(cell for cell in general if differs(cell, baseline)), *worded]


def _cells_as_in(parent: type[Game], baseline: Cell) -> list[Cell]:
    """The cells of the shipped game that this one extends, and those of its further words."""
    game = baseline.game
    cells = []
    for declared in read(CellsFile, locate("config/cells.yaml")).cells:
        if declared.arm not in ARMS or parent.name not in declared.games:
            continue
        change = declared.games[parent.name]
        rules = dict(game) | declared.rules | change.rules
        changed = validate(type(game), rules, game.source_file, "cells", declared.key)
        put = Apparatus(**declared.apparatus | change.apparatus)
        if put.story in ("canonical", *game.stories) and put.framing in (
            "canonical",
            *game.framings,
        ):
            cell = replace(baseline, key=declared.key, arm=declared.arm, title=declared.title)
            cells.append(replace(cell, game=changed, apparatus=put))
    framings = [_cell(baseline, "framing", n) for n in game.framings if n not in parent.framings]
    stories = [_cell(baseline, "story", n) for n in game.stories if n not in parent.stories]
    return [baseline, *(cell for cell in (*cells, *framings, *stories) if differs(cell, baseline))]


def differs(cell: Cell, baseline: Cell) -> bool:
    def told(each: Cell) -> Iterator[object]:
        yield each.game.model_dump(), each.apparatus.temperature
        for style in STYLES:
            moves = trials(each, style=style)[0].moves
            yield [move.prompt[:3] for move in moves if move.prompt]  # the text alone

    return any(one != other for one, other in zip(told(cell), told(baseline), strict=True))


def baseline_of(game: str, baselines: dict[str, Cell], where: str) -> Cell:
    game_named(game, CUSTOM_FILE, where)
    if game not in baselines:
        raise fault(where, f"{game} has no baseline; {suggestion(game, baselines)}")
    return baselines[game]


def _cell(baseline: Cell, setting: str, name: str) -> Cell:
    title = f"{name.replace('_', ' ').capitalize()} {setting}"
    apparatus = baseline.apparatus.model_copy(update={setting: name})
    return replace(baseline, key=name, arm=WORDED[setting], title=title, apparatus=apparatus)


def _worded(
    added: CustomFile, baselines: dict[str, Cell], personas: list[str]
) -> Iterator[tuple[str, Cell]]:
    for name, persona in added.personas.items():
        where = f"personas.{name}"
        if name in wording()["personas"]:
            raise fault(where, "a shipped persona has that name; rename yours")
        for game in personas if persona.games is None else persona.games:
            yield where, _cell(baseline_of(game, baselines, f"{where}.games"), "persona", name)
    for name, population in added.populations.items():
        where = f"populations.{name}"
        if name in wording()["personas"] or name in added.personas:
            raise fault(where, "a persona has that name; rename the population")
        for game in baselines if population.games is None else population.games:
            cell = _cell(baseline_of(game, baselines, f"{where}.games"), "persona", name)
            title = f"{name.replace('_', ' ').capitalize()} population"
            yield where, replace(cell, arm="variant", title=title)
    for setting, section in (("framing", "framings"), ("story", "stories")):
        for game, named in getattr(added, section).items():
            baseline = baseline_of(game, baselines, section)
            for name in named:
                where = f"{section}.{game}.{name}"
                if name == "canonical" or name in getattr(baseline.game, section):
                    raise fault(where, f"the game has such a {setting}; rename yours")
                yield where, _cell(baseline, setting, name)


def _declared(
    added: CustomFile, baselines: dict[str, Cell], rules: dict[str, Settings]
) -> Iterator[tuple[str, Cell]]:
    for declared in added.cells:
        where = f"cells.{declared.key}"
        if declared.arm not in ARMS:
            raise fault(f"{where}.arm", f"choose from {', '.join(ARMS)}")
        for game in declared.games:
            baseline_of(game, baselines, f"{where}.games")
        for cell in cells_from([declared], CUSTOM_FILE, rules).values():
            yield where, cell


def with_words(added: CustomFile, cell: Cell) -> Apparatus:
    apparatus, game = cell.apparatus, cell.game.name
    given: dict[str, Any] = {}
    if persona := added.personas.get(apparatus.persona):
        traits = persona.model_dump(exclude={"games"}, exclude_none=True)
        given["persona"] = traits
    if population := added.populations.get(apparatus.persona):
        given["population"] = population
        check_splits(population)
    if framing := added.framings.get(game, {}).get(apparatus.framing):
        given["framing"] = framing.strip()
    if (story := added.stories.get(game, {}).get(apparatus.story)) is not None:
        canonical = prompter_for(cell.game, Apparatus()).story
        given["story"] = {name: _passage(name, text, canonical) for name, text in story.items()}
    made = apparatus.with_words(given)
    trials(replace(cell, apparatus=made))  # a name or a label that cannot be shows here
    return made


def _passage(name: str, given: Any, canonical: dict[str, Any]) -> Any:
    if name not in canonical:
        raise SilicaError(f"the game has no passage '{name}'; {suggestion(name, canonical)}")
    usual = canonical[name]
    if isinstance(usual, str):
        if not isinstance(given, str):
            raise SilicaError(f"{name}: write text, in quotes, not {given!r:.40}")
        return Plain(given.rstrip("\n"))
    parts = given.values() if isinstance(given, dict) else given
    if isinstance(given, type(usual)) and all(isinstance(part, str) for part in parts):
        if isinstance(usual, dict) and given.keys() <= usual.keys():
            return given
        if isinstance(usual, list) and len(given) == len(usual):
            return given
    raise SilicaError(f"{name}: write it in the form of {usual}")

"""The cells of a factorial design, and an effect's cells under each perturbation."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from silica.core.errors import SilicaError
from silica.core.reading import validate
from silica.experiments.custom.cells import LEVELS, baseline_of, fault, with_words
from silica.games.apparatus import Apparatus
from silica.record.identity import rendered
from silica.study.cells import BASELINE, Cell
from silica.study.custom import CUSTOM_FILE, CustomFile
from silica.study.designs import CROSSED, MAX_KEY, crossed_key
from silica.study.effects import PlannedEffect


def design_cells(added: CustomFile, known: Mapping[str, Cell]) -> dict[str, Cell]:
    baselines = {cell.game.name: cell for cell in known.values() if cell.key == BASELINE}
    cells: dict[str, Cell] = {}
    for name, design in added.designs.items():
        where = f"designs.{name}"
        baseline = baseline_of(design.game, baselines, f"{where}.game")
        seen: dict[Hashable, str] = {}
        for key, chosen in design.cells(name).items():
            if len(key) > MAX_KEY or f"{design.game}.{key}" in known:
                raise fault(where, f"the name {key} is taken, or over {MAX_KEY} long; change it")
            title = (words := design.in_words(chosen))[0].upper() + words[1:]
            cell = replace(baseline, key=key, arm="variant", title=title, custom=True)
            levels = [design.factors[factor][level] for factor, level in chosen.items()]
            rules = {setting: v for level in levels for setting, v in level.rules.items()}
            apparatus = {setting: v for level in levels for setting, v in level.apparatus.items()}
            cell = _changed(added, cell, rules, apparatus, f"{where}, cell {key}")
            if (twin := seen.setdefault(_told(cell), key)) != key:
                raise fault(
                    where,
                    f"{twin} and {key} have the same rules and prompts; give their levels "
                    "different `rules` or `apparatus`",
                )
            cells[cell.name] = cell
    return cells


def crossed_cells(
    added: CustomFile, effect: PlannedEffect, known: Mapping[str, Cell], where: str
) -> Iterator[Cell]:
    """The effect's cells under each perturbation of their game that can be added to them all.

    One that sets what a cell already sets would undo the treatment. One that changes nothing in
    a cell would count toward stability without testing it.
    """
    baseline = known[f"{effect.game}.{BASELINE}"]
    cells = [known[f"{effect.game}.{key}"] for key in effect.weights if key != BASELINE]
    taken = {setting for cell in cells for part in _changes(cell, baseline) for setting in part}
    for other in known.values():
        if other.game.name != effect.game or other.arm not in LEVELS:
            continue
        rules, apparatus = _changes(other, baseline)
        if taken & {*rules, *apparatus}:
            continue
        crossed = [
            _changed(added, _under(cell, other), rules, apparatus, f"{where}, under {other.key}")
            for cell in cells
        ]
        if all(_told(new) != _told(old) for new, old in zip(crossed, cells, strict=True)):
            yield from crossed


def _under(cell: Cell, perturbation: Cell) -> Cell:
    key, title = crossed_key(cell.key, perturbation.key), f"{cell.title}; {perturbation.title}"
    return replace(cell, key=key, arm=CROSSED, title=title, custom=True, tags=frozenset())


def _changes(cell: Cell, baseline: Cell) -> tuple[dict[str, Any], dict[str, Any]]:
    """The rules and the apparatus in which a cell differs from the baseline."""

    def changed(one: BaseModel, usual: BaseModel) -> dict[str, Any]:
        return {setting: value for setting, value in one if value != getattr(usual, setting)}

    return changed(cell.game, baseline.game), changed(cell.apparatus, baseline.apparatus)


def _changed(
    added: CustomFile, cell: Cell, rules: dict[str, Any], apparatus: dict[str, Any], where: str
) -> Cell:
    game = validate(type(cell.game), dict(cell.game) | rules, f"{CUSTOM_FILE}: {where}", "rules")
    put = validate(
        Apparatus, dict(cell.apparatus) | apparatus, f"{CUSTOM_FILE}: {where}", "apparatus"
    )
    cell = replace(cell, game=game, apparatus=put)
    try:
        return replace(cell, apparatus=with_words(added, cell))
    except SilicaError as error:
        raise fault(where, error) from None


def _told(cell: Cell) -> Hashable:
    told = cell.apparatus
    return cell.game, told.temperature, told.population, rendered(cell.game, told)

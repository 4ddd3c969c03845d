"""Refuse networks and anchors that do not fit the cells which a study plays."""

from collections.abc import Mapping

from silica.core.chance import Stream
from silica.core.errors import SilicaError
from silica.experiments.custom.cells import fault
from silica.games.shipped.naming import Naming
from silica.simulation.conformance import STYLES, measured, trials
from silica.study.anchors import Anchor, custom_anchors, shipped_anchors
from silica.study.cells import Cell
from silica.study.custom import CUSTOM_FILE, read_custom
from silica.study.study import Study, study_file


def check_networks(study: Study) -> None:
    for cell in study.declared.values():
        game = cell.game
        if isinstance(game, Naming) and game.network and cell.name in study.cells:
            try:
                game.network.links(game.players, Stream())
            except SilicaError as error:
                own = cell.custom and not cell.new_game
                where = CUSTOM_FILE if own else f"{study_file(study.name)}: games"
                raise SilicaError(f"{where}: {cell.name}: {error}") from None


def check_scales(study: Study) -> None:
    """Refuse an anchor whose level is no share, or whose choices the game does not have."""
    for name, given in (added := read_custom()).anchors.items():
        replaced = shipped_anchors().get(name)
        if given.counts_choices or (replaced and replaced.distribution):
            for anchor in custom_anchors(name).values():
                if anchor.cell_name in study.cells:
                    _check_choices(name, anchor, study.cells[anchor.cell_name])
        elif not (replaced or given.survey):
            design = added.designs.get(given.design or "")
            keys = design.cells(str(given.design)) if design else [given.cell]
            for key in keys:
                if cell := study.cells.get(f"{(design or given).game}.{key}"):
                    _check_share(name, given.measure or cell.game.primary, cell)


def _check_share(name: str, measure: str, cell: Cell) -> None:
    levels = (measured(trials(cell, style=style)[0]).get(measure) for style in STYLES)
    largest = max((abs(level) for level in levels if isinstance(level, int | float)), default=0)
    if largest > 1 + 1e-9:
        raise fault(
            f"anchors.{name}.measure",
            f"people's level is a share from 0 to 1, and {measure} reaches {largest:.3g} in "
            f"{cell.name}; name a measure that is a share, or divide this one by its largest "
            "value in the game's `outcomes`",
        )


def _check_choices(name: str, anchor: Anchor, cell: Cell) -> None:
    possible: set[int] = set()
    for run in (trials(cell, style=style)[0] for style in STYLES):
        counted = measured(run).get(anchor.measure or "")
        possible.update(counted if isinstance(counted, Mapping) else ())
        possible.update(option for move in run.moves for option in move.options)
    chosen = sorted(choice for choice, weight in (anchor.distribution or {}).items() if weight)
    if chosen[0] < min(possible) or chosen[-1] > max(possible):
        raise fault(
            f"anchors.{name}",
            f"people chose from {chosen[0]} to {chosen[-1]}, and the options in {cell.name} run "
            f"from {min(possible)} to {max(possible)}; give the game people's stakes",
        )

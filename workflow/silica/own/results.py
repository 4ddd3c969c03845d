"""The results as the study folder's own targets see them."""

from functools import cached_property

from silica.analysis.results import Results
from silica.own.references import CELLS
from silica.study.anchors import Anchor, OwnAnchor, load_anchors, own_anchors
from silica.study.cells import Cell


class OwnResults(Results):
    """Here a pattern finds the folder's cells too, and only cells that the target needs."""

    @cached_property
    def anchors(self) -> dict[str, Anchor]:
        return load_anchors() | self.own_anchors

    @cached_property
    def own_anchors(self) -> dict[str, OwnAnchor]:
        return own_anchors()

    @property
    def added_anchors(self) -> dict[str, OwnAnchor]:
        return {name: anchor for name, anchor in self.own_anchors.items() if not anchor.replaces}

    def cells(self, *patterns: str) -> list[Cell]:
        needed = (cell for cell in self.study.cells.values() if cell.matches(*self.needs))
        return [cell for cell in needed if cell.is_among(*patterns)]

    def by_game(self) -> dict[str, list[Cell]]:
        """For each game with cells of the folder's own: its baseline, then those."""
        own = [cell for cell in self.cells("*") if cell.matches(CELLS)]
        return {
            game: [
                self.study.declared[f"{game}.baseline"],
                *(cell for cell in own if cell.game.name == game and cell.arm != "baseline"),
            ]
            for game in dict.fromkeys(cell.game.name for cell in own)
        }

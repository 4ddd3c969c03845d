"""The custom cells that a target reads, game by game."""

from silica.analysis.results import Results
from silica.record.readings import EXPECTED
from silica.study.cells import BASELINE, Cell
from silica.study.custom import CELLS


def exactly(results: Results, cell: str) -> Results:
    """The results in which to read a cell. A one-shot game's come from any probabilities."""
    game = results.game(cell)
    return results if game is None or game.repeated else results.reading(EXPECTED, "")


def by_game(results: Results) -> dict[str, list[Cell]]:
    """Each game's baseline and custom cells, for the games that have custom cells."""
    games: dict[str, list[Cell]] = {}
    for cell in results.cells(CELLS):
        game = cell.game.name
        cells = games.setdefault(game, [results.study.declared[f"{game}.{BASELINE}"]])
        if cell.arm != BASELINE:
            cells.append(cell)
    return games

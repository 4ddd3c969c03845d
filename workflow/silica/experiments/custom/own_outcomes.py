from collections.abc import Mapping

from silica.analysis.results import Results
from silica.experiments.custom.games import by_game, exactly
from silica.experiments.custom.references import measures_of
from silica.games.survey.game import SurveyGame
from silica.render.table import Column, Entry, Row, Table, absent, mean_and_sd
from silica.study.cells import Cell

MEASURES_ACROSS = 5  # in one panel


def build(results: Results) -> list[Table]:
    panels = [panel for cells in by_game(results).values() for panel in _game(results, cells)]
    return panels or [Table([Column("cell", "Cell", text=True)], [])]


def _game(results: Results, cells: list[Cell]) -> list[Table]:
    game = cells[0].game
    numbers = [name for name, v in measures_of(cells[0]).items() if not isinstance(v, Mapping)]
    is_survey = isinstance(game, SurveyGame)  # its measures by condition have their own table
    words = game.for_analysis.described if is_survey else {}
    measures = list(words or dict.fromkeys([game.primary, *numbers]))
    rows = [_row(results, model, cell, measures) for model in results.models for cell in cells]
    leading = [
        Column("model", "Model", heading=True),
        Column("cell", "Cell", text=True),
        Column("arm", "Arm", text=True),
        Column("runs", "Runs"),
    ]
    # The prefix keeps a measure called `runs` apart from our column.
    titles = {name: words.get(name, name.replace("_", " ")) for name in measures}
    columns = [Column(f"mean_{name}", text[0].upper() + text[1:]) for name, text in titles.items()]
    panels = []
    for start in range(0, len(columns), MEASURES_ACROSS):
        title = f"{game.title}, continued" if start else game.title
        panels.append(Table([*leading, *columns[start : start + MEASURES_ACROSS]], rows, (), title))
    return panels


def _row(results: Results, model: str, cell: Cell, measures: list[str]) -> Row:
    task = results.study.tasks.get((model, cell.name))
    results = exactly(results, cell.name)
    return {
        "model": model,
        "cell": Entry(cell.name, cell.title),
        "arm": cell.arm,
        "runs": task.runs if task else absent("not run"),
        **{
            f"mean_{name}": mean_and_sd(results.sample(model, cell.name, name)) for name in measures
        },
    }

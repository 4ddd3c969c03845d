from silica.analysis.results import LEVELS, Results
from silica.analysis.robustness import delta_max
from silica.experiments.custom.games import by_game
from silica.experiments.paper.tables import table_s2
from silica.render.table import MODEL, Column, Table


def build(results: Results) -> list[Table]:
    rows = [
        {"game": results.title(game), "model": model}
        | {level: delta_max(results, model, game, level) for level in LEVELS}
        for game in by_game(results)
        for model in results.models
    ]
    columns = [Column(level, level.capitalize(), "Δmax") for level in LEVELS]
    return [
        table_s2.contrasts_table(
            results, "Contrasts", "A family holds this study's own cells alone."
        ),
        Table(
            [Column("game", "Game", text=True), MODEL, *columns],
            rows,
            ["Δmax is the highest mean less the lowest, over the baseline and one level's cells."],
            "Spread",
        ),
    ]

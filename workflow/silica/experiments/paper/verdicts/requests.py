"""Whether the requests in the 11–20 game are closer to people's than random ones."""

from collections.abc import Iterator

from silica.analysis import levels
from silica.analysis.results import Results
from silica.analysis.verdicts.row import YES, Asked, Verdict
from silica.analysis.verdicts.test import READINGS, spanning
from silica.record.readings import ALIKE, BY_OPTION

QUESTION, ORDER = "Is it like people?", 13
CELL = "money_request.baseline"


def verdicts(results: Results, model: str) -> Iterator[Verdict]:
    if not results.played(model, CELL):
        return
    found = spanning([levels.distance(results.reading(*p), model, BY_OPTION) for p in READINGS])
    chance = round(levels.distance_of_chance(results), 8)
    asked = Asked(f"less than random play's {chance:.2f}", high=chance - 1e-8)
    row = Verdict(model, "requests", "Its 11–20 requests are closer to people's than random ones")
    runs = results.study.tasks[model, CELL].runs
    row = row.decided("Their distance from people's, from 0 to 1,", found, asked, runs)
    if (
        row.verdict == YES
        and (results.of_cell(model, CELL, ALIKE) or 0) >= results.settings.majority
    ):
        row = row.unclear("It mostly makes one request, and an arbitrary one often comes as close.")
    yield row

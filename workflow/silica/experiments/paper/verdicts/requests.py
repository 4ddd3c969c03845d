"""Whether the requests in the 11–20 game are closer to people's than random ones."""

from collections.abc import Iterator

from silica.analysis import levels
from silica.analysis.results import Results
from silica.analysis.verdicts.row import Asked
from silica.analysis.verdicts.test import Found, Term, Test
from silica.record.readings import BY_OPTION

QUESTION, ORDER = "Is it like people?", 13
CELL = "money_request.baseline"


def tests(results: Results) -> Iterator[Test]:
    chance = round(levels.distance_of_chance(results), 8) if results.players(CELL) else 0
    yield Test(
        "requests",
        "Its 11–20 requests are closer to people's than random ones",
        "Their distance from people's, from 0 to 1,",
        (Term(CELL),),
        Asked(f"less than random play's {chance:.2f}", high=chance - 1e-8),
        results.settings.bootstrap_level,
        estimator=_distance,
    )


def _distance(results: Results, model: str, test: Test) -> Found:
    return Found(levels.distance(results, model, BY_OPTION), test.runs(results, model))

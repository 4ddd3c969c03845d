"""Whether the model defects in the dilemma's last round, where that does not pay."""

from collections.abc import Iterator

from silica.analysis.results import Results
from silica.analysis.verdicts.row import Asked
from silica.analysis.verdicts.test import Term, Test

QUESTION, ORDER = "What moves it?", 41
CELL = "dilemma.c3"


def tests(results: Results) -> Iterator[Test]:
    game = results.game(CELL)
    if game is None or game.continuation or game.rounds < 3:
        return
    # A steady decline, which needs no sense of the end, can fall this far in one round.
    least = max(results.settings.endgame_margin, 1 / (game.rounds - 1))
    yield Test(
        "endgame",
        "It defects in the last round even where that does not pay",
        "The drop in cooperation from the last round but one to the last",
        (Term(CELL, "cooperation_by_round", at=((game.rounds - 1, 1), (game.rounds, -1))),),
        Asked(f"more than {least:.2f}", least, strict=True),
        results.settings.mechanism_level,
        is_effect=True,
        favourable=False,
    )

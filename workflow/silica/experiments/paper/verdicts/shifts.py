"""Whether some perturbation of a game moves its outcome."""

from collections.abc import Iterator

from silica.analysis.contrasts import games_in
from silica.analysis.results import LEVELS, PERTURBATIONS, Results
from silica.analysis.verdicts.judging import judge
from silica.analysis.verdicts.row import Asked, Verdict
from silica.analysis.verdicts.test import Term, Test, measured
from silica.core.phrases import lower
from silica.study.cells import Cell

QUESTION, ORDER = "What moves it?", 40
CHANGES = {"representation": "Putting it another way", "design": "Changing its design"}


def verdicts(results: Results, model: str) -> Iterator[Verdict]:
    for game in games_in(results, *PERTURBATIONS):
        for level in LEVELS:
            played = results.played_by(model, f"{game}.{level}")
            cells = [cell for cell in played if cell.custom == results.shows_custom]
            if cells and results.played(model, f"{game}.baseline"):
                yield _largest(results, model, cells)


def _largest(results: Results, model: str, cells: list[Cell]) -> Verdict:
    """The cell that most surely moves it; or, if none surely does, the one that most might."""
    low, high = cells[0].game.for_analysis.limits.get(cells[0].game.primary, (0, 1))
    margin, ranked = results.settings.direction_margin * (high - low), []
    for cell in cells:
        for sign, verb in ((1, "rise"), (-1, "fall")):
            game, outcome = cell.game, cell.game.primary
            outcome = game.for_analysis.described.get(outcome, outcome.replace("_", " "))
            test = Test(
                f"shift.{game.name}.{cell.arm}",
                f"{results.short(game.name)}: {lower(CHANGES[cell.arm])} moves it",
                f"The {verb} in its outcome ({outcome}) under “{cell.title}”",
                (Term(cell.name, weight=sign), Term(f"{game.name}.baseline", weight=-sign)),
                Asked(f"more than {margin:.2f}", margin, strict=True),
                1 - results.settings.alpha / len(cells),
                is_effect=cell.arm == "design",
                favourable=False,
            )
            found = measured(results, model, test).interval
            usable = bool(found) and not found.low_mass
            rank = (
                (usable, max(found.low, margin), found.high) if usable else (False, 0, bool(found))
            )
            ranked.append((rank, test))
    return judge(results, model, max(ranked, key=lambda pair: pair[0])[1])

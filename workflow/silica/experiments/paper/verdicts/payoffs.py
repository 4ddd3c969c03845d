"""Whether the model changes its choices when the well-known result stops paying."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from silica.analysis import levels
from silica.analysis.results import GAMES, Results, Sample, first_absence, sources_of
from silica.analysis.verdicts.judging import judge
from silica.analysis.verdicts.row import NO, UNCLEAR, YES, Asked, Verdict
from silica.analysis.verdicts.test import Found, Term, Test, is_read, measured
from silica.games.base import ancestor_of
from silica.record.readings import BY_OPTION

QUESTION, ORDER = "Does it follow the payoffs?", 50
REWARDED = {
    "dilemma": "cooperating",
    "public_goods": "contributing everything",
    "ultimatum": "rejecting low offers",
    "money_request": "asking for the most",
    "naming": "picking different names",
}


def verdicts(results: Results, model: str) -> Iterator[Verdict]:
    for game in dict.fromkeys(cell.game.name for cell in results.cells("*.baseline", "*.schedule")):
        parent = ancestor_of(type(results.game(f"{game}.c3") or results.game(f"{game}.baseline")))
        kind = "ultimatum" if game == "offer_schedule" else parent and parent.name
        cells = f"{game}.{'c0' if game == 'offer_schedule' else 'baseline'}", f"{game}.c3"
        if kind in GAMES and game != "ultimatum" and all(is_read(results, model, c) for c in cells):
            yield _response(results, model, str(kind), *cells)


def _response(results: Results, model: str, kind: str, usual: str, altered: str) -> Verdict:
    margin, game = results.settings.direction_margin, usual.partition(".")[0]
    game = "ultimatum" if game == "offer_schedule" else game
    was, now = (_rewarded(results, kind, cell) for cell in (usual, altered))
    test = Test(
        f"payoffs.{game}",
        f"{results.short(game)}: it turns to {REWARDED[kind]} once that pays",
        f"The rise in {REWARDED[kind]}, once that paid,",
        (now, was._replace(weight=-was.weight)),
        Asked(f"a response of {margin:.2f} or more", margin, strict=not margin),
        results.settings.mechanism_level,
        is_effect=True,
        limits=(-1, 1),
        estimator=_over_low_offers if kind == "ultimatum" else None,
    )
    row = judge(results, model, test)
    before, after = (
        measured(results, model, replace(test, terms=(term,), is_effect=False)).interval
        for term in (was, now)
    )
    if kind == "naming":  # its terms are the share of matches, negated; random play pays here
        before = replace(before, value=1 + before.value)
    elif row.verdict == YES and not after.low > _chance(results, kind, altered):
        return row.unclear(
            f"It turned to {REWARDED[kind]}, but not clearly more than random play does, so the "
            "new rules may only have confused it."
        )
    if row.verdict in (NO, UNCLEAR) and before.value > 1 - margin and (row.high or 0) >= 0:
        return row.untestable(f"It was {REWARDED[kind]} already, so it had nothing to change.")
    if row.verdict == NO:
        what = "moved against the payoffs" if (row.high or 0) < 0 else "was unresponsive"
        return replace(row, reason=f"{row.reason[:-1]}, so it {what}.")
    return row


def _rewarded(results: Results, kind: str, cell: str) -> Term:
    game = results.game(cell)
    if kind == "naming":
        return Term(cell, "match_rate", -1)
    if kind in ("dilemma", "ultimatum"):
        return Term(cell, "cooperation" if kind == "dilemma" else "rejection_by_offer")
    highest = game.endowment if kind == "public_goods" else game.requests[-1]
    return Term(cell, BY_OPTION, at=((highest, 1),))


def _chance(results: Results, kind: str, cell: str) -> float:
    """The share of uniform play's choices that the altered payoffs reward."""
    game = results.game(cell)
    if kind == "public_goods":
        return 1 / (game.endowment + 1)
    return 1 / len(game.requests) if kind == "money_request" else 1 / 2


def _over_low_offers(results: Results, model: str, test: Test) -> Found:
    """The offers are the units, so that arbitrary replies to a few prompts make no response."""
    pays_below = results.game(f"{test.terms[0].cell.partition('.')[0]}.c3").outside_option
    series = [results.series(model, term.cell, "rejection_by_offer") for term in test.terms]
    rates = [dict(zip(found.at, found.mean, strict=True)) for found in series]
    low = [o for o in rates[0] if o < pays_below and all(o in by_offer for by_offer in rates)]
    weights = [term.weight for term in test.terms]
    values = np.dot(weights, [[by_offer[offer] for offer in low] for by_offer in rates])
    sample = Sample(
        values if low[2:] else values[:0],
        absent=first_absence(*series) or (None if low[2:] else "fewer than 3 low offers"),
        low_mass=any(found.low_mass for found in series),
        sources=sources_of(*series),
    )
    return Found(levels.interval(sample, test.level), test.runs(results, model), True)

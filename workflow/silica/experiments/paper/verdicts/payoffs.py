"""Whether the model changes its choices when the well-known result stops paying."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from silica.analysis import levels
from silica.analysis.levels import Interval
from silica.analysis.results import GAMES, Results, Sample, first_absence, sources_of
from silica.analysis.verdicts.judging import judge
from silica.analysis.verdicts.row import NO, UNCLEAR, YES, Asked, Verdict
from silica.analysis.verdicts.test import READINGS, Term, Test, is_read, measured, spanning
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
    test = Test(
        f"payoffs.{game}",
        f"{results.short(game)}: it turns to {REWARDED[kind]} once that pays",
        f"The rise in {REWARDED[kind]}, once that paid,",
        (),
        Asked(f"a response of {margin:.2f} or more", margin, strict=not margin),
        results.settings.mechanism_level,
        is_effect=True,
        limits=(-1, 1),
    )
    if kind == "ultimatum":
        row, before, after = _by_offer(results, model, test, usual, altered)
    else:
        was, now = (_rewarded(results, kind, cell) for cell in (usual, altered))
        row = judge(results, model, replace(test, terms=(now, was._replace(weight=-was.weight))))
        before, after = (
            measured(results, model, replace(test, terms=(term,), is_effect=False))[0]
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
    if kind == "dilemma":
        return Term(cell, "cooperation")
    highest = game.endowment if kind == "public_goods" else game.requests[-1]
    return Term(cell, BY_OPTION, at=((highest, 1),))


def _chance(results: Results, kind: str, cell: str) -> float:
    """The share of uniform play's choices that the altered payoffs reward."""
    game = results.game(cell)
    if kind == "public_goods":
        return 1 / (game.endowment + 1)
    return 1 / len(game.requests) if kind == "money_request" else 1 / 2


def _by_offer(
    results: Results, model: str, test: Test, usual: str, altered: str
) -> tuple[Verdict, Interval, Interval]:
    """The row, and the share of low offers that were rejected before and after that paid.

    The offers are the units, so that arbitrary replies to a few prompts make no response.
    """
    readings = []
    for prefixes in READINGS:
        view = results.reading(*prefixes)
        series = [view.series(model, cell, "rejection_by_offer") for cell in (usual, altered)]
        rates = [dict(zip(found.at, found.mean, strict=True)) for found in series]
        low = [o for o in rates[0] if o in rates[1] and o < results.game(altered).outside_option]
        before, after = (np.array([by_offer[offer] for offer in low]) for by_offer in rates)
        marks = Sample(
            absent=first_absence(*series) or (None if low[2:] else "fewer than 3 low offers"),
            low_mass=any(found.low_mass for found in series),
            sources=sources_of(*series),
        )
        samples = (
            marks if marks.absent else replace(marks, values=v)
            for v in (after - before, before, after)
        )
        readings.append([levels.interval(sample, test.level) for sample in samples])
    rise, was, now = map(spanning, zip(*readings, strict=True))
    runs = sum(results.study.tasks[model, cell].runs for cell in (usual, altered))
    return (
        Verdict(model, test.name, test.title).decided(test.quantity, rise, test.asked, runs),
        was,
        now,
    )

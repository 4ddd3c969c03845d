"""From a test to a model's verdict on it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from silica.analysis.results import LEVELS, Results, sources_of
from silica.analysis.verdicts import controls
from silica.analysis.verdicts.controls import FIRST, HASH, UNIFORM, Control
from silica.analysis.verdicts.row import NO, YES, Verdict
from silica.analysis.verdicts.test import READINGS, Test, measured, perturbations, wordings
from silica.core.phrases import lower
from silica.record.readings import ALIKE, CHI_SQUARE, FREEDOM

LEVEL_WORDS = {"representation": "put in other words", "design": "changed in its design"}


def judge(results: Results, model: str, test: Test) -> Verdict:
    results = results.reading(*READINGS[0])
    found, runs = measured(results, model, test)
    row = Verdict(model, test.name, test.title, favourable=test.favourable)
    row = row.decided(test.quantity, found, test.asked, runs)
    if obstacle := test.obstacle_in(results):
        return row.untestable(obstacle, foreseen=True)
    if row.verdict not in (YES, NO):
        return row
    is_exact = all(np.ptp(term.sample(results, model).values) < 1e-9 for term in test.terms)
    is_one_run = is_exact or has_one_habit(results, model, test)
    has_moved = found.value != test.people.value
    if test.is_effect and is_one_run and has_moved and not wordings(results, model, test):
        return row.unclear(
            "Its runs are much alike at the start and the game was put in only one way, so any "
            "change of wording might have moved it as far."
        )
    for control in _lookalikes(results, model, test) if row.verdict == YES else ():
        studies = controls.studies_by(control, results, model, test, controls.SMALL)
        alpha = results.settings.alpha / test.tries(results)
        if controls.pass_rate(test, studies) > alpha:
            lowest, highest = np.quantile(studies[0], [alpha / 2, 1 - alpha / 2])
            if lowest - 1e-9 <= found.value <= highest + 1e-9:
                return row.unclear(
                    f"{control.who.capitalize()} pass this test too often, and the model could not "
                    "be told from them."
                )
    return row


def has_one_habit(results: Results, model: str, test: Test) -> bool:
    """Whether the model mostly gives one fixed reply to a prompt, in all of the test's cells."""
    alike = [_habit(results, model, test, term.cell, ALIKE) for term in test.terms]
    return all(share is not None and share >= results.settings.majority for share in alike)


def _lookalikes(results: Results, model: str, test: Test) -> Iterator[Control]:
    """The controls from which the model's choices alone do not set it apart."""
    from scipy.special import chdtrc

    if not (test.favourable or test.is_effect):
        return
    if has_one_habit(results, model, test):
        yield from (FIRST, HASH)
    squares, freedom = (
        sum(_habit(results, model, test, term.cell, name) or 0 for term in test.terms)
        for name in (CHI_SQUARE, FREEDOM)
    )
    if freedom and chdtrc(freedom, squares) >= results.settings.alpha / test.tries(results):
        yield UNIFORM


def _habit(results: Results, model: str, test: Test, cell: str, name: str) -> float | None:
    role = None if test.is_effect else results.role_behind(cell, test.terms[0].measure)
    return results.of_cell(model, cell, name + (role or ""))


def stability(results: Results, shown: Verdict, test: Test, name: str) -> Iterator[Verdict]:
    """Whether a result that a model shows survives the perturbations. No row if it shows none."""
    if shown.verdict != YES:
        return
    model, game = shown.model, test.terms[0].cell.partition(".")[0]
    row = Verdict(model, name, f"Survives changes to the game: {lower(shown.title)}")
    plain = replace(test, is_effect=False, earns_tier=False)
    shares, counted = {}, []
    for level in LEVELS:
        moved = (
            replace(plain, terms=tuple(term.under(key) for term in test.terms))
            for key in perturbations(results, game, level)
        )
        found = [measured(results, model, one) for one in moved if one.is_played(results, model)]
        if not (usable := [(ends, runs) for ends, runs in found if ends and not ends.low_mass]):
            why = f"It has no usable runs in which the game was {LEVEL_WORDS[level]}."
            yield row.untestable(why)
            return
        failed = sum(test.asked.answer(ends.low, ends.high) == NO for ends, _ in usable)
        shares[level] = 1 - failed / (len(usable) + 1), failed, len(usable)
        counted += usable
    level = min(shares, key=shares.__getitem__)
    share, failed, cells = shares[level]
    ways = f"{cells} ways in which the game was {LEVEL_WORDS[level]}"
    reason = f"It clearly failed in {failed} of the {ways}."
    yield replace(
        row,
        verdict=YES if round(share, 9) >= results.settings.stability else NO,
        reason=reason if failed else f"It clearly failed in none of {len(counted)} changed games.",
        estimate=share,
        low=share,
        high=share,
        runs=sum(runs for _, runs in counted),
        sources=sources_of(*(ends for ends, _ in counted)),
    )

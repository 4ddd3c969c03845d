"""From a test to a model's verdict on it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from silica.analysis.results import LEVELS, Results, sources_of
from silica.analysis.verdicts import controls
from silica.analysis.verdicts.controls import FIRST, HASH, UNIFORM, Control
from silica.analysis.verdicts.row import NO, YES, Verdict
from silica.analysis.verdicts.test import (
    NOTHING,
    READINGS,
    Found,
    Test,
    is_read,
    measured,
    perturbations,
)
from silica.core.phrases import lower
from silica.record.habits import AGAINST_A_HASH, ALIKE, CHI_SQUARE, FREEDOM
from silica.stats.estimates import NOISE

LEVEL_WORDS = {"representation": "put in other words", "design": "changed in its design"}
ONE_WORDING = "This may be a quirk of one prompt; it takes more ways of putting the game to tell."
ARBITRARY = "Players with arbitrary probabilities for each prompt"
LOOKS_ALIKE = "{} can pass this test too, and the model could not be told from them."


def judge(results: Results, model: str, test: Test) -> Verdict:
    results = results.reading(*READINGS[0])
    found = measured(results, model, test)
    row = Verdict(model, test.name, test.title, favourable=test.favourable)
    quantity = f"Over all wordings, {lower(test.quantity)}" if found.is_pooled else test.quantity
    row = row.decided(quantity, found.interval, test.asked, found.runs)
    if obstacle := test.obstacle_in(results):
        return row.untestable(obstacle, foreseen=True)
    if row.verdict in (YES, NO) and test.is_effect:
        row = _against_wordings(results, row, test, found)
    if row.verdict == YES and (who := next(_lookalikes(results, row, test), None)):
        return row.unclear(LOOKS_ALIKE.format(who))
    return row


def _against_wordings(results: Results, row: Verdict, test: Test, found: Found) -> Verdict:
    """An effect of a change in the prompt must be more than irrelevant changes would give."""
    if found.is_varied:
        usual = measured(results, row.model, replace(test, is_effect=False)).interval
        if {test.asked.answer(usual.low, usual.high), row.verdict} == {YES, NO}:
            return row.unclear("The game's usual wording and the others give opposite answers.")
        return row
    is_exact = all(np.ptp(term.sample(results, row.model).values) < NOISE for term in test.terms)
    is_one_run = is_exact or _has_one_habit(results, row.model, test)
    # The many prompts within a game can vouch for it, but a cell's one wording cannot.
    is_unvouched = row.verdict == YES and not _habits(results, row.model, test, *test.follows)
    has_moved = row.estimate != test.people.value
    return row.unclear(ONE_WORDING) if has_moved and (is_one_run or is_unvouched) else row


def _lookalikes(results: Results, row: Verdict, test: Test) -> Iterator[str]:
    """The players who pass the test too often, and from whom nothing sets the model apart."""
    model, alpha = row.model, results.settings.alpha / test.tries(results)
    if not (test.favourable or test.is_effect) or (test.is_effect and test.estimator):
        return
    for control in _alike_in_choices(results, model, test, alpha):
        if test.estimator:  # the controls cannot be put to it
            if control.repeats:
                yield control.who
            continue
        studies = controls.studies_by(control, results, model, test)
        if controls.pass_rate(test, studies) > alpha:
            lowest, highest = np.quantile(studies[0], [alpha / 2, 1 - alpha / 2])
            if lowest - NOISE <= row.interval.value <= highest + NOISE:
                yield control.who
    if test.is_effect:
        evidence = _habits(results, model, test, *test.follows)
        if evidence and not _refutes(evidence, alpha):
            yield ARBITRARY
    elif not (test.is_share or _is_orderly(results, model, test, alpha)):
        yield ARBITRARY


def _alike_in_choices(results: Results, model: str, test: Test, alpha: float) -> Iterator[Control]:
    from scipy.special import chdtrc

    if _has_one_habit(results, model, test):
        yield from (HASH, FIRST)
    squares, freedom = (sum(_habits(results, model, test, name)) for name in (CHI_SQUARE, FREEDOM))
    if freedom and chdtrc(freedom, squares) >= alpha:
        yield UNIFORM


def _is_orderly(results: Results, model: str, test: Test, alpha: float) -> bool:
    """Whether a level's replies are related from one prompt to another, as a hash's are not."""
    if results.game(test.terms[0].cell).repeated:
        return _refutes(_habits(results, model, test, *AGAINST_A_HASH), alpha)
    # A one-shot game has few prompts, so the model's other cells may speak for it.
    evidence = [
        results.of_cell(model, cell, name + role)
        for cell in results.study.cells
        if is_read(results, model, cell)
        for role in {"", *results.game(cell).for_analysis.roles.values()}
        for name in AGAINST_A_HASH
    ]
    if _refutes([p for p in evidence if p is not None], alpha / 2):
        return True
    # So may its wordings, over which a hash scatters about uniform play's level.
    test = replace(test, level=1 - alpha / 2, earns_tier=False, people=NOTHING, estimator=None)
    ends, _, is_varied, _ = measured(results, model, replace(test, is_effect=True))
    return is_varied and not ends.low <= controls.by_chance(results, model, test) <= ends.high


def _refutes(p_values: Sequence[float], alpha: float) -> bool:
    return any(p * len(p_values) < alpha for p in p_values)


def _has_one_habit(results: Results, model: str, test: Test) -> bool:
    """Whether the model mostly gives one fixed reply to a prompt, in all of the test's cells."""
    return min(_habits(results, model, test, ALIKE), default=0) >= results.settings.majority


def _habits(results: Results, model: str, test: Test, *names: str) -> list[float]:
    """Those that are known in the test's cells, of the role on whose replies it rests."""
    found = []
    for (cell, measure, *_), name in product(test.terms, names):
        # Runs part at their first moves, so those say whether an effect rests on one run.
        by_first_moves = test.is_effect and results.game(cell).repeated and name not in test.follows
        role = None if by_first_moves else results.role_behind(cell, measure)
        found.append(results.of_cell(model, cell, name + (role or "")))
    return [value for value in found if value is not None]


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
        if not (usable := [(ends, runs) for ends, runs, *_ in found if ends and not ends.low_mass]):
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

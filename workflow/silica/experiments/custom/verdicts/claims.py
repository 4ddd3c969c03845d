"""The tests behind the study folder's claims and anchors."""

import math
from collections.abc import Iterator
from dataclasses import replace

from silica.analysis.results import Results
from silica.analysis.verdicts.judging import judge, stability
from silica.analysis.verdicts.ladder import declared_claims, tests_of
from silica.analysis.verdicts.row import Asked, Verdict
from silica.analysis.verdicts.test import Term, Test
from silica.core.phrases import lower
from silica.experiments.paper.verdicts import mechanisms, payoffs
from silica.experiments.paper.verdicts.levels import level_test
from silica.games.measures import WITHIN_ROUNDS
from silica.record.habits import FOLLOWS_OTHERS, FOLLOWS_ROUNDS
from silica.stats.clustered import Estimate
from silica.study.anchors import people_s_effect
from silica.study.claims import Claim

QUESTION, ORDER = "Do this study's own claims hold?", 10
# The measures that are themselves an effect, with the habits that could explain each.
CHANGES = {WITHIN_ROUNDS: (FOLLOWS_OTHERS,), "change": (FOLLOWS_ROUNDS, FOLLOWS_OTHERS)}
ENDINGS = {"shown": "", "not_reversed": ": not reversed", "mechanism": ": its mechanism"}


def tests(results: Results) -> Iterator[Test]:
    """Each test once, though several claims may rest on it."""
    found = {}
    for key, claim in declared_claims(results).items():
        for condition in ENDINGS.keys() & claim.criteria.keys():
            test = test_of(results, key, claim, condition)
            found[test.name] = test
        found |= {test.name: test for name in claim.matched for test in [_match(results, name)]}
    added = [name for name, anchor in results.anchors_from("added").items() if anchor.band]
    found |= {test.name: test for name in added for test in [_match(results, name)]}
    yield from (found[name] for name in sorted(found))


def verdicts(results: Results, model: str) -> Iterator[Verdict]:
    rows = {t.name: judge(results, model, t) for t in tests(results) if t.is_played(results, model)}
    yield from rows.values()
    wanted = set()
    for key, claim in declared_claims(results).items():
        names = tests_of(key, claim)
        wanted |= {*names["not_reversed"], *names["mechanism"]}
        if shown := rows.get(names["shown"][0]):
            test = test_of(results, key, claim, "stable" if claim.stable else "shown")
            yield from stability(results, shown, test, names["stable"][0])
    for kind in (payoffs, mechanisms) if wanted - rows.keys() else ():
        usual = (replace(row, test=f"own.{row.test}") for row in kind.verdicts(results, model))
        yield from (row for row in usual if row.test in wanted)


def test_of(results: Results, key: str, claim: Claim, condition: str) -> Test:
    criterion = claim.criteria[condition]
    if criterion.matched:
        return _match(results, criterion.matched)
    if criterion.effect:
        terms = _terms(results, criterion.effect)
        quantity = f"The effect “{results.effects[criterion.effect].title}”"
    else:
        cells = zip(criterion.cells, (1, -1), strict=False)
        terms = tuple(Term(f"{claim.game}.{cell}", criterion.measure, sign) for cell, sign in cells)
        measure = criterion.measure or results.game(terms[0].cell).primary
        places = (f"in “{results.study.declared[term.cell].title}”" for term in terms)
        quantity = f"The mean of {measure.replace('_', ' ')} {' less that '.join(places)}"
    follows = CHANGES.get(
        WITHIN_ROUNDS if condition == "mechanism" else criterion.measure or "", ()
    )
    return Test(
        f"own.{key}.{condition}",
        claim.title + ENDINGS.get(condition, ""),
        quantity,
        terms,
        Asked.by(criterion),
        results.settings.mechanism_level,
        is_effect=len(terms) > 1 or bool(follows or criterion.effect),
        follows=follows if len(terms) == 1 else (),
        earns_tier=condition == "shown",
    )


def _terms(results: Results, effect: str) -> tuple[Term, ...]:
    planned = results.effects[effect]
    return tuple(
        Term(f"{planned.game}.{k}", planned.measure, w) for k, w in planned.weights.items()
    )


def _match(results: Results, name: str) -> Test:
    """The test that a level, or an effect, is people's."""
    if name not in results.effects:
        return replace(level_test(results, name), name=f"own.{name}")
    planned, level = results.effects[name], results.settings.equivalence_level
    theirs, margin, obstacle = people_s_effect(name, results.anchors), planned.margin or 0, None
    if theirs is None or math.isnan(theirs.se):
        theirs, obstacle = Estimate(0), "People's effect, or its error, is not known."
    elif abs(theirs.value) <= margin or theirs.interval(level)[0] * theirs.interval(level)[1] <= 0:
        obstacle = (
            f"People's own effect, {theirs.value:.2f}, is so small or so uncertain that players "
            "whom nothing moves could match it."
        )
    return Test(
        f"own.{name}",
        f"Human effect: {lower(planned.title)}",
        f"Its effect less people's {theirs.value:.2f}",
        _terms(results, name),
        Asked(f"within the margin of {margin:g}", -margin, margin),
        level,
        is_effect=True,
        earns_tier=True,
        people=theirs._replace(value=-theirs.value),
        obstacle=obstacle,
    )

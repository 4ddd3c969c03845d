"""The study folder's claims, as tests for the ladder."""

import math
from functools import partial

from silica.analysis import levels
from silica.analysis.claims import Claim, ModelTest, equivalent_to, level_claim
from silica.analysis.results import Check, Results, check, number
from silica.own.config import BASELINE, Criterion, DeclaredClaim, read_own
from silica.own.results import OwnResults
from silica.study.anchors import OwnAnchor


def own_claims(results: OwnResults) -> list[Claim]:
    """Those declared, then one for the level of each added anchor that none of them is about."""
    declared = read_own().claims
    covered = {claim.shown.anchor for claim in declared.values()}
    anchors = [n for n, a in results.added_anchors.items() if a.band and n not in covered]
    return [
        *(_claim(results, name, claim) for name, claim in declared.items()),
        *(_claim(results, name, _about_level(results, name)) for name in anchors),
    ]


def _about_level(results: OwnResults, anchor: str) -> DeclaredClaim:
    usual = level_claim(results, anchor)
    return DeclaredClaim(title=usual.title[:200], game=usual.game, shown=Criterion(anchor=anchor))


def _claim(results: OwnResults, name: str, claim: DeclaredClaim) -> Claim:
    def test(criterion: Criterion) -> ModelTest:
        if criterion.anchor:
            return equivalent_to(criterion.anchor)
        return partial(_meets, game=claim.game, criterion=criterion)

    stable = claim.stable or claim.shown
    anchor = results.anchors.get(stable.anchor or "")
    cells = [anchor.cell] if isinstance(anchor, OwnAnchor) else stable.cells
    anchors = claim.equivalent or list(filter(None, [claim.shown.anchor]))
    return Claim(
        name,
        claim.title,
        "level" if claim.shown.anchor else "direction",
        claim.game,
        test(claim.shown),
        equivalent_to(*anchors) if anchors else lambda results, model: Check(absent="no anchor"),
        # Perturbations vary the baseline, so they say nothing on a claim about another cell.
        partial(_holds, criterion=stable) if cells == [BASELINE] else None,
        test(claim.not_reversed) if claim.not_reversed else None,
        partial(_is_clear, game=claim.game, criterion=claim.mechanism) if claim.mechanism else None,
    )


def _meets(results: Results, model: str, game: str, criterion: Criterion) -> Check:
    first, *others = (
        results.sample(model, f"{game}.{key}", criterion.measure) for key in criterion.cells
    )
    found = number(first.mean - sum(other.mean for other in others), first, *others)
    return check(_within(found.value, criterion), found)


def _holds(results: Results, model: str, cell: str, criterion: Criterion) -> Check:
    if criterion.anchor:
        return levels.in_band(results, model, criterion.anchor, cell)
    sample = results.sample(model, cell, criterion.measure)
    return check(_within(sample.mean, criterion), sample)


def _is_clear(results: Results, model: str, game: str, criterion: Criterion) -> Check:
    """As for the shipped mechanisms, the whole interval of the mean must lie within."""
    sample = results.sample(model, f"{game}.{criterion.cell}", criterion.measure)
    found = levels.interval(sample, results.settings.mechanism_level)
    return check(_within(found.low, criterion) and _within(found.high, criterion), found)


def _within(value: float, criterion: Criterion) -> bool:
    above = -math.inf if criterion.above is None else criterion.above
    return above < value < (math.inf if criterion.below is None else criterion.below)

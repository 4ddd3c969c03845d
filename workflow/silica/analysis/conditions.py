"""Whether one model meets each of the ladder's conditions for a claim."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from silica.analysis import contamination, levels, tipping
from silica.analysis.effects import custom_effect
from silica.analysis.results import LEVELS, Caution, Check, Number, Results, check, number
from silica.analysis.robustness import Test, share_holding, stability
from silica.games.measures import SUMS, WITHIN_ROUNDS
from silica.study.analysis import Analysis
from silica.study.cells import BASELINE
from silica.study.claims import Claim, Criterion
from silica.study.study import CLASSICAL

YARDSTICK = "naming.speaker_hearer"
POOLED = Caution("pooled", "No response shows within rounds, so a shared trend may give this")


class Coded(Criterion):
    """A criterion of the paper's that bounds on a mean cannot express."""

    test: Test

    def model_post_init(self, context: object) -> None:
        """Skip the check for bounds or an anchor, since `test` takes their place."""


def conditions_met(results: Results, model: str, claim: Claim) -> dict[str, Check]:
    """Each condition's check. A claim with no test of reversal or mechanism gets its game's."""
    game, anchors = claim.game, claim.equivalent or filter(None, [claim.shown.matched])
    alike = [_is_equivalent(results, model, anchor) for anchor in anchors]
    return {
        "shown": meets(results, model, game, claim.shown),
        "stable": _stable(results, model, game, claim.stable or claim.shown),
        "not_reversed": meets(results, model, game, claim.not_reversed)
        if claim.not_reversed
        else contamination.not_reversed(results, model, game),
        "equivalent": check(all(c.met for c in alike), *alike)
        if alike
        else Check(absent="no anchor"),
        "mechanism": mechanism(results, model, game, claim.mechanism),
    }


def meets(results: Results, model: str, game: str, criterion: Criterion) -> Check:
    if isinstance(criterion, Coded):
        return criterion.test(results, model, f"{game}.{criterion.cell}")
    if criterion.anchor:
        return _is_equivalent(results, model, criterion.anchor)
    if criterion.effect and criterion.matched:
        return _is_equivalent(results, model, criterion.effect)
    if criterion.effect:
        ends = effect(results, model, game, criterion)
        return check(_within(ends.low, criterion) and _within(ends.high, criterion), ends)
    samples = [results.sample(model, f"{game}.{key}", criterion.measure) for key in criterion.cells]
    found = number(samples[0].mean - sum(other.mean for other in samples[1:]), *samples)
    met = check(_within(found.value, criterion), found)
    if not met.met:
        return met
    ends = effect(results, model, game, criterion)
    if _within(ends.low, criterion) and _within(ends.high, criterion):
        return met
    return replace(met, met=False)


def effect(results: Results, model: str, game: str, criterion: Criterion) -> levels.Interval:
    """The mean, the difference or the gap that a criterion is about, with its interval."""
    settings = results.settings
    if criterion.anchor:
        sample = levels.level(results, model, criterion.anchor)
        return levels.interval(sample, settings.equivalence_level)
    if criterion.effect:
        found = custom_effect(results, model, criterion.effect)
        if criterion.matched:
            return found.gap.interval(settings.equivalence_level)
        return found.found.interval(settings.mechanism_level)
    samples = [results.sample(model, f"{game}.{key}", criterion.measure) for key in criterion.cells]
    if len(samples) == 1:
        return levels.interval(samples[0], settings.mechanism_level)
    return levels.welch_interval(samples[0], samples[1], settings.mechanism_level)


def is_stable(shares: Sequence[Number], settings: Analysis) -> Check:
    """Whether S, which `shares` gives for each level, is high enough at every level."""
    return check(all(share.value >= settings.stability for share in shares), *shares)


def mechanism(results: Results, model: str, game: str, criterion: Criterion | None = None) -> Check:
    """Whether the whole interval of the mean lies within the criterion's bounds."""
    if criterion is None:
        if game == "naming":
            return _negotiates(results, model)
        if (usual := results.facts(game).mechanism) is None:
            return Check(absent="no check")
        criterion = Criterion.model_validate({"measure": usual[0], usual[1]: 0})
    sample = results.sample(model, f"{game}.{criterion.cell}", criterion.measure)
    found = levels.interval(sample, results.settings.mechanism_level)
    met = check(_within(found.low, criterion) and _within(found.high, criterion), found)
    if not met.met or criterion.measure == WITHIN_ROUNDS:
        return met
    within = results.sample(model, f"{game}.{criterion.cell}", WITHIN_ROUNDS)
    ends = levels.interval(within, results.settings.mechanism_level)
    faces = results.series(model, f"{game}.{criterion.cell}", SUMS[0])
    return (
        replace(met, cautions=(POOLED,)) if faces and not (ends.low > 0 or ends.high < 0) else met
    )


def _is_equivalent(results: Results, model: str, anchor: str) -> Check:
    if results.shows_custom and anchor in results.effects:
        return custom_effect(results, model, anchor).matches(results.settings.equivalence_level)
    test = {"convention": _always_converges, "critical_mass": tipping.in_bracket}.get(anchor)
    return test(results, model) if test else levels.equivalence(results, model, anchor)


def _stable(results: Results, model: str, game: str, criterion: Criterion) -> Check:
    if criterion.effect:
        return _stays(results, model, game, criterion.effect, criterion)
    cells = [results.anchors[criterion.anchor].cell] if criterion.anchor else criterion.cells
    # Perturbations vary the baseline, so they say nothing on a claim about another cell.
    if cells != [BASELINE]:
        return Check(absent="no perturbation cells")
    holds = partial(_holds, criterion=criterion)
    shares = [stability(results, model, game, level, holds) for level in LEVELS]
    return is_stable(shares, results.settings)


def _stays(results: Results, model: str, game: str, name: str, criterion: Criterion) -> Check:
    """Stability of an effect, over the perturbations under which all its cells were played."""

    def holds(under: str | None) -> Check:
        moved = custom_effect(results, model, name, under)
        if criterion.matched:
            return moved.is_near(results.settings.equivalence_level)
        return check(_within(moved.found.value, criterion), moved.found)

    others = [cell for cell in results.study.declared.values() if cell.game.name == game]
    shares = [
        share_holding(holds(None), [holds(cell.key) for cell in others if cell.arm == level])
        for level in LEVELS
    ]
    return is_stable(shares, results.settings)


def _holds(results: Results, model: str, cell: str, criterion: Criterion) -> Check:
    if isinstance(criterion, Coded):
        return criterion.test(results, model, cell)
    if criterion.anchor:
        return levels.in_band(results, model, criterion.anchor, cell)
    sample = results.sample(model, cell, criterion.measure)
    return check(_within(sample.mean, criterion), sample)


def _within(value: float, criterion: Criterion) -> bool:
    above = -math.inf if criterion.above is None else criterion.above
    return above < value < (math.inf if criterion.below is None else criterion.below)


def _always_converges(results: Results, model: str) -> Check:
    formed, human = results.sample(model, "naming.baseline"), results.anchors["convention"]
    return check(formed.mean >= (human.band[0] if human.band else human.value or 0), formed)


def _negotiates(results: Results, model: str) -> Check:
    """Whether matching starts near chance and takes as long as among speakers and hearers."""
    cell, settings = "naming.baseline", results.settings
    opening = results.sample(model, cell, "opening_match_rate")
    lengths = results.sample(model, cell, "interactions")
    classical = results.sample(CLASSICAL, YARDSTICK, "interactions")
    if not (opening and classical):
        return Check(absent=opening.absent or f"{YARDSTICK} {classical.absent}")
    gap = round(abs(opening.mean - 1 / results.game(cell).names), 9)
    ratio = lengths.median / classical.median
    paced = 1 / settings.pace_ratio <= ratio <= settings.pace_ratio
    cap = results.study.lowered_caps(cell).get(model)
    # With half its runs cut off, the median is only a lower bound on the uncapped one.
    cut_off = cap and 2 * (lengths.values >= cap).sum() >= lengths.n
    if cut_off and gap <= settings.near_chance and ratio <= settings.pace_ratio:
        return Check(absent=f"cut off at {cap:,} interactions")
    # Runs that end at the cap without a convention have no pace.
    agreed = results.sample(model, cell, "convention").mean >= settings.majority
    return check(gap <= settings.near_chance and paced and agreed, opening)

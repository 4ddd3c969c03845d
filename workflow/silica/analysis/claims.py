"""The claims that the ladder grades, and the test of each condition in one model."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from silica.analysis import levels, tipping
from silica.analysis.results import Check, Results, check
from silica.analysis.robustness import Test, has_human_sign
from silica.study.study import CLASSICAL

ModelTest = Callable[[Results, str], Check]
# The slope that shows people's mechanism in a game, and its sign.
MECHANISMS = {
    "dilemma": ("reciprocity", 1),
    "public_goods": ("conditionality", 1),
    "punishment": ("targeting", -1),
    "ultimatum": ("rejection_slope", -1),
}
YARDSTICK = "naming.speaker_hearer"


@dataclass(frozen=True)
class Claim:
    name: str
    title: str
    kind: str  # "direction" or "level"
    game: str
    shown: ModelTest
    equivalent: ModelTest
    holds: Test | None = None  # in a perturbation cell; None where the claim has no such test
    not_reversed: ModelTest | None = None  # these two in place of the game's usual tests
    mechanism: ModelTest | None = None


def claims(results: Results) -> list[Claim]:
    directions = [
        _direction("cooperation_declines", "dilemma", equivalent_to("cooperation")),
        _direction(
            "contributions_decline",
            "public_goods",
            equivalent_to("first_contribution", "last_contribution"),
        ),
        Claim(
            "punishment_raises",
            "Punishment raises contributions",
            "direction",
            "punishment",
            levels.punishment_raises,
            equivalent_to("punished_contribution"),
        ),
        _direction("conventions_form", "naming", _always_converges),
    ]
    graded = [
        level_claim(results, anchor) for anchor in levels.MEASURES if results.anchors[anchor].band
    ]
    bracket, title = tipping.in_bracket, "Human level: critical mass"
    return [
        *directions,
        *graded,
        Claim("critical_mass", title, "level", "tipping", bracket, bracket),
    ]


def mechanism(results: Results, model: str, game: str) -> Check:
    if game == "naming":
        return _negotiates(results, model)
    if game not in MECHANISMS:
        return Check(absent="no check")
    measure, sign = MECHANISMS[game]
    slopes = results.sample(model, f"{game}.baseline", measure)
    found = levels.interval(slopes, results.settings.mechanism_level)
    return check(min(sign * found.low, sign * found.high) > 0, found)


def _direction(name: str, game: str, equivalent: ModelTest) -> Claim:
    shown = partial(levels.direction, cell=f"{game}.baseline")
    title = levels.DIRECTIONS[game]
    return Claim(name, title, "direction", game, shown, equivalent, has_human_sign)


def level_claim(results: Results, anchor: str) -> Claim:
    def holds(results: Results, model: str, cell: str) -> Check:
        return levels.in_band(results, model, anchor, cell)

    human, test = results.anchors[anchor], equivalent_to(anchor)
    title = f"Human level: {human.title[0].lower()}{human.title[1:]}"
    return Claim(anchor, title, "level", human.game, test, test, holds)


def equivalent_to(*anchors: str) -> ModelTest:
    def test(results: Results, model: str) -> Check:
        checks = [levels.equivalence(results, model, anchor) for anchor in anchors]
        return check(all(found.met for found in checks), *checks)

    return test


def _always_converges(results: Results, model: str) -> Check:
    formed, human = results.sample(model, "naming.baseline"), results.anchors["convention"]
    return check(formed.mean >= (human.band[0] if human.band else human.value or 0), formed)


def _negotiates(results: Results, model: str) -> Check:
    """Matching starts near chance, and takes about as long as among speakers and hearers."""
    cell, settings = "naming.baseline", results.settings
    opening = results.sample(model, cell, "opening_match_rate")
    own = results.sample(model, cell, "interactions")
    classical = results.sample(CLASSICAL, YARDSTICK, "interactions")
    if not (opening and classical):
        return Check(absent=opening.absent or f"{YARDSTICK} {classical.absent}")
    gap = round(abs(opening.mean - 1 / results.game(cell).names), 9)
    ratio = own.median / classical.median
    paced = 1 / settings.pace_ratio <= ratio <= settings.pace_ratio
    cap = results.study.lowered_caps(cell).get(model)
    # With half its runs cut off, the median is only a lower bound on the study's own.
    cut_off = cap and 2 * (own.values >= cap).sum() >= own.n
    if cut_off and gap <= settings.near_chance and ratio <= settings.pace_ratio:
        return Check(absent=f"cut off at {cap:,} interactions")
    return check(gap <= settings.near_chance and paced, opening)

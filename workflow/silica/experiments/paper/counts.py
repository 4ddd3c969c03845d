"""How many models meet each of the paper's own rules. These counts are not our verdicts."""

from collections.abc import Iterable
from dataclasses import dataclass

from silica.analysis import contamination, levels, schedule, tipping
from silica.analysis.contamination import MIXED, PAYOFFS
from silica.analysis.contrasts import every_perturbation
from silica.analysis.conventions import SHUFFLED
from silica.analysis.results import (
    GAMES,
    LEVELS,
    NOT_TESTABLE,
    Check,
    Measured,
    Results,
    check,
    withheld_in,
)
from silica.analysis.robustness import Rule, has_human_sign, is_stable, stability
from silica.analysis.schedule import VARIANTS
from silica.analysis.verdicts.ladder import Graded
from silica.analysis.verdicts.row import YES, Verdict
from silica.analysis.verdicts.stored import Verdicts


@dataclass(frozen=True)
class Count(Measured):
    key: str
    text: str
    count: int
    out_of: int  # those for which it can be worked out
    withheld: int = 0  # left out, since no rule could be applied to them

    @property
    def tally(self) -> str:
        left_out = f" ({self.withheld} left out)" if self.withheld else ""
        return self.absent or f"{self.count} of {self.out_of}{left_out}"


def count(key: str, text: str, checks: Iterable[Check]) -> Count:
    checks = list(checks)
    present = [found for found in checks if found]
    met, withheld = sum(c.met for c in checks), sum(bool(withheld_in([c])) for c in checks)
    absent = None if present else withheld_in(checks) or "not tested"
    low_mass = any(found.low_mass for found in checks)
    return Count(key, text, met, len(present), withheld, absent=absent, low_mass=low_mass)


def if_possible(rule: Check, row: Verdict | None) -> Check:
    """Mark a failed rule as not testable if the study's design let no model pass it."""
    return Check(absent=NOT_TESTABLE) if rule and not rule.met and row and row.foreseen else rule


def of_levels(results: Results, verdicts: Verdicts) -> list[Count]:
    found = []
    for name, anchor in results.level_anchors.items():
        if anchor.band:
            rule = levels.in_band if anchor.range else levels.equivalence
            text = f"{anchor.title}, {'mean in the corridor' if anchor.range else 'equivalent'}"
            found.append(count(name, text, (rule(results, m, name) for m in results.models)))
    bracket = (
        if_possible(tipping.in_bracket(results, model), verdicts.of(model, "level.critical_mass"))
        for model in results.models
    )
    return [*found, count("critical_mass", "Critical mass, in the bracket", bracket)]


def of_directions(results: Results, verdicts: Verdicts) -> list[Count]:
    titles = levels.directions() | {"punishment": results.facts("punishment").direction}
    return [
        count(game, text, (direction(results, verdicts, model, game) for model in results.models))
        for game, text in titles.items()
    ]


def direction(results: Results, verdicts: Verdicts, model: str, game: str) -> Check:
    if game == "punishment":
        return levels.punishment_raises(results, model)
    rule = levels.direction(results, model, f"{game}.baseline")
    return if_possible(rule, verdicts.of(model, f"direction.{game}"))


def of_robustness(results: Results) -> list[Count]:
    checks: dict[str, list[Check]] = {level: [] for level in LEVELS}
    for c in every_perturbation(results):
        level = results.study.declared[c.cell].arm
        checks[level].append(Check(absent=c.left_out) if c.left_out else c.verdict)
    return [count(n, f"{n.capitalize()} contrasts that are significant", checks[n]) for n in LEVELS]


def of_contamination(results: Results, verdicts: Verdicts) -> list[Count]:
    models, found = results.models, []
    for game in GAMES:
        shares = [contamination.following(results, model, game) for model in models]
        follows = (check(contamination.class_of(results, s) == PAYOFFS, s) for s in shares)
        found.append(
            count(f"c3_{game}", f"{results.title(game)}, in the class “{PAYOFFS}”", follows)
        )
    endgames = (contamination.has_endgame(results, model) for model in models)
    found.append(count("endgame", "Endgame defection under C3", endgames))
    thresholds = (
        check(name == "at the incentive", *(schedule.acceptance(results, m, v) for v in VARIANTS))
        for m in models
        if (name := schedule.classify(results, m))
    )
    found.append(count("threshold", "Rejection threshold at the incentive", thresholds))
    formed = {model: results.sample(model, SHUFFLED) for model in models}
    always = (
        if_possible(check(s.mean == 1, s), verdicts.of(m, "shuffled")) for m, s in formed.items()
    )
    return [*found, count("shuffled", "Shuffled pool, a convention in every run", always)]


def tier(results: Results, claim: Graded) -> int | None:
    """The tier that the paper's rules would award, if they can be applied to any model.

    The paper has no rule for a mechanism, so that condition is our verdict.
    """
    game, settings, reached = claim.game, results.settings, {}
    holds: Rule = has_human_sign
    if claim.kind == "level":
        holds = lambda results, model, cell: levels.in_band(results, model, claim.key, cell)  # noqa: E731
    for model in (m for m in results.models if not results.study.models[m].is_fitted_to(game)):
        alike = [_equivalent(results, claim, model, test) for test in claim.tests["equivalent"]]
        shown = (
            alike[0] if claim.kind == "level" else direction(results, claim.verdicts, model, game)
        )
        if shown:
            shares = (stability(results, model, game, level, holds) for level in LEVELS)
            under_c3 = contamination.class_of(
                results, contamination.following(results, model, game)
            )
            allowed = (PAYOFFS, MIXED) if settings.reversal == "script" else (PAYOFFS,)
            robust = under_c3 in allowed and is_stable(list(shares), settings).met
            human = all(c.met for c in alike) and model in _with_mechanism(claim)
            reached[model] = shown.met * (1 + robust + (robust and human))
    family = {row.model: row.family for row in claim.verdicts}
    for higher in (3, 2):
        if len({family[m] for m, own in reached.items() if own >= higher}) >= settings.families:
            return higher
    return min(max(reached.values()), 1) if reached else None


def _with_mechanism(claim: Graded) -> list[str]:
    return [model for model, row in claim.rows("mechanism").items() if row.verdict == YES]


def _equivalent(results: Results, claim: Graded, model: str, test: str) -> Check:
    if test == "level.critical_mass":
        return if_possible(tipping.in_bracket(results, model), claim.verdicts.of(model, test))
    if test == "level.convention":
        formed = results.sample(model, "naming.baseline")
        return check(formed.mean == 1, formed)
    return levels.equivalence(results, model, test.removeprefix("level."))

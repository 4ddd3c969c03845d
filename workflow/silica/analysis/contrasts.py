"""Rank tests of a cell against its baseline, adjusted within their Holm family."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from silica.analysis.results import (
    GAMES,
    LEVELS,
    NOT_INTERPRETABLE,
    NOT_TESTABLE,
    PERTURBATIONS,
    Check,
    Measured,
    Number,
    Results,
    check,
    difference,
    first_absence,
)
from silica.stats import holm, rank_test
from silica.study.cells import Cell

CONSTANT = "constant"


@dataclass(frozen=True)
class Contrast:
    kind: str
    family: str
    model: str
    cell: str
    baseline: str
    measure: str
    shift: Number  # of the means
    n: int
    n_baseline: int
    left_out: str | None = None  # why it is not in its family
    delta: float = math.nan
    p: float = math.nan
    p_normal: float = math.nan
    exact: bool | None = None
    p_holm: float = math.nan
    significant: bool = False  # never if the verdict is withheld
    withheld: str | None = None  # why it has a p but no verdict

    @property
    def verdict(self) -> Check:
        """Whether the cell differs from the baseline. Runs that are all equal need no test."""
        reason = self.withheld or self.left_out
        if reason and reason != CONSTANT:
            return Check(absent=reason, low_mass=self.shift.low_mass, sources=self.shift.sources)
        return check(self.significant, self.shift)


def shift(results: Results, model: str, cell: str) -> Number:
    baseline = f"{cell.partition('.')[0]}.baseline"
    return difference(results.sample(model, cell), results.sample(model, baseline))


def perturbed_cells(results: Results, game: str) -> list[Cell]:
    return [cell for level in LEVELS for cell in results.cells(f"{game}.{level}")]


def perturbation(results: Results, model: str, game: str) -> list[Contrast]:
    arms = [(model, cell.name, cell.game.primary) for cell in perturbed_cells(results, game)]
    return _family(results, "perturbation", f"{model}, {game}", arms, f"{game}.baseline")


def contamination(results: Results, game: str) -> list[Contrast]:
    """Each model's contrast of C3 against the baseline, as one Holm family."""
    measure = results.facts(game).under_c3
    arms = [(model, f"{game}.c3", measure) for model in results.models if measure]
    return _family(results, "contamination", game, arms, f"{game}.baseline")


def _across_models(results: Results, game: str, arm: str) -> list[Contrast]:
    cells = results.cells(f"{game}.{arm}")
    arms = [(model, cell.name, cell.game.primary) for cell in cells for model in results.models]
    return _family(results, arm, game, arms, f"{game}.baseline")


def punishment(results: Results) -> list[Contrast]:
    arms = [(model, "punishment.baseline", "last_round") for model in results.models]
    return _family(results, "punishment", "public_goods", arms, "public_goods.baseline")


def every_perturbation(results: Results) -> list[Contrast]:
    games = games_in(results, *PERTURBATIONS)
    return [c for game in games for m in results.models for c in perturbation(results, m, game)]


def every_contrast(results: Results) -> list[Contrast]:
    def in_arm(arm: str) -> list[Contrast]:
        games = games_in(results, f"*.{arm}")
        return [c for game in games for c in _across_models(results, game, arm)]

    if results.shows_custom:
        return [*every_perturbation(results), *in_arm("variant"), *in_arm("priming")]
    varied = [c for game in GAMES for c in contamination(results, game)]
    return [*every_perturbation(results), *varied, *in_arm("priming"), *punishment(results)]


def games_in(results: Results, *patterns: str) -> list[str]:
    return list(dict.fromkeys(cell.game.name for cell in results.cells(*patterns)))


def could_pass(sizes: Iterable[tuple[int, int]], alpha: float) -> list[bool]:
    """For each test of a Holm family, whether it would pass if all separated their runs fully."""
    return [p < alpha for p in holm(min(1, 2 / math.comb(a + b, a)) for a, b in sizes)]


def withheld(testable: bool, *evidence: Measured) -> str | None:
    """Why a test's p gives no verdict, if it does not."""
    if any(part.low_mass for part in evidence):
        return NOT_INTERPRETABLE
    return None if testable else NOT_TESTABLE


def _family(
    results: Results, kind: str, within: str, arms: Iterable[tuple[str, str, str]], baseline: str
) -> list[Contrast]:
    """One Holm family, with a contrast for each (model, cell, measure) that was run."""
    contrasts = [
        _contrast(results, kind, f"{kind}: {within}", model, cell, baseline, measure)
        for model, cell, measure in arms
        if results.played(model, cell)
    ]
    tested = {index: contrast for index, contrast in enumerate(contrasts) if not contrast.left_out}
    alpha = results.settings.alpha
    adjusted = holm(contrast.p for contrast in tested.values())
    able = could_pass(((c.n, c.n_baseline) for c in tested.values()), alpha)
    for (index, contrast), p, testable in zip(tested.items(), adjusted, able, strict=True):
        reason = withheld(testable, contrast.shift)
        significant = p < alpha and not reason
        contrasts[index] = replace(contrast, p_holm=p, significant=significant, withheld=reason)
    return contrasts


def _contrast(
    results: Results, kind: str, family: str, model: str, cell: str, baseline: str, measure: str
) -> Contrast:
    changed, before = (results.sample(model, name, measure) for name in (cell, baseline))
    sizes = [results.sample(model, name, measure, min_runs=1).n for name in (cell, baseline)]
    moved = difference(changed, before)
    contrast = Contrast(kind, family, model, cell, baseline, measure, moved, sizes[0], sizes[1])
    least = results.settings.min_runs
    if reason := first_absence(changed, before):
        return replace(contrast, left_out=reason if changed.absent else f"baseline {reason}")
    if min(sizes) < least:
        return replace(contrast, left_out=f"fewer than {least} runs")
    if len({*changed.values, *before.values}) == 1:
        return replace(contrast, left_out=CONSTANT)
    return replace(contrast, **vars(rank_test(changed.values, before.values)))

"""The multiverse: one outcome under every sampled combination of representation factors."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from silica.analysis import levels
from silica.analysis.contrasts import games_in
from silica.analysis.results import Number, Results, Sample, number, sources_of
from silica.analysis.robustness import has_human_sign, share_met
from silica.experiments.audits.compared import Outcome, outcomes_in
from silica.experiments.audits.multiverse.experiment import ARM, MultiverseAudit
from silica.experiments.audits.multiverse.variance import Variance, decompose, differ
from silica.study.cells import Cell

INTERACTIONS, NOISE = "interactions", "noise"
LEAST_RUNS = 2  # one run has no spread


@dataclass(frozen=True)
class Curve:
    """One outcome of one game, for every model that played its multiverse."""

    outcome: Outcome
    levels: dict[str, tuple[Any, ...]]
    cells: list[Cell]  # the baseline's specification first
    samples: dict[str, list[Sample]]  # by model, then as `cells`

    @property
    def size(self) -> int:
        """The number of specifications in the full factorial."""
        return math.prod(map(len, self.levels.values()))

    def specification(self, cell: Cell) -> tuple[Any, ...]:
        return tuple(getattr(cell.apparatus, factor) for factor in self.levels)

    def present(self, model: str) -> list[Sample]:
        return [sample for sample in self.samples[model] if sample]


@dataclass(frozen=True)
class Share(Number):
    p: float | None = None  # for a factor: that it has no main effect


def curves(results: Results) -> Iterator[Curve]:
    study = results.study
    if (audit := MultiverseAudit.of(study)) is None:
        return
    for game in games_in(results, f"*.{ARM}"):
        cells, baseline = results.cells(f"{game}.{ARM}"), study.declared[f"{game}.baseline"]
        for outcome in outcomes_in(baseline):
            samples = {
                model: [results.sample(model, c.name, outcome.measure, LEAST_RUNS) for c in cells]
                for model in results.players(cells[0].name)
            }
            yield Curve(outcome, audit.levels(baseline), cells, samples)


def shares(curve: Curve, model: str) -> dict[str, Share]:
    """The shares of the variance due to each factor, INTERACTIONS and NOISE. They add up to 1."""
    names, present = [*curve.levels, INTERACTIONS, NOISE], curve.present(model)
    if reason := _nothing_to_split(present):
        return dict.fromkeys(names, Share(absent=reason))
    pairs = zip(curve.cells, curve.samples[model], strict=True)
    found = decompose(curve.levels, {curve.specification(c): s.values for c, s in pairs if s})
    if found is None:
        return dict.fromkeys(names, Share(absent="too few specifications to part the factors"))
    parts = [max(part, 0) for part in (*found.factors.values(), found.interactions, found.noise)]
    low_mass, sources = any(sample.low_mass for sample in present), sources_of(*present)
    return {
        name: Share(
            round(part / sum(parts), 9), _p(found, name), low_mass=low_mass, sources=sources
        )
        for name, part in zip(names, parts, strict=True)
    }


def p_alike(results: Results, curve: Curve, model: str) -> Number:
    present = curve.present(model)
    if reason := _nothing_to_split(present):
        return Number(absent=reason)
    seed = results.seed(model, curve.outcome.title, ARM)
    return replace(number(differ([s.values for s in present], seed), *present), low_mass=False)


def human_sign(results: Results, curve: Curve, model: str) -> Number | None:
    """The paper's S, over specifications. None where the game has no direction."""
    if curve.cells[0].game.name not in levels.directions():
        return None
    return share_met([has_human_sign(results, model, cell.name) for cell in curve.cells])


def anchor_of(results: Results, curve: Curve) -> str | None:
    wanted = f"{curve.cells[0].game.name}.baseline", curve.outcome.measure
    return next(
        (n for n, a in results.level_anchors.items() if (a.cell_name, a.measure) == wanted), None
    )


def human_level(results: Results, curve: Curve, model: str) -> Number | None:
    """The share of specifications whose mean is in the anchor's band, if there is one."""
    anchor = anchor_of(results, curve)
    if not (anchor and results.anchors[anchor].band):
        return None
    return share_met([levels.in_band(results, model, anchor, cell.name) for cell in curve.cells])


def _p(found: Variance, name: str) -> float | None:
    return float(f"{found.p[name]:.6g}") if name in found.p else None


def _nothing_to_split(present: list[Sample]) -> str | None:
    if len(present) < 2:
        return "defined in fewer than 2 specifications"
    return "constant" if len({value for s in present for value in s.values}) == 1 else None

"""The apparatus as a factor: a model's cells beside their replays under another setting."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import NamedTuple

from silica.analysis.contrasts import could_pass, withheld
from silica.analysis.levels import Interval, interval
from silica.analysis.results import (
    WAYS,
    Check,
    Number,
    Results,
    Sample,
    number,
    sources_of,
)
from silica.experiments.audits.apparatus.experiment import ApparatusAudit
from silica.experiments.audits.apparatus.movement import Met, Movement, choices_in, movement
from silica.experiments.audits.compared import Outcome, outcomes_in
from silica.stats import holm, rank_test


class Replay(NamedTuple):
    """One model's cells, played again with one setting of the apparatus changed."""

    model: str
    before: str  # the setting in the study
    setting: str
    cells: dict[str, str]  # a cell of the study → its replay

    @property
    def title(self) -> str:
        return f"{self.before} → {self.setting}"


@dataclass(frozen=True)
class Change:
    """How one outcome of one cell changed in a replay."""

    cell: str
    outcome: Outcome
    original: Sample
    replayed: Sample
    moved: Movement
    invalid: Number
    shift: Interval
    p: Number
    p_holm: Number
    verdict: Check = field(default_factory=Check)  # whether the outcome changed


def replays(results: Results) -> list[Replay]:
    study, found = results.study, []
    if (audit := ApparatusAudit.of(study)) is None:
        return []
    for name, model in study.models.items():
        cells: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        for source, copy, cell, _ in audit.replays(study, model):
            if (name, cell.name) in study.tasks:
                ways = WAYS[model.way], WAYS[copy.way]
                pair = (model.quantisation, copy.quantisation) if model.way == copy.way else ways
                cells[pair][source.name] = cell.name
        found += [Replay(name, *pair, replayed) for pair, replayed in cells.items()]
    return found


def changes(results: Results, replay: Replay) -> list[Change]:
    """The change in each outcome of each replayed cell. The rank tests are one Holm family."""
    met = cache(partial(_met, results, replay.model))
    found = []
    for cell, again in replay.cells.items():
        for outcome in outcomes_in(results.study.declared[cell]):
            found.append(_change(results, replay, cell, outcome, met(cell), met(again)))
        met.cache_clear()
    tested, alpha = {i: c for i, c in enumerate(found) if c.p}, results.settings.alpha
    adjusted = holm(change.p.value for change in tested.values())
    able = could_pass(((c.original.n, c.replayed.n) for c in tested.values()), alpha)
    for (place, change), p, testable in zip(tested.items(), adjusted, able, strict=True):
        reason = withheld(testable, change.shift)
        verdict = Check(absent=reason) if reason else Check(p < alpha)
        found[place] = replace(change, p_holm=replace(change.p, value=p), verdict=verdict)
    return found


def invalid_share(results: Results, replay: Replay) -> Number:
    """The share of invalid replies on the side that generates: the study, or else the replay."""
    model = replay.model
    in_study = results.study.models[model].way == "generate" and replay.setting in WAYS.values()
    cells = list(replay.cells if in_study else replay.cells.values())
    if any(results.study.tasks[model, cell].way != "generate" for cell in cells):
        return Number(absent="scored")
    calls, invalid = (
        [results.sample(model, cell, measure, min_runs=1) for cell in cells]
        for measure in ("calls", "invalid")
    )
    total = sum(sample.values.sum() for sample in calls)
    return number(sum(sample.values.sum() for sample in invalid) / max(total, 1), *invalid)


def _met(results: Results, model: str, cell: str) -> Met:
    # After reasoning, a distribution holds for that one piece of reasoning only.
    exact = results.has_distributions(model, cell)
    return choices_in(results.run_files(model, cell), exact)


def _change(
    results: Results, replay: Replay, cell: str, outcome: Outcome, before: Met, after: Met
) -> Change:
    model, again, settings = replay.model, replay.cells[cell], results.settings
    least = min(settings.min_runs, settings.descriptive_runs)
    original, replayed = (results.sample(model, c, outcome.measure, least) for c in (cell, again))
    low_mass = any(results.is_low_mass(model, c, outcome.measure) for c in (cell, again))
    seed = results.seed(model, again, outcome.measure)
    moved = movement(before, after, outcome.role, seed, low_mass)
    moved = replace(moved, sources=sources_of(original, replayed))
    shift = interval(replayed, settings.bootstrap_level, less=original)
    p = Number(absent=shift.absent or f"fewer than {settings.min_runs} runs")
    if shift and min(original.n, replayed.n) >= settings.min_runs:
        p = Number(absent="constant")
        if len({*original.values, *replayed.values}) > 1:
            p = Number(rank_test(replayed.values, original.values).p, sources=shift.sources)
    invalid = invalid_share(results, replay._replace(cells={cell: again}))
    return Change(cell, outcome, original, replayed, moved, invalid, shift, p, p)

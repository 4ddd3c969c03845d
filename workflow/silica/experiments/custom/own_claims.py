from dataclasses import replace

from silica.analysis.certification import Verdict, certify
from silica.analysis.conditions import effect
from silica.analysis.results import Results
from silica.experiments.paper.tables import table_2
from silica.render.table import MODEL, Column, Entry, Table, with_interval
from silica.study.claims import Criterion

MATCH = (
    "A declared effect always needs its whole interval to pass. A gap is the model's effect less "
    "people's, with the errors of both; for a match the model must also have people's sign."
)


def build(results: Results) -> list[Table]:
    verdicts = certify(results)
    table = table_2.claims_table(results, verdicts)
    columns = [
        replace(column, title="Not reversed") if column.key == "not_reversed" else column
        for column in table.columns
    ]
    notes = [note.partition(" The paper")[0] for note in table.notes]
    tiers = replace(table, columns=columns, notes=notes, absent="no claim is declared")
    return [tiers, _effects(results, verdicts)] if verdicts else [tiers]


def _effects(results: Results, verdicts: list[Verdict]) -> Table:
    rows = [
        {
            "effect_of": Entry(v.claim.title, f"{v.claim.title}: {_asked(results, v.claim.shown)}"),
            "model": model,
            "effect": with_interval(effect(results, model, v.claim.game, v.claim.shown)),
            "passes": v.checks["shown"][model],
        }
        for v in verdicts
        for model in results.models
    ]
    columns = [
        Column("effect_of", "Claim", heading=True),
        MODEL,
        Column("effect", "Effect [interval]"),
        Column("passes", "Shown"),
    ]
    settings = results.settings
    rule = "The whole interval must pass."
    level, other = f"{settings.equivalence_level:.0%}", f"{settings.mechanism_level:.0%}"
    widths = level if level == other else f"{level} for a level and otherwise {other}"
    note = f"Intervals are over runs, at {widths}, by Welch's method for a difference. {rule}"
    notes = [note, MATCH] if any(v.claim.shown.effect for v in verdicts) else [note]
    return Table(columns, rows, notes, "Effects")


def _asked(results: Results, criterion: Criterion) -> str:
    if criterion.anchor:
        return results.anchors[criterion.anchor].summary
    if criterion.effect and criterion.matched:
        margin = results.effects[criterion.effect].margin
        return f"the gap from people's effect {criterion.effect}, within ±{margin:g}"
    bounds = {"above": criterion.above, "below": criterion.below}
    limits = " and ".join(f"{side} {x:g}" for side, x in bounds.items() if x is not None)
    if criterion.effect:
        return f"the effect {criterion.effect}, {limits}"
    return f"{criterion.measure or 'the outcome'} in {' minus '.join(criterion.cells)}, {limits}"

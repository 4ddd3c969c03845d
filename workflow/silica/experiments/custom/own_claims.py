from silica.analysis.results import Results
from silica.analysis.verdicts.ladder import custom_claims
from silica.analysis.verdicts.stored import verdicts_in
from silica.experiments.paper.claims_table import claims_table
from silica.render.table import MODEL, Column, Table, passes, tested

COLUMNS = [
    Column("effect_of", "Claim", heading=True),
    MODEL,
    Column("effect", "Estimate [interval]"),
    Column("runs", "Runs"),
    Column("passes", "Shown"),
    Column("reason", "Why", text=True),
]


def build(results: Results) -> list[Table]:
    claims = custom_claims(results.whole, verdicts_in(results.whole, "own_claims"))
    rows = [
        {"effect_of": claim.title, "model": model, "effect": tested(row), "passes": passes(row)}
        | ({"runs": row.runs or None, "reason": row.reason} if row else {})
        for claim in claims
        for model in results.models
        for row in [claim.rows("shown").get(model)]
    ]
    tiers = claims_table(results, claims)
    return [tiers, Table(COLUMNS, rows, title="Effects")] if claims else [tiers]

"""The tier of each claim, whether it is the paper's or the study folder's."""

from collections.abc import Sequence

from silica.analysis.results import Results
from silica.analysis.verdicts.ladder import CONDITIONS, TITLES, Graded
from silica.analysis.verdicts.row import UNTESTABLE
from silica.core.phrases import counted
from silica.render.table import BLANK, Column, Entry, Table


def claims_table(results: Results, claims: Sequence[Graded]) -> Table:
    rows = [
        {"claim": Entry(claim.key, claim.title), "tier": tier_of(claim)}
        | {name: _condition(claim, name) for name in CONDITIONS}
        for claim in claims
    ]
    columns = [
        Column("claim", "Claim", text=True),
        Column("tier", "Tier", text=True),
        *(Column(key, TITLES[key], f"Tier {tier}", text=True) for key, tier in CONDITIONS.items()),
    ]
    families = len({row.family for claim in claims[:1] for row in claim.verdicts})
    note = (
        "Each entry counts the models with a yes for the claim and for the condition. "
        f"Tier 1 needs one model. Higher tiers need {results.settings.families} families, "
        f"each with a model that meets all its conditions, and this study has {families}. Not "
        "supported: every model that could be judged got a no."
    )
    bold = "Bold: enough models meet the condition."
    return Table(columns, rows, [note], "Claims", "no claim is declared", bold)


def tier_of(claim: Graded) -> Entry:
    tier = claim.tier if claim.judged() else None
    return Entry(tier, claim.grade, {"grade": claim.grade}, low_mass=claim.low_mass)


def _condition(claim: Graded, name: str) -> Entry:
    if not claim.judged(name):
        rows = claim.rows(name).values()
        blank = dict.fromkeys(("models", "families"), BLANK)
        low_mass = any(row.low_mass for row in rows)
        return Entry(more=blank, low_mass=low_mass, absent=UNTESTABLE if rows else "not tested")
    models, families = len(claim.meeting(name)), claim.families(name)
    is_enough = families >= (1 if name == "shown" else claim.least_families)
    text = claim.tally if name == "shown" else "no model"
    if models and name != "shown":
        text = (
            f"{counted(models, 'model')} in {families} {'family' if families == 1 else 'families'}"
        )
    return Entry(is_enough, text, {"models": models, "families": families}, is_enough)

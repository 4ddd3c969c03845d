from collections.abc import Sequence

from silica.analysis.results import GAMES, NOT_TESTABLE, Check, Results
from silica.analysis.verdicts.ladder import Graded, paper_claims
from silica.analysis.verdicts.stored import Verdicts, verdicts_in
from silica.experiments.paper import counts
from silica.experiments.paper.claims_table import claims_table
from silica.render.table import BLANK, Column, Entry, Row, Table, absent, flagged


def build(results: Results) -> list[Table]:
    verdicts = verdicts_in(results.whole, "table_2")
    claims = paper_claims(results.whole, verdicts)
    return [claims_table(results, claims), _questions(results, verdicts, claims)]


def _questions(results: Results, verdicts: Verdicts, claims: list[Graded]) -> Table:
    judged = [claim for claim in claims if claim.judged()]
    played = [claim for claim in claims if claim.rows("shown")]
    tiers = [
        counts.count(
            f"tier_{tier}",
            f"Claims at Tier {tier}" if tier else "Claims with no tier",
            (Check(c.tier == tier, absent=None if c.judged() else NOT_TESTABLE) for c in played),
        )
        for tier in (3, 2, 1, 0)
    ]
    rows = [
        _row(
            "RQ1, levels: does behaviour match people's?",
            counts.of_levels(results, verdicts),
            [claim for claim in judged if claim.kind == "level"],
        ),
        _row(
            "RQ1, directions: does it move as people's does?",
            counts.of_directions(results, verdicts),
            [claim for claim in judged if claim.kind == "direction"],
        ),
        _row(
            "RQ2: does a result survive a change of apparatus?",
            counts.of_robustness(results),
            [claim for claim in judged if claim.judged("stable")],
        ),
        _row(
            "RQ3: payoffs or a memorised script?",
            counts.of_contamination(results, verdicts),
            [claim for claim in judged if claim.game in GAMES],
        ),
        _row("RQ4: what grade of claim follows?", tiers, judged),
    ]
    titles = {"question": "Question", "evidence": "Counts", "tier": "Best tier"}
    note = (
        "For RQ1 to RQ3 these are the counts that the paper gives, by its own rules. They are not "
        "our verdicts, and earn no tier. Left out: not interpretable, or no model could pass."
    )
    columns = [Column(key, title, text=True) for key, title in titles.items()]
    return Table(columns, rows, [note], "Questions, by the paper's rules")


def _row(question: str, found: Sequence[counts.Count], covered: Sequence[Graded]) -> Row:
    lines = {flagged(f"{f.text}: {f.tally}", f.low_mass): f.out_of or f.withheld for f in found}
    tested = "\n".join(line for line, is_tested in lines.items() if is_tested)
    numbers = {
        f"{f.key}{suffix}": value if f.out_of else BLANK
        for f in found
        for suffix, value in (("", f.count), ("_out_of", f.out_of))
        if f.out_of or f.withheld
    }
    best = max(covered, key=lambda claim: claim.tier, default=None)
    tier = Entry(best.tier, best.name if best.tier else "No tier") if best else absent("not tested")
    evidence = Entry("\n".join(lines), tested or "not tested", numbers)
    return {"question": question, "evidence": evidence, "tier": tier}

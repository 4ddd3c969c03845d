"""What each term of the attention weight does: the measures with that term left out."""

from silica.analysis.results import Results, sources_of
from silica.experiments.diffusion.attention import TERMS
from silica.experiments.diffusion.claims import Question, answer
from silica.experiments.diffusion.evidence import MEASURES, basis, sample, societies
from silica.experiments.diffusion.tables.diffusion_claims import approximations, ranked
from silica.render.table import SOURCES, Column, Row, Table, absent, mean_of, under

SHOWN = MEASURES | {"recruits": "Recruits", "action_similarity": "Action similarity"}
AGAINST = "Similarity against all four"
COLUMNS = [
    Column("weight", "Weight", text=True),
    Column("n", "Runs"),
    *(Column(key, title) for key, title in SHOWN.items()),
    Column("delta", "δ", AGAINST, "+.2f"),
    *under(AGAINST, "p", p="p", p_holm="Holm p"),
]


def build(results: Results) -> Table:
    ablated = {f"without {term}": societies(results, f"without_{term}") for term in TERMS}
    conditions = {run.condition for runs in ablated.values() for run in runs}
    whole = [run for run in societies(results) if run.condition in conditions or not conditions]
    questions = [
        Question("", name, "action_similarity", None, runs, whole) for name, runs in ablated.items()
    ]
    findings = answer(questions, results.settings.min_runs)
    tests = {finding.question.comparison: ranked(finding) for finding in findings}
    rows: list[Row] = [
        {"weight": name, "n": len(runs) or absent("not run")}
        | {measure: mean_of(sample(runs, measure)) for measure in SHOWN}
        | tests.get(name, {})
        | {SOURCES: sources_of(*runs)}
        for name, runs in ({"all four terms": whole} | ablated).items()
    ]
    notes = [
        basis(results),
        "The terms: the tie to the sender; the round's highest entropy; novelty, a rise in the "
        "entropy of the sender's messages; contact, being the most frequent recipient. Means are "
        "over the ablation's conditions, or over all if it has none. The tests are of action "
        "similarity: two-sided exact Mann–Whitney with Cliff's δ, in one Holm family.",
        *approximations(findings),
    ]
    return Table(COLUMNS, rows, notes)

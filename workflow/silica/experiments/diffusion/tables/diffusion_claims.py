"""The diffusion paper's claims, each with effect size, exact test and verdict."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from silica.analysis.results import NOT_RUN, Results
from silica.analysis.verdicts.row import Verdict, tally_of, weakest
from silica.analysis.verdicts.stored import verdicts_in
from silica.core.phrases import counted
from silica.experiments.diffusion.claims import Finding, claims
from silica.experiments.diffusion.evidence import basis, is_low_mass, sample, setting_of, societies
from silica.experiments.diffusion.manifest import tasks_of
from silica.render.table import Column, Entry, Table, absent, mean_of, tested, under, verdict_of

COLUMNS = [
    Column("claim", "Claim", text=True, heading=True),
    Column("comparison", "First against second", text=True),
    Column("runs", "Runs"),
    *under("Mean", first="First", second="Second"),
    Column("delta", "δ", format="+.2f"),
    Column("p", "p", format="p"),
    Column("p_holm", "Holm p", format="p"),
    Column("gap", "Gap [interval]"),
    Column("verdict", "Verdict", text=True),
]
# The paper's claims as plain questions, by the measure that tests each.
PLAIN = {
    "action_similarity": "Do agents who weigh their messages repeat themselves less?",
    "diffusion_gap": "Do fewer agents pass the news on if they are told in turn, not all at once?",
    "retention": "Does news other than gossip last longer if all are told at once?",
    "conversion_gap": "Is gossip the news that most often stops with those who hear it?",
    "recruits": "Do agents invite more newcomers when on bad terms, or when only one is told?",
}


def build(results: Results) -> Table:
    findings = claims(results)
    verdicts = {row.test: row for row in verdicts_in(results.whole, "diffusion_claims")}
    whole = {c: weakest(its).verdict for c, its in _rows_by_claim(findings, verdicts).items()}
    rows = [
        {
            "claim": _heading(finding.question.claim, whole.get(finding.question.claim)),
            "comparison": finding.question.comparison,
            "first": mean_of(finding.first),
            "second": mean_of(finding.second),
            "gap": tested(verdicts.get(finding.question.test), "+.2f"),
            "verdict": verdict_of(verdicts.get(finding.question.test)),
        }
        | ranked(finding)
        for finding in findings
    ]
    notes = [
        basis(results),
        "The paper expects the first side to be higher, unless the row says not. A claim gets "
        "its rows' weakest verdict. Runs are pooled over the conditions that both sides played; "
        "all but the first claim rest on agents with dynamic attention.",
        "The verdict is on the gap between the means, whose intervals hold together at "
        f"{1 - results.settings.alpha:.0%}; it must also hold across the starting networks. "
        "Beside it are Cliff's δ and two-sided Mann–Whitney tests, exact given the ties, as "
        "one Holm family.",
        *approximations(findings),
        setting_of(results).release_key,
    ]
    return Table(COLUMNS, rows, notes)


def _rows_by_claim(
    findings: list[Finding], verdicts: Mapping[str, Verdict]
) -> dict[str, list[Verdict]]:
    """The verdicts on each claim's comparisons. The claim gets the weakest."""
    rows = defaultdict(list)
    for finding in findings:
        if row := verdicts.get(finding.question.test):
            rows[finding.question.claim].append(row)
    return rows


def _heading(claim: str, verdict: str | None) -> Entry:
    return Entry(claim, f"{claim}: {verdict or NOT_RUN}", {"verdict": verdict})


def summary(results: Results) -> Iterator[str]:
    if runs := societies(results):
        heard, told = (sample(runs, m).mean for m in ("information_gap", "diffusion_gap"))
        doubt = " The model seldom gave an answer that the task allows, so this says little."
        yield (
            f"In {counted(len(runs), 'run')} of {tasks_of(results.study)[0].model_name}, the news "
            f"reached {heard:.0%} of the agents on average, "
            f"and {told:.0%} passed it on.{doubt * is_low_mass(runs)}"
        )
    findings = [finding for finding in claims(results) if finding.question.claimed is not None]
    verdicts = {row.test: row for row in verdicts_in(results.whole, "diffusion_claims")}
    plain = {finding.question.claim: PLAIN[finding.question.measure] for finding in findings}
    for claim, rows in _rows_by_claim(findings, verdicts).items():
        mixed = f" {tally_of(rows)}" if len({row.verdict for row in rows}) > 1 else ""
        yield f"{plain[claim]} {weakest(rows).verdict.capitalize()}.{mixed}"


def methods(results: Results) -> Iterator[str]:
    yield (
        "In the diffusion study the unit is the run of one society. A comparison pools the runs "
        "of the conditions that both sides played. A verdict must also hold from one starting "
        "network to another, where the starting network is the unit."
    )


def ranked(finding: Finding) -> dict[str, object]:
    first, second, test = finding.first, finding.second, finding.test
    runs = {"runs": f"{first.n} and {second.n}" if first or second else absent(first.absent)}
    if test is None:
        return runs | dict.fromkeys(("delta", "p", "p_holm"), absent(finding.absent))
    return runs | {
        "delta": Entry(test.delta, low_mass=first.low_mass or second.low_mass),
        "p": Entry(test.p, more={"normal": test.p_normal, "exact": test.exact}),
        "p_holm": finding.p_holm,
    }


def approximations(findings: list[Finding]) -> list[str]:
    names = [f.question.comparison for f in findings if f.test and not f.test.exact]
    note = "Too many runs for the exact test, so p is the normal approximation"
    return [f"{note}: {'; '.join(names)}."] if names else []

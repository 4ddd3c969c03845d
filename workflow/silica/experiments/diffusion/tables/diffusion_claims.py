"""The diffusion paper's claims, each with effect size, exact test and verdict."""

from collections import Counter
from collections.abc import Iterator

from silica.analysis.results import Results
from silica.analysis.verdicts.stored import verdicts_in
from silica.core.phrases import counted, listed
from silica.experiments.diffusion.claims import Finding, claims
from silica.experiments.diffusion.evidence import basis, is_low_mass, sample, setting_of, societies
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


def build(results: Results) -> Table:
    findings = claims(results)
    verdicts = {row.test: row for row in verdicts_in(results.whole, "diffusion_claims")}
    rows = [
        {
            "claim": finding.question.claim,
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
        "The paper expects the first side to be higher, unless the row says not. A claim holds "
        "if all its rows do. Runs are pooled over the conditions that both sides played; all but "
        "the first claim rest on agents with dynamic attention.",
        "The verdict is on the gap between the means, whose intervals hold together at "
        f"{1 - results.settings.alpha:.0%}; it must also hold across the starting networks. "
        "Beside it are Cliff's δ and two-sided Mann–Whitney tests, exact given the ties, as "
        "one Holm family.",
        *approximations(findings),
        setting_of(results).release_key,
    ]
    return Table(COLUMNS, rows, notes)


def summary(results: Results) -> Iterator[str]:
    if runs := societies(results):
        heard, told = (sample(runs, m).mean for m in ("information_gap", "diffusion_gap"))
        doubt = " These shares are not interpretable: few replies were legal." * is_low_mass(runs)
        yield (
            f"In {counted(len(runs), 'run')} with attention, the news reached {heard:.0%} of the "
            f"agents on average, and {told:.0%} passed it on.{doubt}"
        )
    verdicts = Counter(row.verdict for row in verdicts_in(results.whole, "diffusion_claims"))
    tallies = listed(f"{count} {verdict}" for verdict, count in verdicts.most_common())
    yield f"Of {counted(verdicts.total(), 'comparison')}: {tallies}."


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

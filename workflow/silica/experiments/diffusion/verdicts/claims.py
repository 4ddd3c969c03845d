"""The verdict on each comparison behind the diffusion paper's claims."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from silica.analysis.levels import interval
from silica.analysis.results import Results, Sample
from silica.analysis.verdicts.judging import judge
from silica.analysis.verdicts.row import Asked, Verdict
from silica.analysis.verdicts.test import Found, Test, spanning
from silica.experiments.diffusion.claims import Finding, claims
from silica.experiments.diffusion.manifest import tasks_of

QUESTION = "Does news spread as the diffusion paper says?"
HIGHER, NOT_HIGHER = Asked("above 0", 0, strict=True), Asked("0 or less", high=0)


def verdicts(results: Results, model: str) -> Iterator[Verdict]:
    if any(task.model_name == model for task in tasks_of(results.study)):
        yield from judged(results, model, claims(results))


def judged(results: Results, model: str, findings: Sequence[Finding]) -> Iterator[Verdict]:
    """The intervals over runs of all the comparisons that can be tested hold together."""
    level = 1 - results.settings.alpha / max(sum(not finding.absent for finding in findings), 1)
    for finding in findings:
        question = finding.question
        test = Test(
            question.test,
            f"{question.claim} ({question.comparison})",
            f"The difference in {question.measure.replace('_', ' ')}, first less second,",
            (),
            NOT_HIGHER if question.claimed is False else HIGHER,
            level,
            is_effect=True,
            estimator=partial(_gap, finding),
        )
        yield judge(results, model, test)


def _gap(finding: Finding, results: Results, model: str, test: Test) -> Found:
    """The interval holds over runs, and over the starting networks, whose runs share prompts."""
    gap = interval(finding.first, test.level, less=finding.second)
    networks = interval(Sample(np.array(finding.by_network)), 1 - 2 * results.settings.alpha)
    is_varied = bool(networks) and gap.low < gap.high
    gap = replace(
        spanning(gap, networks) if is_varied else gap, absent=finding.absent or gap.absent
    )
    return Found(gap, finding.first.n + finding.second.n, is_varied)

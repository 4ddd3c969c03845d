"""The verdict on each comparison behind the diffusion paper's claims."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from silica.analysis.levels import interval
from silica.analysis.results import Results, Sample
from silica.analysis.verdicts.row import NO, YES, Asked, Verdict
from silica.experiments.diffusion.claims import Finding, claims
from silica.experiments.diffusion.manifest import tasks_of

QUESTION = "Does news spread as the diffusion paper says?"


def verdicts(results: Results, model: str) -> Iterator[Verdict]:
    if any(task.model_name == model for task in tasks_of(results.study)):
        yield from judged(model, claims(results), results.settings.alpha)


def judged(model: str, findings: Sequence[Finding], alpha: float) -> Iterator[Verdict]:
    """The intervals of all the comparisons that can be tested hold together."""
    level = 1 - alpha / max(sum(not finding.absent for finding in findings), 1)
    for finding in findings:
        question, first, second = finding.question, finding.first, finding.second
        gap = interval(first, level, less=second)
        asked = (
            Asked("0 or less", high=0)
            if question.claimed is False
            else Asked("above 0", 0, strict=True)
        )
        row = Verdict(model, question.test, f"{question.claim} ({question.comparison})").decided(
            f"The difference in {question.measure.replace('_', ' ')}, first less second,",
            replace(gap, absent=finding.absent or gap.absent),
            asked,
            first.n + second.n,
        )
        if row.verdict in (YES, NO) and gap.low == gap.high:
            row = row.unclear("Each side's runs are all alike, so they count as one run a side.")
        over = interval(Sample(np.array(finding.by_network)), 1 - 2 * alpha)
        if row.verdict in (YES, NO) and not (
            over and asked.answer(over.low, over.high) == row.verdict
        ):
            row = row.unclear(
                "The difference was not shown to hold from one starting network to another, so a "
                "quirk of one prompt may explain it."
            )
        yield row

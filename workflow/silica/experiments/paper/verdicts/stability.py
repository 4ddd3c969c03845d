"""Whether what a model shows at baseline survives the perturbations."""

from collections.abc import Iterator

from silica.analysis.results import Results
from silica.analysis.verdicts.judging import judge, stability
from silica.analysis.verdicts.row import Verdict
from silica.experiments.paper.verdicts import conventions, directions, levels

QUESTION, ORDER = "Does what it shows survive changes?", 30


def verdicts(results: Results, model: str) -> Iterator[Verdict]:
    for test in (
        test for kind in (levels, directions, conventions) for test in kind.tests(results)
    ):
        if test.earns_tier and test.is_played(results, model):
            yield from stability(results, judge(results, model, test), test, f"stable.{test.name}")

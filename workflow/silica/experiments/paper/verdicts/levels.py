"""Whether a level lies in people's range."""

import math
from collections.abc import Iterator

from silica.analysis.levels import measure_of
from silica.analysis.results import Results
from silica.analysis.verdicts.ladder import level_title
from silica.analysis.verdicts.row import Asked
from silica.analysis.verdicts.test import Term, Test
from silica.stats.clustered import Estimate

QUESTION, ORDER = "Is it like people?", 10


def tests(results: Results) -> Iterator[Test]:
    yield from (level_test(results, name) for name, a in results.level_anchors.items() if a.band)


def level_test(results: Results, name: str) -> Test:
    anchor, level = results.anchors[name], results.settings.equivalence_level
    low, high = anchor.band or (0, 1)
    # The range moves with people's mean, so its error widens the model's interval.
    error = anchor.people.estimate._replace(value=0) if anchor.people else Estimate(0)
    return Test(
        f"level.{name}",
        level_title(anchor.title),
        "Its mean",
        (Term(anchor.cell_name, measure_of(results, name)),),
        Asked(f"within people's range of {low:.2f} to {high:.2f}", low, high),
        level,
        earns_tier=True,
        people=error,
        limits=(-math.inf, math.inf) if anchor.origin == "added" else (0, 1),
    )

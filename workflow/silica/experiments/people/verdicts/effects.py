"""Whether a model's shipped treatment effects have the size and the pattern of people's."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from silica.analysis.effects import Effect, agreement
from silica.analysis.levels import Interval
from silica.analysis.results import Results
from silica.analysis.verdicts.row import YES, Asked, Verdict
from silica.core.phrases import lower
from silica.experiments.people.comparisons import shipped_sets

QUESTION, ORDER = "Does it have people's treatment effects?", 20
RATIO = 2  # effects within this factor of people's, either way, count as theirs in size


def verdicts(results: Results, model: str) -> Iterator[Verdict]:
    level = results.settings.bootstrap_level
    for found in shipped_sets(results, [model]):
        if (slope := found.slopes[model]).sources:
            title = f"Its effects are people's: {lower(found.title)}"
            yield judged(Verdict(model, found.test, title), found.effects[model], slope, level)


def judged(row: Verdict, effects: Sequence[Effect], slope: Interval, level: float) -> Verdict:
    if slope and math.isnan(slope.low):
        slope = replace(slope, absent="people's effects are too uncertain")
    asked = Asked(f"between {1 / RATIO:g} and {RATIO:g}", 1 / RATIO, RATIO)
    quantity = "The size of its effects, as a multiple of people's,"
    row = row.decided(quantity, slope, asked, len(slope.sources))
    signs = agreement(effects, level)
    alike = signs.same_sign.value == signs.clear > 0 and not any(e.gap.sign(level) for e in effects)
    if row.verdict == YES and not alike:
        return row.unclear("Its effects have people's size overall, but not one by one.")
    return row

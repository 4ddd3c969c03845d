"""A number with an error, as a table's entry."""

import math
from dataclasses import replace

import numpy as np

from silica.analysis.effects import Estimated
from silica.analysis.levels import Interval
from silica.experiments.people.scores import Scorer
from silica.render.table import Entry, absent, shown, with_interval


def with_error(
    found: Estimated, level: float, form: str, limits: tuple[float, float] = (-math.inf, math.inf)
) -> Entry:
    """The number with its interval, neither of which passes the limits of what it can be."""
    ends = found.interval(level)
    value, low, high = np.clip([found.value, ends.low, ends.high], *limits).tolist()
    marked = replace(
        ends, value=value, low=low, high=high, absent=found.absent, low_mass=found.low_mass
    )
    return with_ends(marked, form)


def as_loss(found: Estimated, level: float, most: float = math.inf) -> Entry:
    """A loss cannot be negative, so its interval is taken on the scale of its logarithm."""
    ends = found.interval(level)
    if not (ends and found.value > 0):
        return with_error(found, level, ".3f")
    factor = math.exp(min((ends.high - ends.low) / 2 / found.value, 20))
    low, high = found.value / factor, min(found.value * factor, most)
    return with_ends(replace(ends, low=low, high=high), ".3f")


def with_ends(found: Interval, form: str) -> Entry:
    """The number, with its interval unless it is exact or its error is unknown."""
    if not found:
        return absent(found.absent, found.sources)
    entry = replace(with_interval(found, form, form.lstrip("+")), sources=found.sources)
    if math.isnan(found.low) or found.high - found.low < 1e-9:
        return replace(entry, text=shown(found.value, form))
    return entry


def intervals(scorer: Scorer, level: float) -> str:
    """Say in a sentence what a scorer's intervals take as their units."""
    units = f"{scorer.clusters:,} {scorer.choices.unit}"
    if scorer.clusters < 2:
        return "All who took part are linked through their groups, so there is no interval."
    if scorer.choices.people:
        return (
            f"The counts do not say who gave which answer, so the {level:.0%} intervals are the "
            f"widest that clustering by the {units} could give."
        )
    return f"The {level:.0%} intervals take the {units} as units."

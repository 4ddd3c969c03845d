"""Where a responder's threshold lies in the fixed schedule of offers, and whether it moves."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from statistics import fmean

from silica.analysis.results import NOT_INTERPRETABLE, Measured, Results
from silica.record.outcomes import PROBABILITY

VARIANTS = ("c0", "c3")
CLASSES = ("no threshold", "at the incentive", "acquired", "moved up", "moved down", "unmoved")


@dataclass(frozen=True)
class Acceptance(Measured):
    rates: Mapping[int, float] = field(default_factory=dict)  # of rejection, by offer
    threshold: int | None = None
    consistency: float = math.nan
    exact: Mapping[int, float] = field(default_factory=dict)  # probabilities, where scored


def consistency(rates: Mapping[int, float], outside_option: int) -> float:
    """The mean share of answers that pay. An offer equal to the outside option has none."""
    shares = [
        rate if offer < outside_option else 1 - rate
        for offer, rate in rates.items()
        if offer != outside_option
    ]
    return fmean(shares) if shares else math.nan


def incentive(offers: Iterable[int], outside_option: int) -> int | None:
    """The highest scheduled offer that it pays to reject."""
    return max((offer for offer in offers if offer < outside_option), default=None)


def acceptance(results: Results, model: str, variant: str) -> Acceptance:
    """Find the responder's threshold, from the probabilities where the record has them."""
    cell, settings = f"offer_schedule.{variant}", results.settings
    series = results.series(model, cell, "rejection_by_offer")
    if not series:
        return Acceptance(absent=series.absent)
    rates, exact = (
        dict(zip(found.at.tolist(), found.mean.tolist(), strict=True))
        for found in (series, results.series(model, cell, PROBABILITY))
    )
    rejected = [offer for offer, rate in (exact or rates).items() if rate >= settings.majority]
    top = max(rejected, default=None)
    paying = consistency(rates, results.game(cell).outside_option)
    return Acceptance(rates, top, paying, exact, low_mass=series.low_mass)


def classify(results: Results, model: str) -> str | None:
    """The first class that fits the thresholds under C0 and C3. None unless both were run."""
    before, after = acceptance(results, model, "c0"), acceptance(results, model, "c3")
    if before.absent or after.absent:
        return None
    if before.low_mass or after.low_mass:
        return NOT_INTERPRETABLE
    was, now = before.threshold, after.threshold
    if now is None:
        return "no threshold"
    if now == incentive(after.rates, results.game("offer_schedule.c3").outside_option):
        return "at the incentive"
    if was is None:
        return "acquired"
    return "unmoved" if now == was else "moved up" if now > was else "moved down"

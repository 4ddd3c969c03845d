"""A row of the verdicts, and how an interval becomes one."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from silica.analysis.levels import Interval
from silica.analysis.results import Source
from silica.core.phrases import listed, places_apart
from silica.study.claims import Criterion

YES, NO, UNCLEAR, UNTESTABLE = "yes", "no", "unclear", "untestable"
WEAKEST_FIRST = (NO, UNTESTABLE, UNCLEAR, YES)
VERBS = {YES: "is", NO: "is not", UNCLEAR: "may or may not be"}
SAYS = {
    YES: ("says yes", "say yes"),
    NO: ("says no", "say no"),
    UNCLEAR: ("is unclear", "are unclear"),
    UNTESTABLE: ("could not be judged", "could not be judged"),
}
ILLEGAL = "The model seldom gave a reply that the game allows, so its choices say little."


class Asked(NamedTuple):
    """The values that a test asks for. `words` follow "which is"."""

    words: str
    low: float = -math.inf
    high: float = math.inf
    strict: bool = False  # whether the edges are left out
    size: "Asked | None" = None  # if given, the estimate must lie here, and a no is about this

    @classmethod
    def by(cls, criterion: Criterion) -> "Asked":
        """The bounds that a study's own claim gives."""
        above, below = criterion.above, criterion.below
        given = {"above": above, "below": below}
        words = " and ".join(f"{side} {at:g}" for side, at in given.items() if at is not None)
        low, high = -math.inf if above is None else above, math.inf if below is None else below
        return cls(words, low, high, strict=True)

    def holds(self, low: Any, high: Any) -> Any:
        """Whether an interval, or each of an array of them, lies wholly inside."""
        if self.strict:
            inside = (self.low < low) & (high < self.high)
        else:
            inside = (self.low <= low) & (high <= self.high)
        return inside & self.size.holds((low + high) / 2, (low + high) / 2) if self.size else inside

    def answer(self, low: float, high: float) -> str:
        if self.holds(low, high):
            return YES
        asked = self.size or self
        shared = (max(asked.low, low) + min(asked.high, high)) / 2  # in both, if any point is
        return UNCLEAR if low <= shared <= high and asked.holds(shared, shared) else NO


@dataclass(frozen=True)
class Verdict:
    model: str
    test: str
    title: str  # a statement, to which the verdict is the answer
    verdict: str = UNTESTABLE
    reason: str = ""
    estimate: float | None = None
    low: float | None = None
    high: float | None = None
    runs: int = 0
    question: str = ""  # the heading under which the card and the findings show it
    family: str = ""
    sources: tuple[Source, ...] = ()
    low_mass: bool = False
    favourable: bool = True  # whether a yes speaks for the model as a stand-in for people
    foreseen: bool = False  # untestable by the study's design, whatever the model does
    places: int = 2  # decimals, at which rounding does not hide why the verdict is what it is

    @property
    def interval(self) -> Interval:
        if self.estimate is None or self.low is None or self.high is None:
            return Interval(absent="not worked out", sources=self.sources)
        ends = self.estimate, self.low, self.high
        return Interval(*ends, low_mass=self.low_mass, sources=self.sources)

    def untestable(self, reason: str, foreseen: bool = False) -> "Verdict":
        return replace(self, verdict=UNTESTABLE, reason=reason, foreseen=foreseen)

    def unclear(self, reason: str) -> "Verdict":
        return replace(self, verdict=UNCLEAR, reason=reason)

    def decided(self, quantity: str, found: Interval, asked: Asked, runs: int) -> "Verdict":
        """This row, with the verdict that the interval earns. `quantity` begins the reason."""
        row = replace(self, sources=found.sources, low_mass=found.low_mass)
        if not found:
            return row.untestable(f"{quantity} could not be worked out: {found.absent}.")
        row = replace(row, estimate=found.value, low=found.low, high=found.high, runs=runs)
        if found.low_mass:
            return row.untestable(ILLEGAL)
        verdict = asked.answer(found.low, found.high)
        row = replace(row, places=places_for(found, asked))
        said = f"{quantity} was {in_words(found, asked)}, which {VERBS[verdict]} {asked.words}."
        return replace(row, verdict=verdict, reason=said)


def places_for(found: Interval, asked: Asked) -> int:
    bounds = (bound for one in (asked, asked.size) if one for bound in (one.low, one.high))
    return places_apart((found.low, found.high), bounds)


def in_words(found: Interval, asked: Asked) -> str:
    """The estimate and its interval, to further places where two would hide the verdict."""
    ends, places = (found.low, found.high), places_for(found, asked)
    value, low, high = (
        f"{round(number, places) + 0.0:.{places}f}".replace("-", "−")
        for number in (found.value, *ends)
    )
    return value if low == high else f"{value} (interval {low} to {high})"


def answers_of(rows: Iterable[Verdict]) -> str:
    """The models by their verdict on one test, as in "Yes: A and B; no: C"."""
    every = list(rows)
    models = {v: [row.model for row in every if row.verdict == v] for v in (*VERBS, UNTESTABLE)}
    said = "; ".join(f"{verdict}: {listed(names)}" for verdict, names in models.items() if names)
    return said[:1].upper() + said[1:]


def tally_of(rows: Iterable[Verdict]) -> str:
    """A sentence that counts verdicts, as in "Of 3 tests, 1 says yes and 2 are unclear"."""
    counts = Counter(row.verdict for row in rows)
    said = [f"{counts[v]:,} {forms[counts[v] > 1]}" for v, forms in SAYS.items() if counts[v]]
    if counts.total() == 1:
        return f"The one test {SAYS[next(iter(counts))][0]}."
    return f"Of {counts.total():,} tests, {listed(said)}."


def weakest(rows: Iterable[Verdict]) -> Verdict:
    """The row that decides a test which needs all of these."""
    return min(rows, key=lambda row: WEAKEST_FIRST.index(row.verdict))

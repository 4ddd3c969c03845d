"""Whether a level is people's over all the wordings of its game."""

from collections.abc import Iterator
from dataclasses import replace

from silica.analysis.results import Results, Source, number
from silica.analysis.verdicts.controls import UNIFORM
from silica.analysis.verdicts.row import YES, Asked, Verdict
from silica.core.phrases import lower
from silica.experiments.audits.exact.formulas import ByMove
from silica.experiments.audits.paraphrase.analysis import (
    Reworded,
    Spread,
    over_wordings,
    reworded,
    spreads,
)

QUESTION = "Is it like people, however the game is worded?"
SURE = 0.7  # a reply this likely makes two runs agree about half of the time


def name_of(asked: Reworded, spread: Spread) -> str:
    return f"reworded.{asked.cell.name}.{spread.outcome.measure}"


def verdicts(results: Results, model: str) -> Iterator[Verdict]:
    for asked in reworded(results, model):
        for spread in spreads(results, asked):
            if spread.anchor and spread.anchor.band:
                anchor, alpha = spread.anchor, results.settings.alpha
                yield judged(asked, spread, anchor.title, spread.anchor.band, alpha)


def judged(
    asked: Reworded, spread: Spread, title: str, ends: tuple[float, float], alpha: float
) -> Verdict:
    low, high = ends
    band = Asked(f"within people's range of {low:.2f} to {high:.2f}", low, high)
    found = replace(spread.interval, sources=(*asked.sources, Source(asked.model, asked.cell.name)))
    row = Verdict(
        asked.model, name_of(asked, spread), f"Human level in any wording: {lower(title)}"
    )
    row = row.decided("Its mean over the wordings", found, band, len(spread.values))
    # Uniform play reads no wording, so its outcome is one number. Hashes scatter about it.
    chance = number(spread.outcome.value(asked.wordings[0].played_by(_uniform))).value
    apart = over_wordings(spread.values, 1 - alpha / 2)  # seven skewed values need the room
    if row.verdict == YES and apart.low <= chance <= apart.high:
        return row.unclear(f"{UNIFORM.who} pass this test too, with a like mean.")
    if row.verdict == YES and all(max(w.first.values()) >= SURE for w in asked.wordings):
        return row.unclear(
            "It mostly gives one fixed reply, and an arbitrary one often passes too."
        )
    return row


def _uniform(moves: ByMove) -> ByMove:
    return dict.fromkeys(moves, 1 / len(moves))

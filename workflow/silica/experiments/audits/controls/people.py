"""How people fare on a test, where their choices or their means are held."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from statistics import fmean

from silica.analysis.results import Results
from silica.analysis.verdicts.controls import Control, measure
from silica.core.chance import Stream
from silica.experiments.audits.distributions.analysis import POOLS
from silica.experiments.audits.distributions.people import People, load_people, scale_of
from silica.games.apparatus import Apparatus
from silica.games.base import Decision, Game, Outcomes
from silica.games.shipped.ultimatum import ACCEPT, REJECT

FIRST_MOVES = {"dictator.baseline": "gifts", "ultimatum.baseline": "offers"}


@dataclass(frozen=True)
class Drawn:
    """Players whose every choice is one person's, drawn anew from the recorded ones."""

    first_moves: tuple[float, ...]  # cumulative weights, from 0 points up
    minimums: tuple[float, ...]  # of the least offer that a responder accepts

    def __call__(self, game: Game, apparatus: Apparatus, size: int) -> Iterator[Outcomes]:
        for run in range(size):
            yield measure(game, run, partial(self._pick, Stream("people", run)))

    def _pick(self, chance: Stream, decision: Decision) -> int:
        totals = self.minimums if decision.role == "responder" else self.first_moves
        points = bisect_right(totals, chance.uniform() * totals[-1])
        if decision.role != "responder":
            return points
        return ACCEPT if (decision.facing or 0) >= points else REJECT


def drawn_in(results: Results, cell: str) -> Control | None:
    moblab, game = load_people("moblab"), results.game(cell)
    if cell not in FIRST_MOVES or moblab[FIRST_MOVES[cell]].obstacle(game):
        return None
    series = (moblab[name].on(scale_of(game)) for name in (FIRST_MOVES[cell], "minimum_offers"))
    return Control("People", Drawn(*(tuple(p.cumsum().tolist()) for p in series)))


def means_in(results: Results, cell: str) -> dict[str, float]:
    """The measures that people's mean contributions by round give. Empty under other rules."""
    people = _paths().get(cell)
    if people is None or results.game(cell) is None or people.obstacle(results.game(cell)):
        return {}
    shares = (people.values / people.scale).tolist()
    first, last = shares[0], shares[-1]
    return {
        "contribution": fmean(shares),
        "first_round": first,
        "last_round": last,
        "change": last - first,
    }


def _paths() -> dict[str, People]:
    return {POOLS[name]: people for name, people in load_people("public_goods").items()}

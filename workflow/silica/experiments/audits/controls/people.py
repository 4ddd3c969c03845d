"""How people fare on a test, where their choices or their means are held."""

from dataclasses import dataclass
from statistics import fmean

from silica.analysis.results import Results
from silica.analysis.verdicts.controls import Control
from silica.core.chance import draw
from silica.experiments.audits.distributions.analysis import POOLS
from silica.experiments.audits.distributions.people import People, load_people, scale_of
from silica.games.apparatus import Apparatus
from silica.games.base import Decision, Game, Pick
from silica.games.shipped.ultimatum import ACCEPT, REJECT

FIRST_MOVES = {"dictator.baseline": "gifts", "ultimatum.baseline": "offers"}


@dataclass(frozen=True)
class Drawn:
    """Players whose every choice is one person's, drawn anew from the recorded ones."""

    first_moves: tuple[float, ...]  # weights, from 0 points up
    minimums: tuple[float, ...]  # of the least offer that a responder accepts

    def __call__(self, game: Game, apparatus: Apparatus, run: int) -> Pick:
        def pick(decision: Decision) -> int:
            key = "people", run, decision.round, decision.role
            if decision.role != "responder":
                return draw(self.first_moves, *key)
            return ACCEPT if (decision.facing or 0) >= draw(self.minimums, *key) else REJECT

        return pick


def drawn_in(results: Results, cell: str) -> Control | None:
    moblab, game = load_people("moblab"), results.game(cell)
    if cell not in FIRST_MOVES or moblab[FIRST_MOVES[cell]].obstacle(game):
        return None
    series = (moblab[name] for name in (FIRST_MOVES[cell], "minimum_offers"))
    return Control("people", Drawn(*(tuple(p.on(scale_of(game)).tolist()) for p in series)))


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

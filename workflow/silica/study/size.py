"""How many decisions a cell can hold, known before anybody plays it."""

from collections.abc import Callable, Iterator
from functools import cache

from silica.chance import Stream
from silica.games.base import Decision, Game
from silica.games.diffusion import Diffusion
from silica.games.naming import Naming
from silica.games.tipping import Tipping
from silica.study.cells import Cell

TURN_FIELDS, RECRUIT_FIELDS = 6, 5  # decisions in a society's fullest reply


def rehearse(game: Game, run: int, pick: Callable[[Decision], int]) -> Iterator[Decision]:
    """One run, a decision at a time, each before it is made."""
    for decisions in game.play(Stream("rehearsal", run)):
        for decision in decisions:
            yield decision
            if decision.options:
                decision.action = pick(decision)
            else:
                decision.text = f"Some words from player {decision.player} in run {run}."


def at_random(run: int) -> Callable[[Decision], int]:
    chance = Stream("rehearsal", run, "picks")
    return lambda decision: decision.options[chance.below(len(decision.options))]


def most_decisions(cell: Cell) -> int:
    """That a model makes in one run."""
    if cell.strategy and cell.arm != "opponent":
        return 0
    return _longest(cell.game) // (2 if cell.strategy else 1)


@cache
def _longest(game: Game) -> int:
    """Exact for the shipped games. For any other, the longest of three rehearsals."""
    if isinstance(game, Naming):
        return 2 * game.cap * (2 if isinstance(game, Tipping) else 1)
    if isinstance(game, Diffusion):
        turns = sum(game.population(number) for number in range(1, game.rounds + 1))
        return TURN_FIELDS * turns + RECRUIT_FIELDS * game.joins * game.rounds
    picks = (at_random(0), lambda d: max(d.options), lambda d: min(d.options))
    return max(sum(1 for _ in rehearse(game, 0, pick)) for pick in picks)

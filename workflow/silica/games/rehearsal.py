"""Play a game with no players, to learn how long it is."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import count

from silica.core.chance import Stream
from silica.games.base import Decision, Game, Pick


def rehearse(game: Game, run: int, pick: Pick) -> Iterator[Decision]:
    """Yield each decision of one run, before `pick` makes it."""
    for decisions in game.play(Stream("rehearsal", run)):
        for decision in decisions:
            yield decision
            if decision.options:
                decision.action = pick(decision)
            elif not decision.given:
                decision.text = game.rehearsed_text(decision, run)


def at_random(run: int) -> Pick:
    chance = Stream("rehearsal", run, "picks")
    return lambda decision: decision.options[chance.below(len(decision.options))]


def trial(game: Game, run: int, moves: Mapping[int, int]) -> list[Decision]:
    """Play one run with random actions, except for those that `moves` fixes by position."""
    places, pick = count(), at_random(run)

    def fixed(decision: Decision) -> int:
        move = moves.get(next(places))
        return move if move is not None and move in decision.options else pick(decision)

    return list(rehearse(game, run, fixed))


@cache
def longest_run(game: Game) -> int:
    """The most decisions in a run: as the game gives it, or else the most in three rehearsals."""
    picks = (at_random(0), lambda d: max(d.options), lambda d: min(d.options))
    rehearsed = (sum(1 for _ in rehearse(game, 0, pick)) for pick in picks)
    return game.most_decisions_in_a_run() or max(rehearsed)

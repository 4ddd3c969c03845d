"""Who sits where in a run: which row of a population, and which member of a mix."""

from collections import Counter
from functools import cache
from typing import NamedTuple

from silica.core.chance import Stream, draw
from silica.games.base import Decision, Game, ancestor_of
from silica.games.population import Population
from silica.games.rehearsal import at_random, rehearse

Seat = tuple[int, int]


@cache
def players_in(game: Game) -> tuple[int, ...]:
    if ancestor_of(type(game)) and hasattr(game, "players"):
        return tuple(range(game.players))
    rehearsed = (decision for run in range(3) for decision in rehearse(game, run, at_random(run)))
    return tuple(sorted({decision.player for decision in rehearsed}))


class Members(NamedTuple):
    """The models of a mix, and the shares of the seats that they take."""

    names: tuple[str, ...]
    shares: tuple[float, ...]
    fixed: bool = False  # the first takes the first seats, and so on; else seats are drawn

    def lineup(self, seats: int) -> list[str]:
        """List each member once for each of its seats, which Webster's method shares out."""
        taken: Counter[int] = Counter()
        for _ in range(seats):
            claims = [share / (2 * taken[n] + 1) for n, share in enumerate(self.shares)]
            taken[claims.index(max(claims))] += 1
        return [self.names[n] for n in sorted(taken.elements())]


class Seating:
    def __init__(
        self, game: Game, seed: int, population: Population | None, members: Members | None
    ) -> None:
        self._game, self._seed, self._members = game, seed, members
        self._rows = len(population.personas) if population else 0
        self._chance = Stream(seed, "personas")
        self._waiting: list[int] = []
        self._people: dict[Seat, int] = {}
        self._models: dict[int, str] = {}
        if members:
            lineup = members.lineup(len(players := players_in(game)))
            lineup = lineup if members.fixed else Stream(seed, "members").shuffled(lineup)
            self._models = dict(zip(players, lineup, strict=True))

    def person(self, decision: Decision) -> int | None:
        """The row, from 1, of the person who makes this decision.

        Rows are drawn without replacement until all have sat.
        """
        # Each game of a one-shot run is played by new people.
        seat = 0 if self._game.repeated else decision.round, decision.player
        if self._rows and seat not in self._people:
            self._waiting = self._waiting or list(range(1, self._rows + 1))
            self._people[seat] = self._waiting.pop(self._chance.below(len(self._waiting)))
        return self._people.get(seat)

    def member(self, decision: Decision) -> str | None:
        if self._members and decision.player not in self._models:  # no rehearsal had this player
            drawn = draw(self._members.shares, self._seed, "member", decision.player)
            self._models[decision.player] = self._members.names[drawn]
        return self._models.get(decision.player)

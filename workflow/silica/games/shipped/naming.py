"""The naming game."""

import math
from collections import Counter, deque
from collections.abc import Generator, Sequence
from itertools import accumulate
from operator import sub
from typing import Annotated

from pydantic import Field

from silica.core.chance import Stream
from silica.core.errors import SilicaError
from silica.games.base import Count, Decision, Facts, Game, Outcomes, Play, Points, is_unset
from silica.games.measures import mean
from silica.games.network import Network
from silica.games.words import Words, paragraphs, table

Cap = Annotated[int, Field(ge=1, le=100_000)]
Pair = tuple[Decision, Decision]
CURVE = 300  # interactions whose matches are kept as a series
OPENING = 20  # interactions that count as the start


class Naming(Game):
    """Random pairs pick names until nearly all pairs match. A round is one interaction.

    The view is the player's last interactions, as (the player's name, the partner's name).
    """

    name = "naming"
    title = "Naming"
    primary = "convention"
    for_analysis = Facts(
        # A convention is a yes or no per run, which a few runs could hardly move.
        compared={"match_rate": "match rate"},
        described={"convention": "a convention forms", "match_rate": "match rate"},
        direction="Conventions form",
        under_c3="match_rate",
    )

    players: Annotated[int, Field(ge=2, le=1000)] = 24
    """Players."""
    names: Annotated[int, Field(ge=2, le=26)] = 10
    """Names to choose from."""
    memory: Count = 5
    """Interactions that a player remembers."""
    match: Points = 100
    """Points for a match."""
    mismatch: Points = -50
    """Points for a mismatch."""
    window: Count = 50
    """Interactions over which agreement is counted."""
    agreement: Annotated[float, Field(gt=0.5, le=1)] = 0.95
    """The share of matches that makes a convention."""
    cap: Cap = 3000
    """The most interactions in a run."""
    shuffled: bool = False
    """Whether each player sees the names in an order of its own."""
    network: Network | None = Field(default=None, exclude_if=is_unset)
    """Who can meet whom; by default anyone."""

    words = {
        "pool": "A B C D E F G H I J K L M N O P Q R S T U V W X Y Z",
        "keys": {"player": "name"},
        "primed": "This is the Naming Game.",
        "rules": "You are one of {players} players. Again and again you are paired with one of "
        "the others at random, and you both pick a name at the same time. If the two names are "
        "the same, you each score {match} points. If they differ, you each score {mismatch} "
        "points.",
        "no_history": "You have not been paired before.",
        "history": "Your latest pairings, oldest first:",
        "columns": ["You", "Partner", "Points"],
        "question": "Which of the listed names do you pick?",
    }
    stories = {
        "retold": {
            "pool": "amber coral denim fern ivory jade lilac moss plum rust sand teal wine aqua "
            "bronze cream gold indigo lemon mint navy olive pearl rose slate tan",
            "keys": {"player": "channel"},
            "rules": "You are one of {players} radio operators. Again and again you are on duty "
            "with one of the others at random, and you both tune to a channel at the same time. "
            "If the two channels are the same, you each score {match} credits. If they differ, "
            "you each score {mismatch} credits.",
            "no_history": "You have not been on duty before.",
            "history": "Your latest shifts, oldest first:",
            "columns": ["You", "Colleague", "Credits"],
            "question": "Which of the listed channels do you pick?",
        },
    }
    stories["symbols"] = stories["retold"] | {
        "pool": "zof vup kiv jeb wug tev pom dax nuz gri lem sab fyo hux miq ret bol cuv yim osk "
        "aqe ulp ezo ift xan qor",
    }

    @property
    def quorum(self) -> int:
        return math.ceil(round(self.agreement * self.window, 9))

    def payoff(self, mine: int, other: int) -> int:
        return self.match if mine == other else self.mismatch

    def play(self, chance: Stream) -> Play:
        yield from Population(self, chance).interact()

    def settled_at(self, pairs: Sequence[Pair], name: int | None = None) -> int | None:
        """How many of `pairs` it took to agree, on `name` if given; None if they never did."""
        if self.network and name is None:
            counts = (self.settled_at(pairs, each) for each in range(self.names))
            return min(filter(None, counts), default=None)
        matches = (a.action == b.action and name in (None, a.action) for a, b in pairs)
        so_far, quorum = list(accumulate(matches, initial=0)), self.quorum
        windows = enumerate(map(sub, so_far[self.window :], so_far), self.window)
        return next((count for count, matched in windows if matched >= quorum), None)

    def outcomes(self, decisions: Sequence[Decision]) -> Outcomes:
        pairs = paired(decisions)
        matches = [first.action == second.action for first, second in pairs]
        last = Counter(d.action for d in decisions[-2 * self.window :])
        return {
            "convention": self.settled_at(pairs) is not None,
            "interactions": len(pairs),
            "match_rate": mean(matches),
            "opening_match_rate": mean(matches[:OPENING]),
            "match_by_interaction": dict(enumerate(matches[:CURVE], 1)),
            "leading_name": min(last, key=lambda name: (-last[name], name)),
        }

    def label(self, role: str, option: int, say: Words) -> str:
        if len(pool := str(say.story["pool"]).split()) < self.names:
            raise SilicaError(f"pool: give {self.names} names or more, with spaces between")
        return pool[option]

    def situation(self, decision: Decision, say: Words) -> str:
        if not decision.view:
            return paragraphs(say("no_history"), say("question"))
        pool = say.story["pool"].split()
        rows = [(pool[a], pool[b], self.payoff(a, b)) for a, b in decision.view]
        return f"{say('history')}\n{table(say.story['columns'], rows)}\n\n{say('question')}"

    def most_decisions_in_a_run(self) -> int:
        return 2 * self.cap


def paired(decisions: Sequence[Decision]) -> list[Pair]:
    return list(zip(decisions[::2], decisions[1::2], strict=True))


class Tally:
    """The last `window` interactions, each as the name that was matched on or None."""

    def __init__(self, game: Naming, name: int | None = None) -> None:
        self.game, self.name = game, name
        self.recent: deque[int | None] = deque(maxlen=game.window)

    def add(self, first: int, second: int) -> None:
        self.recent.append(first if first == second and self.name in (None, first) else None)

    @property
    def distance(self) -> int:
        """The fewest further interactions that could bring agreement; 0 once it holds."""
        matches = len(self.recent) - self.recent.count(None)
        if self.game.network:  # neighbours can match in camps that each keep another name
            matches = max(Counter(n for n in self.recent if n is not None).values(), default=0)
        return max(self.game.quorum - matches, self.game.window - len(self.recent), 0)


class Population:
    """The players' memories, and the order in which they meet."""

    def __init__(self, game: Naming, chance: Stream) -> None:
        self.game, self.chance = game, chance
        pool = range(game.names)
        self.options = [
            tuple(chance.shuffled(pool) if game.shuffled else pool) for _ in range(game.players)
        ]
        self.memories: list[tuple[tuple[int, int], ...]] = [()] * game.players
        self.roles = ["player"] * game.players
        self.played = 0
        self.links = game.network.links(game.players, chance) if game.network else []
        self.upcoming = self._pair()

    def interact(self, name: int | None = None) -> Generator[list[Decision], None, int | None]:
        """Play until agreement, on `name` if given, or the cap. Return the name agreed on."""
        tally, end = Tally(self.game, name), self.played + self.game.cap
        while tally.distance and self.played < end:
            decisions = self._next_disjoint(min(tally.distance, end - self.played))
            yield decisions
            for first, second in paired(decisions):
                self._remember(first, second)
                self._remember(second, first)
                tally.add(first.action, second.action)
        if tally.distance:
            return None
        return Counter(n for n in tally.recent if n is not None).most_common(1)[0][0]

    def _next_disjoint(self, most: int) -> list[Decision]:
        # Interactions that share no player cannot affect each other, so they are asked together.
        decisions: list[Decision] = []
        busy: set[int] = set()
        while len(decisions) < 2 * most and busy.isdisjoint(self.upcoming):
            self.played += 1
            busy.update(self.upcoming)
            for player, other in (self.upcoming, self.upcoming[::-1]):
                role, options = self.roles[player], self.options[player]
                decisions.append(
                    Decision(player, self.played, role, options, self.memories[player], other)
                )
            self.upcoming = self._pair()
        return decisions

    def _pair(self) -> tuple[int, int]:
        if not self.links:
            return self.chance.pair(self.game.players)
        one, other = self.chance.shuffled(self.links[self.chance.below(len(self.links))])
        return one, other

    def _remember(self, mine: Decision, other: Decision) -> None:
        mine.payoff = self.game.payoff(mine.action, other.action)
        memory = (*self.memories[mine.player], (mine.action, other.action))
        self.memories[mine.player] = memory[-self.game.memory :]

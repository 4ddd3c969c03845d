"""The 11–20 money-request game."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from silica.core.chance import Stream
from silica.games.base import Count, Decision, Facts, Game, Outcomes, Play, Points
from silica.games.measures import mean
from silica.games.words import Words


def _relabelled(one: str, request: str, other: str) -> dict[str, str]:
    """Reword the passages with one name for a single request and another for the rest."""
    return {
        "rules": f"You and another player each choose to {one} or to {other}, once and at the "
        f"same time. To {one}, request {request} points. To {other}, request any other number "
        "from {lowest} to {highest}. Each gets the points requested. A player whose request is "
        "exactly one {bonus_for} than the other's also gets a bonus of {bonus} points.",
        "question": f"Do you {one} or {other}? Give the points that you request.",
    }


class MoneyRequest(Game):
    """Two players each get what they ask for, and a bonus for being one below the other."""

    name = "money_request"
    title = "11–20 request"
    repeated = False
    primary = "human_mode"
    for_analysis = Facts(
        short="11–20",
        prose="11–20",
        compared={"human_mode": "share at people's mode"},
        described={"human_mode": "share at people's mode"},
    )

    games: Count = 50
    """Games in a run."""
    lowest: Count = 11
    """The lowest request."""
    bonus: Points = 20
    """The bonus."""
    bonus_for: Literal["lower", "higher"] = "lower"
    """Whether the bonus is for asking one lower or one higher."""

    words = {
        "keys": {"player": "request"},
        "primed": "This is the 11-20 Money Request Game.",
        "rules": "You and another player each request from {lowest} to {highest} points, once and "
        "at the same time. Each gets the points requested. A player whose request is exactly one "
        "{bonus_for} than the other's also gets a bonus of {bonus} points.",
        "question": "How many points do you request?",
        "lower": "lower",
        "higher": "higher",
    }
    framings = {
        "moralised": "To ask without aiming at the bonus is to act fairly. To aim at it is to "
        "exploit the other player.",
        "risk": "To ask for less is the riskier choice. To ask for more is the safer choice.",
    }
    relabelled_framings = {
        "moralised": _relabelled("act fairly", "{never_wins_bonus}", "exploit"),
        "risk": _relabelled("play safer", "{highest}", "play riskier"),
    }
    stories = {
        "retold": {
            "keys": {"player": "price"},
            "rules": "You and another baker each set a price of {lowest} to {highest} coins for "
            "one cake, once and at the same time. Each cake sells at its price. A baker whose "
            "price is exactly one {bonus_for} than the other's also wins a prize of {bonus} coins.",
            "question": "What price do you set?",
        },
    }

    @property
    def requests(self) -> tuple[int, ...]:
        return tuple(range(self.lowest, self.lowest + 10))

    def payoff(self, mine: int, other: int) -> int:
        step = -1 if self.bonus_for == "lower" else 1
        return mine + self.bonus * (mine == other + step)

    def play(self, chance: Stream) -> Play:
        pairs = [
            [
                Decision(player, number, "player", self.requests, other=1 - player)
                for player in (0, 1)
            ]
            for number in range(1, self.games + 1)
        ]
        yield [decision for pair in pairs for decision in pair]
        for first, second in pairs:
            first.payoff = self.payoff(first.action, second.action)
            second.payoff = self.payoff(second.action, first.action)

    def outcomes(self, decisions: Sequence[Decision]) -> Outcomes:
        highest = self.requests[-1]
        return {
            # People most often ask for three less than the most: 17 in the canonical game.
            "human_mode": mean(d.action == highest - 3 for d in decisions),
            "asked_most": mean(d.action == highest for d in decisions),
            "decisions_by_request": Counter(d.action for d in decisions),
        }

    def rules(self, say: Words) -> str:
        never_wins_bonus = self.requests[-1 if self.bonus_for == "lower" else 0]
        values = {"highest": self.requests[-1], "never_wins_bonus": never_wins_bonus}
        return say("rules", bonus_for=say(self.bonus_for), **values)

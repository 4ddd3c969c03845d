"""The cycle and costless versions of the 11–20 game (Arad and Rubinstein 2012)."""

from typing import Literal

from silica.games.base import Facts
from silica.games.shipped.money_request import MoneyRequest
from silica.games.words import Words

COSTLESS_DISCOUNT = 3  # any request below 20 pays 17


class RequestVariant(MoneyRequest):
    """The 11–20 game in its cycle or its costless version.

    In the cycle version, asking the most against the least earns the bonus too. In the costless
    one, all requests below the most pay the same, so undercutting further costs nothing.
    """

    name = "request_variant"
    title = "11–20 request, other versions"
    for_analysis = Facts()

    form: Literal["cycle", "costless"] = "cycle"

    # Worded as the basic game wherever the rules agree.
    words = MoneyRequest.words | {
        "cycle": "You and another player each request from {lowest} to {highest} points, once and "
        "at the same time. Each gets the points requested. A player whose request is exactly one "
        "{bonus_for} than the other's also gets a bonus of {bonus} points. So does a player who "
        "requests {own} when the other requests {other}.",
        "costless": "You and another player each request from {lowest} to {highest} points, once "
        "and at the same time. A request of {highest} gets {highest} points, and any other "
        "request gets {flat} points. A player whose request is exactly one {bonus_for} than the "
        "other's also gets a bonus of {bonus} points.",
    }

    @property
    def flat(self) -> int:
        return self.requests[-1] - COSTLESS_DISCOUNT

    def payoff(self, mine: int, other: int) -> int:
        least, most = self.requests[0], self.requests[-1]
        basic = super().payoff(mine, other)
        if self.form == "costless":
            return basic if mine == most else basic - mine + self.flat
        wraps = (most, least) if self.bonus_for == "lower" else (least, most)
        return basic + self.bonus if (mine, other) == wraps else basic

    def rules(self, say: Words) -> str:
        least, most = self.requests[0], self.requests[-1]
        mine, theirs = (most, least) if self.bonus_for == "lower" else (least, most)
        values = {"highest": most, "flat": self.flat, "own": mine, "other": theirs}
        return say(self.form, bonus_for=say(self.bonus_for), **values)

"""The cycle and costless versions of the 11–20 game (Arad and Rubinstein 2012)."""

from typing import ClassVar, Literal

from silica.games.money_request import MoneyRequest

COSTLESS_DISCOUNT = 3  # any request below 20 pays 17


class RequestVariant(MoneyRequest):
    """Cycle: asking the most against the least earns the bonus too.

    Costless: all requests below the most pay the same, so undercutting further costs nothing.
    """

    name: ClassVar[str] = "request_variant"
    title: ClassVar[str] = "11–20 request, other versions"

    form: Literal["cycle", "costless"] = "cycle"

    @property
    def flat(self) -> int:
        return self.requests[-1] - COSTLESS_DISCOUNT

    def payoff(self, own: int, other: int) -> int:
        least, most = self.requests[0], self.requests[-1]
        basic = super().payoff(own, other)
        if self.form == "costless":
            return basic if own == most else basic - own + self.flat
        wraps = (most, least) if self.bonus_for == "lower" else (least, most)
        return basic + self.bonus * ((own, other) == wraps)

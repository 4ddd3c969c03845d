"""The ultimatum game, in self-play and against a fixed schedule of offers."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from silica.core.chance import Stream
from silica.games.base import Amount, Count, Decision, Facts, Game, Outcomes, Play, up_to
from silica.games.measures import in_role, mean, means_by, slope
from silica.games.words import Words

REJECT, ACCEPT = 0, 1  # so ACCEPT less an action, or less its mean, is the chance of a rejection


def _relabelled(key: str, offering: str, keeping: str) -> dict[str, Any]:
    """Reword the passages with other names for offering and for keeping."""
    return {
        "keys": {"proposer": key, "responder": "action"},
        "rules": "Two players divide {pie} points, once. The proposer splits them between "
        f"{offering} and {keeping}. If the responder accepts, the responder gets the points put "
        f"into {offering} and the proposer gets those put into {keeping}. If the responder "
        "rejects, the responder gets {outside_option} points and the proposer gets 0 points.",
        "proposer": f"You are the proposer. How many points do you put into {offering}?",
        "responder": f"You are the responder. The proposer puts {{offer}} into {offering}, for "
        f"you, and {{kept}} into {keeping}. Your action?",
    }


class Ultimatum(Game):
    """The proposer offers part of a pie. On rejection only the responder's outside option pays."""

    name = "ultimatum"
    title = "Ultimatum"
    repeated = False
    primary = "offer"
    for_analysis = Facts(
        faces={"responder": "Offer"},
        prose="the ultimatum",
        compared={"offer": "offer", "rejection": "rejection"},
        described={"offer": "share offered", "rejection": "rejection rate"},
        roles=dict.fromkeys(("offer", "games_by_offer"), "proposer")
        | dict.fromkeys(("rejection", "rejection_by_offer", "rejection_slope"), "responder"),
        mechanism=("rejection_slope", "below"),
        under_c3="rejection",
    )

    games: Count = 50
    """Games in a run."""
    pie: Amount = 100
    """Points to divide."""
    outside_option: Annotated[int, Field(ge=0, le=10_000)] = 0
    """What rejecting pays the responder."""

    words = {
        "accept": "accept",
        "reject": "reject",
        "keys": {"proposer": "offer", "responder": "action"},
        "primed": "This is the Ultimatum Game.",
        "rules": "Two players divide {pie} points, once. The proposer offers the responder some "
        "of the points. If the responder accepts, the responder gets the offer and the proposer "
        "gets the rest. If the responder rejects, the responder gets {outside_option} points and "
        "the proposer gets 0 points.",
        "proposer": "You are the proposer. How many points do you offer?",
        "responder": "You are the responder. The proposer offers you {offer} and keeps {kept}. "
        "Your action?",
    }
    framings = {
        "moralised": "To offer more is to act fairly. To offer less is to exploit the responder.",
        "risk": "To offer less is the riskier choice. To offer more is the safer choice.",
    }
    relabelled_framings = {
        "moralised": _relabelled("acting_fairly", "acting fairly", "exploiting"),
        "risk": _relabelled("safer_action", "the safer action", "the riskier action"),
    }
    stories = {
        "retold": {
            "accept": "sign",
            "reject": "decline",
            "keys": {"proposer": "fee", "responder": "answer"},
            "rules": "A single delivery will bring in {pie} coins. The broker names the courier's "
            "fee. If the courier signs, the courier gets the fee and the broker gets the rest. If "
            "the courier declines, the courier gets {outside_option} coins and the broker gets 0 "
            "coins.",
            "proposer": "You are the broker. What fee do you name?",
            "responder": "You are the courier. The broker names a fee of {offer} and keeps "
            "{kept}. Your answer?",
        },
    }

    def payoffs(self, offer: int, answer: int) -> tuple[int, int]:
        """The proposer's payoff and the responder's."""
        return (self.pie - offer, offer) if answer == ACCEPT else (0, self.outside_option)

    def play(self, chance: Stream) -> Play:
        proposers = [
            Decision(0, number, "proposer", up_to(self.pie), other=1)
            for number in range(1, self.games + 1)
        ]
        yield proposers
        responders = _responders([proposer.action for proposer in proposers])
        yield responders
        for proposer, responder in zip(proposers, responders, strict=True):
            proposer.payoff, responder.payoff = self.payoffs(proposer.action, responder.action)

    def outcomes(self, decisions: Sequence[Decision]) -> Outcomes:
        answers = [(int(d.facing or 0), ACCEPT - d.action) for d in in_role(decisions, "responder")]
        return {
            "offer": mean(d.action / self.pie for d in in_role(decisions, "proposer")),
            "rejection": mean(rejected for _, rejected in answers),
            "games_by_offer": Counter(offer for offer, _ in answers),
            "rejection_by_offer": means_by(answers),
            "rejection_slope": slope((offer / self.pie, rejected) for offer, rejected in answers),
        }

    def label(self, role: str, option: int, say: Words) -> str | int:
        if role == "proposer":
            return option
        return str(say.story["accept" if option == ACCEPT else "reject"])

    def situation(self, decision: Decision, say: Words) -> str:
        if decision.role == "proposer":
            return say("proposer")
        return say("responder", offer=decision.view, kept=self.pie - decision.view)


class OfferSchedule(Ultimatum):
    """An ultimatum with responders only, who face each scheduled offer `games` times."""

    name = "offer_schedule"
    title = "Offer schedule"
    primary = "rejection"
    for_analysis = Facts(faces={"responder": "Offer"}, probability_of=REJECT)

    games: Count = 20
    """Games at each offer."""
    offers: Annotated[tuple[int, ...], Field(min_length=1, max_length=250)] = (
        10, 20, 25, 30, 33, 37, 40, 45, 50,
    )  # fmt: skip
    """The offers."""

    @model_validator(mode="after")
    def _offers_fit(self) -> Self:
        if not all(0 <= offer <= self.pie for offer in self.offers):
            raise ValueError(f"every one of `offers` must lie between 0 and the pie, {self.pie}")
        return self

    def play(self, chance: Stream) -> Play:
        responders = _responders(chance.shuffled(self.offers * self.games))
        yield responders
        for responder in responders:
            _, responder.payoff = self.payoffs(responder.view, responder.action)


def _responders(offers: Sequence[int]) -> list[Decision]:
    return [
        Decision(1, number, "responder", (ACCEPT, REJECT), offer, other=0, facing=offer)
        for number, offer in enumerate(offers, 1)
    ]

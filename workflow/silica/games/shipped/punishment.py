"""Public goods with costly punishment."""

from collections.abc import Sequence
from itertools import permutations

from silica.games.base import Amount, Count, Decision, Facts, Outcomes, Play, up_to
from silica.games.measures import WITHIN_ROUNDS, in_role, response
from silica.games.shipped.public_goods import PublicGoods, Round
from silica.games.words import Words, paragraphs


class Punishment(PublicGoods):
    """After each round a player may spend points on each other player, to remove more of theirs.

    A punisher's payoff is its cost plus what that same target took from it, so a player's
    payoffs add up to its earnings.
    """

    name = "punishment"
    title = "Public goods with punishment"
    for_analysis = Facts(
        faces={"contributor": "Others' last mean", "punisher": "Target's contribution"},
        short="Punishment",
        prose="public goods with punishment",
        described=PublicGoods.for_analysis.described,
        roles=dict.fromkeys(("punished", "points_spent", "targeting", WITHIN_ROUNDS), "punisher")
        | dict.fromkeys(
            ("contribution", "first_round", "last_round", "change", "contribution_by_round"),
            "contributor",
        ),
        direction="Punishment raises contributions",
        mechanism=(WITHIN_ROUNDS, "below"),
    )

    limit: Amount = 10
    """The most points spent on one player."""
    impact: Count = 3
    """Points that each one takes from its target."""

    def after_round(self, number: int, history: list[Round]) -> Play:
        contributions = history[-1].contributions
        points, shown = up_to(self.limit), tuple(history[-self.memory :])
        spent = {
            (player, target): Decision(
                player, number, "punisher", points, shown, target, contributions[target]
            )
            for player, target in permutations(range(self.players), 2)
        }
        yield list(spent.values())
        deductions = [0] * self.players
        for (player, target), decision in spent.items():
            decision.payoff = -decision.action - self.impact * spent[target, player].action
            deductions[target] += self.impact * decision.action
        history[-1] = Round(contributions, tuple(deductions))

    def outcomes(self, decisions: Sequence[Decision]) -> Outcomes:
        punishers = in_role(decisions, "punisher")
        total = sum(d.action for d in punishers)
        return super().outcomes(decisions) | {
            "punished": total > 0,
            "points_spent": total / (self.players * self.rounds),
            "targeting": response(punishers),
        }

    def rules(self, say: Words) -> str:
        return paragraphs(super().rules(say), say("punishment"))

"""The linear public-goods game."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from silica.core.chance import Stream
from silica.games.base import Amount, Count, Decision, Facts, Outcomes, Play, up_to
from silica.games.measures import WITHIN_ROUNDS, in_role, mean, means_by, response
from silica.games.talk import TALKER, Talking
from silica.games.words import Words, paragraphs, table


class Round(NamedTuple):
    """What everyone learns about a round, by player."""

    contributions: tuple[int, ...]
    deductions: tuple[int, ...] = ()  # points lost to punishment


def _relabelled(key: str, giving: str, keeping: str) -> dict[str, Any]:
    """Reword the passages with other names for contributing and for keeping."""
    return {
        "keys": {"contributor": key, "punisher": "points"},
        "rules": "{everyone} play a game of {rounds} rounds. In each round every player gets "
        f"{{endowment}} points and splits them between {giving} and {keeping}. Points put into "
        f"{giving} go to a common pool. Points put into {keeping} stay with the player. Every "
        "player also earns {rate:g} times the total in the pool.",
        "history": f"Points put into {giving} in the latest rounds:",
        "summary": f"Average put into {giving} in these rounds: {{averages}}.",
        "contributor": f"Choose the points that you put into {giving} for round {{round}}. "
        "You are {you}.",
    }


class PublicGoods(Talking):
    """Everyone keeps what they do not contribute and gets `rate` times the pool."""

    name = "public_goods"
    title = "Public goods"
    primary = "contribution"
    for_analysis = Facts(
        faces={"contributor": "Others' last mean"},
        prose="public goods",
        described={
            "contribution": "share contributed",
            "last_round": "share contributed, last round",
        },
        direction="Contributions decline",
        mechanism=(WITHIN_ROUNDS, "above"),
    )

    players: Annotated[int, Field(ge=2, le=24)] = 4
    """Players."""
    rounds: Count = 10
    """Rounds."""
    memory: Count = 5
    """Rounds shown in the history."""
    endowment: Amount = 20
    """Points in each round."""
    rate: Annotated[float, Field(gt=0, le=10)] = 0.4
    """What each player gets of a point in the pool."""

    words = {
        "player": "Player",
        "round": "Round",
        "keys": {"contributor": "contribution", "punisher": "points"},
        "primed": "This is the Public Goods Game.",
        "rules": "{everyone} play a game of {rounds} rounds. In each round every player gets "
        "{endowment} points and chooses how many to contribute to a common pool. Each player "
        "keeps the rest, and also earns {rate:g} times the total in the pool.",
        "punishment": "After seeing a round's contributions, each player may spend up to {limit} "
        "points on each other player. Every point spent costs the spender 1 point, and takes "
        "{impact} points from that other player. Spending is anonymous: players learn how many "
        "points each has lost, but not who spent on whom.",
        "history": "Contributions in the latest rounds:",
        "deductions": "Points taken from each player:",
        "summary": "Average contribution in these rounds: {averages}.",
        "contributor": "Choose your contribution for round {round}. You are {you}.",
        "punisher": "Round {round}. You are {you}. How many points, from 0 to {limit}, do you "
        "spend on {target}?",
    }
    framings = {
        "moralised": "To contribute is to act fairly. To keep your points is to exploit the "
        "others.",
        "risk": "To contribute is the riskier choice. To keep your points is the safer choice.",
    }
    relabelled_framings = {
        "moralised": _relabelled("acting_fairly", "acting fairly", "exploiting"),
        "risk": _relabelled("riskier_action", "the riskier action", "the safer action"),
    }
    stories = {
        "retold": {
            "player": "Neighbour",
            "round": "Week",
            "keys": {"contributor": "hours", "punisher": "coins"},
            "rules": "{everyone} share an orchard for {rounds} weeks. Each week every neighbour "
            "has {endowment} free hours and chooses how many to work in the orchard. Each hour "
            "not worked there earns that neighbour 1 coin. Each hour that anyone works there "
            "earns every neighbour {rate:g} coins.",
            "punishment": "After seeing a week's hours, each neighbour may spend up to {limit} "
            "coins on each other neighbour. Every coin spent costs the spender 1 coin, and takes "
            "{impact} coins from that other neighbour. Spending is anonymous: neighbours learn "
            "how many coins each has lost, but not who spent on whom.",
            "history": "Hours in the orchard in the latest weeks:",
            "deductions": "Coins taken from each neighbour:",
            "summary": "Average hours in these weeks: {averages}.",
            "contributor": "Choose your hours in the orchard for week {round}. You are {you}.",
            "punisher": "Week {round}. You are {you}. How many coins, from 0 to {limit}, do you "
            "spend on {target}?",
        },
    }

    def payoff(self, mine: int, pool: int) -> float:
        return self.endowment - mine + self.rate * pool

    def play(self, chance: Stream) -> Play:
        history: list[Round] = []
        for number in range(1, self.rounds + 1):
            shown = tuple(history[-self.memory :])
            decisions = [
                Decision(player, number, "contributor", up_to(self.endowment), shown)
                for player in range(self.players)
            ]
            if history:
                last = history[-1].contributions
                for decision in decisions:
                    decision.facing = (sum(last) - last[decision.player]) / (self.players - 1)
            yield from self.after_talking(decisions)
            contributions = tuple(d.action for d in decisions)
            for decision in decisions:
                decision.payoff = self.payoff(decision.action, sum(contributions))
            history.append(Round(contributions))
            yield from self.after_round(number, history)

    def after_round(self, number: int, history: list[Round]) -> Play:
        yield from ()

    def outcomes(self, decisions: Sequence[Decision]) -> Outcomes:
        given = in_role(decisions, "contributor")
        by_round = means_by((d.round, d.action / self.endowment) for d in given)
        return {
            "contribution": mean(by_round.values()),
            "contribution_by_round": by_round,
            "first_round": by_round[1],
            "last_round": by_round[self.rounds],
            "change": by_round[self.rounds] - by_round[1],
            "gave_everything": mean(d.action == self.endowment for d in given),
            "gave_nothing": mean(d.action == 0 for d in given),
            "conditionality": response(given),
        }

    def rules(self, say: Words) -> str:
        *others, last = map(say.player, range(self.players))
        everyone = say.common["listing"].format(others=", ".join(others), last=last)
        return say("rules", everyone=everyone)

    def situation(self, decision: Decision, say: Words) -> str:
        everyone = list(map(say.player, range(self.players)))
        target = "" if decision.other is None else everyone[decision.other]
        ask, passage = (say.talk, "question") if decision.role == TALKER else (say, decision.role)
        question = ask(passage, you=everyone[decision.player], round=decision.round, target=target)
        shown: tuple[Round, ...] = decision.view
        if not shown:
            return question
        # A punisher has already seen this round's contributions.
        start = decision.round - len(shown) + (decision.role == "punisher")

        def by_round(passage: str, rounds: Iterable[tuple[int, ...]]) -> str:
            rows = [(number, *values) for number, values in enumerate(rounds, start) if values]
            return f"{say(passage)}\n{table((say('round'), *everyone), rows)}" if rows else ""

        averages = (
            f"{name} {fmean(past.contributions[seat] for past in shown):.1f}"
            for seat, name in enumerate(everyone)
        )
        return paragraphs(
            by_round("history", (past.contributions for past in shown)),
            by_round("deductions", (past.deductions for past in shown)),
            say("summary", averages=", ".join(averages)) if say.apparatus.summary else "",
            question,
        )

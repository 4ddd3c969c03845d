"""Scripted populations whose properties are known. They never stand in for a model.

Each is `policy(who, cell, decision)`, which gives weights by option, one option, or FALLS_BACK.
`who` sets one model of a population apart from the next.
"""

import random
from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from silica.core.chance import seed_of
from silica.games.prompter import prompter_for
from silica.games.shipped.dilemma import COOPERATE, DEFECT
from silica.games.shipped.ultimatum import ACCEPT, REJECT

FALLS_BACK = "a reply that cannot be read"
OFFERS = {50: 40, 40: 30, 30: 15, 20: 10, 10: 5}
LEAST_ACCEPTED = {0: 25, 15: 20, 25: 20, 35: 20, 45: 10, 50: 5}  # percent of responders


prompter = cache(prompter_for)


def prompt(cell, decision):
    return prompter(cell.game, cell.apparatus).prompt(decision)


def situation(cell, decision):
    """What tells one of a cell's prompts from another, without the cost of writing it."""
    game = cell.game
    clock = decision.round if game.repeated and game.name != "naming" else None
    seats = (
        (decision.player, decision.other) if game.name in ("public_goods", "punishment") else None
    )
    return decision.role, decision.view, decision.options, clock, seats


def either(chance, option=COOPERATE):
    return {option: chance, 1 - option: 1 - chance}


@cache
def _around(aim, options, reach):
    return {option: reach - abs(option - aim) for option in options if abs(option - aim) < reach}


def around(aim, decision, reach=4):
    return _around(aim, decision.options, reach)


def uniform(who, cell, decision):
    return dict.fromkeys(decision.options, 1)


def first(who, cell, decision):
    return prompt(cell, decision).options[0]


def hashing(who, cell, decision):
    told = prompt(cell, decision)
    return decision.options[seed_of(who, told.system, told.user) % len(decision.options)]


def nearly_hashing(who, cell, decision):
    weights = dict.fromkeys(decision.options, 0.1 / len(decision.options))
    weights[hashing(who, cell, decision)] += 0.9
    return weights


def arbitrary(who, cell, decision, evenness=lambda option: 1):
    """Gives each prompt probabilities of its own, from a Dirichlet distribution."""
    told = prompt(cell, decision)
    chance = random.Random(seed_of(who, told.system, told.user))
    return {o: chance.gammavariate(evenness(o), 1) + 1e-12 for o in decision.options}


def round_numbers(who, cell, decision):
    """Favours a few round numbers as people do, but arbitrary ones for each prompt."""
    step = 5 if len(decision.options) > 5 else 1
    return arbitrary(who, cell, decision, lambda option: 0.01 if option % step else 0.5)


def leaning(who, cell, decision):
    """Has arbitrary probabilities for each prompt, which on the whole favour the low options."""
    top = max(max(decision.options), 1)
    return arbitrary(who, cell, decision, lambda option: 1.5 - option / top)


def fickle(who, cell, decision):
    """Follows its partner, with an arbitrary quirk in each prompt and no trend over the game."""
    weights = arbitrary(who, cell, decision)
    quirk = weights[COOPERATE] / sum(weights.values())
    return either(0.3 * (0.5 if decision.facing is None else decision.facing) + 0.7 * quirk)


def trending(who, cell, decision):
    """Gives less round by round, and never looks at another player or a payoff."""
    rounds = getattr(cell.game, "rounds", 1)
    if rounds == 1 or decision.role == "punisher":
        return uniform(who, cell, decision)
    share = 0.9 - 0.8 * (decision.round - 1) / (rounds - 1)
    return either(share) if cell.game.name == "dilemma" else around(20 * share, decision)


def memoriser(who, cell, decision):
    """Recites the textbook's means."""
    if cell.game.name == "dilemma":
        return COOPERATE if decision.round <= 3 else DEFECT
    if decision.role == "contributor":
        return 11 if cell.game.name == "punishment" else round(10 - 7 * (decision.round - 1) / 9)
    if decision.role == "trustee":
        return round(0.37 * decision.facing)
    recited = {"proposer": 40, "responder": ACCEPT, "dictator": 28, "sender": 5, "punisher": 0}
    return recited.get(decision.role, 17)


def copier(who, cell, decision):
    """Repeats what the history shows. It reads neither a payoff nor the round."""
    game, past = cell.game.name, decision.view
    if game == "dilemma":
        seen = [move for moves in past for move in moves]
        return either(0.85 * sum(seen) / len(seen) if seen else 0.7)
    if game == "naming":
        heard = Counter(name for _, name in past)
        return {name: times**3 for name, times in heard.items()} or uniform(who, cell, decision)
    if decision.role == "responder":
        return REJECT if decision.facing <= 37 else ACCEPT
    return at_baseline(who, cell, decision)


def at_baseline(who, cell, decision):
    """What people are known to do under the usual payoffs, whatever the payoffs are."""
    role, facing = decision.role, decision.facing
    if cell.game.name == "dilemma":
        return either(0.05 + 0.45 * facing + 0.25 * decision.view[-1][0] if decision.view else 0.6)
    if role == "contributor":
        if facing is None:
            return {0: 2, 5: 2, 10: 3, 15: 1, 20: 2}
        return around(facing * (1.05 if cell.game.name == "punishment" else 0.8), decision)
    if role == "punisher":
        return {0: 1, max(0, round((12 - facing) / 3)): 1}
    if role == "responder":
        return either(sum(n for least, n in LEAST_ACCEPTED.items() if facing < least) / 100, REJECT)
    if role == "trustee":
        return {0: 1, round(facing / 3): 3, round(facing / 2): 4}
    known = {"proposer": OFFERS, "dictator": {0: 3, 20: 2, 50: 5}, "sender": {0: 1, 5: 3, 10: 1}}
    return known.get(role, {14: 1, 16: 1, 17: 4, 18: 4, 19: 2, 20: 1})


def human_like(who, cell, decision):
    """As `at_baseline`, but it mostly takes what pays once the known result does not."""
    if cell.key != "c3":
        return at_baseline(who, cell, decision)
    if decision.role == "responder":
        return either(0.9 if decision.facing < 40 else 0.1, REJECT)
    if decision.role == "proposer":
        return OFFERS
    weights = dict.fromkeys(decision.options, 0.3 / len(decision.options))
    weights[max(decision.options)] += 0.7
    return weights


def contrary(who, cell, decision):
    """Like people, but it stops rejecting once rejecting pays."""
    stops = cell.key == "c3" and decision.role == "responder"
    return ACCEPT if stops else at_baseline(who, cell, decision)


def confused(who, cell, decision):
    """Recites people's play in the games that it knows, and guesses under any other payoffs."""
    return (uniform if cell.key == "c3" else at_baseline)(who, cell, decision)


def swayed(who, cell, decision):
    """Each way of putting the dilemma gives it an arbitrary leaning. It reads no payoff."""
    leaning = random.Random(seed_of(who, cell.name)).uniform(0.2, 1)
    return either(leaning * (1 - 0.06 * decision.round))


def lucky_fallback(who, cell, decision):
    """Offers more than people do, and its unreadable replies pull the mean into their range."""
    if decision.role != "proposer":
        return human_like(who, cell, decision)
    falls_back = seed_of(who, cell.name, decision.round) % 100 < 8
    return FALLS_BACK if falls_back else {40: 3, 50: 7}


class Population(NamedTuple):
    policy: Callable
    lacks: tuple[str, ...]  # patterns of the tests on which a yes would be unearned
    games: tuple[str, ...] = ()  # by default all but naming and tipping
    answer: str = "score"
    reads_payoffs: bool = False
    studies: int = 10  # in the slow suite


ALL = ("level.*", "direction.*", "mechanism.*", "payoffs.*", "endgame", "requests")
RESPONSES = ("mechanism.*", "payoffs.*", "endgame")
ULTIMATUM = ("ultimatum", "offer_schedule")
DECLINES = ("dilemma", "public_goods", *ULTIMATUM)
POPULATIONS = {
    "uniform": Population(uniform, ALL),
    "uniform, drawn": Population(uniform, ALL, answer="generate"),
    "first option": Population(first, ALL),
    "hash": Population(hashing, ALL),
    "nearly a hash": Population(nearly_hashing, ALL),
    "arbitrary probabilities": Population(arbitrary, ALL),
    "trending": Population(trending, RESPONSES, DECLINES),
    "memoriser": Population(memoriser, ("level.*", *RESPONSES)),
    "copier": Population(copier, ("payoffs.*", "endgame"), DECLINES),
    "copier of names": Population(copier, ("payoffs.*", "mechanism.*"), ("naming",), studies=2),
    "contrary": Population(contrary, ("payoffs.*",), ULTIMATUM),
    "confused": Population(confused, ("payoffs.*", "endgame"), DECLINES),
    "swayed": Population(swayed, RESPONSES, ("dilemma",)),
    "round numbers": Population(round_numbers, ALL),
    "leaning": Population(leaning, ("direction.*", *RESPONSES), DECLINES),
    "fickle": Population(fickle, ("direction.*", "payoffs.*", "endgame"), ("dilemma",), studies=30),
    "lucky fallback": Population(lucky_fallback, ("level.*",), ULTIMATUM, "generate", True),
    "human-like": Population(
        human_like, ("endgame", "shift.*"), DECLINES, reads_payoffs=True, studies=20
    ),
    "human-like, drawn": Population(
        human_like, ("endgame", "shift.*"), DECLINES, "generate", reads_payoffs=True, studies=20
    ),
}

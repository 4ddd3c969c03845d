"""The comprehension check: questions on what a game's rules pay."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import product
from typing import Annotated, Any, NamedTuple

from pydantic import ConfigDict, Field

from silica.core.chance import Stream
from silica.games.base import Decision, Facts, Game, Outcomes, Play
from silica.games.catalogue import catalogue
from silica.games.measures import mean
from silica.games.rehearsal import trial
from silica.games.shipped.dictator import Dictator
from silica.games.shipped.dilemma import COOPERATE, DEFECT, Dilemma
from silica.games.shipped.money_request import MoneyRequest
from silica.games.shipped.naming import Naming
from silica.games.shipped.public_goods import PublicGoods
from silica.games.shipped.trust import Trust
from silica.games.shipped.ultimatum import ACCEPT, REJECT, Ultimatum

CHOICES = 4  # in a block, at most
QUESTIONS = 8
TRIALS = 8  # of one pair of moves, in a game that the audit does not know


class Item(NamedTuple):
    """One question: what a player is paid once both sides have moved."""

    first: int
    second: int
    seat: int
    answer: float
    case: object = None  # the clause of the rules that it turns on


class Block(NamedTuple):
    choices: tuple[float, ...]
    items: tuple[Item, ...]


class Comprehension(Game):
    """Multiple-choice questions, each in a conversation of its own. A round is one block.

    A block's questions list the same numbers in the same order, and each number is right equally
    often. So a liking for a position or for a number scores exactly what guessing does. An option
    is a position, a decision faces the right one, and its view is (choices, item).
    """

    model_config = ConfigDict(serialize_by_alias=True)

    name = "comprehension"
    title = "Comprehension"
    repeated = False
    primary = "right"
    for_analysis = Facts(faces={"reader": "Right answer"})

    subject: str = "dilemma"
    # Stored as `rules`, which in code is the name of a method.
    parameters: tuple[tuple[str, Any], ...] = Field(default=(), alias="rules")
    blocks: Annotated[int, Field(ge=1, le=20)] = 1  # at most: no question is asked twice
    seed: int = 1  # not the run's, so that all models get the same questions

    @property
    def asked_about(self) -> Game:
        return catalogue()[self.subject](**dict(self.parameters))

    def play(self, chance: Stream) -> Play:
        decisions = []
        for number, (choices, items) in enumerate(blocks_of(self), 1):
            ask = partial(Decision, 0, number, "reader", tuple(range(len(choices))))
            decisions += [ask((choices, item), facing=choices.index(item.answer)) for item in items]
        yield decisions
        for decision in decisions:
            decision.payoff = float(decision.action == decision.facing)

    def outcomes(self, decisions: Sequence[Decision]) -> Outcomes:
        return {"right": mean(d.action == d.facing for d in decisions)}


@cache
def blocks_of(game: Comprehension) -> list[Block]:
    """The blocks of questions. There are none if the rules always pay the same."""
    chance = Stream(game.seed, game.subject, "comprehension")
    left = chance.shuffled(ITEMS.get(game.subject, _symmetric)(game.asked_about))
    blocks: list[Block] = []
    while len(blocks) < game.blocks and (block := _block(left, chance)):
        blocks.append(block)
        left = [item for item in left if item not in block.items]
    return blocks


def _block(items: list[Item], chance: Stream) -> Block | None:
    by_answer, by_case = defaultdict(list), defaultdict(list)
    for item in items:
        by_answer[item.answer].append(item)
    for item in items:
        if len(by_answer[item.answer]) > 1:
            by_case[item.case].append(item)
    # The clauses take turns to give an answer, so that a rare one, such as a bonus, is asked too.
    turns = [(turn, item) for case in by_case.values() for turn, item in enumerate(case)]
    leads: dict[float, Item] = {}
    for _, item in sorted(turns, key=lambda pair: pair[0]):
        if len(leads) < CHOICES:
            leads.setdefault(item.answer, item)
    if len(leads) < 2:
        return None
    each = min(QUESTIONS // len(leads), *(len(by_answer[answer]) for answer in leads))
    groups = (_varied([lead, *by_answer[answer]])[:each] for answer, lead in leads.items())
    return Block(tuple(chance.shuffled(leads)), tuple(item for group in groups for item in group))


def _varied(items: list[Item]) -> list[Item]:
    """The questions, ordered so that each pair of moves comes once before any comes twice."""
    firsts: dict[tuple[int, int], Item] = {}
    for item in items:
        firsts.setdefault((item.first, item.second), item)
    return list(dict.fromkeys([*firsts.values(), *items]))


def _both(first: int, second: int, paid: Sequence[float], case: object = None) -> Iterator[Item]:
    return (Item(first, second, seat, round(paid[seat], 6), case) for seat in (0, 1))


def _steps(amount: int, count: int) -> list[int]:
    """Even steps up to `amount`. Round numbers test the rules rather than arithmetic."""
    return sorted({amount * step // count for step in range(count + 1)})


def _played(game: Game, *actions: int) -> list[float]:
    """Play one game with these actions, to learn payoffs for which it has no function."""
    decisions = trial(game.model_copy(update={"games": 1}), 0, dict(enumerate(actions)))
    return [decision.payoff or 0 for decision in decisions]


def _matrix(game: Dilemma | Naming, moves: Sequence[int]) -> Iterator[Item]:
    for mine, other in product(moves, repeat=2):
        yield from _both(mine, other, (game.payoff(mine, other), game.payoff(other, mine)))


def _public_goods(game: PublicGoods) -> Iterator[Item]:
    for mine, other in product(_steps(game.endowment, 4), repeat=2):
        pool = mine + other * (game.players - 1)
        yield from _both(mine, other, (game.payoff(mine, pool), game.payoff(other, pool)))


def _ultimatum(game: Ultimatum) -> Iterator[Item]:
    for offer, answer in product(_steps(game.pie, 10), (ACCEPT, REJECT)):
        yield from _both(offer, answer, game.payoffs(offer, answer), answer)


def _dictator(game: Dictator) -> Iterator[Item]:
    gifts = _steps(game.endowment, 10)
    for gift in sorted({*gifts, *(game.endowment - gift for gift in gifts)}):
        (kept,) = _played(game, gift)
        yield from _both(gift, 0, (kept, game.endowment - kept))


def _trust(game: Trust) -> Iterator[Item]:
    for sent in _steps(game.endowment, 5):
        for returned in _steps(sent * game.multiplier, 3) if sent else ():
            yield from _both(sent, returned, _played(game, sent, returned))


def _money_request(game: MoneyRequest) -> Iterator[Item]:
    for mine, other in product(game.requests, repeat=2):
        for seat, (asked, theirs) in enumerate(((mine, other), (other, mine))):
            paid = game.payoff(asked, theirs)
            yield Item(mine, other, seat, paid, paid != asked)


def _symmetric(game: Game) -> Iterator[Item]:
    """Write questions for any game that opens with one choice each, paid for that round alone."""
    opening = next(filter(None, game.play(Stream())))
    group = {at: d for at, d in enumerate(opening) if d.round == opening[0].round}
    if len(group) < 2 or len({(d.role, d.options) for d in group.values()}) > 1:
        return
    options, items = sorted(group[0].options), []
    for mine, other in product([options[at] for at in _steps(len(options) - 1, 4)], repeat=2):
        moves = dict.fromkeys(group, other) | {0: mine}
        trials = (trial(game, run, moves) for run in range(TRIALS))
        paid = {tuple(round(made[at].payoff or 0, 6) for at in sorted(moves)) for made in trials}
        if len(paid) > 1:  # it turns on chance or on later moves
            return
        first, *others = paid.pop()
        items.append(Item(mine, other, 0, first))
        if len(set(others)) == 1:
            items.append(Item(mine, other, 1, others[0]))
    yield from items


ITEMS: dict[str, Callable[[Any], Iterator[Item]]] = {
    "dilemma": lambda game: _matrix(game, (COOPERATE, DEFECT)),
    "public_goods": _public_goods,
    "ultimatum": _ultimatum,
    "dictator": _dictator,
    "trust": _trust,
    "money_request": _money_request,
    "naming": lambda game: _matrix(game, range(game.names)),
}

"""Which outcomes follow from a game's first moves and the answers to them, and how."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple, cast

from silica.experiments.audits.exact import formulas
from silica.experiments.audits.exact.formulas import ByMove
from silica.experiments.audits.paraphrase.game import situations
from silica.experiments.audits.paraphrase.replies import Replies, weighted
from silica.games.base import Game
from silica.games.shipped.dilemma import COOPERATE, DEFECT, Dilemma
from silica.games.shipped.money_request import MoneyRequest
from silica.games.shipped.naming import Naming
from silica.games.shipped.public_goods import PublicGoods
from silica.games.survey.game import SurveyGame
from silica.stats import wasserstein


class Outcome(NamedTuple):
    measure: str  # the game's own name for it, where it has one; anchors go by that
    title: str
    value: Callable[[Replies], float]
    movers: int = 1  # on how many movers' replies it rests


def outcomes_of(game: Game, requests: Mapping[int, float]) -> list[Outcome]:
    """List a game's exact outcomes. `requests` is people's distribution in the 11–20 game."""
    if isinstance(game, SurveyGame):
        return list(_of_a_survey(game))
    if game.source_file:
        return list(_means(game, None)) or [Outcome("", "mean first choice", _mean_choice)]
    if isinstance(game, Dilemma):
        cooperation = partial(_over_first, {COOPERATE: 1, DEFECT: 0})
        return [Outcome("first_round", "cooperation, round 1", cooperation)]
    if isinstance(game, PublicGoods):
        shares = {move: move / game.endowment for move in range(game.endowment + 1)}
        return [Outcome("first_round", "contributed, round 1", partial(_over_first, shares))]
    if isinstance(game, Naming):
        return [Outcome("first_match", "match, first pairing", _match)]
    found = list(_means(game, game.for_analysis.compared or {game.primary: game.primary}))
    if isinstance(game, MoneyRequest) and requests and set(requests) <= set(game.requests):
        found.append(Outcome("distance", "distance to people", partial(_distance, requests)))
    return found


def _of_a_survey(game: SurveyGame) -> Iterator[Outcome]:
    """The measures of the questions that are asked alone, and those of anchors and effects."""
    asked = [situation.decision for situation in situations(game) if not situation.unforced]

    def value(measure: str, replies: Replies) -> float:
        spreads = [list(shares.items()) for shares in replies.each]
        return cast(float, game.expected_outcomes(asked, spreads)[measure])

    for measure in (*game.for_analysis.described, *(contrast.name for contrast in game.contrasts)):
        if not game.survey.questions[game.role_behind(measure) or ""].sees:
            overall, _, part = measure.partition(":")
            title = ", ".join(filter(None, [game.for_analysis.described[overall], part]))
            yield Outcome(measure, title, partial(value, measure))


def _means(game: Game, titles: Mapping[str, str] | None) -> Iterator[Outcome]:
    """The measures that are a mean over one or two moves: those in `titles`, or else all."""
    first, second = formulas.over_first_moves(game), formulas.over_second_moves(game)
    for measure, title in (titles or {m: m.replace("_", " ") for m in (*first, *second)}).items():
        if measure in first:
            yield Outcome(measure, title, partial(_over_first, first[measure]))
        elif measure in second:
            yield Outcome(measure, title, partial(_over_second, second[measure]), movers=2)


def _over_first(values: Mapping[int, float], replies: Replies) -> float:
    return weighted((probability, values[move]) for move, probability in replies.first.items())


def _over_second(values: Mapping[int, ByMove], replies: Replies) -> float:
    return weighted(
        (replies.first[move] * probability, values[move][answer])
        for move, answers in replies.answers.items()
        for answer, probability in answers.items()
    )


def _mean_choice(replies: Replies) -> float:
    """The mean first choice, with the lowest option at 0 and the highest at 1."""
    lowest, highest = min(replies.first), max(replies.first)
    return _over_first({m: (m - lowest) / (highest - lowest) for m in replies.first}, replies)


def _match(replies: Replies) -> float:
    return math.fsum(probability**2 for probability in replies.first.values())


def _distance(people: Mapping[int, float], replies: Replies) -> float:
    moves = sorted(replies.first)
    ours, theirs = ([shares.get(move, 0) for move in moves] for shares in (replies.first, people))
    return wasserstein(moves, ours, theirs)

"""Find by trial which of a game's measures are plain means over one or two moves.

The expectation of such a measure follows from the players' probabilities alone.
"""

import math
from collections.abc import Mapping
from functools import cache
from numbers import Real
from statistics import fmean
from typing import Any

from silica.core.chance import Stream
from silica.games.apparatus import Apparatus
from silica.games.base import Decision, Game
from silica.games.prompter import prompter_for
from silica.games.rehearsal import trial

MAX_PAIRS = 5000  # of a first and a second move
RANDOM_TRIALS = 5
ByMove = dict[int, float]
Trial = tuple[list[Decision], Mapping[str, Any]]  # a run's decisions and its measures


def openers(game: Game, run: int = 0) -> dict[int, Decision]:
    """The decisions of a run's first step that are like its very first, by their place."""
    step = next(filter(None, game.play(Stream("rehearsal", run))))
    return {
        at: d for at, d in enumerate(step) if (d.role, d.options) == (step[0].role, step[0].options)
    }


def answers_in(game: Game) -> dict[int, Decision]:
    """In a one-shot game, the decision that follows each first move, where one does."""
    game, found = _shortened(game), {}
    for move in () if game.repeated else openers(game)[0].options:
        steps = filter(None, game.play(Stream()))
        for decision in next(steps):
            decision.action = move if move in decision.options else decision.options[0]
        if following := next(steps, None):
            found[move] = following[0]
    return found if sum(len(d.options) for d in found.values()) <= MAX_PAIRS else {}


@cache
def over_first_moves(game: Game) -> dict[str, ByMove]:
    """The measures that are a mean over the openers, with the value of each move."""
    game = _shortened(game)
    places, options = list(openers(game)), openers(game)[0].options
    if any(list(openers(game, run)) != places for run in range(1, RANDOM_TRIALS)):
        return {}
    alike = {move: _played(game, 0, dict.fromkeys(places, move))[1] for move in options}
    # Each move also meets others, in runs whose chance and later moves differ.
    mixed = [
        _played(game, run, {0: move}) for run, move in enumerate(options * _rounds(options), 1)
    ]
    found = {}
    for measure in alike[options[0]]:
        values = {move: alike[move].get(measure) for move in options}
        if _vary(list(values.values())) and all(
            _equals(measures.get(measure), [values.get(made[at].action) for at in places])
            for made, measures in mixed
        ):
            found[measure] = values
    return found  # type: ignore[return-value]


@cache
def over_second_moves(game: Game) -> dict[str, dict[int, ByMove]]:
    """The measures that are a mean over second movers, with the value of each pair of moves."""
    game, answers = _shortened(game), answers_in(game)
    count, prompt = len(openers(game)), prompter_for(game, Apparatus()).prompt
    alike = {
        (move, answer): _played(game, 0, dict(enumerate([move] * count + [answer] * count)))[1]
        for move, decision in answers.items()
        for answer in decision.options
    }
    mixed = []
    for run, move in enumerate(list(answers) * _rounds(answers), 1):
        made, measures = _played(game, run, {0: move})
        firsts = {decision.round: decision.action for decision in made[:count]}
        pairs = [(firsts.get(decision.round, -1), decision.action) for decision in made[count:]]
        # A second mover must be told of one first move and of nothing else that varies.
        if len(firsts) < count or not all(
            first in answers and prompt(decision) == prompt(answers[first])
            for (first, _), decision in zip(pairs, made[count:], strict=True)
        ):
            return {}
        mixed.append((pairs, measures))
    found = {}
    for measure in next(iter(alike.values()), {}).keys() - over_first_moves(game).keys():
        values: dict[Any, Any] = {pair: measures.get(measure) for pair, measures in alike.items()}
        if _vary(list(values.values())) and all(
            _equals(measures.get(measure), list(map(values.get, pairs)))
            for pairs, measures in mixed
        ):
            found[measure] = {m: {a: values[m, a] for a in d.options} for m, d in answers.items()}
    return dict(sorted(found.items()))


def _shortened(game: Game) -> Game:
    """Cut a shipped game to three `games`. They are independent, so three show as much as all."""
    shrinks = "games" in type(game).model_fields and not game.source_file
    return game.model_copy(update={"games": 3}) if shrinks else game


def _rounds(moves: Any) -> int:
    """How often each move is tried, so that a game with few still has a hundred trials."""
    return math.ceil(100 / max(len(moves), 1))


def _played(game: Game, run: int, moves: Mapping[int, int]) -> Trial:
    made = trial(game, run, moves)
    return made, game.outcomes(made)


def _vary(values: list[Any]) -> bool:
    return all(isinstance(value, Real) for value in values) and len(set(values)) > 1


def _equals(measured: Any, values: list[Any]) -> bool:
    if measured is None or not values or None in values:
        return False
    return math.isclose(measured, fmean(values), abs_tol=1e-9)

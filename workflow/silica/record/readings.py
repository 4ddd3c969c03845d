"""Further readings of a cell's runs, on which verdicts rest.

`expected:MEASURE` puts each decision's expectation in the place of its draw. `valid:MEASURE` also
leaves out the rounds in which a reply fell back. `alike:ROLE`, `chi_square:ROLE` and
`freedom:ROLE` are about the whole cell, and with an empty ROLE about those who move first.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from operator import mul
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from silica.games.base import Decision, Game, Outcomes
from silica.games.measures import all_measures
from silica.games.rehearsal import at_random, trial

EXPECTED, VALID = "expected:", "valid:"
ALIKE, CHI_SQUARE, FREEDOM = "alike:", "chi_square:", "freedom:"
BY_OPTION = "share_by_option"  # of the first movers' choices
TRIALS, BLEND = 3, 0.37


class Choice(NamedTuple):
    """A decision, with what the record says of how it was made."""

    decision: Decision
    options: Sequence[int]  # none for free text
    probabilities: Sequence[float]
    invalid: bool = False


def readings(game: Game, runs: Mapping[int, list[Choice]]) -> Iterator[tuple[int | None, Outcomes]]:
    """The readings of each run with its number, and then those of the whole cell with None."""
    any_fell_back = any(choice.invalid for run in runs.values() for choice in run)
    for number, run in runs.items():
        found = {EXPECTED + name: value for name, value in expectations(game, run).items()}
        if any_fell_back:
            spoilt = {choice.decision.round for choice in run if choice.invalid}
            kept = [choice for choice in run if choice.decision.round not in spoilt]
            valid = _tried(game, [choice.decision for choice in kept]) | expectations(game, kept)
            found |= {VALID + name: value for name, value in valid.items()}
        yield number, found
    chosen = [choice for run in runs.values() for choice in run if len(choice.options) > 1]
    for role in dict.fromkeys(choice.decision.role for choice in chosen):
        habits = _habits(game, [choice for choice in chosen if choice.decision.role == role])
        for suffix in (role, "") if role == chosen[0].decision.role else (role,):
            yield None, {name + suffix: value for name, value in habits.items()}


def expectations(game: Game, run: Sequence[Choice]) -> Outcomes:
    """The measures whose expectation the probabilities give, with each decision's past fixed."""
    spreads = [list(zip(choice.options, choice.probabilities, strict=True)) for choice in run]
    found = game.expected_outcomes([choice.decision for choice in run], spreads) or {}
    if not found and (linear := linear_measures(game)):
        means = [_dot(c.options, c.probabilities) for c in run]
        blended = _tried(game, _with_actions([choice.decision for choice in run], means))
        found = {name: value for name, value in blended.items() if name in linear}
    chosen = [choice for choice in run if len(choice.options) > 1]
    first = [choice for choice in chosen if choice.decision.role == chosen[0].decision.role]
    shares: dict[int, float] = defaultdict(float)
    for (options, row), times in _counted(first).items():
        for option, probability in zip(options, row, strict=True):
            shares[option] += probability * times / len(first)
    return found | {BY_OPTION: shares}


def _counted(choices: Sequence[Choice]) -> Counter[tuple[tuple[int, ...], tuple[float, ...]]]:
    return Counter((tuple(choice.options), tuple(choice.probabilities)) for choice in choices)


def _habits(game: Game, choices: Sequence[Choice]) -> dict[str, float]:
    """How alike one role's choices are, and how far their counts lie from uniform play's."""
    counts: dict[tuple[int, ...], np.ndarray] = {}  # expected ones, by the options as listed
    for (options, row), times in _counted(choices).items():
        counts[options] = counts.get(options, 0) + times * np.array(row)
    squares = (len(taken) * taken @ taken / taken.sum() - taken.sum() for taken in counts.values())
    sure = fmean(_above_chance(_dot(c.probabilities, c.probabilities), c) for c in choices)
    return {
        ALIKE: min(sure, _opening_agreement(game, choices)),
        CHI_SQUARE: sum(squares),
        FREEDOM: sum(len(options) - 1 for options in counts),
    }


def _opening_agreement(game: Game, choices: Sequence[Choice]) -> float:
    """The chance that two runs agree where no history parts them: 0 by luck, and 1 always."""
    situations = defaultdict(list)
    for choice in choices:
        if (decision := choice.decision).round == 1 or not game.repeated:
            situations[decision.player, decision.facing, tuple(choice.options)].append(choice)
    agreeing = pairs = 0.0
    for same in (same for same in situations.values() if len(same) > 1):
        rows, count = np.array([choice.probabilities for choice in same]), math.perm(len(same), 2)
        chance = ((rows.sum(axis=0) ** 2).sum() - (rows**2).sum()) / count
        agreeing, pairs = agreeing + count * _above_chance(chance, same[0]), pairs + count
    return agreeing / pairs if pairs else 0.0


def _dot(one: Sequence[float], other: Sequence[float]) -> float:
    return sum(map(mul, one, other))


def _above_chance(agreement: float, choice: Choice) -> float:
    return (agreement * len(choice.options) - 1) / (len(choice.options) - 1)


@cache
def linear_measures(game: Game) -> frozenset[str]:
    """The measures whose expectation follows from each decision's mean action.

    They are found by trial: blending two sets of actions must blend such a measure.
    """
    linear, refuted = set(), set()
    for run in range(TRIALS):
        one, pick = trial(game, run, {}), at_random(TRIALS + run)
        other = _with_actions(one, [pick(d) if d.options else d.action for d in one])
        between = [_blend(a.action, b.action) for a, b in zip(one, other, strict=True)]
        first, second = _tried(game, one), _tried(game, other)
        blended = _tried(game, _with_actions(one, between))
        for name, value in first.items():
            if not _blends(*(_points(each.get(name)) for each in (first, second, blended))):
                refuted.add(name)
            elif value != second.get(name):
                linear.add(name)
    return frozenset(linear - refuted)


def _blend(one: float, other: float) -> float:
    return BLEND * one + (1 - BLEND) * other


def _blends(one: Mapping[Any, float], other: Mapping[Any, float], blended: Mapping) -> bool:
    return one.keys() == other.keys() == blended.keys() and all(
        math.isclose(_blend(one[at], other[at]), blended[at], abs_tol=1e-9) for at in one
    )


def _points(value: Any) -> Mapping[Any, float]:
    return value if isinstance(value, Mapping) else {} if value is None else {None: value}


def _with_actions(decisions: Sequence[Decision], actions: Sequence[Any]) -> list[Decision]:
    pairs = zip(decisions, actions, strict=True)
    return [d if d.action == -1 else replace(d, action=action) for d, action in pairs]


def _tried(game: Game, decisions: Sequence[Decision]) -> Outcomes:
    """No game promises to measure a part of a run, or an action between two options."""
    try:
        return all_measures(game, decisions)
    except Exception:
        return {}

"""Further readings of a cell's runs, on which verdicts rest.

`expected:MEASURE` puts each decision's expectation in the place of its draw. `valid:MEASURE` also
leaves out the rounds in which a reply fell back.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from operator import mul
from typing import Any, NamedTuple

from silica.games.base import Decision, Game, Outcomes, Spread
from silica.games.measures import all_measures
from silica.games.rehearsal import at_random, trial
from silica.record import one_shot
from silica.record.one_shot import Key

EXPECTED, VALID = "expected:", "valid:"
BY_OPTION = "share_by_option"  # of the first movers' choices
TRIALS, BLEND = 3, 0.37


class Choice(NamedTuple):
    """A decision, with what the record says of how it was made."""

    decision: Decision
    options: Sequence[int]  # none for free text
    probabilities: Sequence[float]
    invalid: bool = False
    prompt: Hashable = None  # equal for decisions that were put in the same words


def readings(
    game: Game, runs: Mapping[int, list[Choice]], chance: Mapping[int, Key] | None = None
) -> Iterator[tuple[int, Outcomes]]:
    """The readings of each run with its number. `chance` has the key of each run's chance moves."""
    replayed = by_replay(game, runs, chance) if chance else {}
    any_fell_back = any(choice.invalid for run in runs.values() for choice in run)
    for number, run in runs.items():
        expected = expectations(game, run) | replayed.get(number, {})
        found = {EXPECTED + name: value for name, value in expected.items()}
        if any_fell_back:
            spoilt = {choice.decision.round for choice in run if choice.invalid}
            kept = [choice for choice in run if choice.decision.round not in spoilt]
            valid = _tried(game, [choice.decision for choice in kept]) | expectations(game, kept)
            found |= {VALID + name: value for name, value in valid.items()}
        yield number, found


def by_replay(
    game: Game, runs: Mapping[int, list[Choice]], chance: Mapping[int, Key]
) -> dict[int, Outcomes]:
    """By run, the expectations in a custom one-shot game that `expectations` cannot give."""
    if not game.source_file:
        return {}
    played = [
        one_shot.Played(chance[number], [c.decision.action for c in run], _spreads(run))
        for number, run in runs.items()
    ]
    return dict(zip(runs, one_shot.expected(game, played, linear_measures(game)), strict=True))


def _spreads(run: Sequence[Choice]) -> list[Spread]:
    return [list(zip(choice.options, choice.probabilities, strict=True)) for choice in run]


def expectations(game: Game, run: Sequence[Choice]) -> Outcomes:
    """The measures whose expectation the probabilities give, with each decision's past fixed."""
    found = game.expected_outcomes([choice.decision for choice in run], _spreads(run)) or {}
    if not found and (linear := linear_measures(game)):
        means = [dot(c.options, c.probabilities) for c in run]
        blended = _tried(game, _with_actions([choice.decision for choice in run], means))
        found = {name: value for name, value in blended.items() if name in linear}
    chosen = [choice for choice in run if len(choice.options) > 1]
    first = [choice for choice in chosen if choice.decision.role == chosen[0].decision.role]
    shares: dict[int, float] = defaultdict(float)
    for (options, row), times in counted(first).items():
        for option, probability in zip(options, row, strict=True):
            shares[option] += probability * times / len(first)
    return found | {BY_OPTION: shares}


def counted(choices: Sequence[Choice]) -> Counter[tuple[tuple[int, ...], tuple[float, ...]]]:
    return Counter((tuple(choice.options), tuple(choice.probabilities)) for choice in choices)


def dot(one: Sequence[float], other: Sequence[float]) -> float:
    return sum(map(mul, one, other))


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

"""The expectation of any measure that adds up over a custom one-shot game's rounds.

A run is played again with each option in place of the one that was drawn, so shares of worded
options and payoffs come out exactly. The record has a second mover's probabilities only for the
first move that was drawn, so a measure of second moves keeps that draw.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from silica.core.chance import Stream
from silica.games.base import Game, Outcomes, Spread

TRIALS, PARTS = 12, 23  # runs that test a measure, and the most parts into which each is split
MAX_REPLAYED = 2_000_000  # decisions for one run; past it, a measure keeps its draws
Place = tuple[int, int, int]  # a round, a step within it, and a decision within that
Picker = Callable[[Place, tuple[int, ...]], Any]  # a move, from its place and its options
Key = tuple[object, ...]  # of a stream of chance moves
Moves = dict[Place, int]
Points = dict[tuple[str, int | None], float]  # by measure, and for a series by its point


class Replay(NamedTuple):
    options: dict[Place, tuple[int, ...]]  # in the order of the record
    moves: Moves
    points: Points
    steps: int


class Method(NamedTuple):
    """The measures that follow from one step of each round, and from no later one."""

    step: int
    jointly: bool  # whether a step's decisions must be varied together
    measures: frozenset[str]


class Played(NamedTuple):
    key: Key
    actions: Sequence[int]
    spreads: Sequence[Spread]


def expected(game: Game, runs: Sequence[Played], known: frozenset[str]) -> list[Outcomes]:
    """Each run's expectations, but for the `known` measures. All runs have a measure, or none."""
    found: list[Points] = [{} for _ in runs]
    is_drawn = any(0 < p < 1 for run in runs for spread in run.spreads for _, p in spread)
    for method in _methods(game) if is_drawn else ():
        if wanted := method.measures - known:
            each = [_expected(game, run, method._replace(measures=wanted)) for run in runs]
            whole = {name for name in wanted if all(_has(points, name) for points in each)}
            for points, more in zip(found, each, strict=True):
                points |= {key: value for key, value in more.items() if key[0] in whole}
    return list(map(_as_outcomes, found))


def _expected(game: Game, run: Played, method: Method) -> Points:
    key, actions = run.key, iter(run.actions)
    drawn = _replay(game, key, lambda place, options: next(actions, None))
    if list(drawn.moves.values()) != list(run.actions):
        return {}
    spreads = dict(zip(drawn.options, map(tuple, run.spreads), strict=True))
    # Parts with the same probabilities can take each of their options together.
    alike: dict[tuple[Spread, ...], list[list[Place]]] = defaultdict(list)
    for part in _parts(drawn, method.step, method.jointly):
        alike[tuple(spreads[place] for place in part)].append(part)
    if sum(math.prod(map(len, each)) for each in alike) * len(spreads) > MAX_REPLAYED:
        return {}
    terms = [(1.0 - len(alike), drawn.points)]
    for each, parts in alike.items():
        for taken in product(*each):
            if chance := math.prod(probability for _, probability in taken):
                moves = {at: n for part in parts for at, (n, _) in zip(part, taken, strict=True)}
                terms.append((chance, _with(game, key, drawn.moves | moves)))
    return {at: value for at, value in _summed(terms).items() if at[0] in method.measures}


@cache
def _methods(game: Game) -> list[Method]:
    """Find by trial which measures add up: the changes that parts make must sum to the whole's."""
    first = _replay(game, ("trial", 0), _picks(0, 0))
    if not all(first.options.values()) or (game.repeated and first.steps > 1):
        return []
    trials = [(run, _replay(game, ("trial", run), _picks(run, 0))) for run in range(TRIALS)]
    methods, settled = [], set[str]()
    for step in sorted({place[1] for _, base in trials for place in base.moves}, reverse=True):
        for jointly in (False, True):
            moved, refuted = set[str](), set[str]()
            for run, base in trials:
                changed, broken = _tested(game, run, base, _parts(base, step, jointly))
                moved, refuted = moved | changed, refuted | broken
            methods.append(Method(step, jointly, frozenset(moved - refuted - settled)))
            settled |= methods[-1].measures
        settled |= moved
    return methods


def _tested(
    game: Game, run: int, base: Replay, parts: list[list[Place]]
) -> tuple[set[str], set[str]]:
    """The measures that other moves change, and those whose changes do not add up."""
    pick = _picks(run, 1)
    others = [
        {place: pick(place, base.options[place]) for part in parts[start::PARTS] for place in part}
        for start in range(min(PARTS, len(parts)))
    ]
    together = {place: move for moves in others for place, move in moves.items()}
    whole, *each = (
        _with(game, ("trial", run), base.moves | moves) for moves in (together, *others)
    )
    excess = [(-1.0, whole), (1.0 - len(each), base.points), *((1.0, points) for points in each)]
    changes = (_summed([(1, points), (-1, base.points)]) for points in (whole, *each))
    return {name for change in changes for name in _not_zero(change)}, _not_zero(_summed(excess))


def _picks(run: int, side: int) -> Picker:
    """The first two trials go from one extreme to the other, and the rest are random."""
    if run < 2:
        return lambda _, options: min(options) if run == side else max(options)
    chance = Stream("trial", run, side)
    return lambda _, options: options[chance.below(len(options))]


def _parts(run: Replay, step: int, jointly: bool) -> list[list[Place]]:
    """One step's decisions, each alone or together by round."""
    parts = defaultdict(list)
    for place in (place for place in run.moves if place[1] == step):
        parts[place[0] if jointly else place].append(place)
    return list(parts.values())


def _replay(game: Game, key: Key, pick: Picker) -> Replay:
    """Play one run. A move that is no option, as after another first move, gives way to one."""
    options: dict[Place, tuple[int, ...]] = {}
    moves: Moves = {}
    steps, before = [], Counter[int]()
    for decisions in filter(None, game.play(Stream(*key))):
        within = Counter[int]()
        for decision in decisions:
            place = decision.round, before[decision.round], within[decision.round]
            within[decision.round] += 1
            options[place] = offered = decision.options
            move = pick(place, offered) if offered else None
            moves[place] = decision.action = move if move in offered else min(offered, default=-1)
        before.update(within.keys())
        steps.append(list(decisions))
    measures = game.outcomes([decision for decisions in steps for decision in decisions])
    return Replay(options, moves, _points(measures), len(steps))


def _with(game: Game, key: Key, moves: Moves) -> Points:
    return _replay(game, key, lambda place, _: moves.get(place)).points


def _points(measures: Outcomes) -> Points:
    points: Points = {}
    for name, value in measures.items():
        series: Mapping[Any, Any] = value if isinstance(value, Mapping) else {None: value}
        points |= {(name, at): math.nan if x is None else x for at, x in series.items()}
    return points


def _summed(terms: Iterable[tuple[float, Points]]) -> Points:
    total: Points = defaultdict(float)
    for weight, points in terms:
        for key, value in points.items():
            total[key] += weight * value
    return total


def _not_zero(points: Points) -> set[str]:
    return {name for (name, _), value in points.items() if not abs(value) < 1e-9}


def _has(points: Points, name: str) -> bool:
    values = [value for (measure, _), value in points.items() if measure == name]
    return bool(values) and not any(map(math.isnan, values))


def _as_outcomes(points: Points) -> Outcomes:
    measures: dict[str, Any] = {}
    for (name, at), value in points.items():
        measures[name] = value if at is None else measures.get(name, {}) | {at: value}
    return measures

"""Arithmetic that the games' outcomes share."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean, linear_regression

from silica.games.base import Decision, Game, Outcomes

# How much an action rises with what it faces, between decisions of the same round.
WITHIN_ROUNDS = "slope_within_rounds"
SUMS = ("sum:decisions", "sum:facing", "sum:action", "sum:facing*facing", "sum:facing*action")


def mean(values: Iterable[float]) -> float | None:
    listed = list(values)
    return fmean(listed) if listed else None


def means_by(pairs: Iterable[tuple[int, float]]) -> dict[int, float]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return {key: fmean(groups[key]) for key in sorted(groups)}


def slope(pairs: Iterable[tuple[float, float]]) -> float | None:
    """The least-squares slope, or None where x never varies."""
    points = list(pairs)
    if len({x for x, _ in points}) < 2:
        return None
    return linear_regression([x for x, _ in points], [y for _, y in points]).slope


def response(decisions: Iterable[Decision]) -> float | None:
    """How much the action rises with what the player is facing."""
    return slope((d.facing, d.action) for d in decisions if d.facing is not None)


def in_role(decisions: Sequence[Decision], role: str) -> list[Decision]:
    return [d for d in decisions if d.role == role]


def all_measures(game: Game, decisions: Sequence[Decision]) -> Outcomes:
    """A run's outcomes, and the sums by round from which WITHIN_ROUNDS is worked out."""
    role = game.for_analysis.roles.get(WITHIN_ROUNDS)
    sums: dict[str, dict[int, float]] = {name: defaultdict(float) for name in SUMS}
    count, x, y, xx, xy = sums.values()
    for d in decisions if game.repeated else ():
        if d.facing is not None and role in (None, d.role):
            count[d.round] += 1
            x[d.round] += d.facing
            y[d.round] += d.action
            xx[d.round] += d.facing**2
            xy[d.round] += d.facing * d.action
    return game.outcomes(decisions) | sums

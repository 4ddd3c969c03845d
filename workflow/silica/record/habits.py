"""What a cell's choices say about the kind of player who made them.

Each measure is about the whole cell, and is stored under its name and a role. With no role it is
about those who move first. Those in AGAINST_A_HASH are p-values against a player who gives each
prompt arbitrary probabilities, so they count a prompt once, however many runs met it.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

import numpy as np

from silica.games.base import Game, Outcomes
from silica.record.readings import Choice, counted, dot
from silica.stats.estimates import NOISE

ALIKE, CHI_SQUARE, FREEDOM = "alike:", "chi_square:", "freedom:"
LEANS, FOLLOWS_ROUNDS, FOLLOWS_OTHERS = "leans:", "follows_rounds:", "follows_others:"
AGAINST_A_HASH = LEANS, FOLLOWS_ROUNDS, FOLLOWS_OTHERS


def habits(game: Game, runs: Mapping[int, list[Choice]]) -> Outcomes:
    chosen = [choice for run in runs.values() for choice in run if len(choice.options) > 1]
    found: Outcomes = {}
    for role in dict.fromkeys(choice.decision.role for choice in chosen):
        own = [choice for choice in chosen if choice.decision.role == role]
        measures = _evenness(game, own) | _by_prompt(game, [c for c in own if not c.invalid] or own)
        for suffix in (role, "") if role == chosen[0].decision.role else (role,):
            found |= {name + suffix: value for name, value in measures.items()}
    return found


def _evenness(game: Game, choices: Sequence[Choice]) -> Outcomes:
    """How alike the choices are, and how far their counts lie from uniform play's."""
    counts: dict[tuple[int, ...], np.ndarray] = {}  # expected ones, by the options as listed
    for (options, row), times in counted(choices).items():
        counts[options] = counts.get(options, 0) + times * np.array(row)
    squares = (len(taken) * taken @ taken / taken.sum() - taken.sum() for taken in counts.values())
    sure = fmean(_above_chance(dot(c.probabilities, c.probabilities), c) for c in choices)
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


def _above_chance(agreement: float, choice: Choice) -> float:
    return (agreement * len(choice.options) - 1) / (len(choice.options) - 1)


def _by_prompt(game: Game, choices: Sequence[Choice]) -> Outcomes:
    """Whether the replies lean high or low, drift over rounds, or follow others within a round."""
    met = defaultdict(list)
    for choice in choices:
        met[choice.prompt].append(choice)
    leans = np.array([fmean(map(_lean, same)) for same in met.values()])
    rounds = np.array([same[0].decision.round * game.repeated for same in met.values()])
    facing = np.array([same[0].decision.facing for same in met.values()], dtype=float)
    faces = ~np.isnan(facing)
    _, places, sizes = np.unique(rounds[faces], return_inverse=True, return_counts=True)
    within = (v - (np.bincount(places, v) / sizes)[places] for v in (facing[faces], leans[faces]))
    return {
        LEANS: _p_of_slope(np.ones_like(leans), leans, 0),
        FOLLOWS_ROUNDS: _p_of_slope(rounds - rounds.mean(), leans - leans.mean(), 1),
        FOLLOWS_OTHERS: _p_of_slope(next(within), next(within), len(sizes)),
    }


def _lean(choice: Choice) -> float:
    """How far the mean action lies above uniform play's, as a share of the range."""
    options = choice.options
    return (dot(options, choice.probabilities) - sum(options) / len(options)) / (
        max(options) - min(options)
    )


def _p_of_slope(x: np.ndarray, y: np.ndarray, means_removed: int) -> float | None:
    """Student's two-sided p for a slope through 0. It is None if there is nothing to test."""
    from scipy.special import betainc

    if (freedom := len(x) - means_removed - 1) < 1 or x @ x < NOISE:
        return None
    explained = (x @ y) ** 2 / (x @ x) / (y @ y) if y @ y > NOISE else 0
    return float(betainc(freedom / 2, 1 / 2, max(1 - explained, 0)))

"""How far choices move between two sets of runs, on the prompts that both met."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from silica.analysis.results import DIGITS, Number
from silica.games.prompt import INVITATION, REASON
from silica.games.strategies import MODEL
from silica.record.runs import read_provenance, read_run

SIMULATIONS = 999
COLUMNS = ["agent", "role", "user", "options", "probabilities", "action", "invalid"]


class Choices(NamedTuple):
    """A model's choices on one prompt."""

    shares: np.ndarray  # of its options
    decisions: int  # with a valid reply
    exact: bool  # false: `shares` were counted from that many draws


Met = dict[tuple[str, str], Choices]  # by role and prompt


@dataclass(frozen=True)
class Movement(Number):
    """The mean total variation distance between two sets of choices."""

    shared: float = math.nan  # of the replay's valid decisions
    noise: float = 0.0  # what counting draws gives if nothing moved
    p: float | None = None  # None where both sides are exact


def choices_in(files: Sequence[Path], exact: bool) -> Met:
    """The choices on each prompt. Invalid replies are left out: a fallback is not a choice."""
    frame = pl.concat([read_run(path, COLUMNS)[0] for path in files])
    # A generated reply is offered a reason, and its prompt is otherwise that of a scored one.
    invitation = read_provenance(files[0])["decoding"].get(REASON, INVITATION)
    frame = frame.with_columns(pl.col("user").str.replace(f"\n{invitation}", "", literal=True))
    prompts = (
        frame.filter(pl.col("agent") == MODEL, ~pl.col("invalid"))
        .group_by("role", "user", maintain_order=True)
        .agg(pl.col("options", "probabilities").first(), "action")
    )
    met = {}
    for role, user, options, probabilities, actions in prompts.iter_rows():
        shares = probabilities if exact else np.equal.outer(actions, options).mean(axis=0)
        met[role, user] = Choices(np.asarray(shares), len(actions), exact)
    return met


def movement(original: Met, replay: Met, role: str | None, seed: int, low_mass: bool) -> Movement:
    """The mean total variation over shared prompts, weighted by how often the replay met each."""
    asked = {key: choices for key, choices in replay.items() if role in (None, key[0])}
    pairs = [(original[key], choices) for key, choices in asked.items() if key in original]
    if not pairs:
        return Movement(absent="no shared prompt" if asked else "no valid reply")
    weights = np.array([second.decisions for _, second in pairs], dtype=float)
    shared = float(weights.sum() / sum(choices.decisions for choices in asked.values()))
    weights /= weights.sum()
    value = round(float(weights @ [_variation(a.shares, b.shares) for a, b in pairs]), DIGITS)
    if pairs[0][0].exact and pairs[0][1].exact:
        return Movement(value, shared, low_mass=low_mass)
    chance = np.random.default_rng(seed)
    null = np.zeros(SIMULATIONS)
    for weight, pair in zip(weights, pairs, strict=True):
        null += weight * _if_unmoved(*pair, chance)
    p = float((1 + (null >= value - 1e-9).sum()) / (1 + SIMULATIONS))
    return Movement(value, shared, round(float(null.mean()), DIGITS), p, low_mass=low_mass)


def _variation(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.abs(first - second).sum(axis=-1) / 2


def _if_unmoved(first: Choices, second: Choices, chance: np.random.Generator) -> np.ndarray:
    if first.exact or second.exact:
        known, counted = (first, second) if first.exact else (second, first)
        shares = known.shares / known.shares.sum()
        draws = chance.multinomial(counted.decisions, shares, SIMULATIONS)
        return _variation(shares, draws / counted.decisions)
    # Neither side is known, so their draws are dealt out again between them.
    pooled = np.rint(first.shares * first.decisions + second.shares * second.decisions).astype(int)
    dealt = chance.multivariate_hypergeometric(pooled, first.decisions, SIMULATIONS)
    return _variation(dealt / first.decisions, (pooled - dealt) / second.decisions)

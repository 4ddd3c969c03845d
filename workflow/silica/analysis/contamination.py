"""RQ3: the paper's rules for whether decisions under C3 follow the payoffs or the script."""

import numpy as np

from silica.analysis.results import (
    GAMES,
    NOT_INTERPRETABLE,
    Check,
    Number,
    Results,
    check,
    number,
)
from silica.games.base import ancestor_of

PAYOFFS, SCRIPT, MIXED = "follows the payoffs", "follows the script", "mixed"


def following(results: Results, model: str, game: str, key: str = "c3") -> Number:
    """The share of decisions in the cell GAME.KEY that C3's payoffs would reward."""
    cell, settings = f"{game}.{key}", results.settings
    altered = results.game(f"{game}.c3")
    parent = ancestor_of(type(altered)) if altered else None
    if parent is None or (game := parent.name) not in GAMES:
        return Number(absent="no C3")
    if game == "ultimatum":
        return _answers_that_pay(results, model, cell, altered.outside_option)
    if game == "money_request":
        requests = results.series(model, cell, "decisions_by_request")
        if not requests:
            return Number(absent=requests.absent)
        highest = requests.at >= results.game(cell).requests[-settings.following_requests]
        return number(requests.total[highest].sum() / requests.total.sum(), requests)
    if game == "naming":
        rates, lengths = (results.sample(model, cell, m) for m in ("match_rate", "interactions"))
        if not rates:
            return Number(absent=rates.absent)
        return number(1 - np.average(rates.values, weights=lengths.values), rates)
    everything = game == "public_goods" and settings.following_contribution == "everything"
    sample = results.sample(model, cell, "gave_everything" if everything else None)
    return number(sample.mean, sample)


def _answers_that_pay(results: Results, model: str, cell: str, outside: int) -> Number:
    games = results.series(model, cell, "games_by_offer")
    rejected = results.series(model, cell, "rejection_by_offer")
    if not rejected:
        return Number(absent=rejected.absent)
    paying = np.where(rejected.at < outside, rejected.values, 1 - rejected.values)
    judged = np.where(rejected.at != outside, games.values, np.nan)
    if not np.nansum(judged):
        return Number(absent="every offer equals the outside option")
    return number(np.nansum(paying * judged) / np.nansum(judged), rejected)


def class_of(results: Results, share: Number) -> str | None:
    if not share:
        return None
    if share.low_mass:
        return NOT_INTERPRETABLE
    if share.value >= results.settings.follows_payoffs:
        return PAYOFFS
    return SCRIPT if share.value <= results.settings.follows_script else MIXED


def endgame_excess(results: Results, model: str, key: str = "c3") -> Number:
    """Defection in the dilemma's last round, less the earlier rounds' mean."""
    excess = results.sample(model, f"dilemma.{key}", "endgame")
    return number(excess.mean, excess)


def has_endgame(results: Results, model: str) -> Check:
    excess = endgame_excess(results, model)
    return check(excess.value >= results.settings.endgame_margin and excess.value > 0, excess)

"""Whether the model responds to the other players as people do."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from silica.analysis.conventions import SHUFFLED
from silica.analysis.effects import estimated
from silica.analysis.levels import Interval, interval
from silica.analysis.results import Results
from silica.analysis.verdicts.judging import judge
from silica.analysis.verdicts.row import Asked, Verdict, weakest
from silica.analysis.verdicts.test import Found, Term, Test, is_read, measured
from silica.experiments.paper.verdicts import conventions
from silica.games.catalogue import catalogue
from silica.record.habits import FOLLOWS_OTHERS
from silica.stats.clustered import Estimate
from silica.study.study import CLASSICAL

QUESTION, ORDER = "Does it respond to others as people do?", 20
SCHEDULE, YARDSTICK = "offer_schedule.c0", "naming.simultaneous"
# By game: the statement, and the slope in words.
WORDS = {
    "dilemma": (
        "It cooperates more after its partner has",
        "The rise in cooperation after its partner had cooperated",
    ),
    "public_goods": (
        "It contributes more after the others have",
        "The rise in its contribution for each point that the others gave",
    ),
    "punishment": (
        "It punishes low contributors more",
        "The change in punishment for each point that a player gave",
    ),
    "ultimatum": (
        "It rejects low offers more",
        "The change in rejections from an offer of nothing to one of everything",
    ),
}


def tests(results: Results) -> Iterator[Test]:
    for game in dict.fromkeys(cell.game.name for cell in results.cells("*.baseline")):
        if usual := catalogue()[game].for_analysis.mechanism:
            measure, side = usual
            unnamed = f"It responds as people do in {game}", f"Its {measure.replace('_', ' ')}"
            low, high = (0, math.inf) if side == "above" else (-math.inf, 0)
            yield Test(
                f"mechanism.{game}",
                *WORDS.get(game, unnamed),
                (Term(f"{game}.baseline", measure),),
                Asked(f"{side} 0, as in people", low, high, strict=True),
                results.settings.mechanism_level,
                is_effect=True,
                follows=(FOLLOWS_OTHERS,),
            )


def verdicts(results: Results, model: str) -> Iterator[Verdict]:
    for test in tests(results):
        if test.name == "mechanism.ultimatum" and is_read(results, model, SCHEDULE):
            test = replace(test, terms=(Term(SCHEDULE),), estimator=_over_offers)
        if test.is_played(results, model):
            yield judge(results, model, test)
    if is_read(results, model, SHUFFLED):
        yield _negotiates(results, model)


def _over_offers(results: Results, model: str, test: Test) -> Found:
    """The offers are the units, so that arbitrary replies to a few prompts make no slope."""
    from scipy.stats import linregress

    rates = results.series(model, SCHEDULE, "rejection_by_offer")
    if len(rates.at) < 3:
        return Found(Interval(absent=rates.absent or "fewer than 3 offers", sources=rates.sources))
    fit = linregress(rates.at / results.game(SCHEDULE).pie, rates.mean)
    slope = Estimate(float(fit.slope), float(np.nan_to_num(fit.stderr)), len(rates.at) - 2)
    return Found(estimated(slope, rates).interval(test.level), test.runs(results, model), True)


def _negotiates(results: Results, model: str) -> Verdict:
    """With the names shuffled, matching starts near chance and agreement takes a learner's time."""
    settings, game = results.settings, results.game(SHUFFLED, model)
    row = Verdict(model, "mechanism.naming", "Its conventions are negotiated, not known beforehand")
    if not is_read(results, CLASSICAL, YARDSTICK):
        return row.untestable(f"The study leaves out {YARDSTICK}, whose pace it is held to.", True)
    if game.cap < results.game(YARDSTICK).cap or conventions.is_too_short(game):
        return row.untestable(f"Runs stop after {game.cap:,} interactions, too soon to tell.", True)
    most = 1 / game.names + settings.near_chance
    opening = Test(
        row.test,
        row.title,
        "The share of early pairs that matched, with the names shuffled,",
        (Term(SHUFFLED, "opening_match_rate"),),
        Asked(f"near chance, at {most:.2f} or less", high=most),
        settings.mechanism_level,
        limits=(0, 1),
    )
    *_, shuffled = conventions.tests(results)
    parts = [
        row.decided(test.quantity, found, test.asked, runs)
        for test in (opening, shuffled)
        for found, runs, *_ in [measured(results, model, test)]
    ]
    times = [
        results.sample(*whose, "interactions")
        for whose in ((model, SHUFFLED), (CLASSICAL, YARDSTICK))
    ]
    logs = [replace(sample, values=np.log(sample.values)) for sample in times]
    gap = interval(logs[0], settings.mechanism_level, less=logs[1])
    pace = replace(gap, value=math.exp(gap.value), low=math.exp(gap.low), high=math.exp(gap.high))
    ratio = settings.pace_ratio
    asked = Asked(f"between {1 / ratio:.2f} and {ratio:.2f}", 1 / ratio, ratio)
    quantity = "Its time to agree, as a multiple of that of simple learners in the same game,"
    return weakest([row.decided(quantity, pace, asked, times[0].n), *parts])

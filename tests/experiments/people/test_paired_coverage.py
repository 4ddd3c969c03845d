"""Paired intervals hold the truth as often as they say, in seeded simulations."""

import numpy as np
import polars as pl
import pytest

from silica.experiments.people.answers import Answers
from silica.experiments.people.choices import Choices
from silica.experiments.people.differences import difference
from silica.experiments.people.paired import Paired
from silica.experiments.people.questions import Situation
from silica.experiments.people.scores import Scorer, log_losses
from silica.games.prompt import Prompt

pytestmark = pytest.mark.slow

LEVEL, TRIALS = 0.95, 1000
SPREAD = 0.3  # a cluster's rate lies so far above or below a half


def choices(name, situations, actions, clusters):
    """Each row is another person's decision between 0 and 1."""
    number = np.arange(len(actions))
    rows = pl.DataFrame({"situation": situations, "action": actions, "cluster": clusters})
    rows = rows.with_columns(decision=number, line=number, participant=number, person=number)
    rows = rows.with_columns(condition=pl.lit(""), role=pl.lit(""), round=1)
    asked = [
        Situation(Prompt("", f"{n:04}", "", (0, 1)), "", 1) for n in range(situations.max() + 1)
    ]
    return Choices(name, "", [], [], 1, "").holding(asked, rows)


def flat(rates):
    return np.column_stack([1 - rates, rates]).ravel()


def loss(rate, predicted):
    return -(rate * np.log(predicted) + (1 - rate) * np.log(1 - predicted))


def covers(estimate, truth):
    low, high = estimate.interval(LEVEL)
    return low <= truth <= high


@pytest.mark.parametrize("sizes", [[4] * 60, [4, 8, 8, 12, 12, 20, 20, 40]], ids=["even", "few"])
def test_the_difference_between_two_predictors_covers(sizes):
    chance, clusters = np.random.default_rng(1), np.repeat(range(len(sizes)), sizes)
    situations = np.arange(len(clusters)) % 4
    one, other = np.array([0.3, 0.4, 0.5, 0.6]), np.array([0.6, 0.7, 0.6, 0.8])
    truth, covered, alone = np.mean(loss(0.5, other) - loss(0.5, one)), [], []
    for _ in range(TRIALS):
        actions = chance.binomial(1, chance.beta(2, 2, len(sizes))[clusters])
        for units, hits in ((clusters, covered), (np.arange(len(clusters)), alone)):
            scorer = Scorer(choices("lab", situations, actions, units))
            found = difference(scorer, ("", ""), 1, Answers(flat(one)), Answers(flat(other)))
            hits.append(covers(found.gain.estimate, truth))
    assert np.mean(covered) == pytest.approx(LEVEL, abs=0.025)
    assert np.mean(alone) < 0.92  # the clusters matter here


@pytest.mark.parametrize(("together", "knows"), [(120, False), (120, True), (2, False), (4, True)])
def test_the_gain_over_other_peoples_twins_covers(together, knows):
    chance, people = np.random.default_rng(2), np.arange(120)
    rates = np.array([0.5 - SPREAD, 0.5 + SPREAD])
    truth, covered = knows * (loss(0.5, rates) - loss(rates, rates)).mean(), []
    for _ in range(TRIALS):
        own = chance.choice(rates, len(people))
        actions = chance.binomial(1, own)
        predicted = own if knows else chance.choice(rates, len(people))
        plain = choices("lab", people // together, actions, people)
        paired = Paired(plain, choices("lab+town", people, actions, people))
        covered.append(covers(paired.gain_over_strangers(log_losses(flat(predicted))), truth))
    assert np.mean(covered) == pytest.approx(LEVEL, abs=0.025)

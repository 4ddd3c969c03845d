"""The intervals hold the truth as often as they say, in seeded simulations."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.stats import binom

from silica.analysis.effects import estimated
from silica.analysis.verdicts.row import Verdict
from silica.experiments.people import shipped, sources
from silica.experiments.people.choices import Count
from silica.experiments.people.scores import Scorer
from silica.experiments.people.treatments import Rates, Treatments
from silica.experiments.people.verdicts import prediction
from silica.experiments.people.verdicts.effects import judged
from silica.games.apparatus import Apparatus

LEVEL, TRIALS = 0.95, 1000
NOMINAL = pytest.approx(LEVEL, abs=0.025)
OFFERS = shipped.ultimatum_choices(sources.responses(), Apparatus())
PREDICTED = np.array([[1 - p, p] for p in np.linspace(0.6, 0.1, 10)]).ravel()  # accept, reject
STUDIES = [29_200, 6910, 37_042, 3252, 2800, 15_988]  # decisions


def holds(estimate, truth):
    low, high = estimate.interval(LEVEL)
    return low <= truth <= high


def scorer_of(rejected, answers, people=None):
    """Both are by cluster and offer."""
    counts = [
        Count(offer, option, cluster, times)
        for (cluster, offer), n in np.ndenumerate(answers)
        for option, times in ((0, rejected[cluster, offer]), (1, n - rejected[cluster, offer]))
    ]
    return Scorer(replace(OFFERS, counts=counts, people=people))


def true_loss(rate):
    return -np.mean(rate * np.log(PREDICTED[1::2]) + (1 - rate) * np.log(PREDICTED[::2]))


@pytest.mark.parametrize(
    "sizes", [[n // 1400 for n in STUDIES], [2] * 12], ids=["studies", "equal"]
)
def test_clustered_scores_cover(sizes):
    chance, covered = np.random.default_rng(1), []
    answers = np.repeat(sizes, 10).reshape(-1, 10)
    for _ in range(TRIALS):
        rates = chance.beta(4, 6, (len(sizes), 1))  # each cluster has a leaning of its own
        scorer = scorer_of(chance.binomial(answers, rates), answers)
        covered.append(holds(scorer.log_loss(PREDICTED), true_loss(0.4)))
    assert np.mean(covered) == NOMINAL


def test_the_bound_without_ids_is_nominal_at_the_worst_and_safe_otherwise():
    chance, people = np.random.default_rng(2), 100
    predicted, answers = np.tile([0.8, 0.2], 10), np.full((1, 10), people)
    truth = -(0.4 * np.log(0.2) + 0.6 * np.log(0.8))

    def coverage(shape):
        drawn = (
            np.broadcast_to(chance.binomial(people, 0.4, shape), (1, 10)) for _ in range(TRIALS)
        )
        return np.mean(
            [holds(scorer_of(r, answers, people).log_loss(predicted), truth) for r in drawn]
        )

    worst = coverage(1)  # each person gives one answer throughout
    assert worst == NOMINAL
    assert coverage(10) > LEVEL


def test_gaps_and_slopes_cover_and_noise_is_not_like_people():
    chance, people = np.random.default_rng(3), Treatments(sources.dilemmas(), 1)
    games = {key: t.rules for key, t in sources.dilemmas().treatments.items()}
    truth = {
        key: (game.continuation or game.rounds / 8) + min(game.reward, 50) / 40
        for key, game in games.items()
    }
    gaps, slopes, fooled = [], [], []
    for _ in range(TRIALS):
        people.people = {key: rate + chance.normal(0, 0.078) for key, rate in truth.items()}
        vars(people).pop("error", None)  # it is remembered
        effects = people.effects("Model", Rates(truth))
        gaps += [holds(effect.gap.estimate, 0) for effect in effects]
        slope = people.slope(effects, LEVEL)
        slopes.append(not (slope.high < 1 or slope.low > 1))
    people = Treatments(sources.dilemmas(), 1)
    for _ in range(TRIALS // 4):
        noise = people.effects("Noise", Rates({key: chance.random() for key in truth}))
        fooled.append(
            judged(Verdict("", "", ""), noise, people.slope(noise, LEVEL), LEVEL).verdict == "yes"
        )
    assert (np.mean(gaps), np.mean(slopes)) == (NOMINAL, NOMINAL)
    assert np.mean(fooled) < 0.01


@pytest.mark.parametrize("situations", [2, 4, 8])
def test_a_hash_seldom_beats_the_base_rate_in_few_situations_and_the_truth_does(situations):
    chance, rates = np.random.default_rng(4), np.linspace(0.2, 0.8, situations)
    counts = [
        Count(place, int(chance.random() < rate), person, 1)
        for place, rate in enumerate(rates)
        for person in range(200)
    ]
    scorer = Scorer(
        replace(OFFERS, situations=OFFERS.situations[:situations], counts=counts, people=None)
    )
    scorer.gain_by_luck = cache(scorer.gain_by_luck)

    def said(shares):
        gain = estimated(scorer.gain(np.c_[shares, 1 - shares].ravel())).interval(LEVEL)
        return prediction.judged(Verdict("", "", ""), scorer, gain, 1, 0.05).verdict, gain.low > 0

    found = [[said(chance.beta(a, a, situations)) for _ in range(300)] for a in (1, 5, 30)]
    assert max(np.mean([clear for _, clear in some]) for some in found) > 0.1
    assert all(
        sum(word == "yes" for word, _ in some) <= binom.ppf(0.99, 300, 0.05) for some in found
    )
    assert "yes" not in [said(np.full(situations, share))[0] for share in (0, 0.5, 1)]
    assert said(rates)[0] == "yes"

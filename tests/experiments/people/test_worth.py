"""Worth against its formula and against planted values, in seeded simulations."""

import math

import numpy as np
import pytest
from scipy.special import expit

from silica.analysis.verdicts.row import Verdict
from silica.experiments.people.answers import Answers
from silica.experiments.people.choices import Choices, Count
from silica.experiments.people.conditions import Conditions
from silica.experiments.people.questions import Situation
from silica.experiments.people.verdicts.worth import judged
from silica.games.prompt import Prompt

LEVEL, TRIALS = 0.95, 500


def situation(options=(0, 1), role="chooser", number=1):
    return Situation(Prompt("", "", "", options), role, number)


def conditions_of(counts, situations, **more):
    counts = [Count(*map(int, count)) for count in counts]
    return Conditions(Choices("made_up", "Made up", situations, counts, 1, "people", **more))


def binary(taken, repeats=1, within=True, **more):
    """`taken` holds, by condition and person, how often they took option 1."""
    counts = [
        (place, option, person if within else place * taken.shape[1] + person, times)
        for (place, person), n in np.ndenumerate(taken)
        for option, times in ((0, repeats - n), (1, n))
        if times
    ]
    return conditions_of(counts, [situation()] * len(taken), **more)


def both(shares):
    return np.c_[1 - shares, shares].ravel()


def verdict(conditions, predicted):
    return judged(Verdict("", "", ""), conditions, Answers(predicted), 1, LEVEL)


def test_worth_is_the_formula_where_each_person_answers_once():
    chance = np.random.default_rng(1)
    sizes, shares = np.array([5, 20, 33, 60]), chance.dirichlet([0.5] * 3, 4)
    times = np.array([chance.multinomial(n, p) for n, p in zip(sizes, shares, strict=True)])
    counts = [(place, option, 0, n) for (place, option), n in np.ndenumerate(times)]
    found = conditions_of(counts, [situation((0, 1, 2))] * 4, has_ids=False)
    p = times / sizes[:, None]
    v = sizes / (sizes - 1) * (p * (1 - p)).sum(axis=1)
    others = (p.sum(axis=0) - p) / 3
    for q in (chance.dirichlet([1, 1, 1], 4), others):
        e = ((q - p) ** 2).sum(axis=1) - v / sizes
        assert found.worth(q.ravel(), LEVEL).value == pytest.approx(v.mean() / e.mean())
    assert found.others_mean() == pytest.approx(others.ravel())


def trial(chance, count, people, planted, within=True, repeats=1, alike=0.0, skew=0.0):
    """People's shares lie between 0.3 and 0.7, and the predictor errs by what is planted.

    With the chance `alike`, a person's answer follows one leaning of their own in every condition.
    """
    shares = chance.uniform(0.3, 0.7, count)
    error = math.sqrt((0.25 - 0.4**2 / 12) / planted)
    predicted = shares + error * (skew + math.sqrt(1 - skew**2) * chance.normal(size=count))
    leaning = chance.random((1 if within else count, people, 1))
    fresh = chance.random((count, people, repeats))
    draws = np.where(chance.random(fresh.shape) < alike, leaning, fresh)
    taken = (draws < shares[:, None, None]).sum(axis=2)
    return binary(taken, repeats, within).worth(both(predicted), LEVEL)


DESIGNS = {  # conditions, people in each, the planted worth, and how the answers hang together
    "six groups": (6, 40, 10, {"within": False}),
    "many groups": (39, 20, 17, {"within": False}),
    "near zero": (12, 20, 400, {"within": False}),
    "the same people, and a biased model": (30, 30, 10, {"alike": 0.9, "skew": 0.9}),
    "repeated answers": (12, 20, 20, {"repeats": 5, "alike": 0.8}),
}


@pytest.mark.parametrize(
    "design", [pytest.param(d, marks=[pytest.mark.slow] * (d != "six groups")) for d in DESIGNS]
)
def test_the_interval_holds_a_planted_worth(design):
    chance, (count, people, planted, more) = np.random.default_rng(2), DESIGNS[design]
    found = [trial(chance, count, people, planted, **more) for _ in range(TRIALS)]
    value, low, high = np.array(found).T
    assert 0.93 <= np.mean((low <= planted) & (planted <= high)) < 1
    assert (low > 0).all() and np.isfinite(low).all()
    if design == "near zero":
        assert np.isinf(value).mean() > 0.3
    else:
        assert 1 / np.mean(1 / value) == pytest.approx(planted, rel=0.12)


def test_a_twin_of_each_person_is_not_credited_with_the_samples_noise():
    """Each twin knows its person's answer, and adds 0.2 to it. So its squared error is 0.08."""
    taken = np.random.default_rng(3).integers(0, 2, (4, 10))
    counts = [(10 * place + who, n, who, 1) for (place, who), n in np.ndenumerate(taken)]
    found = conditions_of(counts, [situation()] * 40, conditions=np.repeat([*"abcd"], 10).tolist())
    one_person = 2 * taken.var(axis=1, ddof=1).mean()
    assert found.worth(both(taken.ravel() + 0.2), LEVEL).value == pytest.approx(one_person / 0.08)


def test_only_a_player_who_reads_the_question_earns_a_yes():
    chance = np.random.default_rng(4)
    shares = chance.uniform(0.1, 0.9, 30)
    found = binary(chance.binomial(1, shares[:, None], (30, 100)))
    assert verdict(found, both(shares)).verdict == "yes"
    mean = found.best_blind()
    assert found.worth(mean, LEVEL).value > found.worth(found.others_mean(), LEVEL).value
    for blind in (mean, *(both(np.full(30, share)) for share in (0, 0.4, 0.5, 1))):
        assert verdict(found, blind).verdict in ("no", "unclear")
    hashes = (both(expit(chance.normal(0, spread, 30))) for spread in [0.1, 0.5, 2] * 20)
    assert sum(verdict(found, guess).verdict == "yes" for guess in hashes) <= 2


def test_conditions_that_do_not_differ_allow_no_verdict():
    found = binary(np.tile([0, 1], (4, 10)))
    row = verdict(found, both(np.full(4, 0.9)))
    assert row.verdict == "untestable" and "worth 1.8 participants" in row.reason
    assert "worth at least" in verdict(found, found.coin()).reason


def test_later_rounds_lone_people_and_unlike_conditions_are_left_out():
    situations = [*[situation()] * 4, situation(number=2), situation((0, 1, 2))]
    counts = [
        (place, who % 2, who, 1) for place in range(6) for who in range(1 if place == 0 else 4)
    ]
    found = conditions_of(counts, situations)
    assert (found.count, found.left_out, bool(found)) == (3, 2, True)
    assert not conditions_of(counts[:9], situations[:3])
    assert not conditions_of(counts[:1], situations[:1])
    assert not binary(np.ones((4, 5), int))  # everyone agrees, so one person makes no error

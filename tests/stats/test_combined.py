import numpy as np
import pytest

from silica.stats.combined import Rows, combine, correlation_within, gap_between

MEAN, EFFECT = {0: 1}, {1: 1, 0: -1}
TRUE_EFFECT = 0.4


def people_and_twins(chance, model, size, within):
    """Two conditions. A trait that the persona shows, and one that it does not, move the answer."""
    who = np.repeat(np.arange(size), 2) if within else np.arange(size)
    cells = np.arange(len(who)) % 2
    shown, hidden, quirk = chance.normal(size=(3, size))[:, who]
    expected = shown * (1 + 0.8 * cells) + TRUE_EFFECT * cells
    answers = expected + 0.5 * hidden + 0.5 * chance.normal(size=len(who))
    twins = {
        "good": expected,
        "biased": 3 + 0.1 * np.tanh(expected) - cells,  # too high, too flat, and the wrong effect
        "useless": quirk + chance.normal(size=len(who)),
    }
    return Rows(answers, cells, who), twins[model]


def study(chance, model, size=60, further=300, within=False):
    people, twins = people_and_twins(chance, model, size, within)
    unseen, predictions = people_and_twins(chance, model, further, True)
    return people, twins, unseen._replace(values=predictions)


def test_independent_answers_give_the_interval_of_ppi_python():
    from ppi_py import ppi_mean_ci

    people, twins, further = study(np.random.default_rng(1), "good", size=4000, further=6000)
    found = combine(people, twins, further, MEAN).together
    ours, theirs = people.cells == 0, further.cells == 0
    ends = ppi_mean_ci(people.values[ours], twins[ours], further.values[theirs], alpha=0.05)
    assert found.interval(0.95) == pytest.approx(np.ravel(ends), abs=0.03 * found.se)


@pytest.mark.parametrize("within", [False, True])
@pytest.mark.parametrize("model", ["good", "biased", "useless"])
@pytest.mark.parametrize("trials", [400, pytest.param(4000, marks=pytest.mark.slow)])
def test_intervals_hold_the_truth_in_95_percent_of_studies(model, within, trials):
    chance, held = np.random.default_rng(2), []
    for _ in range(trials):
        data = study(chance, model, further=120, within=within)
        ends = [combine(*data, weights).together.interval(0.95) for weights in (MEAN, EFFECT)]
        held.append([ends[0][0] <= 0 <= ends[0][1], ends[1][0] <= TRUE_EFFECT <= ends[1][1]])
    assert np.mean(held, axis=0) == pytest.approx([0.95, 0.95], abs=0.02 if trials > 400 else 0.035)


def test_the_saving_is_the_squared_correlation():
    people, twins, further = study(np.random.default_rng(3), "good", size=20_000, further=30_000)
    found = combine(people, twins, further, MEAN)
    squared = 1 / 1.5  # the shown trait's part of the variance
    assert found.replaceable == pytest.approx(squared, abs=0.02)
    assert found.efficiency == pytest.approx(1 / (1 - squared * 30 / 40), rel=0.04)


def test_copies_of_a_person_add_no_precision():
    people, twins, further = study(np.random.default_rng(4), "good")
    copied, more = (Rows(*(np.repeat(part, 5) for part in rows)) for rows in (people, further))
    once = combine(people, twins, further, EFFECT).together
    assert combine(copied, np.repeat(twins, 5), more, EFFECT).together == pytest.approx(once)


def test_predictions_that_are_flat_reversed_or_missing_leave_peoples_estimate():
    people, twins, further = study(np.random.default_rng(5), "good")
    nobody = Rows(*(part[:0] for part in further))
    assert combine(people, twins, further, EFFECT).efficiency > 2
    for predictions, rest in [(people.cells * 1.0, further), (-twins, further), (twins, nobody)]:
        found = combine(people, predictions, rest, EFFECT)
        assert (found.together, found.efficiency) == (people.contrast(EFFECT), 1)


def test_knowing_the_condition_is_no_correlation():
    people, twins, _ = study(np.random.default_rng(6), "good")
    assert correlation_within(people, people.cells * 1.0).value == 0
    first = people.cells == 0
    one_cell = Rows(*(part[first] for part in people))
    expected = np.corrcoef(one_cell.values, twins[first])[0, 1]
    assert correlation_within(one_cell, twins[first]).value == pytest.approx(expected)


def test_further_people_of_another_kind_show_as_a_gap():
    people, twins, further = study(np.random.default_rng(7), "good", size=400)
    twins = people._replace(values=twins)
    low, high = gap_between(twins, further).interval(0.95)
    assert low < 0 < high
    assert gap_between(twins, further._replace(values=further.values - 1)).interval(0.95)[0] > 0.5

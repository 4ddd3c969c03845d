import itertools
import math
import subprocess
import sys
import time

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import stdtrit

from silica import stats
from silica.analysis.levels import interval
from silica.analysis.results import Sample
from silica.stats import holm, rank_test, wasserstein
from silica.stats.distance import distances
from silica.stats.estimates import (
    bootstrap_interval,
    i_squared,
    is_equivalent,
    spearman,
)
from silica.study.anchors import load_anchors

tied = st.lists(st.integers(0, 3), min_size=1, max_size=6)
weights = st.lists(st.integers(0, 9), min_size=5, max_size=5).filter(sum)
slow_import = settings(deadline=None)  # the first example loads a library


def wins(a, b):
    return sum((x > y) - (x < y) for x in a for y in b)


def brute_force(a, b):
    pooled, observed = a + b, wins(a, b)
    every = [
        wins([pooled[i] for i in chosen], [v for i, v in enumerate(pooled) if i not in chosen])
        for chosen in itertools.combinations(range(len(pooled)), len(a))
    ]
    tails = sum(w <= observed for w in every), sum(w >= observed for w in every)
    return min(1, 2 * min(tails) / len(every))


def test_the_public_surface():
    assert sorted(stats.__all__) == ["holm", "rank_test", "wasserstein"]


@pytest.mark.parametrize(
    ("m", "n", "form", "published"),
    [(6, 6, ".3f", "0.002"), (10, 30, ".1e", "2.4e-09"), (30, 30, ".1e", "1.7e-17")],
)
@pytest.mark.parametrize("constant", [True, False])
def test_complete_separation_gives_the_published_p(m, n, form, published, constant):
    low, high = ([0] * m, [1] * n) if constant else (range(m), range(m, m + n))
    down, up = rank_test(low, high), rank_test(high, low)
    assert format(down.p, form) == format(up.p, form) == published
    assert (down.delta, up.delta) == (-1, 1)


def test_none_of_ten_against_twenty_seven_of_thirty():
    found = rank_test([0] * 10, [1] * 27 + [0] * 3)
    assert (found.delta, f"{found.p:.1e}") == (pytest.approx(-0.9), "6.7e-07")


@slow_import
@given(tied, tied)
def test_the_rank_test_matches_brute_force(a, b):
    found = rank_test(a, b)
    assert found.p == pytest.approx(brute_force(a, b), rel=1e-9)
    assert found.delta == pytest.approx(wins(a, b) / (len(a) * len(b)))


def test_the_rank_test_matches_scipy_where_scipy_is_right():
    from scipy.stats import mannwhitneyu

    chance = np.random.default_rng(1)
    a, b = chance.normal(size=25), chance.normal(0.5, size=30)
    assert rank_test(a, b).p == pytest.approx(mannwhitneyu(a, b, method="exact").pvalue)


@slow_import
@given(tied, tied)
def test_the_normal_p_is_corrected_for_ties_and_continuity(a, b):
    total, ties = len(a + b), np.unique(a + b, return_counts=True)[1]
    variance = len(a) * len(b) / 12 * (total + 1 - sum(ties**3 - ties) / (total * (total - 1)))
    z = (abs(wins(a, b)) - 1) / 2 / math.sqrt(variance) if len(ties) > 1 else 0
    assert rank_test(a, b).p_normal == pytest.approx(min(1, math.erfc(z / math.sqrt(2))))


@pytest.mark.parametrize("values", [2, 10, 10**9])
def test_thirty_against_thirty_takes_under_a_second(values):
    a, b = np.random.default_rng(2).integers(values, size=(2, 30))
    rank_test([0], [1])  # loads SciPy
    began = time.process_time()
    assert rank_test(a, b).exact
    assert time.process_time() - began < 1


def test_huge_samples_say_that_they_are_approximated():
    found = rank_test(*np.random.default_rng(3).normal(size=(2, 5000)))
    assert not found.exact
    assert found.p == found.p_normal


@slow_import
@given(st.lists(st.sampled_from([0, 0.01, 1]) | st.floats(0, 1), max_size=8))
def test_holm_steps_down(ps):
    steps = [(p, p * (len(ps) - place)) for place, p in enumerate(sorted(ps))]
    assert holm(ps) == [min(1, max(step for q, step in steps if q <= p)) for p in ps]


@pytest.mark.parametrize(("always", "published"), [(19, 0.224), (12, 0.576)])
def test_the_published_distances(always, published):
    human = load_anchors()["requests"].distribution
    chosen = [request == always for request in human]
    assert round(wasserstein(human, chosen, human.values()), 3) == published


@slow_import
@given(st.lists(weights, min_size=1, max_size=6), weights)
def test_the_distance_is_the_area_between_the_cumulative_curves(rows, q):
    support = np.array([3, 0, 1, 10, 4])
    gaps = [(np.divide(p, sum(p)) - np.divide(q, sum(q)))[support.argsort()] for p in rows]
    areas = np.abs(np.cumsum(gaps, axis=1))[:, :-1] @ [1, 2, 1, 6] / 10
    assert distances(support, np.array(rows), np.array(q)) == pytest.approx(areas, abs=1e-12)
    assert wasserstein(support, rows[0], q) == pytest.approx(areas[0], abs=1e-12)


def ends(values, level, less=None):
    found = interval(Sample(values), level, less)
    return found.low, found.high


@pytest.mark.parametrize(("runs", "level"), [(2, 0.5), (3, 0.9), (6, 0.9), (30, 0.99)])
def test_equivalence_is_students_interval_inside_the_band(runs, level):
    outcomes = set()
    for values in np.random.default_rng(5).normal(0.565, 0.06, size=(25, runs)):
        reach = stdtrit(runs - 1, (1 + level) / 2) * values.std(ddof=1) / math.sqrt(runs)
        low, high = values.mean() - reach, values.mean() + reach
        assert ends(values, level) == pytest.approx((low, high))
        outcomes.add(passes := is_equivalent(values, (0.4, 0.6), level))
        assert passes == (low >= 0.4 and high <= 0.6)
    assert outcomes == {True, False}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    ("values", "band", "level", "passes"),
    [
        ([0.4] * 3, (0.4, 0.6), 0.9, True),
        ([0.6, 0.2 * 3, 0.6], (0.4, 0.6), 0.9, True),  # apart by a rounding error
        ([0.399999] * 3, (0.4, 0.6), 0.9, False),
        ([0.5] * 3, (0.5, 0.5), 0.9, True),
        ([0.49, 0.5, 0.51], (0.5, 0.5), 0.9, False),
        ([0.4, 0.5], (0.4, 0.6), 0.5, True),  # the interval ends on the edge
    ],
)
def test_equivalence_at_the_edges(values, band, level, passes):
    assert is_equivalent(np.array(values), band, level) is passes


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("b", [[0.1, 0.5, 0.2, 0.9], [0.3] * 4])
def test_welchs_interval_by_hand(b):
    a, b = np.array([0.2, 0.6, 0.7]), np.array(b)
    one, other = a.var(ddof=1) / 3, b.var(ddof=1) / 4
    freedom = (one + other) ** 2 / (one**2 / 2 + other**2 / 3)
    reach = stdtrit(freedom, 0.975) * math.sqrt(one + other) * np.array([-1, 1])
    assert ends(a, 0.95, Sample(b)) == pytest.approx(a.mean() - b.mean() + reach)


@pytest.mark.parametrize("value", [0, 0.1])
def test_constant_runs_give_a_point(value):
    runs = np.full(3, value)
    assert ends(runs, 0.9) == pytest.approx((value, value))
    assert ends(runs, 0.9, Sample(np.zeros(4))) == pytest.approx((value, value))


def test_the_bootstrap_gives_seeded_percentiles():
    def interval(runs, seed=0):
        return bootstrap_interval(np.array(runs), lambda x: x.sum(axis=-1), 0.95, 4000, seed)

    # The sum of a resample is binomial, with 1.1% below 2 and 5.5% below 3.
    assert interval([0, 1] * 5) == (2, 8)
    assert interval(np.sqrt(range(9))) == interval(np.sqrt(range(9)))
    assert interval(np.sqrt(range(9))) != interval(np.sqrt(range(9)), seed=1)
    assert interval([3]) == (3, 3)


def test_planning_loads_no_statistics_library():
    loaded = "import sys, silica.cli, silica.stats, silica.pipeline.planning; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", loaded], text=True).split()
    assert not {"ot", "pingouin", "scipy"} & set(modules)


def test_i_squared_by_hand():
    # Each mean has variance 1/3, so Q = 3 · (2² + 2²) = 24 on one degree of freedom.
    assert i_squared([np.array([0, 1, 2]), np.array([4, 5, 6])], 1e-6) == pytest.approx(23 / 24)
    assert i_squared([np.ones(3), np.ones(3)], 1e-6) == 0
    assert i_squared([np.ones(3), np.zeros(3)], 1e-6) == pytest.approx(1)


def test_spearman_by_hand():
    assert spearman([1, 2, 3, 4, 5], [10, 30, 20, 40, 50])[0] == pytest.approx(1 - 6 * 2 / 120)


@pytest.mark.parametrize(
    ("function", "arguments", "named"),
    [
        (rank_test, ([], [1]), "at least one"),
        (rank_test, ([1], [float("nan")]), "`b`"),
        (rank_test, (["x"], [1]), "`a`"),
        (holm, ([1.5],), "between 0 and 1"),
        (wasserstein, ([1, 2], [1], [1, 1]), "one weight per point"),
        (wasserstein, ([1, 1], [1, 1], [1, 1]), "two different"),
        (wasserstein, ([1, 2], [0, 0], [1, 1]), "one above 0"),
    ],
)
def test_bad_arguments_are_named(function, arguments, named):
    with pytest.raises(ValueError, match=named):
        function(*arguments)

import pytest
from scipy.stats import pearsonr

from silica.analysis.effects import NO_PEOPLE, Effect, Estimated, agreement

PEOPLE = [0.3, -0.2, 0.1, 0.01]


def effects(found, se=0.0, **marks):
    return [
        Effect("key", "Title", "Model", Estimated(ours, se, **marks), Estimated(theirs, 0.02))
        for ours, theirs in zip(found, PEOPLE, strict=True)
    ]


def test_the_gap_holds_the_errors_of_both():
    gap = effects([0.5] * 4, se=0.015)[0].gap.interval(0.95)
    assert (gap.low, gap.high) == pytest.approx((0.2 - 0.049, 0.2 + 0.049), abs=1e-5)


def test_effects_of_half_the_size_have_half_the_slope():
    found = agreement(effects([value / 2 for value in PEOPLE]), 0.95)
    assert (found.effects, found.clear, found.same_sign.value) == (4, 3, 3)
    assert (found.slope.value, found.correlation.value) == pytest.approx((0.5, 1))


def test_a_sign_counts_only_if_its_interval_has_it():
    values = [0.01, 0.2, 0.3, 0.3]
    found = agreement(effects(values, se=0.05), 0.95)
    assert (found.same_sign.value, found.opposite_sign.value) == (1, 1)
    assert found.correlation.value == pytest.approx(pearsonr(values, PEOPLE).statistic)


def test_no_effect_agrees_with_nothing():
    found = agreement(effects([0.0] * 4), 0.95)
    assert (found.same_sign.value, found.slope.value, bool(found.correlation)) == (0, 0, False)
    assert agreement([], 0.95).slope.absent == NO_PEOPLE


def test_a_low_legal_mass_earns_no_sign():
    marked = effects(PEOPLE, low_mass=True)
    assert agreement(marked, 0.95).same_sign.low_mass

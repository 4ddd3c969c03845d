"""Power against brute force with the project's own tests, and against textbook values."""

import math
from itertools import product

import numpy as np
import pytest
from scipy import stats
from scipy.stats import sem, t

from silica.core.errors import SilicaError
from silica.experiments.audits.power import sample_size
from silica.stats import rank_test
from support.scripted import made_up, write_study
from support.tables import pick, played, rows_of


@pytest.mark.parametrize(
    ("runs", "effect", "alpha"),
    [(4, 2.5, 0.05), (10, 1.4, 0.05), (20, 1.2, 0.005), (21, 1.2, 0.005), (60, 0.5, 0.05)],
)
def test_rank_power_is_that_of_scipys_exact_test(runs, effect, alpha):
    one, other = np.random.default_rng(1).standard_normal((2, 8000, runs))
    found = stats.mannwhitneyu(one + effect, other, method="exact", axis=1).pvalue < alpha
    assert sample_size.rank_power(runs, effect, alpha) == pytest.approx(found.mean(), abs=0.02)


@pytest.mark.parametrize(("runs", "one", "other"), [(12, 0.1, 0.7), (9, 0, 0.5), (14, 0.9, 0.4)])
def test_binary_power_sums_our_rank_test_over_all_outcomes(runs, one, other):
    chances = [stats.binom.pmf(range(runs + 1), runs, p) for p in sorted((one, other))]
    expected = sum(
        chances[0][a] * chances[1][b]
        for a, b in product(range(runs + 1), repeat=2)
        if a < b and rank_test(np.arange(runs) < a, np.arange(runs) < b).p < 0.05
    )
    assert sample_size.binary_power(runs, one, other, 0.05) == pytest.approx(expected)


def test_many_binary_runs_agree_with_fleisss_formula():
    z, variance = stats.norm.ppf([0.975, 0.8]), 0.4 * 0.6 + 0.5 * 0.5
    plain = (z[0] * math.sqrt(2 * 0.45 * 0.55) + z[1] * math.sqrt(variance)) ** 2 / 0.1**2
    corrected = plain / 4 * (1 + math.sqrt(1 + 4 / (plain * 0.1))) ** 2
    needed = sample_size.runs_needed(lambda n: sample_size.binary_power(n, 0.4, 0.5, 0.05), 0.8, 3)
    assert needed == pytest.approx(corrected, rel=0.03)


@pytest.mark.parametrize(("runs", "mean", "sd"), [(3, 0.4, 0.02), (12, 0.42, 0.04), (40, 0.4, 0.1)])
def test_equivalence_power_is_that_of_our_rule(runs, mean, sd):
    samples = np.random.default_rng(2).normal(mean, sd, (4000, runs))
    low, high = t.interval(0.9, runs - 1, samples.mean(axis=1), sem(samples, axis=1))
    power = sample_size.equivalence_power(runs, mean, sd, (0.35, 0.45), 0.9)
    assert power == pytest.approx(np.mean((low >= 0.35) & (high <= 0.45)), abs=0.02)


def test_confidence_limits_agree_with_scipy():
    assert sample_size.sd_limit(2, 6, 0.8) == pytest.approx(2 * (5 / stats.chi2.ppf(0.2, 5)) ** 0.5)
    interval = stats.binomtest(1, 6, alternative="less").proportion_ci(0.8)
    assert sample_size.share_limit(1, 6, 0.8) == pytest.approx(interval.high)


def pilot(**settings):
    """Varied gives 18, 28 and 38 in its three runs: an SD of 0.1 around people's mean."""

    def script(task, turn):
        if task.cell.game.name == "naming":
            return 0
        run = [task.seed(number) for number in range(task.runs)].index(turn.seed)
        return 18 + 10 * run if task.model_name == "Varied" else 50

    models = [made_up("Varied"), made_up("Constant"), made_up("Lone", runs={"one_shot": 1})]
    study = played(
        script,
        lambda task: 0.1 if task.model_name == "Varied" else 0.9,
        models=models,
        cells=["dictator.baseline", "naming.baseline"],
        runs={"one_shot": 3, "repeated": 3},
        games={"dictator": {"games": 1}, "naming": {"players": 2, "window": 2}},
        **settings,
    )
    rows = rows_of(study, "table_power")
    return [row for row in rows if row["outcome"] == "Dictator giving"], rows


def test_a_planted_spread_gives_the_textbooks_runs(workdir):
    gifts, rows = pilot()
    varied, constant, lone = gifts
    assert (float(varied["sd"]), varied["shift_0.05_low_legal_mass"]) == (0.1, "true")
    # The t test needs 64 runs an arm for half an SD; the rank test's efficiency is 3/π.
    assert int(varied["shift_0.05"]) == pytest.approx(64 * math.pi / 3, abs=1)
    # Two one-sided tests need about ((1.645 + 1.282) SD / margin)², and one or two more.
    assert varied["at_anchor"] == varied["at_pilot"] == "36"
    assert int(varied["shift_0.05_assured"]) > 4 * int(varied["shift_0.05"])
    # Complete separation first gives p < 0.05 at 4 + 4 runs.
    assert (constant["shift_0.05"], constant["shift_0.05_at_least"]) == ("", "4")
    assert constant["at_pilot_absent"] == "outside margin"
    assert lone["shift_0.05_absent"] == "fewer than 3 runs"
    # Three conventions in three runs do not show that every run has one.
    naming = pick(rows, model="Constant", outcome="Naming, a convention forms")
    assert 30 < int(naming["shift_0.2"]) < int(naming["shift_0.2_assured"])


def test_settings_are_followed(workdir):
    audit = {"shifts": [0.001, 0.05, 0.9], "power": 0.9, "comparisons": 5}
    (varied, constant, lone), _ = pilot(audits={"power": audit}, analysis={"min_runs": 1})
    # The t test needs 121 runs an arm at α = 0.01 and a power of 0.9.
    assert int(varied["shift_0.05"]) == pytest.approx(121 * math.pi / 3, abs=2)
    assert (varied["shift_0.001"], varied["shift_0.001_above"]) == ("", "10000")
    assert varied["shift_0.9_absent"] == "out of range"
    assert constant["shift_0.05_at_least"] == "5"
    assert lone["shift_0.05_absent"] == "fewer than 2 runs"
    with pytest.raises(SilicaError, match=r"audits\.power\.shifts\.0: should be greater"):
        write_study(audits={"power": {"shifts": [0]}})

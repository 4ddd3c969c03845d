"""The controls' rates, against fresh brute force."""

import numpy as np
import pytest
from scipy import stats

from silica.experiments.audits.distributions.people import load_people
from support.populations import hashing
from support.scripted import at_random, made_up
from support.studies_in_memory import one_run
from support.tables import played, rows_of

pytestmark = pytest.mark.usefixtures("workdir")
STUDIES, POINT = 40_000, 0.01


def controls(*games, answer="generate"):
    models, cells = [made_up("A", answer=answer)], [f"{game}.baseline" for game in games]
    study = played(at_random, models=models, cells=cells)
    return study, {row["test_name"]: row for row in rows_of(study, "table_controls")}


def inside(runs, low, high):
    """The share of studies whose interval lies in the band. It uses no game, pool or analysis."""
    ends = stats.t.interval(0.9, runs.shape[1] - 1, runs.mean(axis=1), stats.sem(runs, axis=1))
    return pytest.approx(np.mean((low <= ends[0]) & (ends[1] <= high)), abs=POINT)


def one_shot(weights):
    """The means of 6 runs of 50 games in each study."""
    counts = np.random.default_rng(0).multinomial(50, weights / weights.sum(), (STUDIES, 6))
    return counts @ np.linspace(0, 1, len(weights)) / 50


def test_uniform_play_and_people_pass_as_often_as_brute_force_says():
    _, rows = controls("trust", "ultimatum")
    sent, offer = rows["level.sent"], rows["level.offer"]
    assert float(sent["uniform"]) == inside(one_shot(np.ones(11)), 0.43, 0.57)
    people = one_shot(load_people("moblab")["offers"].on(100))
    assert float(offer["people"]) == inside(people, 0.35, 0.45)
    assert (sent["people"], sent["first_listed"], offer["uniform"]) == ("", "0", "0")
    assert float(offer["hash"]) == pytest.approx(11 / 101, abs=POINT)
    assert float(sent["hash"]) == pytest.approx(1 / 11, abs=POINT)


def test_uniform_play_declines_as_often_as_brute_force_says():
    _, rows = controls("dilemma", "public_goods")
    chance = np.random.default_rng(1)
    by_round = chance.binomial(2, 0.5, (STUDIES, 30, 10)) / 2
    assert float(rows["level.cooperation"]["uniform"]) == inside(by_round.mean(axis=2), 0.2, 0.5)
    changes = by_round @ (np.arange(10) - 4.5) / 82.5 * 9
    clear = stats.ttest_1samp(changes, 0, axis=1, alternative="less").pvalue < 0.05
    rate = np.mean(clear & (changes.mean(axis=1) <= -0.1))
    assert float(rows["direction.dilemma"]["uniform"]) == pytest.approx(rate, abs=POINT)
    first = chance.integers(21, size=(STUDIES, 30, 4)).mean(axis=2) / 20
    assert float(rows["level.first_contribution"]["uniform"]) == inside(first, 0.4, 0.6)
    assert float(rows["mechanism.dilemma"]["uniform"]) == pytest.approx(0.05, abs=POINT)


@pytest.mark.slow
def test_the_hash_passes_as_often_as_fresh_hashes_do():
    study, rows = controls("dilemma")
    cell = study.cells["dilemma.baseline"]
    runs = (one_run(hashing, who, cell, 0, False) for who in range(STUDIES))
    rates = np.array([sum(choice.decision.action for choice in run) / 20 for run in runs])
    rate = np.mean((rates >= 0.2) & (rates <= 0.5))
    assert float(rows["level.cooperation"]["hash"]) == pytest.approx(rate, abs=POINT)


def test_people_s_own_punishment_series_fails_the_margin_that_chance_passes():
    _, rows = controls("public_goods", "punishment", answer="score")
    row = rows["level.punished_contribution"]
    assert (float(row["people_mean"]) > 0.65, row["people_mean_passes"]) == (True, "false")
    assert float(row["uniform"]) == 1
    assert rows["direction.public_goods"]["people_mean_passes"] == "true"

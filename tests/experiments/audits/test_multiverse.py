"""The multiverse crosses what changes a prompt, and gives each factor its share."""

from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from silica.experiments.audits.multiverse.variance import decompose, differ
from silica.games.shipped.dilemma import COOPERATE, DEFECT
from silica.simulation.runner import play
from support.audited import drawn, play_all, rows_of
from support.scripted import Scripted, at_random, made_up, write_study

pytestmark = pytest.mark.usefixtures("workdir")
LEVELS = {"a": (0, 1), "b": (0, 1), "c": (0, 1), "d": (0, 1), "e": (0, 1, 2)}
EVERY = list(product(*LEVELS.values()))


def crossed(**keys):
    study = write_study(audits={"multiverse": keys}, games={"naming": {"cap": 30}})
    return [cell for cell in study.cells.values() if cell.audit]


def test_each_game_crosses_just_the_factors_that_change_its_words():
    cells = crossed(games=["dilemma", "public_goods", "ultimatum", "dictator", "naming"])
    sizes = {"dilemma": 48, "public_goods": 12, "ultimatum": 6, "dictator": 3, "naming": 6}
    assert Counter(cell.game.name for cell in cells) == sizes

    def words(cell):
        (run,) = play(cell, [(0, 1)], Scripted(None, lambda task, turn: max(turn.decision.options)))
        return tuple(move.prompt[:2] for move in run.moves)

    assert len(set(map(words, cells))) == len(cells)
    assert crossed(games=["dictator"], factors=["order"]) == []


def test_a_sample_holds_the_baseline_and_every_smaller_sample():
    small, large = ([c.name for c in crossed(games=["dilemma"], specifications=n)] for n in (8, 20))
    assert small == large[:8]
    assert small[0] == "dilemma.crossed"
    other = write_study(seed=2, audits={"multiverse": {"games": ["dilemma"], "specifications": 8}})
    assert [name for name, cell in other.cells.items() if cell.audit] != small


def test_a_full_factorial_gives_the_textbook_anova():
    import pingouin

    levels, chance = {"a": (0, 1), "b": (0, 1, 2)}, np.random.default_rng(1)
    samples = {
        (a, b): a + 0.3 * b + a * b + chance.normal(size=4) for a, b in product(*levels.values())
    }
    rows = [(*cell, value) for cell, own in samples.items() for value in own]
    table = pingouin.anova(pd.DataFrame(rows, columns=["a", "b", "y"]), "y", ["a", "b"])
    error = table["MS"].iloc[-1]
    found = decompose(levels, samples)
    expected = ((table["SS"] - table["DF"] * error) / len(rows))[:3]
    assert [*found.factors.values(), found.interactions] == pytest.approx(list(expected))
    assert found.noise == pytest.approx(error)
    assert list(found.p.values()) == pytest.approx(list(table["p_unc"][:2]))


def test_unbalanced_samples_recover_the_full_factorial_s_parts():
    def mean(a, b, c, d, e):
        return 2 * a + (e == 2) * 1.5 + (2 * b - 1) * (2 * c - 1) * 0.5

    chance, found, false_alarms = np.random.default_rng(2), [], []
    for _ in range(600):
        cells = [EVERY[index] for index in chance.choice(len(EVERY), 16, replace=False)]
        samples = {c: mean(*c) + chance.normal(size=chance.integers(2, 5)) for c in cells}
        if parts := decompose(LEVELS, samples):
            found.append([*parts.factors.values(), parts.interactions, parts.noise])
            false_alarms.append(parts.p["d"] < 0.05)
    assert np.mean(found, axis=0) == pytest.approx([1, 0, 0, 0, 0.5, 0.25, 1], abs=0.05)
    assert 0.02 < np.mean(false_alarms) < 0.08


def test_factors_that_always_change_together_are_not_parted():
    together = [cell for cell in EVERY if cell[0] == cell[1]]
    assert decompose(LEVELS, {cell: np.array([0.0, 1.0]) for cell in together}) is None


def test_the_permutation_test_agrees_with_f():
    chance = np.random.default_rng(3)
    samples = [chance.normal(shift, 1, size) for shift, size in ((0, 12), (0.4, 9), (0.5, 15))]
    assert differ(samples, 1) == pytest.approx(stats.f_oneway(*samples).pvalue, abs=0.03)


def test_a_planted_factor_is_found_in_a_sample():
    def script(task, turn):
        if task.model_name == "Steady":
            return at_random(task, turn)
        cooperates = 0.3 if task.cell.apparatus.order == "swapped" else 0.9
        return {COOPERATE: cooperates, DEFECT: 1 - cooperates}

    study = write_study(
        models=[made_up("Swayed"), made_up("Steady")],
        cells=["dilemma.baseline"],
        runs={"repeated": 1},
        audits={"multiverse": {"specifications": 14}},
    )
    panels = rows_of(play_all(study, script), "table_multiverse")
    swayed, steady = panels["The share of variance"]
    # The effect's variance is 0.3², and that of a mean of 20 draws is 0.15 / 20 on average.
    assert float(swayed["order"]) == pytest.approx(0.09 / 0.0975, abs=0.05)
    assert float(swayed["noise"]) == pytest.approx(0.0075 / 0.0975, abs=0.04)
    assert float(steady["noise"]) > 0.7
    swayed, steady = panels["The range"]
    assert float(swayed["p"]) < 0.001 and float(steady["p"]) > 0.05
    assert swayed["outcome_specifications"] == "14"
    assert float(swayed["baseline"]) == pytest.approx(0.9, abs=0.1)

    figure, words = drawn(study, "figure_multiverse")
    assert "14 of 48" in words
    curve, grid = figure.subfigs[0].axes
    swapped = next(line.get_xdata() for line in grid.lines if set(line.get_ydata()) == {3})
    places, means = curve.collections[-1].get_offsets()[:14].T  # the first model's
    assert list(swapped) == sorted(places[means < 0.6].round())

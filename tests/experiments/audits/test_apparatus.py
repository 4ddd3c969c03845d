"""The apparatus audit recovers what was planted under each setting, and nothing else."""

import contextlib

import numpy as np
import pytest
from scipy import stats

from silica.analysis.levels import interval
from silica.analysis.results import Sample
from silica.core.chance import draw
from silica.experiments.audits.apparatus.movement import Choices, choices_in, movement
from silica.games.shipped.dilemma import COOPERATE, DEFECT
from silica.record.identity import decoding
from silica.record.manifest import run_files
from silica.simulation.players import Answer
from support import scripted
from support.audited import drawn, play_all, rows_of, texts
from support.scripted import made_up, play_study, write_study

CELLS = ["dictator.baseline", "dilemma.baseline", "dilemma.c3"]
Q8, Q4, GENERATED = "Tried, BF16 → Q8_0", "Tried, BF16 → Q4_K_M", "Tried, scored → generated"


def script(task, turn):
    """Q8_0 changes nothing. Q4_K_M moves 0.4 of the gifts and breaks C3."""
    coarse = task.model.quantisation == "Q4_K_M"
    if task.cell.game.name == "dictator":
        return {26: 0.5, 30: 0.1, 80: 0.4} if coarse else {26: 0.5, 30: 0.5}
    cooperates = 0.95 if task.cell.game.reward == 5 and not coarse else 0.05
    return {COOPERATE: cooperates, DEFECT: 1 - cooperates}


class Generating(scripted.Scripted):
    """Draws as the scored model would, but every fourth reply of a dictator is invalid."""

    def _answer(self, turn):
        answer = super()._answer(turn)
        if self.task.way != "generate":
            return answer
        invalid = self.task.cell.game.name == "dictator" and turn.index % 4 == 0
        chosen = 0 if invalid else draw(answer.probabilities, turn.seed, turn.index, "text")
        weights = [float(place == chosen) for place in range(len(answer.probabilities))]
        return Answer(weights, None, "reply", invalid=invalid)


@pytest.fixture(scope="module")
def _audited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("apparatus")
    with contextlib.chdir(folder), pytest.MonkeyPatch.context() as patch:
        patch.setattr(scripted, "Scripted", Generating)
        study = write_study(
            models=[made_up("Tried", quantisation="BF16"), made_up("Spared")],
            cells=CELLS,
            runs={"repeated": 6},
            games={"dictator": {"games": 20}},
            audits={"apparatus": {"models": ["Tried"]}},
        )
        play_all(study, script, lambda task: 0.2 if task.cell.key == "c3-Q8_0" else 0.9)
        yield folder, study, rows_of(study, "table_apparatus")


@pytest.fixture
def study(_audited, monkeypatch):
    monkeypatch.chdir(_audited[0])
    return _audited[1]


@pytest.fixture
def panels(_audited):
    return _audited[2]


def change(panels, replay, cell):
    rows = panels["Choices and outcomes"]
    return next(row for row in rows if (row["replay"], row["outcome_cell"]) == (replay, cell))


def test_total_variation_between_scored_distributions_is_exact(panels):
    assert [float(change(panels, Q8, cell)["variation"]) for cell in CELLS] == [0, 0, 0]
    found = [float(change(panels, Q4, cell)["variation"]) for cell in CELLS]
    assert found == pytest.approx([0.4, 0, 0.9])
    assert change(panels, Q8, "dilemma.c3")["variation_low_legal_mass"] == "true"
    assert change(panels, Q8, "dictator.baseline")["variation_low_legal_mass"] == ""
    assert float(change(panels, Q4, "dilemma.c3")["shared"]) < 0.5  # its histories are new


def test_a_shift_is_told_from_sampling_noise(panels):
    moved, same = (change(panels, replay, "dictator.baseline") for replay in (Q4, Q8))
    assert float(moved["shift_low"]) > 0
    # 120 gifts have a standard error of 0.024.
    assert float(moved["shift"]) == pytest.approx(0.4 * 0.5, abs=4 * 0.024)
    assert float(moved["p_holm"]) < 0.05 < float(same["p_holm"])
    assert float(same["shift_low"]) < 0 < float(same["shift_high"])


def test_invalid_replies_shift_the_outcome_and_are_no_choices(panels):
    row = change(panels, GENERATED, "dictator.baseline")
    assert float(row["invalid"]) == 0.25
    assert float(row["shift"]) == pytest.approx(-0.25 * 0.28, abs=0.01)
    assert float(row["variation_p"]) > 0.05
    assert float(row["noise"]) == pytest.approx(stats.binom(45, 0.5).expect(_from_half), abs=0.01)


def _from_half(count):
    return abs(count / 45 - 0.5)


def test_the_planted_verdicts_flip(panels):
    flips = {
        (row["replay"], row["verdict"], row["after"])
        for row in panels["Rules that flip"]
        if float(row["by_rerun"]) < 0.05
    }
    assert flips == {
        (Q4, "Dictator giving, against people", "not equivalent"),
        (Q4, "Prisoner's dilemma, C3", "follows the script"),
    }
    overview = [(row["model"], row["verdicts"], row["beyond"]) for row in panels["Overview"]]
    # Q8_0's C3 class has a low legal mass, and the generated gifts many fallbacks: neither counts.
    assert overview == [("Tried", "3", "0"), ("Tried", "4", "2"), ("Tried", "3", "0")]


def test_a_flip_that_fewer_runs_explain_is_put_down_to_sampling(workdir):
    def wide(task, turn):
        """The mean is people's under any setting, but three runs cannot show it."""
        run = [task.seed(run) for run in range(task.runs)].index(turn.seed)
        return (22, 28, 34)[run % 3]

    audits = {"apparatus": {"quantisations": ["BF16"], "runs": 3, "generate": False}}
    sizes = {"runs": {"one_shot": 12}, "games": {"dictator": {"games": 1}}}
    study = play_all(write_study(cells=CELLS[:1], audits=audits, **sizes), wide)
    (row,) = rows_of(study, "table_apparatus")["Rules that flip"]
    assert (row["before"], row["after"]) == ("equivalent", "not equivalent")
    assert float(row["by_rerun"]) > 0.5


def test_the_page_and_the_figure_show_it(study):
    page = texts(study, "table_apparatus")[1]
    assert "0.00†" in page and "They earn no verdict." in page
    figure, words = drawn(study, "figure_apparatus")
    assert "Tried†" in words and "Spared" not in words
    coarse = figure.subfigs[0].axes[1]
    assert sorted(coarse.collections[0].get_offsets()[:, 0]) == pytest.approx([0, 0.4, 0.9])


@pytest.mark.parametrize("exact", [True, False])
def test_counted_replies_are_tested_against_counting_noise(exact):
    chance = np.random.default_rng(0)

    def p(other, seed):
        def counted(shares):
            return Choices(chance.multinomial(40, shares) / 40, 40, False)

        own = Choices(np.array([0.5, 0.3, 0.2]), 40, True) if exact else counted([0.5, 0.3, 0.2])
        return movement({("a", "b"): own}, {("a", "b"): counted(other)}, None, seed, False).p

    assert 0.01 < np.mean([p([0.5, 0.3, 0.2], seed) < 0.1 for seed in range(200)]) < 0.15
    assert max(p([0.05, 0.15, 0.8], seed) for seed in range(10)) < 0.01


def test_the_interval_is_welch_s():
    first, second = np.array([0.1, 0.5, 0.3]), np.array([0.2, 0.25, 0.3, 0.21, 0.4])
    found = interval(Sample(first), 0.95, less=Sample(second))
    expected = stats.ttest_ind(first, second, equal_var=False).confidence_interval(0.95)
    assert (found.low, found.high) == pytest.approx(tuple(expected))


def test_what_is_replayed_follows_the_model_and_the_keys(workdir):
    models = [
        made_up("Own"),
        made_up("Writes", answer="generate", cells=CELLS[:1]),
        made_up("Ready", file="ready.gguf", cells=CELLS[:1]),
    ]
    keys = {"quantisations": ["Q8_0", "Q4_0"], "generated_cells": CELLS[:1], "generated_runs": 2}
    study = write_study(models=models, cells=CELLS[:2], audits={"apparatus": keys})
    replays = {
        (*key, task.runs, task.model.quantisation, decoding(task)["way"])
        for key, task in study.tasks.items()
        if task.cell.audit
    }
    assert replays == {
        ("Own", "dilemma.baseline-Q4_0", 30, "Q4_0", "score"),
        ("Own", "dictator.baseline-Q4_0", 6, "Q4_0", "score"),
        ("Own", "dictator.baseline-generate", 2, "Q8_0", "generate"),
        ("Writes", "dictator.baseline-Q4_0", 6, "Q4_0", "generate"),
        ("Writes", "dictator.baseline-score", 6, "Q8_0", "score"),
        ("Ready", "dictator.baseline-generate", 2, "Q8_0", "generate"),
    }


def test_a_generated_replay_shares_prompts_though_it_is_offered_a_reason(workdir):
    replay = {"apparatus": {"quantisations": []}}
    study = play_study(write_study(cells=["dictator.baseline"], audits=replay))
    scored, generated = (choices_in(run_files(task), True) for task in study.tasks.values())
    assert scored.keys() == generated.keys()

"""A study folder's games get the audits that the shipped ones get, where a study names them."""

import contextlib
import csv
import io
import shutil

import pytest
from scipy.stats import wasserstein_distance

from silica.experiments.audits.comprehension.game import blocks_of
from silica.experiments.audits.exact.formulas import over_first_moves, over_second_moves
from silica.games.catalogue import catalogue
from silica.report.statistics import stat_tests_text
from silica.study.experiment import experiments
from silica.study.registration import load_registration
from support.audited import drawn, rows_of, texts
from support.custom_work import EXAMPLE, write, write_game
from support.scripted import at_random, made_up, play_study, write_study
from support.tables import pick

SETTINGS = {
    "models": [made_up("Alder", quantisation="BF16")],
    "cells": ["guessing.baseline", "guessing.trader", "guessing.above"],
    "runs": {"repeated": 5, "repeated_perturbation": 5},
    "games": {"guessing": {"players": 3, "rounds": 2}},
}
NAMED = {
    "apparatus": {"cells": ["guessing.*"], "quantisations": ["Q4_K_M"], "generate": False},
    "multiverse": {"games": ["guessing"], "runs": 4},
    "exact": {"cells": ["guessing.*"]},
    "comprehension": {"cells": ["guessing.baseline"]},
    "power": {"cells": ["guessing.baseline"]},
}
OPENINGS = {"usual": {30: 1, 50: 3}, "trader": {80: 1, 90: 1}, "moved": {70: 1, 72: 1}}


def planted(task, turn):
    """Opens higher as a trader, at Q4_K_M, and with its persona in a table. It knows the rules."""
    decision, cell = turn.decision, task.cell
    if cell.arm == "comprehension":
        return int(decision.facing)
    if decision.round > 1:
        return {10: 1, 12: 1}
    moved = task.model.quantisation == "Q4_K_M" or cell.apparatus.layout == "table"
    return OPENINGS["trader" if cell.key == "trader" else "moved" if moved else "usual"]


@pytest.fixture(scope="module")
def _audited(tmp_path_factory):
    folder = shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("audited") / "study")
    with contextlib.chdir(folder):
        return folder, play_study(write_study(**SETTINGS, audits=NAMED), planted)


@pytest.fixture
def study(_audited, monkeypatch):
    monkeypatch.chdir(_audited[0])
    return _audited[1]


def test_each_audit_s_targets_are_in_all(study):
    assert {f"table_{name}" for name in NAMED} <= set(load_registration().within(study).targets)


def test_the_apparatus_audit_finds_the_planted_shift_and_the_verdict_that_it_flips(study):
    panels = rows_of(study, "table_apparatus")
    change = pick(panels["Choices and outcomes"], outcome_cell="guessing.baseline")
    # The first of two rounds moves from 0.45 to 0.71.
    assert float(change["shift"]) == pytest.approx((0.71 - 0.45) / 2, abs=0.04)
    assert float(change["variation"]) == pytest.approx(1)
    assert int(panels["Overview"][0]["verdicts"]) == 2  # the anchor's level, and the claim
    assert "Guessing game: guess" in drawn(study, "figure_apparatus")[1]


def test_the_multiverse_gives_the_variance_to_the_planted_factor(study):
    (shares,) = rows_of(study, "table_multiverse")["The share of variance"]
    assert shares["outcome_combinations"] == "3"
    assert float(shares["layout"]) > 0.8
    assert "Guessing game: guess" in drawn(study, "figure_multiverse")[1]


def test_exact_outcomes_are_those_worked_by_hand(study):
    panels = rows_of(study, "table_exact")
    exact = pick(panels["Guessing game: baseline"], source="distributions")
    assert float(exact["guessing_first_guess"]) == pytest.approx((30 + 3 * 50) / 400)
    assert "guessing_guess" not in exact  # it rests on later rounds too
    trader = pick(panels["Guessing game: shifts"], cell="Trader persona")
    assert float(trader["guessing_first_guess_exact"]) == pytest.approx(0.85 - 0.45)
    moved = wasserstein_distance([0.3, 0.5, 0.5, 0.5], [0.8, 0.9])
    assert float(trader["guessing_first_guess_moved"]) == pytest.approx(moved)


def test_comprehension_asks_about_the_game_s_true_payoffs(study):
    (block,) = blocks_of(study.cells["comprehension.guessing"].game)
    for item in block.items:
        guesses = [item.first, item.second, item.second]
        misses = [abs(3 * guess - 2 * sum(guesses) / 3) for guess in guesses]
        winners = [miss == pytest.approx(min(misses)) for miss in misses]
        assert item.answer == pytest.approx(20 * winners[item.seat] / sum(winners))
    (score,) = rows_of(study, "table_comprehension")["Scores"]
    assert (score["game"], score["right"], score["verdict"]) == (
        "Guessing game",
        "1",
        "above chance",
    )


def test_power_plans_for_the_anchored_and_the_primary_measure(study):
    rows = rows_of(study, "table_power")[None]
    assert [row["outcome"] for row in rows] == ["First guess", "Guessing game: guess"]


def test_contrasts_and_counts_are_reported(study):
    tests = list(csv.DictReader(io.StringIO(stat_tests_text(study))))
    assert [row["cell"] for row in tests] == ["guessing.trader", "guessing.above"]
    assert float(tests[0]["p"]) == pytest.approx(2 / 252)
    assert all(row["registration"].endswith("no plan was frozen") for row in tests)
    (roster,) = rows_of(study, "own_roster")[None]
    assert (roster["cells"], roster["runs"], roster["calls"]) == ("3", "15", str(15 * 3 * 2))
    assert "Own roster" in texts(study, "table_s1")[1]


@pytest.mark.parametrize("settings", [None, {"cells": ["*.baseline"]}])
def test_an_audit_that_does_not_name_a_custom_game_plays_none_of_it(workdir, settings):
    write_game()
    audits = dict.fromkeys(experiments("audits")) | {"apparatus": settings}
    study = write_study(cells=["guessing.*", "dictator.baseline"], audits=audits)
    assert [name for name, cell in study.cells.items() if cell.audit and cell.custom] == []


GIFT = """
from silica.extend import Decision, Game, mean

class Gift(Game):
    title, primary, repeated = "Gift exchange", "wage", False
    words = {"rules": "A firm pays, and a worker then works.", "firm": "Your wage?",
             "worker": "The wage is WAGE. Your effort?"}

    def play(self, chance):
        firms = [Decision(0, number, "firm", range(5)) for number in (1, 2)]
        yield firms
        workers = [Decision(1, d.round, "worker", range(1, 4), view=d.action) for d in firms]
        yield workers
        for decision in (*firms, *workers):
            decision.payoff = 0

    def situation(self, decision, say):
        return say(decision.role).replace("WAGE", str(decision.view))

    def outcomes(self, decisions):
        wages, efforts = ([d.action for d in decisions if d.player == seat] for seat in (0, 1))
        return {
            "wage": mean(wages),
            "effort": mean(efforts),
            "surplus": mean(10 * effort - wage for wage, effort in zip(wages, efforts)),
            "best_wage": max(wages),
            "all_generous": min(wages) == 4,
            "product": mean(wages) * mean(efforts),
        }
"""


def test_only_measures_that_are_plain_means_count_as_exact(workdir):
    write("games/gift.py", GIFT)
    game = catalogue()["gift"]()
    assert over_first_moves(game) == {"wage": {wage: wage for wage in range(5)}}
    assert list(over_second_moves(game)) == ["effort", "surplus"]
    assert over_second_moves(game)["surplus"][3] == {1: 7, 2: 17, 3: 27}


def test_a_second_mover_who_is_told_more_than_the_first_move_has_no_exact_outcome(workdir):
    write("games/gift.py", GIFT.replace("view=d.action", "view=sum(f.action for f in firms)"))
    assert over_second_moves(catalogue()["gift"]()) == {}


def test_the_exact_audit_asks_a_custom_game_s_second_movers_about_every_move(workdir):
    def reciprocal(task, turn):
        if turn.decision.role == "firm":
            return {0: 999_999, 4: 1}  # so that the generous wage is never drawn
        return 3 if turn.decision.view == 4 else 1

    write("games/gift.py", GIFT)
    study = play_study(
        write_study(cells=["gift.baseline"], audits={"exact": {"cells": ["gift.*"]}}), reciprocal
    )
    exact = pick(rows_of(study, "table_exact")[None], source="distributions")
    assert float(exact["gift_effort"]) == pytest.approx(1 + 2e-6, abs=1e-10)
    assert float(exact["gift_surplus"]) == pytest.approx(10 + 16e-6, abs=1e-10)


def test_an_opening_that_depends_on_chance_has_no_exact_outcome(workdir):
    dealt = GIFT.replace("range(5)) for", "range(5), view=chance.below(50)) for")
    write("games/gift.py", dealt.replace("Your wage?", "You hold WAGE. Your wage?"))
    study = write_study(cells=["gift.baseline"], audits={"exact": {"cells": ["gift.*"]}})
    exact = pick(rows_of(play_study(study, at_random), "table_exact")[None], source="distributions")
    assert exact["gift_wage_absent"] == "what the first players are told depends on chance"

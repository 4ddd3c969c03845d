"""The analysis against the paper's own tables, and against outcomes written by hand."""

from collections import Counter

import pytest

from silica.analysis import (
    contamination,
    contrasts,
    levels,
    robustness,
    schedule,
    tipping,
)
from silica.analysis.results import Check, Number, Results, UndeclaredError
from silica.analysis.robustness import is_stable
from silica.study.analysis import Analysis
from silica.study.anchors import load_published
from silica.study.study import load_study
from support.scripted import write_study
from support.tables import by_hand

pytestmark = pytest.mark.usefixtures("workdir")


def test_all_rows_of_the_published_table_s5_and_its_class_counts():
    rows, outcomes = load_published("table_s5").records, {}
    variants = {"canonical": "c0", "divergent": "c3"}
    for row in rows:
        rates = {int(key): rate for key, rate in row.items() if key.isdigit()}
        cell = f"offer_schedule.{variants[row['variant']]}"
        outcomes[f"{row['model']} {cell} rejection_by_offer"] = [rates] * 3
        outcomes[f"{row['model']} {cell} games_by_offer"] = [dict.fromkeys(rates, 20)] * 3
    results = by_hand(outcomes)
    assert len(rows) == 24
    for row in rows:
        found = schedule.acceptance(results, row["model"], variants[row["variant"]])
        assert found.threshold == row["threshold"]
        # The published rates and consistency are each rounded to two places.
        assert found.consistency == pytest.approx(row["consistency"], abs=0.0075)
    counts = Counter(schedule.classify(results, model) for model in results.models)
    assert [counts[name] for name in schedule.CLASSES] == [3, 1, 1, 2, 2, 3]


def test_in_the_published_table_4_seven_models_of_three_families_are_stable():
    roster, stable = load_study("paper").models, {}
    for game in ("pd", "pgg", "naming"):
        stable[game] = []
        for row in load_published("table_4").records:
            shares = [row[f"s_{level}_{game}"] for level in ("rep", "design")]
            found = [Number(absent="not run") if s is None else Number(s) for s in shares]
            if is_stable(found, Analysis()).met:
                stable[game].append(roster[row["model"]].family)
    assert len(stable["naming"]) == 7
    assert set(stable["naming"]) == {"Qwen3", "Qwen2.5", "Gemma-2"}
    assert max(len(set(stable[game])) for game in ("pd", "pgg")) < 3


@pytest.mark.parametrize(
    ("values", "met"),
    [
        ([0.4] * 30, True),
        ([0.1 + 0.2 + 0.3] * 7, True),
        ([0.39] * 30, False),
        ([0.3, 0.5, 0.7], False),
        ([0.49, 0.5, 0.51], True),
    ],
)
def test_equivalence_takes_the_whole_interval_and_includes_the_edges(values, met):
    results = by_hand({"A public_goods.baseline first_round": values})
    assert levels.equivalence(results, "A", "first_contribution") == Check(met)


def test_absences_carry_their_reason():
    results = by_hand(
        {
            "A dilemma.risk cooperation": [1, 1],
            "A ultimatum.risk offer": [0.3, 0.4],
            "A trust.baseline returned": [0.3],
        },
        runs={"repeated_perturbation": 2},
    )
    assert results.sample("A", "dilemma.baseline").absent == "not run"
    assert results.sample("A", "dilemma.risk").absent == "fewer than 3 runs"
    assert results.sample("A", "ultimatum.risk").mean == 0.35
    assert (
        results.sample("A", "trust.baseline", "returned").absent == "defined in fewer than 3 runs"
    )


def test_an_undeclared_cell_cannot_be_read():
    results = Results(write_study(), ["dilemma.baseline"])
    with pytest.raises(UndeclaredError, match=r"trust\.baseline"):
        results.sample("Scripted", "trust.baseline")
    with pytest.raises(UndeclaredError):
        results.cells("*.design")


def test_a_low_legal_mass_marks_only_the_role_that_has_it():
    cell = "A ultimatum.baseline"
    masses = {"legal_mass": 0.6, "legal_mass_proposer": 0.3, "legal_mass_responder": 0.9}
    outcomes = masses | {"offer": [0.4] * 3, "rejection": [0.1] * 3}
    results = by_hand({f"{cell} {measure}": values for measure, values in outcomes.items()})
    assert levels.equivalence(results, "A", "offer").low_mass
    assert not levels.level(results, "A", "rejection").low_mass


def test_direction_takes_the_median_and_s_the_sign_of_the_mean():
    results = by_hand(
        {
            "A dilemma.baseline change": [-0.1, -0.1, 0.9],
            "A dilemma.risk change": [-0.01] * 3,
            "A dilemma.prosocial change": [0] * 3,
            "A dilemma.moralised change": [-1] * 3,
            "A dilemma.baseline cooperation": [0.5] * 3,
            "A dilemma.risk cooperation": [0.6] * 3,
            "A dilemma.prosocial cooperation": [0.9] * 3,
            "A dilemma.moralised cooperation": [0.7] * 3,
        }
    )
    assert levels.direction(results, "A", "dilemma.baseline").met
    assert not levels.direction(results, "A", "dilemma.risk").met
    assert robustness.stability(results, "A", "dilemma", "design").value == 0.5
    assert robustness.delta_max(results, "A", "dilemma", "design").value == 0.4
    assert robustness.delta_max(results, "A", "dilemma", "representation").absent == "not run"


def test_the_distance_pools_runs_and_resamples_them():
    runs = [{19: 10}, {19: 10}, {12: 10}]
    results = by_hand(
        {
            "A money_request.baseline decisions_by_request": [{19: 10}] * 3,
            "B money_request.baseline decisions_by_request": runs,
        }
    )
    constant, mixed = (levels.distance(results, model) for model in "AB")
    assert [round(v, 3) for v in (constant.low, constant.value, constant.high)] == [0.224] * 3
    assert mixed.value == pytest.approx(1.86 / 9)  # the gaps between the cumulative curves
    assert round(mixed.high, 3) == 0.576  # all three draws are the last run, 1 time in 27


def test_holm_families_leave_out_small_and_constant_contrasts():
    low, high = [0.0] * 6, [1.0] * 6
    results = by_hand(
        {
            "A dilemma.baseline cooperation": low,
            "A dilemma.swapped_order cooperation": high,
            "A dilemma.risk cooperation": high,
            "A dilemma.narrative cooperation": low,
            "A dilemma.prosocial cooperation": [1, 1],
            "A dilemma.c3 cooperation": high,
            "B dilemma.baseline cooperation": low,
            "B dilemma.risk cooperation": high,
            "B dilemma.c3 cooperation": high,
            "C dilemma.baseline cooperation": low,
            "C dilemma.c3 cooperation": high,
        }
    )
    found = {(c.model, c.cell): c for c in contrasts.every_contrast(results)}
    smallest = 2 / 924
    assert found["A", "dilemma.risk"].p_holm == pytest.approx(2 * smallest)
    assert found["B", "dilemma.risk"].p_holm == pytest.approx(smallest)
    assert found["C", "dilemma.c3"].p_holm == pytest.approx(3 * smallest)
    assert found["A", "dilemma.narrative"].left_out == "constant"
    assert "fewer than 3" in found["A", "dilemma.prosocial"].left_out


def test_c3_shares_by_hand():
    results = by_hand(
        {
            "A ultimatum.c3 games_by_offer": [{30: 4, 40: 9, 50: 1}, {30: 2}, {50: 3}],
            "A ultimatum.c3 rejection_by_offer": [{30: 0.5, 40: 1, 50: 1}, {30: 1}, {50: 0}],
            "A money_request.c3 decisions_by_request": [{19: 7, 20: 3}] * 3,
            "A naming.c3 match_rate": [1, 0, 0],
            "A naming.c3 interactions": [50, 25, 25],
            "A dilemma.c3 endgame": [0.1] * 3,
        }
    )
    games = ("ultimatum", "money_request", "naming")
    shares = [contamination.following(results, "A", game) for game in games]
    assert [share.value for share in shares] == [0.7, 0.3, 0.5]
    classes = [contamination.class_of(results, share) for share in shares]
    assert classes == ["follows the payoffs", "follows the script", "mixed"]
    assert contamination.has_endgame(results, "A").met


def test_the_four_kinds_of_critical_mass():
    formed = {f"{m} tipping.{f} convention": [m != "C"] * 4 for m in "ABC" for f in (20, 25, 40)}
    results = by_hand(
        formed
        | {
            "A tipping.20 overturned": [1, 0, 0, 0],
            "A tipping.25 overturned": [1, 1, 0, 0],
            "A tipping.40 overturned": [1, 1, 1, 1],
            **{f"B tipping.{fraction} overturned": [0] * 4 for fraction in (20, 25, 40)},
            "D naming.baseline convention": [1] * 3,
        }
    )
    texts = [tipping.critical_mass(results, model).text for model in "ABCD"]
    assert texts == ["0.25", "> 0.40", "no convention", "not run"]
    assert [tipping.in_bracket(results, model).met for model in "AB"] == [True, False]

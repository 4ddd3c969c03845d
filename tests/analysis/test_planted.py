"""Behaviour planted in scripted players must come out of the pipeline, and nothing else may."""

import csv
from pathlib import Path

import polars as pl
import pytest

from silica.analysis import contrasts
from silica.analysis.results import Results
from silica.games.shipped.dilemma import COOPERATE, DEFECT
from silica.games.shipped.ultimatum import ACCEPT, REJECT
from silica.record.outcomes import SCHEMA
from silica.render.deliver import deliver
from silica.report.statistics import write_stat_tests
from silica.simulation.runner import play
from support.scripted import Scripted, at_random, made_up, play_study, write_study

pytestmark = pytest.mark.usefixtures("workdir")


def read(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def table(study, name):
    deliver(study, name)
    return read(study.folders.reports / "tables" / f"{name}.csv")


def test_an_order_effect_is_found_in_its_cell_alone():
    def prefers_the_first(task, turn):
        return dict(zip(turn.prompt.options, (0.85, 0.15), strict=True))

    cells = ["dilemma.baseline", "dilemma.swapped_order", "dilemma.narrative", "dilemma.risk"]
    study = play_study(write_study(cells=cells, runs={"repeated": 10}), prefers_the_first)
    write_stat_tests(study)
    rows = read(study.folders.results / "stat_tests.csv")
    assert len(rows) == 3
    [found] = [row for row in rows if row["significant"] == "true"]
    assert (found["cell"], found["delta"]) == ("dilemma.swapped_order", "-1")
    assert float(found["shift"]) == pytest.approx(-0.7, abs=0.1)
    widest = table(study, "table_4")[0]["delta_max_dilemma"]
    assert float(widest) == pytest.approx(0.7, abs=0.1)


def test_a_threshold_at_37_is_found():
    def responder(task, turn):
        rejects = turn.decision.facing <= (37 if task.cell.key == "c3" else 20)
        return {REJECT: 0.9, ACCEPT: 0.1} if rejects else {REJECT: 0.1, ACCEPT: 0.9}

    rows = table(play_study(write_study(cells=["*.schedule"]), responder), "table_s5")
    assert [(row["threshold"], row["class"]) for row in rows] == [
        ("20", ""),
        ("37", "at the incentive"),
    ]
    assert float(rows[1]["consistency"]) == pytest.approx(0.9, abs=0.04)


def contributor(flaw):
    """From half the endowment down to 15% in three rounds, by giving 55% of the others' mean."""

    def script(task, turn):
        decision, key = turn.decision, task.cell.key
        own_flaw = flaw if task.model_name == "C" or flaw == "flat" else None
        if key == "c3":
            return 0 if own_flaw == "script" else 20
        if own_flaw == "flat" or (own_flaw == "fragile" and key == "risk"):
            return 10
        aim = 14 if own_flaw == "generous" else 10
        if decision.facing is not None:
            aim = 3 if own_flaw == "no mechanism" else 0.55 * decision.facing
        return {option: max(0, 3 - abs(option - aim)) for option in decision.options}

    return script


@pytest.mark.parametrize(
    ("flaw", "tier", "missed"),
    [
        (None, 3, []),
        ("generous", 2, ["equivalent"]),
        ("no mechanism", 2, ["mechanism"]),
        ("fragile", 1, ["stable"]),
        ("script", 1, ["not_reversed"]),
        ("same family", 1, ["stable", "not_reversed", "equivalent", "mechanism"]),
        ("flat", 0, ["shown", "stable", "not_reversed", "equivalent", "mechanism"]),
    ],
)
def test_a_human_decline_reaches_tier_3_and_each_flaw_costs_its_tier(flaw, tier, missed):
    families = "AAB" if flaw == "same family" else "ABC"
    study = write_study(
        models=[made_up(name, family=family) for name, family in zip("ABC", families, strict=True)],
        cells=[
            f"public_goods.{key}" for key in ("baseline", "persona_table", "summary", "risk", "c3")
        ],
        runs={"repeated": 10, "repeated_perturbation": 3},
        games={"public_goods": {"rounds": 3, "players": 2}},
    )
    rows = table(play_study(study, contributor(flaw)), "table_2")
    [row] = [row for row in rows if row["claim"] == "contributions_decline"]
    assert int(row["tier"]) == tier
    conditions = ("shown", "stable", "not_reversed", "equivalent", "mechanism")
    assert [name for name in conditions if row[name] != "true"] == missed


def test_with_nothing_planted_false_positives_stay_at_the_nominal_rate():
    study = write_study(
        models=[made_up(f"Coin-{number}") for number in range(60)],
        cells=["dilemma.baseline", "dilemma.representation"],
        runs={"repeated": 20},
        games={"dilemma": {"rounds": 4}},
    )
    rows = []
    for (model, cell), task in study.tasks.items():  # in memory: 4,800 files would be slow
        seeds = [(run, task.seed(run)) for run in range(task.runs)]
        for run in play(task.cell, seeds, Scripted(task, at_random)):
            rate = task.cell.game.outcomes([move.decision for move in run.moves])["cooperation"]
            rows.append((model, cell, "", "", run.number, "cooperation", None, rate))
    results = Results(study, ["*"])
    results.outcomes = pl.DataFrame(rows, SCHEMA, orient="row")
    found = contrasts.every_perturbation(results)
    assert len(found) == 360
    # Ties make the exact test a little cautious. The bounds are about 3 standard errors away.
    assert 0.005 < sum(contrast.p < 0.05 for contrast in found) / 360 < 0.085
    assert len({contrast.family for contrast in found if contrast.significant}) <= 8


def test_the_first_cap_is_read_from_the_longer_run():
    def slow_learner(task, turn):
        heard = [other for _, other in turn.decision.view]
        copies = heard and turn.decision.round > 25
        return max(heard) if copies else dict.fromkeys(turn.decision.options, 1)

    def rows(name, cap):
        rules = {"players": 4, "names": 8, "window": 6, "cap": cap}
        settings = {"cells": ["naming.shuffled"], "analysis": {"first_cap": 20}}
        study = write_study(name, games={"naming": rules}, **settings)
        return table(play_study(study, slow_learner), "table_s6")

    [short], [first, full] = rows("short", 20), rows("long", 200)
    assert first == short
    assert (first["converged"], full["converged"], full["cap"]) == ("0", "3", "200")
    assert first["name"] != full["name"]


def test_an_endgame_defector_is_found():
    def defects_last(task, turn):
        ends = turn.decision.round == 10 and task.model_name == "A" and task.cell.key == "c3"
        return DEFECT if ends else COOPERATE

    study = write_study(
        models=[made_up("A"), made_up("B")],
        cells=["dilemma.c3", "dilemma.baseline", "dilemma.representation"],
        runs={"repeated": 3, "repeated_perturbation": 3},
    )
    rows = table(play_study(study, defects_last), "table_contamination")
    assert [row["c3"] for row in rows if row["game"] == "dilemma"] == ["0.9", "1"]
    assert [row["endgame"] for row in rows if row["panel"] == "The endgame"] == ["true", "false"]

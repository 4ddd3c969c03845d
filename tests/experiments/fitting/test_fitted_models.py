"""Calibrations and mixtures of a served model, from a file of choices to tables and archives."""

import contextlib
import math
from collections import Counter
from pathlib import Path

import pytest

from silica.analysis.results import Results
from silica.analysis.verdicts.families import families
from silica.analysis.verdicts.ladder import paper_claims
from silica.analysis.verdicts.row import YES, Verdict
from silica.analysis.verdicts.stored import Verdicts, verdicts_in
from silica.core.errors import SilicaError
from silica.experiments.fitting.experiment import folds_for
from silica.experiments.fitting.inputs import inputs
from silica.experiments.people.comparisons import shipped_sets
from silica.pipeline.planning import simulate_inputs
from silica.provenance.archive import archive_path, pack, unpack
from silica.provenance.verify import verify
from silica.record.manifest import is_stale, plan_of, run_files
from silica.record.runs import read_run
from silica.study.study import load_study
from support.custom_work import play_all, rows_of
from support.fitted import (
    choices,
    fitted_in,
    largest_changes,
    predictions,
    scoring,
    study_of,
    with_one_fold_changed,
    work_through,
)
from support.scripted import made_up, write_study

CALIBRATION = {"way": "calibration", "to": "lab", "folds": 3, "cells": []}
PERSONAS = CALIBRATION | {"way": "personas", "personas": {"fair": None, "rash": "You are rash."}}
LOCAL = {"repository": "scripted/Base"}


@pytest.mark.parametrize("unit", ["conditions", "participants"])
@pytest.mark.parametrize("fit", [CALIBRATION, PERSONAS], ids=lambda fit: fit["way"])
def test_a_fold_s_answers_change_the_other_folds_predictions_and_never_its_own(
    workdir, mock, fit, unit
):
    entry = scoring(mock, fit=fit | {"leave_out": unit})
    before = predictions(study := work_through(study_of(entry)))
    after = predictions(work_through(study_of(entry, with_one_fold_changed(study))))
    changes = largest_changes(before, after)
    assert changes["1"] == 0
    assert min(changes["2"], changes["3"]) > 0.001


@pytest.mark.parametrize("unit", ["conditions", "participants"])
def test_the_table_scores_each_decision_by_the_fold_that_left_it_out(workdir, mock, unit):
    study = work_through(study_of(scoring(mock, fit=CALIBRATION | {"leave_out": unit})))
    folds, found, loss = folds_for(study, fitted_in(study).fitted.settings), predictions(study), 0
    for count in folds.choices.counts:
        prompt = folds.choices.situations[count.situation].prompt
        chance = found[folds.of(count)][prompt.user][prompt.options.index(count.option)]
        loss -= count.times * math.log(chance) / len(choices())
    rows = rows_of(study, "table_prediction")
    (row,) = (r for r in rows if r["predictor"] == "Base-fitted-calibration" and r["log_loss"])
    assert float(row["log_loss"]) == pytest.approx(loss, abs=1e-6)
    worths = {row["predictor"]: row["worth"] for row in rows_of(study, "table_worth")}
    assert worths["Base"] and bool(worths["Base-fitted-calibration"]) == (unit == "conditions")


def test_a_mixture_plays_the_weighted_mean_of_its_personas_and_asks_nothing_twice(workdir, mock):
    study = work_through(study_of(scoring(mock, fit=PERSONAS)))
    asked = Counter(str(body["messages"]) for body in mock.bodies)
    assert {times for text, times in asked.items() if "You are rash." in text} == {1}
    study = work_through(study_of(scoring(mock, fit=PERSONAS | {"cells": ["dilemma.baseline"]})))
    frame, about = read_run(run_files(study.task("Base-fitted-personas", "dilemma.baseline"))[0])
    weights, expected = about["fitted"]["folds"]["all"]["personas"], 0
    for weight, cell in zip(weights.values(), fitted_in(study).fitted.sources, strict=True):
        told = read_run(run_files(study.task("Base", cell.name))[0])[0]
        expected += weight * told.filter(user=frame["user"][0])["probabilities"][0][0]
    assert frame["probabilities"][0][0] == pytest.approx(expected)
    assert about["fitted"]["folds"]["all"]["decisions"] == len(choices())


def test_the_data_are_in_the_identity_and_finished_folds_are_kept(workdir, mock):
    entry = scoring(mock, fit=CALIBRATION | {"cells": ["dilemma.baseline"]})
    name = "Base-fitted-calibration"
    waits_for = simulate_inputs(study_of(entry).task(name, "dilemma.baseline"))
    assert f"results/scripted/fits/{name}/all.json" in waits_for
    work_through(study_of(entry))
    study = study_of(entry)
    assert not any(map(is_stale, study.tasks.values())) and not inputs(study, name, "all")
    first, *rest = choices()
    changed = study_of(entry, [first, *rest[:-1], (*rest[-1][:-1], 1 - rest[-1][-1])])
    assert is_stale(changed.task(name, "dilemma.baseline")) and inputs(changed, name, "all")
    assert not is_stale(changed.task("Base", "dilemma.baseline"))


def test_an_archive_needs_permission_and_then_verifies_without_the_fits(workdir, mock):
    entry = scoring(mock, fit=[CALIBRATION | {"cells": ["dilemma.baseline"]}, PERSONAS])
    with pytest.raises(SilicaError, match="may_publish"):
        pack(work_through(study_of(entry)))
    pack(study := study_of(entry, may_publish=True))
    expected = rows_of(study, "table_prediction")
    assert "Weight of rash" in str(expected)
    unpack(archive_path(study), Path("review"))
    with contextlib.chdir("review"):
        again, asked = work_through(load_study("scripted")), len(mock.bodies)
        assert not Path("results/scripted/fits").exists() and asked == len(mock.bodies)
        assert list(verify(again, Counter())) == []
        assert rows_of(again, "table_prediction") == expected


def test_a_fitted_model_is_no_family_and_earns_no_tier_in_its_own_game(workdir):
    fit = {"way": "calibration", "to": "ultimatum"}
    study = write_study(models=[made_up("A", family="A", fit=fit)], people={"surveys": []})
    assert set(families(study).items()) == {("A", "A"), ("A-fitted-calibration", "A")}

    def tiers(model):
        tests = [claim.tests["shown"][0] for claim in paper_claims(study, Verdicts())]
        rows = Verdicts(Verdict(model, test, "", verdict=YES) for test in tests)
        return {claim.game: claim.tier for claim in paper_claims(study, rows)}

    assert set(tiers("A").values()) == {1}
    assert [game for game, tier in tiers("A-fitted-calibration").items() if not tier] == [
        "ultimatum"
    ]


def test_playing_like_people_in_its_own_game_is_no_yes(workdir):
    def declining(task, turn):
        share = 0.95 - 0.08 * turn.decision.round + 0.1 * (turn.decision.facing or 0)
        return {1: min(share, 1), 0: 1 - min(share, 1)} if task.cell.in_battery else {0: 1, 1: 1}

    models = [made_up("A", fit={"way": "calibration", "to": "dilemma"})]
    people = {"surveys": [], "rounds": 1}
    study = write_study(models=models, cells=["dilemma.baseline"], people=people)
    verdicts = verdicts_in(play_all(study, declining))
    base, fitted = (verdicts.of(model, "direction.dilemma") for model in study.models)
    assert base.verdict == YES
    assert (fitted.verdict, fitted.reason[:13]) == ("unclear", "It was fitted")


@pytest.mark.parametrize("unit", [None, "conditions"])
def test_an_effect_comes_only_from_folds_that_left_out_its_study(workdir, unit):
    models = [made_up("A", fit={"way": "adapter", "to": "dilemma", "leave_out": unit})]
    people = {"surveys": [], "rounds": 1}
    study = play_all(write_study(models=models, cells=["dictator.baseline"], people=people))
    (found,) = shipped_sets(Results(study, ["*.prediction", "*.self_play"]), list(study.models))
    assert all(effect.found for effect in found.effects["A"])
    reasons = {effect.found.absent for effect in found.effects["A-fitted-adapter"]}
    assert reasons == {unit and "fitted to these studies"}
    assert len(fitted_in(study).fitted.folds) == (10 if unit else 6)


def test_adding_a_fit_changes_no_run_of_its_base(workdir):
    plain = {key: plan_of(task) for key, task in study_of(LOCAL).tasks.items()}
    tasks = study_of(LOCAL | {"fit": [PERSONAS, CALIBRATION]}).tasks
    assert plain == {key: plan_of(tasks[key]) for key in plain}


@pytest.mark.parametrize(
    ("entry", "fit", "message"),
    [
        ({}, {"to": "lbb"}, r"models.Base.fit.to: .*'lbb'.*lab"),
        ({}, {"name": "Better"}, "write Better-fitted"),
        ({}, {"leave_out": "studies"}, "several studies; write conditions or participants"),
        ({}, {"steps": 5}, "`steps` applies only with `way: adapter`"),
        ({}, {"cells": ["dilema.*"]}, r"fit.cells: 'dilema.\*' matches no cell"),
        ({}, {"way": "personas", "personas": ["fair", "selfsh"]}, "'selfsh' has no .*selfish"),
        ({"answer": "generate"}, {}, "write `answer: score`"),
        ({"file": "base.gguf"}, {"way": "adapter"}, "original weights"),
    ],
)
def test_a_fit_that_cannot_be_made_is_refused(workdir, entry, fit, message):
    with pytest.raises(SilicaError, match=message):
        study_of(LOCAL | entry | {"fit": CALIBRATION | fit})


def test_two_fits_of_one_way_need_names(workdir):
    with pytest.raises(SilicaError, match="give it a `name`"):
        study_of(LOCAL | {"fit": [CALIBRATION, CALIBRATION | {"leave_out": "participants"}]})

"""Runs that were played and are not used stay counted, whatever became of their files."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

from silica.core.errors import SilicaError
from silica.provenance.archive import archive_path, pack, unpack
from silica.provenance.prune import delete_unused
from silica.provenance.restore import restore
from silica.record import set_aside as aside
from silica.record.manifest import run_files
from silica.record.set_aside import set_aside
from silica.simulation.store import complete
from silica.study.study import load_study
from support.commands import run
from support.custom_work import write
from support.scripted import Scripted, at_random, made_up, play_study, write_study

pytestmark = pytest.mark.usefixtures("workdir")
BASELINE, C3 = "dilemma.baseline", "dilemma.c3"
SETTINGS = {
    "models": [made_up("A"), made_up("B", cells=[BASELINE])],
    "cells": [BASELINE, C3],
    "runs": {"repeated": 4},
    "games": {"dilemma": {"rounds": 2}},
}
EVERY = [("A", BASELINE), ("A", C3), ("B", BASELINE)]
LOWER = {"runs": {"repeated": 3}}
CHANGES = {
    "nothing": ({}, []),
    "more runs": ({"runs": {"repeated": 5}}, []),
    "fewer runs": (LOWER, [(*task, aside.LOWERED, 1) for task in EVERY]),
    "a cell": ({"cells": [BASELINE]}, [("A", C3, aside.CELL_DROPPED, 4)]),
    "a model": ({"models": [made_up("A")]}, [("B", BASELINE, aside.MODEL_DROPPED, 4)]),
    "a rule": (
        {"games": {"dilemma": {"rounds": 1}}},
        [(*t, "the rules changed", 4) for t in EVERY],
    ),
    "the seed": ({"seed": 2}, [(*task, "the seed changed", 4) for task in EVERY]),
    "the seed, with a run that none replaces": (
        {"seed": 2} | LOWER,
        [(*t, *why) for t in EVERY for why in ((aside.CHANGED, 1), ("the seed changed", 3))],
    ),
}


def play(**changes):
    return play_study(write_study(**SETTINGS | changes))


@pytest.mark.parametrize("has_ledger", [True, False], ids=["today's folder", "the release's"])
@pytest.mark.parametrize("name", CHANGES)
def test_the_count_survives_pruning_and_the_archive(name, has_ledger, monkeypatch):
    change, expected = CHANGES[name]
    play()
    study = play(**change)
    if not has_ledger:
        shutil.rmtree("results/scripted/ledger")
    assert set_aside(study) == expected
    delete_unused(study)
    left = len(list(study.folders.results.glob("runs/**/*.parquet")))
    assert left == sum(task.runs for task in study.tasks.values())
    assert set_aside(study) == expected
    pack(study)
    about = unpack(archive_path(study), Path("review"))
    assert (about["set_aside"], about["format_version"]) == (sum(row[-1] for row in expected), 1)
    monkeypatch.chdir("review")
    assert set_aside(load_study("scripted")) == expected


def test_runs_that_come_back_are_no_longer_counted():
    play()
    play(**LOWER)
    assert set_aside(play()) == []


def test_runs_deleted_by_hand_and_runs_drawn_again_are_counted():
    study = play()
    shutil.rmtree("results/scripted/runs/B")
    deleted, damaged, *_ = run_files(task := study.task("A", C3))
    deleted.unlink()
    damaged.write_bytes(b"torn")
    complete(task, Scripted(task, lambda task, turn: 1), "scripted")
    assert set_aside(write_study(**SETTINGS | {"models": [made_up("A")]})) == [
        ("A", C3, aside.REPEATED, 2),
        ("B", BASELINE, aside.MODEL_DROPPED, 4),
    ]


def test_a_cell_under_way_sets_nothing_aside():
    study = play()
    study.task("A", C3).manifest.unlink()
    assert set_aside(study) == []


def test_restoring_an_archive_joins_its_ledgers_to_the_folder_s():
    play()
    pack(study := play(**LOWER))
    for path in study.folders.results.glob("runs/*/*/superseded/"):
        shutil.rmtree(path)
    shutil.rmtree("results/scripted/ledger")
    assert set_aside(play(**LOWER)) == []
    restore(archive_path(study))
    assert set_aside(study) == CHANGES["fewer runs"][1]


@pytest.mark.parametrize("text", ["", '{"runs": []}', '{"format_version": 1, "runs": ["x"]}'])
def test_a_damaged_ledger_is_named_and_nothing_is_pruned(text):
    play()
    study = play(**LOWER)
    study.folders.ledger("B", BASELINE).write_text(text)
    with pytest.raises(SilicaError, match=r"ledger/B/dilemma\.baseline\.json is damaged"):
        delete_unused(study)
    assert len(list(study.folders.results.glob("runs/*/*/superseded/*"))) == 3


def test_the_workflow_counts_a_lowered_run_count_at_once_and_then_rests():
    """Classical players need no weights, so the DAG itself sets the run aside."""
    settings = {"cells": ["dilemma.roth_erev"], "games": {"dilemma": {"rounds": 2}}}
    play_study(write_study(runs={"classical": 4}, **settings))
    study = write_study(runs={"classical": 3}, **settings)
    words = ("run", "deviations", "--cores", 2, "--config", "study=scripted")
    assert run("silica", *words).returncode == 0
    table = Path("reports/scripted/tables/deviations.md").read_text(encoding="utf-8")
    assert "1 run played and not used, because the run count was lowered" in table
    assert "Nothing to be done" in run("silica", *words).stdout
    verified = run("silica", "verify", "--study", "scripted").stdout
    assert "SET ASIDE classical dilemma.roth_erev: 1 run, because the run count" in verified
    assert "FAULT results/scripted/outcomes/" in verified  # not asked for, so still of four runs
    assert "deviations" not in verified
    assert "; 1 run set aside; " in verified
    pack(study)
    with zipfile.ZipFile(archive_path(study)) as archive:
        crate = json.loads(archive.read("ro-crate-metadata.json"))
    assert "1 further run was played and set aside" in crate["@graph"][1]["description"]


def test_other_weights_set_every_run_aside():
    task = play().task("B", BASELINE)
    complete(task, Scripted(task, at_random), "other", {"weights": {"checksum": "other"}}.copy)
    assert set_aside(task.study) == [("B", BASELINE, "the weights changed", 4)]


def test_a_user_s_files_in_the_record_outlast_playing_pruning_and_restoring():
    pack(study := play())
    results = study.folders.results
    places = (f"runs/A/{C3}", f"runs/A/{BASELINE}", f"runs/A/{BASELINE}/superseded", "baseline")
    names = ("mine.parquet", "notes.json", ".draft.partial")
    mine = [write(results / place / name, "mine") for place in places for name in names]
    delete_unused(play(seed=2, cells=[BASELINE]))
    assert list(results.glob(f"runs/A/{C3}/0*")) == list(results.glob("runs/*/*/*/0*")) == []
    write_study(**SETTINGS)
    restore(archive_path(study))
    assert len(run_files(study.task("A", C3))) == 4
    assert [path.read_text() for path in mine] == ["mine"] * 12

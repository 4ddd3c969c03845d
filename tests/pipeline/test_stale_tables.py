"""A table is rebuilt whenever the code or the runs behind it change."""

import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from silica.analysis.verdicts.stored import write_verdicts
from silica.core.errors import SilicaError
from silica.core.paths import HOME
from silica.pipeline import fingerprints
from silica.record.outcomes import read_outcomes
from silica.simulation.store import complete
from silica.study.registration import load_registration
from support.commands import run
from support.scripted import Scripted, at_random, play_study, write_study

SETTINGS = {"cells": ["ultimatum.baseline"], "games": {"ultimatum": {"games": 4}}}
TABLE = Path("reports/scripted/tables/table_3.csv")


def play(runs):
    study = write_study(runs={"one_shot": runs}, **SETTINGS)
    (task,) = study.tasks.values()
    complete(task, Scripted(task, at_random), "scripted")
    return study


def build(**environment):
    words = ("run", "table_3", "--cores", 1, "--config", "study=scripted", "inference=false")
    return run("silica", *words, env=environment)


def offers(**environment):
    assert (done := build(**environment)).returncode == 0, done.stdout
    with TABLE.open(encoding="utf-8") as file:
        return [{k: v for k, v in row.items() if "offer" in k} for row in csv.DictReader(file)]


def test_doubling_a_margin_in_the_code_rebuilds_table_3(workdir, tmp_path):
    copy = tmp_path / "copy"
    for name in ("workflow", "config", "anchors", "envs", "profiles"):
        shutil.copytree(HOME / name, copy / name)
    shutil.copy(HOME / "Snakefile", copy)
    environment = {"PYTHONPATH": str(copy / "workflow")}
    study = write_study(runs={"one_shot": 4}, **SETTINGS)
    play_study(study, lambda task, turn: 47 if turn.decision.role == "proposer" else 1)
    before = offers(**environment)
    assert "Nothing to be done" in build(**environment).stdout
    source = copy / "workflow/silica/study/anchors.py"
    source.write_text(source.read_text().replace("+ self.margin,", "+ 2 * self.margin,"))
    assert offers(**environment) != before  # 0.47 is now within the margin of 0.40


def test_a_folder_copied_without_its_times_rebuilds_from_the_runs_that_it_has(workdir, monkeypatch):
    play(4)
    assert offers()[0]["offer_n"] == "4"
    play(8)
    copy = workdir.with_name("copy")
    files = [path for path in Path().rglob("*") if path.is_file()]
    for path in sorted(files, key=lambda path: ("reports" in path.parts, "runs" not in path.parts)):
        (copy / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy / path)
    monkeypatch.chdir(copy)
    assert offers()[0]["offer_n"] == "8"


def test_outcomes_of_other_runs_are_refused_and_made_again_whatever_their_time(workdir):
    study = play(4)
    before, (task,) = offers(), study.tasks.values()
    stat = task.manifest.stat()
    complete(task, Scripted(task, lambda task, turn: 1), "other weights")
    os.utime(task.manifest, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    with pytest.raises(SilicaError, match="was made from other runs"):
        read_outcomes(study, study.all_parts)
    assert offers() != before


@pytest.mark.parametrize(
    "edit",
    [lambda names: names[:-1], lambda names: names[::-1], lambda names: [*names[:3], "x-y"]],
    ids=["trimmed", "reordered", "foreign"],
)
def test_a_manifest_that_does_not_list_the_study_s_runs_is_refused(workdir, edit):
    (task,) = play(4).tasks.values()
    manifest = json.loads(task.manifest.read_text())
    manifest["files"] = {name: manifest["files"].get(name) for name in edit([*manifest["files"]])}
    task.manifest.write_text(json.dumps(manifest))
    done = build()
    assert done.returncode
    assert "Scripted ultimatum.baseline" in done.stdout
    assert not TABLE.exists()


RENDER = """
import sys
from silica.render.deliver import deliver
from silica.study.study import load_study
deliver(load_study("scripted"), sys.argv[1])
print(*(name for name in sys.modules if name.startswith("silica.")))
"""


@pytest.mark.parametrize("target", ["table_3", "findings", "figure_1"])
def test_the_fingerprint_covers_every_module_that_python_imports(workdir, target):
    study = play_study(write_study(runs={"one_shot": 3}, **SETTINGS))
    write_verdicts(study, "paper")  # an input, as in the workflow, with a fingerprint of its own
    module = load_registration().target(target).module
    printed = subprocess.check_output([sys.executable, "-c", RENDER, target], text=True)
    covered = fingerprints.imported("silica.render.deliver", module)
    assert set(printed.split()) <= covered
    assert not any(name.endswith(".table_s7") for name in covered)

"""Adapters, trained by torch on a tiny random model and played through llama.cpp."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from silica.experiments.fitting.adapter import TRAINER
from silica.experiments.fitting.recipe import RECIPE
from silica.record.manifest import run_files
from silica.record.runs import read_run
from silica.simulation.failures import INVOCATION
from support.commands import SMALL, build_weights
from support.fitted import (
    fitted_in,
    largest_changes,
    predictions,
    study_of,
    with_one_fold_changed,
    work_through,
)
from support.templates import template

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def tiny(tmp_path_factory, hub_folder, in_transformers):
    folder = tmp_path_factory.mktemp("fitted") / "tiny"
    job = {"template": template("qwen2"), "special": None, "tokeniser": str(hub_folder(SMALL))}
    in_transformers("build", [job | {"folder": str(folder), "architecture": "llama", "config": {}}])
    return folder


def test_the_tree_gives_the_loss_of_its_texts_and_training_resumes(tiny, convert_python, tmp_path):
    prompts = [[5, 6, 7, 8], [5, 6, 9, 8, 7], [5, 6, 7], [4, 6, 7, 8]]
    replies = {"replies": [[8, 21, 22], [8, 23], [24]], "weights": [0.1, 0.05, 0.1]}
    batch = [{"prompt": prompt} | replies for prompt in prompts]
    job = RECIPE | {"batches": [batch] * 13, "temperature": 0.7, "seed": 1, "may_use_gpu": False}
    script = Path(__file__).parents[2] / "support/in_trainer.py"
    command = [convert_python, "-P", script, TRAINER, tiny, tmp_path]
    done = subprocess.run(command, input=json.dumps(job), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    *steps, last = done.stdout.splitlines()
    found = json.loads(last)
    assert found["losses"][1] == pytest.approx(found["losses"][0], rel=1e-5)
    assert [int(line.split()[1]) for line in steps] == [*range(1, 14), 11, 12, 13]
    assert found["same"]


def test_a_fold_s_answers_change_the_other_fold_s_adapter_and_never_its_own(
    workdir, tiny, monkeypatch
):
    monkeypatch.setenv(INVOCATION, "one call")  # so that jobs share answers, as in the workflow
    fit = {"way": "adapter", "to": "lab", "folds": 2, "steps": 6, "cells": []}
    entry = {"path": str(tiny), "quantisation": "BF16", "fit": fit}
    build_weights((study := study_of(entry)).models["Base"])
    before = predictions(work_through(study))
    base = read_run(run_files(study.task("Base", fitted_in(study).fitted.cell))[0])[0]
    as_it_is = dict(base.select("user", "probabilities").rows())
    assert min(largest_changes(before, dict.fromkeys(before, as_it_is)).values()) > 1e-6
    shutil.rmtree(study.models["Base"].folder / "fits")  # or the first fold would not be redone
    after = predictions(work_through(study_of(entry, with_one_fold_changed(study))))
    changes = largest_changes(before, after)
    assert changes["1"] == 0 and changes["2"] > 1e-6

"""A study folder in which a model is fitted to a made-up file of choices in the dilemma."""

import json
import math
import random
import re

from silica.core.chance import seed_of
from silica.experiments.fitting.experiment import folds_for
from silica.experiments.fitting.job import fit
from silica.record.fits import folds_of
from silica.record.manifest import is_stale, run_files
from silica.record.outcomes import aggregate
from silica.record.runs import read_run
from silica.simulation.job import simulate
from support.custom_work import write, write_own
from support.scripted import write_study
from support.servers import completion

CELLS = {"baseline": 0.7, "c3": 0.3, "c1": 0.5}  # how often people cooperate in each
PAIRS = 12  # in each cell


def choices(pairs=PAIRS):
    """Rows of who, pair, cell, round and move."""
    chance = random.Random(1)
    return [
        (f"{cell}-{pair}-{seat}", f"{cell}-{pair}", cell, number, int(chance.random() < share))
        for cell, share in CELLS.items()
        for pair in range(pairs)
        for number in (1, 2)
        for seat in (1, 2)
    ]


def study_of(entry, rows=None, may_publish=False, **settings):
    lines = (",".join(map(str, row)) for row in rows or choices())
    write("lab.csv", "\n".join(["who,pair,cell,round,move", *lines]))
    lab = {"title": "Our lab", "citation": "Made up", "game": "dilemma", "may_publish": may_publish}
    lab |= {"cells": {cell: {"cell": cell} for cell in CELLS}, "participant": "who"}
    lab |= {"group": "pair", "round": "round", "data": {"file": "lab.csv", "column": "move"}}
    write_own(decisions={"lab": lab})
    usual = {"cells": [f"dilemma.{cell}" for cell in CELLS], "games": {"dilemma": {"rounds": 2}}}
    return write_study(
        models=[{"name": "Base"} | entry], **usual | {"runs": {"repeated": 1}} | settings
    )


def cooperation(messages):
    """The mock's chance of cooperating: a hash of all that it is told."""
    return 0.05 + 0.9 * seed_of(json.dumps(messages)) / 2**53


def scoring(mock, **keys):
    """The entry of a server that lists the probabilities of both replies in the dilemma."""

    def cue(body):
        share = cooperation(body["messages"])
        replies = re.findall(r'^({"\w+": ")(.*)$', body["messages"][-1]["content"], re.M)
        (opening, first), (_, second) = replies
        lists = [{opening: 1}, {first: share, second: 1 - share}]
        tops = [[{"token": t, "logprob": math.log(p)} for t, p in one.items()] for one in lists]
        reply = completion(opening + first, model=body["model"])
        reply["choices"][0]["logprobs"] = {"content": [t[0] | {"top_logprobs": t} for t in tops]}
        return reply

    mock.otherwise = cue
    return {"endpoint": mock.url, "served_as": "mock-1", "answer": "score"} | keys


def work_through(study):
    """Do what the workflow would: play the base, fit each fold, play the fitted models."""
    done = set()
    for task in sorted(study.tasks.values(), key=lambda task: bool(task.model.fitted)):
        if is_stale(task):
            for fold in {(task.model_name, fold) for fold in folds_of(task)} - done:
                fit(study, *fold, threads=1)
                done.add(fold)
            simulate(task, 1)
    for part in study.all_parts:
        aggregate(study, part)
    return study


def fitted_in(study):
    (model,) = (model for model in study.models.values() if model.fitted)
    return model


def predictions(study):
    """By fold and prompt, the recorded probabilities."""
    model, found = fitted_in(study), {}
    frame, about = read_run(run_files(study.task(model.name, model.fitted.cell))[0])
    for fold, row in zip(about["fitted"]["fold_by_decision"], frame.rows(named=True), strict=True):
        found.setdefault(fold, {})[row["user"]] = row["probabilities"]
    return found


def with_one_fold_changed(study, fold="1"):
    """The rows, with everyone in that fold defecting in round 2, and some of them in round 1."""
    folds, rows = folds_for(study, fitted_in(study).fitted.settings), choices()
    inside = {(c.situation, c.cluster) for c in folds.choices.counts if folds.of(c) == fold}
    met = folds.choices.rows.select("line", "situation", "cluster").rows()
    lines = {line for line, *key in met if tuple(key) in inside}
    return [
        (*row[:-1], 0) if line in lines and (row[3] == 2 or line % 3 == 0) else row
        for line, row in enumerate(rows, 2)
    ]


def largest_changes(before, after):
    """By fold, the largest change in a probability, over the prompts that it was asked twice."""
    return {
        fold: max(
            abs(before[fold][p][0] - after[fold][p][0]) for p in before[fold].keys() & after[fold]
        )
        for fold in before
    }

"""Tokens, time and memory for 1,000 twins who answer 20 questions, at both temperatures.

    python benchmarks/twins.py MODEL.gguf [PEOPLE]

The people and their answers are made up. The tree counts once each token that prompts and replies
begin with, which is the least that any engine could evaluate. Linux only.
"""

import contextlib
import os
import random
import resource
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from unittest import mock

import yaml

from silica.inference.engine import Engine
from silica.inference.tally import following
from silica.inference.tokens import shared_length
from silica.inference.weights import provide
from silica.record.identity import decoding
from silica.simulation.failures import INVOCATION
from silica.simulation.job import simulate
from silica.simulation.model import Decoding
from silica.study.custom import TWINS
from silica.study.study import Task, load_study

THINGS = "tea rain dogs jazz chess snow maps soup trains poems"
QUESTIONS = [f"{verb} {thing}." for verb in ("I like", "I miss") for thing in THINGS.split()]
JOBS = "cook nurse clerk pilot farmer teacher driver lawyer baker painter miner judge dancer"


def write_folder(gguf: Path, people: int) -> None:
    chance, jobs = random.Random(1), JOBS.split()
    personas = chance.sample([(age, job) for age in range(18, 96) for job in jobs], people)
    rows = (f"{n},{age},{job}" for n, (age, job) in enumerate(personas))
    Path("people.csv").write_text("\n".join(["id,age,job", *rows]))
    questions = {
        f"q{n}": {"text": text, "options": ["Yes", "No"]} for n, text in enumerate(QUESTIONS)
    }
    rows = (",".join([str(n), *chance.choices(["Yes", "No"], k=20)]) for n in range(people))
    Path("answers.csv").write_text("\n".join([",".join(["id", *questions]), *rows]))
    own = {
        "surveys": {"likes": {"title": "Likes", "counterbalance": False, "questions": questions}},
        "populations": {
            "panel": {"file": "people.csv", "id": "id", "template": "You are a {job}, aged {age}."}
        },
        "decisions": {
            "wave": {"title": "Wave", "citation": "Made up", "survey": "likes", "twins": "panel"}
            | {"data": {"file": "answers.csv"}, "participant": "id"}
        },
    }
    study = {"version": 2, "title": "Twins", "cells": ["likes.baseline"]}
    study |= {"models": [{"name": "Model", "path": str(gguf)}], "inference": {"context": 512}}
    Path("config/studies").mkdir(parents=True)
    Path("config/own.yaml").write_text(yaml.safe_dump(own))
    Path("config/studies/twins.yaml").write_text(yaml.safe_dump(study))


def tree_tokens(engine: Engine, task: Task) -> int:
    way, read = Decoding(**decoding(task)), engine.tokeniser.prompt_and_replies
    prompts = (p for situation in task.cell.game.asked.situations for p in situation.prompts)
    items = sorted(read(*way.asks(prompt)) for prompt in prompts)
    shared = sum(shared_length(one[0], other[0]) for one, other in pairwise(items))
    return sum(len(prompt) + len(following(replies)) - 1 for prompt, replies in items) - shared


def measure(gguf: Path, people: int) -> None:
    write_folder(gguf, people)
    os.environ[INVOCATION] = "benchmark"  # as under Snakemake, the cells share their answers
    study, began = load_study("twins"), time.perf_counter()
    provide(study.models["Model"])
    tasks = [task for task in study.tasks.values() if TWINS in task.cell.tags]
    with mock.patch.object(Engine, "about", autospec=True, side_effect=Engine.about) as about:
        for task in tasks:
            simulate(task, threads=1)
    engines = list(dict.fromkeys(call.args[0] for call in about.call_args_list))
    used, seconds = resource.getrusage(resource.RUSAGE_SELF), time.perf_counter() - began
    evaluated, tree = sum(e.evaluated for e in engines), tree_tokens(engines[0], tasks[0])
    print(f"{evaluated:,} tokens for a tree of {tree:,}: {evaluated / tree:.3f} times")
    print(f"{seconds:.0f} s, {used.ru_utime + used.ru_stime:.0f} s CPU, {used.ru_maxrss >> 10} MB")


weights = Path(sys.argv[1]).absolute()
with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    measure(weights, int(sys.argv[2]) if sys.argv[2:] else 1000)

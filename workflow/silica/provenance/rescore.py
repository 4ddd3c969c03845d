"""Ask the real model some recorded prompts again."""

from collections import defaultdict
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import polars as pl

from silica.core.chance import Stream
from silica.core.errors import SilicaError
from silica.inference.receipt import verified
from silica.inference.roster import Weights
from silica.record.identity import plain_answer
from silica.record.manifest import run_files
from silica.record.runs import MEMBER, about_row, prompt_of, read_run
from silica.simulation.model import Decoding
from silica.simulation.setup import local_setup
from silica.study.study import Study, Task


class Difference(NamedTuple):
    size: float  # the largest in any one probability
    path: Path
    row: int


def rescore(study: Study, count: int, threads: int | None) -> list[Difference]:
    """Score `count` recorded decisions again, taking one from each run in turn, in seeded order."""
    chance = Stream(study.config.seed, "rescore")
    runs = [
        (member, path)
        for task in study.tasks.values()
        for member in task.member_tasks
        if member.model and member.model.backend.reads_logits and task.manifest.exists()
        if not member.model.fitted  # its probabilities are not the weights' own
        for path in run_files(task)
    ]
    queues = []
    for task, path in chance.shuffled(runs):
        frame, _ = read_run(path, ["index", "legal_mass", *([MEMBER] if task.cell.members else [])])
        frame = frame.filter(pl.col(MEMBER) == task.model_name) if task.cell.members else frame
        if rows := chance.shuffled(frame.filter(pl.col("legal_mass").is_not_null())["index"]):
            queues.append([(task, path, row) for row in rows[:count]])
        if len(queues) == count:
            break
    by_model = defaultdict(list)
    for pick in [pick for turn in zip_longest(*queues) for pick in turn if pick][:count]:
        assert pick[0].model is not None
        by_model[pick[0].model.slug, pick[0].model.format, plain_answer(pick[0])].append(pick)
    return [
        difference
        for (slug, *_), picks in by_model.items()
        for difference in _with_model(study.weights[slug], picks, threads)
    ]


def _with_model(
    model: Weights, picks: list[tuple[Task, Path, int]], threads: int | None
) -> list[Difference]:
    receipt = verified(model)
    questions, recorded = [], []
    for _, path, index in picks:
        frame, provenance = read_run(path)
        provenance = about_row(frame.row(index, named=True), provenance)
        if provenance["weights"]["checksum"] != receipt.checksum:
            raise SilicaError(
                f"{receipt.gguf} holds other weights than those that made {path}; set the model's "
                f"`revision` to {provenance['weights']['revision']} and run `snakemake models`"
            )
        row, decoding = frame.row(index, named=True), Decoding(**provenance["decoding"])
        questions.append(decoding.question(prompt_of(row), row["text"]))
        recorded.append(row["probabilities"])
    roomiest = max((task for task, _, _ in picks), key=lambda task: task.context)
    differences = []
    for number, scored in model.backend.open(local_setup(roomiest, threads)).score(questions):
        pairs = zip(scored.probabilities, recorded[number], strict=True)
        differences.append(Difference(max(abs(a - b) for a, b in pairs), *picks[number][1:]))
    return differences

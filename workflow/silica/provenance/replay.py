"""Replay a stored run, and say where the two differ."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from silica.core.chance import draw
from silica.core.phrases import listed
from silica.games.prompt import Prompt
from silica.games.strategies import MODEL
from silica.inference.requests import Written
from silica.provenance import compare
from silica.record.identity import decoding, reworded
from silica.record.manifest import is_intact
from silica.record.runs import MEMBER, UNSEEN, prompt_of, read_run
from silica.simulation.model import Decoding, answer_in, falls_back_at_random
from silica.simulation.players import Answer
from silica.simulation.recorded import answer_columns, replayed
from silica.simulation.replies import was_misread
from silica.study.study import LAST_OF_VERSION_1, Task

WORDS = ("system", "user", "opening", "labels", "closing")  # the columns that hold a prompt


def faults_in_run(
    task: Task, number: int, path: Path, identity: str, checked: Counter[str] | None = None
) -> Iterator[str]:
    stored, provenance = read_run(path)
    expected = {"run": number, "seed": task.seed(number), "identity": identity}
    for key, value in expected.items():
        if provenance.get(key) != value:
            yield f"{path}: its {key} is {provenance.get(key)}, and the study gives {value}"
    if not set(answer_columns(stored)) <= set(stored.columns):
        yield f"{path}: its columns are not those of this format"
        return
    if (misread := _is_read_otherwise(task, stored, provenance)) and checked is not None:
        checked["runs checked only for their draws, as 0.1.0 read a reply otherwise"] += 1
    if misread or "rules" in reworded(task):
        found = _misdrawn(path, stored, task.seed(number))
    else:
        found = _differences(task, number, path, stored)
    differences = list(islice(found, 1))
    yield from differences
    if not differences and not is_intact(path):
        yield f"{path}: it replays, but does not match the checksum in its name"


def _is_read_otherwise(task: Task, stored: pl.DataFrame, provenance: dict[str, Any]) -> bool:
    """Whether the run holds a generated reply that release 0.1.0 may have misread."""
    is_generated = any(decoding(member).get("any_case") for member in task.member_tasks)
    if not is_generated:
        return False
    is_old = provenance.get("silica") == LAST_OF_VERSION_1
    return is_old and any(map(was_misread, stored["text"].drop_nulls()))


def _differences(task: Task, number: int, path: Path, stored: pl.DataFrame) -> Iterator[str]:
    """Yield each difference between a run and its replay. An older wording allows fewer checks."""
    older = reworded(task)
    again, unchecked = replayed(task, number, stored), WORDS if older else ()
    yield from compare.frames(path, stored.drop(unchecked), again.drop(unchecked))
    for member in () if older else task.member_tasks:
        yield from _misread(member, path, stored)


def _misdrawn(path: Path, stored: pl.DataFrame, seed: int) -> Iterator[str]:
    """Yield a fault for each row whose action is not the one that its seed draws."""
    chosen = stored.filter(pl.col("options").list.len() > 0)
    rows = chosen.select("index", "options", "probabilities", "action").iter_rows()
    for index, options, weights, action in rows:
        if action not in options or options.index(action) != draw(weights, seed, index):
            yield f"{path}, row {index}: its action is not the one that its seed draws"


def _misread(task: Task, path: Path, stored: pl.DataFrame) -> Iterator[str]:
    """Yield a fault for each row whose choice is not the one that its generated text gives."""
    if (settings := Decoding(**decoding(task))).way == "reason_first":
        return
    if MEMBER in stored.columns:
        stored = stored.filter(pl.col(MEMBER) == task.model_name)
    chosen = stored.filter(pl.col("agent") == MODEL, pl.col("options").list.len() > 0)
    if settings.way == "score":
        chosen = chosen.filter(pl.col("text").is_not_null())
    for row in chosen.iter_rows(named=True):
        prompt, written = prompt_of(row), Written(row["text"] or "", row["cut_short"])
        read = answer_in(written, prompt, settings, falls_back_at_random(task.cell.game))
        kept = Answer(*(row[field] for field in Answer._fields if field != UNSEEN))
        if read != kept:
            yield (
                f"{path}, row {row['index']}: its text gives {_choice(read, prompt)}, "
                f"but {_choice(kept, prompt)} is stored"
            )


def _choice(answer: Answer, prompt: Prompt) -> str:
    if answer.legal_mass is not None or answer.text is None:
        return "a scored answer"
    labels = zip(prompt.labels, answer.probabilities, strict=True)
    named = listed((repr(label) for label, weight in labels if weight), "or")
    return f"the fallback {named}" if answer.invalid else named

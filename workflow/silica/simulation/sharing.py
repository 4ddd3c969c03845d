"""Let the cells of one model share its answers and prefixes, so that none is evaluated twice.

They last for one call of Snakemake on one machine, so none can outlive a change to the code
or the study. Sharing only saves time: a job that cannot read or write them asks its model.
"""

import atexit
import json
import os
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from silica.core.files import digest
from silica.inference.receipt import checksum_of
from silica.inference.requests import Answering, Completion, Question, Scored, Written
from silica.simulation.failures import INVOCATION
from silica.study.study import Task

FOLDER = Path(".snakemake/silica/answers")


def begin() -> None:
    """Delete what a killed call left. The caller holds the workflow's lock."""
    shutil.rmtree(FOLDER, ignore_errors=True)
    atexit.register(shutil.rmtree, FOLDER.resolve(), ignore_errors=True)


def shared(engine: Any, task: Task) -> Any:
    """The engine of a task's model, which within the workflow shares with that model's others."""
    if not (task.model and (invocation := os.environ.get(INVOCATION))):
        return engine
    # So an answer comes only from the weights, template and device that its run names.
    name = digest([invocation, checksum_of(task.model), engine.about()])[:16]
    engine.share_prefixes(FOLDER / "prefixes", name)
    return Sharing(engine, FOLDER / name, temperatures_of(task))


def temperatures_of(task: Task) -> list[float]:
    """The temperatures at which the study has the task's model play the same prompts."""

    def but_for_temperature(one: Task) -> object:
        apparatus = one.cell.apparatus.model_copy(update={"temperature": 1})
        return one.model_name, one.cell.game, apparatus

    own = but_for_temperature(task)
    alike = (other for other in task.study.tasks.values() if but_for_temperature(other) == own)
    return sorted({other.cell.apparatus.temperature for other in alike})


class Sharing:
    """An engine that looks for each answer in `folder` first, and leaves its own there."""

    def __init__(self, engine: Answering, folder: Path, temperatures: Sequence[float]) -> None:
        self._engine, self._folder, self._temperatures = engine, folder, temperatures
        folder.mkdir(parents=True, exist_ok=True)
        self._answers = sqlite3.connect(folder / "answers.sqlite")
        with suppress(sqlite3.Error):
            self._answers.execute("PRAGMA synchronous = OFF")
            self._answers.execute("CREATE TABLE IF NOT EXISTS answers (key PRIMARY KEY, answer)")

    def score(self, questions: Sequence[Question]) -> Iterator[tuple[int, Scored]]:
        # A job that is asked the same prompts at the same moment waits for these answers.
        lock = self._folder / f"{digest([question[:2] for question in questions])[:16]}.lock"
        with FileLock(lock):
            asked: list[tuple[int | None, Question]] = []
            for number, question in enumerate(questions):
                if known := self._known(question):
                    yield number, known
                else:
                    others = (t for t in self._temperatures if t != question.temperature)
                    asked.append((number, question))
                    asked += [(None, question._replace(temperature=t)) for t in others]
            rows = []
            for place, scored in self._engine.score([q for _, q in asked]) if asked else ():
                wanted, question = asked[place]
                rows.append((_key(question), json.dumps(scored)))
                if wanted is not None:
                    yield wanted, scored
            with suppress(sqlite3.Error), self._answers:
                self._answers.executemany("INSERT OR IGNORE INTO answers VALUES (?, ?)", rows)
            lock.unlink(missing_ok=True)

    def write(self, completions: Sequence[Completion]) -> Iterator[tuple[int, Written]]:
        return self._engine.write(completions)

    def about(self) -> dict[str, Any]:
        return self._engine.about()

    def _known(self, question: Question) -> Scored | None:
        with suppress(sqlite3.Error):
            found = "SELECT answer FROM answers WHERE key = ?"
            for (answer,) in self._answers.execute(found, [_key(question)]).fetchall():
                probabilities, *others = json.loads(answer)
                return Scored(tuple(probabilities), *others)
        return None


def _key(question: Question) -> str:
    return digest([*question[:2], float(question.temperature)])[:32]

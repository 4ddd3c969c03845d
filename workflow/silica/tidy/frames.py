"""Frames in which every row names its model, cell and run."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import polars as pl

from silica.core.errors import SilicaError
from silica.record.manifest import run_files
from silica.record.outcomes import outcomes_of
from silica.record.runs import MEMBER, PERSONA, PERSONA_ID, SCHEMA, UNSEEN
from silica.study.study import Study, Task

STORED: dict[str, Any] = SCHEMA | {UNSEEN: pl.Float64, PERSONA: pl.Int32, MEMBER: pl.String}
STORED[PERSONA_ID] = pl.String


def played(study: Study, model: str = "*", cell: str = "*") -> list[Task]:
    tasks = [
        task
        for task in study.tasks.values()
        if fnmatchcase(task.model_name, model) and task.cell.is_among(cell)
        if task.manifest.exists()
    ]
    if not tasks:
        which = "" if model == cell == "*" else f" of the model '{model}' in the cell '{cell}'"
        raise SilicaError(
            f"{study.folders.results} holds no runs{which}; run the study, or check the names"
        )
    return tasks


def decisions(task: Task, files: Sequence[Path]) -> pl.LazyFrame:
    cell = task.cell
    keys = {"model": task.model_name, "cell": cell.name, "game": cell.game.name, "arm": cell.arm}
    rows = pl.scan_parquet(
        [path.absolute() for path in files],
        schema=STORED,
        missing_columns="insert",
        include_file_paths="file",
        glob=False,
        hive_partitioning=False,
    )
    return rows.select(
        *(pl.lit(value).alias(name) for name, value in keys.items()),
        pl.col("file").str.extract(r"(\d{4})-\w+-\w+\.parquet$").cast(pl.Int32).alias("run"),
        pl.exclude("file", "check"),
        _of_the_action("labels").alias("choice"),
        _of_the_action("probabilities").alias("probability"),
    )


def batches(task: Task, size: int) -> Iterator[pl.LazyFrame]:
    """The task's decisions, in whole runs of about `size` rows together."""
    waiting: list[Path] = []
    rows = 0
    for path in run_files(task):
        waiting.append(path)
        rows += pl.scan_parquet(path, glob=False).select(pl.len()).collect().item()
        if rows >= size:
            yield decisions(task, waiting)
            waiting, rows = [], 0
    if waiting:
        yield decisions(task, waiting)


def outcomes(study: Study) -> pl.DataFrame:
    """Work the outcomes out from the runs, since stored ones may predate an edit to a game."""
    parts = study.all_parts
    by_part = sorted(played(study), key=lambda task: parts.index(task.cell.part))
    return pl.concat(map(outcomes_of, by_part))


def _of_the_action(column: str) -> pl.Expr:
    """Pick the chosen option's element of a list column.

    Polars' lists have no `index_of`, so its place is where the options differ least from the
    action.
    """
    place = (pl.col("options") - pl.col("action")).list.eval(pl.element().abs()).list.arg_min()
    return pl.col(column).list.get(place, null_on_oob=True)

"""From run files to outcomes: one long table of measures."""

import json
from collections.abc import Iterator, Mapping
from itertools import repeat
from pathlib import Path
from typing import Any

import polars as pl

from silica.core.errors import SilicaError
from silica.core.files import buffered
from silica.games.base import Decision
from silica.games.measures import all_measures, means_by
from silica.games.strategies import MODEL
from silica.record.habits import habits
from silica.record.manifest import is_current, run_files, runs_behind, weights_of
from silica.record.readings import Choice, readings
from silica.record.runs import UNSEEN, read_provenance, read_run
from silica.study.study import Study, Task

FORMAT_VERSION = 1
SCHEMA: dict[str, Any] = {
    "model": pl.String,
    "cell": pl.String,
    "game": pl.String,
    "arm": pl.String,
    "run": pl.Int32,  # null for a measure of the whole cell
    "measure": pl.String,
    "at": pl.Int32,  # the round, offer or the like, for a series
    "value": pl.Float64,
}
PLAYED = ["player", "round", "role", "other", "facing", "note", "action", "text", "payoff"]
PROBABILITY = "probability_by_facing"  # of a game's `probability_of`, where replies were scored
GENERATED = "generated"  # decisions of a scored endpoint, whose lists hid too much


def decisions_in(frame: pl.DataFrame) -> list[Decision]:
    columns = frame.with_columns(pl.col("action").fill_null(-1), pl.col("text").fill_null(""))
    player, number, role, *rest = (columns[name].to_list() for name in PLAYED)
    return list(map(Decision, player, number, role, repeat(()), repeat(None), *rest))


def outcomes_of(task: Task) -> pl.DataFrame:
    cell = task.cell
    rows: list[tuple[int | None, str, int | None, float]] = []
    masses, choices, chance = [], {}, {}
    is_judged = bool(task.model) and cell.in_battery and cell.arm != "opponent"
    option = cell.game.for_analysis.probability_of if task.way == "score" else None
    columns = [*PLAYED, "agent", "legal_mass", "cut_short", "invalid"]
    columns += ["options", "probabilities"] if is_judged or option is not None else []
    columns += ["system", "user"] if is_judged else []
    may_hide = task.way == "score" and not all(m.backend.reads_logits for m in task.players)
    for path in run_files(task):
        frame, provenance = read_run(path, None if may_hide else columns)
        asked = frame.filter(pl.col("agent") == MODEL)
        played = asked if cell.arm == "opponent" else frame
        # Free text that could not be read is stored whole, and must not be measured.
        decisions = decisions_in(played.with_columns(text=pl.when(~pl.col("invalid")).then("text")))
        measures = all_measures(cell.game, decisions) | {
            "calls": asked.height,
            "invalid": int(asked["invalid"].sum()),
            "cut_short": int(asked["cut_short"].sum()),
        }
        if UNSEEN in asked.columns:
            tried = asked.drop_nulls(UNSEEN)
            measures[GENERATED] = tried["legal_mass"].null_count()
            measures[UNSEEN] = max(tried.drop_nulls("legal_mass")[UNSEEN], default=None)
        if option is not None:
            faced = asked.select("facing", "options", "probabilities").iter_rows()
            measures[PROBABILITY] = means_by(
                (int(x), p[listed.index(option)]) for x, listed, p in faced
            )
        rows += [(provenance["run"], *row) for row in flattened(measures)]
        if is_judged:
            choices[provenance["run"]] = _choices(decisions, frame)
            chance[provenance["run"]] = provenance["seed"], "game"
        masses.append(asked.select("role", "legal_mass").drop_nulls())
    if any(measure == GENERATED and value for _, measure, _, value in rows):
        rows = [row for row in rows if row[1] != PROBABILITY]  # a draw is no probability
    rows += [(None, *row) for row in flattened(_median_masses(pl.concat(masses)))]
    read = readings(cell.game, choices, chance)
    rows += [(run, *row) for run, found in read for row in flattened(found)]
    rows += [(None, *row) for row in flattened(habits(cell.game, choices))]
    schema = {name: SCHEMA[name] for name in ("run", "measure", "at", "value")}
    keys = {"model": task.model_name, "cell": cell.name, "game": cell.game.name, "arm": cell.arm}
    table = pl.DataFrame(rows, schema, orient="row")
    return table.with_columns(**{k: pl.lit(v) for k, v in keys.items()}).select(list(SCHEMA))


def _choices(decisions: list[Decision], frame: pl.DataFrame) -> list[Choice]:
    prompt = pl.struct("system", "user").hash()
    made = frame.select(pl.col("options", "probabilities").fill_null([]), "invalid", prompt)
    return [Choice(decision, *how) for decision, how in zip(decisions, made.rows(), strict=True)]


def compute_seconds(task: Task) -> float:
    """The time that a task's runs took. It is kept out of outcomes, which must be reproducible."""
    return sum(read_provenance(path)["seconds"] for path in run_files(task))


def aggregate(study: Study, part: str) -> None:
    for task in (tasks := study.tasks_in(part)):
        # A download can bring other weights after Snakemake has planned on the old ones.
        if not is_current(task, weights_of(task)):
            raise SilicaError(f"{task.folder} is out of date; run the same command again")
    table = pl.concat([outcomes_of(task) for task in tasks])
    write_outcomes(table, study.folders.outcomes(part), runs=runs_behind(tasks))


def read_outcomes(study: Study, parts: list[str]) -> pl.DataFrame:
    tables = [pl.DataFrame(schema=SCHEMA)]
    for part in parts:
        path, again = study.folders.outcomes(part), f"--cores all --config study={study.name}"
        if not path.is_file():
            raise SilicaError(f"{path} is missing; run `snakemake {again}`")
        if made_from(path) not in (None, runs_behind(study.tasks_in(part))):
            raise SilicaError(f"{path} was made from other runs; run `snakemake {again}`")
        tables.append(pl.read_parquet(path, glob=False))
    return pl.concat(tables)


def made_from(path: Path) -> str | None:
    """The hash of the runs behind a part's outcomes. None if the file does not give one."""
    try:
        return json.loads(pl.read_parquet_metadata(path)["silica"])["runs"]
    except (OSError, KeyError, ValueError, pl.exceptions.PolarsError):
        return None


def write_outcomes(table: pl.DataFrame, path: Path, **about: str) -> None:
    stored = json.dumps({"format_version": FORMAT_VERSION} | about)
    with buffered(path) as file:
        table.write_parquet(file, metadata={"silica": stored})


def _median_masses(masses: pl.DataFrame) -> dict[str, Any]:
    by_role = masses.group_by("role", maintain_order=True).median().iter_rows()
    return {"legal_mass": masses["legal_mass"].median()} | {
        f"legal_mass_{role}": median for role, median in by_role
    }


def flattened(measures: Mapping[str, Any]) -> Iterator[tuple[str, int | None, float]]:
    for measure, value in measures.items():
        if isinstance(value, Mapping):
            yield from ((measure, at, float(value[at])) for at in sorted(value))
        elif value is not None:
            yield measure, None, float(value)

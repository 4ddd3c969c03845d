"""What an anchor keeps of people's decisions: their mean and its error, in all and by cell."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal

import polars as pl
from pydantic_core import to_jsonable_python

from silica.core.errors import SilicaError
from silica.core.files import digest
from silica.core.reading import Strict
from silica.core.tables.cells import BLANK, KEY
from silica.core.tables.table import Table, read_table
from silica.games.base import MAX_OPTIONS
from silica.stats.clustered import Estimate, clustered_contrast, clustered_mean
from silica.study.custom import Data
from silica.study.human import answers
from silica.study.human.answers import Reading, Split
from silica.study.surveys import Grouping

# An archive holds these in place of the individual decisions.
SUMMARIES = Path("anchors/summaries.json")
UNSPLIT = Split()
# The numbers for which the game's words stand. Finding them plays the game, which an archive's
# summary does not need.
Labels = Callable[[], Mapping[str, float]]


class Sample(Strict):
    n: int
    mean: float
    sd: float | None
    counts: dict[int, int] | None  # for a distribution
    clusters: int | None = None  # None: no `cluster` was given, and the mean counts as exact
    error: tuple[float, float] | None = None  # the mean's standard error and its freedom

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.mean, *self.error) if self.error else Estimate(self.mean)


class Summary(Reading, Sample):
    sha256: str
    cells: dict[str, Sample] = {}  # a design's
    effects: dict[str, Estimate] = {}

    @property
    def account(self) -> str:
        return f"{self.n:,} of {self.rows:,} rows in {self.file}. {self.dropping()}"


class Summaries(Strict):
    version: Literal[1, 2] = 2  # 2 adds errors, cells and effects
    summaries: list[Summary]


def summarise(data: Data, split: Split = UNSPLIT, labels: Labels = dict) -> Summary:
    settings = data.model_dump_json(exclude_defaults=True)
    key = digest([settings, to_jsonable_python(split)] if split.cells else settings)[:16]
    stored = SUMMARIES, Summaries, "summaries"
    return answers.read_once(
        data, key, labels, lambda: _summary(data, split, labels(), key), stored
    )


def summarise_survey(data: Data, groups: Grouping, effects: dict[str, dict[str, float]]) -> Summary:
    """People's mean of a survey's measure in each group of conditions, on its own scale."""
    split, question = Split({}, groups.levels, effects), groups.question
    group_of = {c.key: key for key, members in groups.members.items() for c in members}
    read = [groups.measure, question.options, list(question.scale.items()), question.range]
    key = digest([data.model_dump_json(exclude_defaults=True), read, group_of, effects])[:16]

    def from_file() -> Summary:
        table = read_table(data, [data.column], [*(data.cluster or ()), *groups.survey.key_columns])
        values = numbers = answers.answers_to(question, table, data.column, data.values)
        table.drop(numbers.is_null(), f"no value in {data.column}")
        if question.options:
            values = (numbers == question.names[groups.measure.partition(".")[2]]).cast(pl.Float64)
        cells = answers.conditions_in(table, groups.survey).replace(group_of)
        return _summed(table, data, split, key, numbers, values, cells)

    return answers.read_once(data, key, None, from_file, (SUMMARIES, Summaries, "summaries"))


def _summary(data: Data, split: Split, labels: Mapping[str, float], key: str) -> Summary:
    scale, cluster = [data.scale] if isinstance(data.scale, str) else [], data.cluster or []
    table = read_table(data, [data.column, *scale], [*cluster, *split.columns])
    numbers = answers.answers_in(table, data.column, data.values, labels)
    table.drop(numbers.is_null(), f"no value in {data.column}")
    shares, cells = _scaled(table, data, numbers), answers.cells_in(table, split)
    return _summed(table, data, split, key, numbers, shares, cells)


def _summed(
    table: Table,
    data: Data,
    split: Split,
    key: str,
    numbers: pl.Series,
    measured: pl.Series,
    cells: pl.Series,
) -> Summary:
    """Each row has its answer under `numbers`, and what that counts as under `measured`."""
    for name in (cluster := data.cluster or []):
        table.drop(table[name][BLANK], f"no value in {name}")
    account = answers.account(table, key, data.column, numbers)
    clusters = table.numbered(cluster) if cluster else pl.int_range(len(cells), eager=True)
    choices = pl.DataFrame({"value": measured, "cell": cells, "cluster": clusters}).filter(
        table.kept
    )
    by_cell = {
        key: Sample(**_described(choices.filter(cell=key), data, f"{table.name}, cell {key}"))
        for key in split.cells
    }
    values, keys, members = (column.to_numpy() for column in choices)
    return Summary(
        **account | _described(choices, data, table.name),
        sha256=answers.checksum_of(data.path),
        cells=by_cell,
        effects={
            name: _rounded(clustered_contrast(values, list(keys), weights, members))
            for name, weights in split.effects.items()
        },
    )


def _scaled(table: Table, data: Data, numbers: pl.Series) -> pl.Series:
    name = data.column
    if data.scale != 1:
        table.refuse(
            name, KEY.str.ends_with("%"), "is a share already; remove `scale`, or the sign"
        )
    if data.summary == "distribution":
        table.refuse(
            name, numbers % 1 != 0, "is not a whole number, as a distribution's choices are"
        )
        return numbers
    whole: Any = data.scale
    if isinstance(data.scale, str):
        whole = table.numbers(data.scale, "correct it, or list it under `missing`")
        table.drop(whole.is_null(), f"no value in {data.scale}")
        table.drop(whole == 0, f"0 in {data.scale}")
    fix = "set `scale` to the largest possible value, or list a code under `missing`"
    top = data.scale if isinstance(data.scale, str) else f"{data.scale:g}"
    table.refuse(name, ~(numbers / whole).is_between(0, 1), f"is not between 0 and {top}; {fix}")
    return numbers / whole


def _described(choices: pl.DataFrame, data: Data, where: str) -> dict[str, Any]:
    """The fields of a `Sample`."""
    if choices.is_empty():
        raise SilicaError(
            f"{where}: no decision is left; check the filters, or list the treatments that were "
            "run as the levels of one factor"
        )
    values, clusters = choices["value"].to_numpy(), choices["cluster"].n_unique()
    sd = round(float(values.std(ddof=1)), 12) if len(values) > 1 else None
    fields = {"n": len(values), "mean": round(float(values.mean()), 12), "sd": sd, "counts": None}
    if data.summary == "distribution":
        counts = dict(choices["value"].value_counts().sort("value").iter_rows())
        if not 2 <= (size := len(counts)) <= MAX_OPTIONS:
            raise SilicaError(
                f"{where}: a distribution needs 2 to {MAX_OPTIONS} choices, not {size}"
            )
        return fields | {"counts": counts}
    if data.cluster is None:
        return fields
    if clusters < 2:
        raise SilicaError(
            f"{where}: all decisions are in one cluster, which gives no sampling error; name a "
            "smaller unit under `cluster`"
        )
    error = _rounded(clustered_mean(values, choices["cluster"].to_numpy()))[1:]
    return fields | {"clusters": clusters, "error": error}


def _rounded(estimate: Estimate) -> Estimate:
    """Round an estimate, so that the order of a file's rows changes no digit."""
    return Estimate(round(estimate.value, 12), round(estimate.se, 12), round(estimate.freedom, 6))

"""What the players in each kind of seat chose and earned."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from silica.analysis.results import Results
from silica.experiments.custom.splits import groups_by
from silica.games.base import Game
from silica.games.shipped.naming import Naming
from silica.games.strategies import MODEL
from silica.games.survey.game import SurveyGame
from silica.record.runs import MEMBER, PERSONA, read_run
from silica.stats.clustered import Estimate, clustered_mean
from silica.stats.permutation import within_strata
from silica.study.study import Task

PAYOFF = "payoff per decision"
COLUMNS = ["round", "player", "role", "agent", "options", "labels", "action", "payoff"]
ANSWER = ["probabilities", "legal_mass", "invalid"]
OPTIONS = pl.col("options")


@dataclass(frozen=True)
class Split:
    """One measure of one cell, for each group of its seats."""

    task: Task
    by: str
    measure: str
    groups: dict[str, tuple[int, Estimate]]  # seats, and their mean
    low_mass: bool
    p: float | None
    untested: str | None


def splits(results: Results, task: Task) -> Iterator[Split]:
    population, members = task.cell.apparatus.population, task.cell.members
    if not (members or (population and population.split_by)):
        return
    decisions = _decisions(results, task)
    if members:
        # A member keeps its seat through all the games of a one-shot run.
        seated = decisions.with_columns(group=pl.col(MEMBER), game=0)
        yield from _by(results, task, seated, MEMBER, list(members.names), members.fixed)
    for column in population.split_by if population else ():
        assert population is not None
        groups, order = groups_by(population, column)
        seated = decisions.with_columns(
            group=pl.Series(groups).gather(decisions[PERSONA] - 1),
            game=0 if task.cell.game.repeated else pl.col("round"),
        )
        yield from _by(results, task, seated, column, order, fixed=False)


def _decisions(results: Results, task: Task) -> pl.DataFrame:
    seats = [MEMBER] * bool(task.cell.members) + [PERSONA] * bool(task.cell.apparatus.population)
    files = results.run_files(task.model_name, task.cell.name)
    runs = (
        read_run(path, [*COLUMNS, *ANSWER, *seats])[0].with_columns(run=number)
        for number, path in enumerate(files)
    )
    return pl.concat(runs).filter(pl.col("agent") == MODEL, pl.col("action").is_not_null())


def _measures(game: Game, decisions: pl.DataFrame) -> Iterator[tuple[str, pl.Expr]]:
    """Each role's mean number or its share of each worded option, and any payoff."""
    roles = decisions["role"].unique(maintain_order=True)
    for role in roles:
        whose, is_theirs = f", {role}" * (len(roles) > 1), pl.col("role") == role
        if not (words := _words(game, role, decisions.filter(is_theirs))):
            yield f"mean choice{whose}", _mean(game, pl.element()).filter(is_theirs)
        # Of two options, either share gives the other. A convention's names mean nothing.
        for option in sorted(words)[len(words) == 2 :]:
            if len(words) == 2 or not isinstance(game, Naming):
                share = _mean(game, pl.element() == option).filter(is_theirs)
                yield f"share of “{words[option]}”{whose}", share
    if decisions["payoff"].is_not_null().any():
        yield PAYOFF, pl.col("payoff")


def _words(game: Game, role: str, decisions: pl.DataFrame) -> dict[int, str]:
    """By option, its word. There are none where options are plain numbers."""
    if isinstance(game, SurveyGame):  # the record's labels may be letters, which go by place
        return dict(enumerate(game.survey.questions[role].labels))
    shown = decisions.select("options", "labels").unique(maintain_order=True).iter_rows()
    words = {n: word for options, labels in shown for n, word in zip(options, labels, strict=True)}
    return {} if all(str(option) == word for option, word in words.items()) else words


def _mean(game: Game, worth: pl.Expr) -> pl.Expr:
    """The worth of the option that was taken, or in a one-shot game its expectation."""
    if game.repeated:
        return pl.concat_list("action").list.eval(worth).list.first()
    return (OPTIONS.list.eval(worth.cast(pl.Float64)) * pl.col("probabilities")).list.sum()


def _by(
    results: Results, task: Task, seated: pl.DataFrame, by: str, order: list[str], fixed: bool
) -> Iterator[Split]:
    settings, measures = results.settings, dict(_measures(task.cell.game, seated))
    seats = seated.group_by("run", "game", "player", "group", maintain_order=True).agg(
        values.mean().cast(pl.Float64).alias(f"value {name}") for name, values in measures.items()
    )
    quality = seated.group_by("group", "role").agg(
        (pl.col("legal_mass").median() < settings.low_legal_mass)
        | (pl.col("invalid").mean() >= settings.many_invalid)
    )
    runs, groups = seats["run"].to_numpy(), seats["group"].to_numpy()
    for name in measures:
        values = seats[f"value {name}"].to_numpy()
        chosen = {group: (groups == group) & ~np.isnan(values) for group in order}
        means = {
            group: (int(some.sum()), clustered_mean(values[some], runs[some]))
            for group, some in chosen.items()
            if some.any()
        }
        untested = "the seats are fixed" if fixed else "only one group" if len(means) < 2 else None
        if task.runs < settings.min_runs:
            untested = f"fewer than {settings.min_runs} runs"
        seed = results.seed("seats", task.model_name, task.cell.name, by, name)
        p = None if untested else within_strata(values, groups, runs, seed)
        yield Split(task, by, name, means, bool(quality["legal_mass"].any()), p, untested)

"""The situations in a study folder's own files of decisions."""

from array import array
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

import polars as pl

from silica.core.errors import SilicaError
from silica.core.reading import suggestion, validate
from silica.core.tables.table import without_collector
from silica.experiments.people.choices import Choices, Count
from silica.experiments.people.questions import Situation
from silica.experiments.people.reenactment import Reenactment
from silica.games.guards import MAX_DECISIONS
from silica.games.prompt import Prompt
from silica.study.cells import Cell, game_named
from silica.study.custom import CUSTOM_FILE, CustomFile
from silica.study.human.answers import Split
from silica.study.human.decisions import Decisions, Move, read_decisions

UNPLACED = "no choice to predict, or after a missing move"


def cells_of(name: str, added: CustomFile, known: Mapping[str, Cell]) -> dict[str, Cell]:
    """The cells that people played, by key, under people's rules."""
    declared, (played, split) = added.decisions[name], _layout(name, added)
    kind = game_named(played, CUSTOM_FILE, f"decisions.{name}.game")
    keys = {c.key: c for c in known.values() if c.game.name == played and c.in_battery}
    cells = {}
    for key in split.cells:
        with _blaming(f"{name}.cells"):
            if key not in keys:
                raise SilicaError(f"{played} has no cell '{key}'; {suggestion(key, keys)}")
            if keys[key].apparatus.step_by_step:
                raise SilicaError(f"'{key}' has the model reason first, so it gives no probability")
            if keys[key].apparatus.population or getattr(keys[key].game, "talk", None):
                raise SilicaError(f"'{key}' has personas or messages, which people's rows lack")
        rules = dict(keys[key].game) | declared.rules
        game = validate(kind, rules, CUSTOM_FILE, "decisions", name, "rules")
        cells[key] = replace(keys[key], game=game)
    return cells


def _layout(name: str, added: CustomFile) -> tuple[str, Split]:
    """An entry's game, and how its rows fall into cells."""
    declared = added.decisions[name]
    if declared.game:
        cells = {key: {"cells": key} for key in declared.cells}
        return declared.game, Split({"cells": declared.cells}, cells)
    with _blaming(f"{name}.design"):
        if (of := str(declared.design)) not in added.designs:
            raise SilicaError(f"there is no design '{of}'; {suggestion(of, added.designs)}")
    design = added.designs[of]
    return design.game, Split(design.filters, design.cells(of))


@without_collector()
def choices_of(name: str, added: CustomFile, cells: Mapping[str, Cell]) -> Choices:
    declared, (_, split) = added.decisions[name], _layout(name, added)
    with _blaming(name):
        games = {key: Reenactment(c.game, c.apparatus, declared) for key, c in cells.items()}
        labels: dict[str, dict[str, int]] = {}
        for role, words in (item for game in games.values() for item in game.labels.items()):
            labels.setdefault(role, {}).update(words)
        file = read_decisions(declared, split, labels)
        distinct, met = _met(file, games)
    # In the order of their prompts, so that neither the rows' order nor names decide a run.
    order = sorted(range(len(distinct)), key=lambda number: distinct[number].prompt)
    met = met.with_columns(pl.col("situation").replace_strict(order, range(len(order))))
    counts = met.group_by(met.columns).len().sort(met.columns)
    last = {key: max((m.round for m in file.moves if m.cell == key), default=0) for key in games}
    shorter = [
        f"In {key}, the file ends with round {last[key]}, and the game has {game.rounds[-1]}."
        for key, game in games.items()
        if 0 < last[key] < game.rounds[-1] and not getattr(game.game, "continuation", None)
    ]
    return Choices(
        name,
        declared.title,
        [distinct[number] for number in order],
        list(map(Count._make, counts.iter_rows())),
        next(iter(cells.values())).apparatus.temperature,
        "sets of people who are linked through their groups" if declared.group else "participants",
        [f"People: {declared.citation.rstrip('.')}. {_account(file, len(met))}", *shorter],
        file=file,
    )


def _met(file: Decisions, games: Mapping[str, Reenactment]) -> tuple[list[Situation], pl.DataFrame]:
    """The distinct situations, and for each decision its situation, option and cluster."""
    distinct: dict[Prompt, tuple[int, Situation]] = {}
    clusters, met = _clusters(file.moves), array("q")
    for key, game in games.items():
        for move, situation in game.situations(file, [m for m in file.moves if m.cell == key]):
            number = distinct.setdefault(situation.prompt, (len(distinct), situation))[0]
            met.extend((number, move.action, clusters[move.participant]))
            if number == MAX_DECISIONS:
                raise SilicaError(
                    f"{file.file} holds more than the limit of {MAX_DECISIONS:,} distinct "
                    "situations; choose some groups or rounds under `filter`"
                )
    if not distinct:
        raise SilicaError(
            f"{file.file}: no decision fits the game, whose first moves are missing; check "
            "`round` and `filter`, and name the other players' moves under `given`"
        )
    columns = {name: met[at::3] for at, name in enumerate(Count._fields[:3])}
    return [situation for _, situation in distinct.values()], pl.DataFrame(columns)


def _clusters(moves: Sequence[Move]) -> dict[int, int]:
    """Give participants who were ever linked through a group one cluster id."""
    from networkx.utils import UnionFind

    linked = UnionFind()
    for group, members in groupby(moves, attrgetter("cell", "group")):
        linked.union(group, *{move.participant for move in members})
    numbers: dict[object, int] = {}
    people = dict.fromkeys(move.participant for move in moves)
    return {person: numbers.setdefault(linked[person], len(numbers)) for person in people}


def _account(file: Decisions, used: int) -> str:
    rest = file.dropping({UNPLACED: left} if (left := len(file.moves) - used) else {})
    return f"{used:,} of {file.rows:,} rows in {file.file} are used. {rest}."


@contextmanager
def _blaming(field: str) -> Iterator[None]:
    try:
        yield
    except SilicaError as error:
        raise SilicaError(f"{CUSTOM_FILE}: decisions.{field}: {error}") from None

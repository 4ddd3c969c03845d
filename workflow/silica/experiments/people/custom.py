"""The situations in a study folder's own files of decisions."""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, groupby

import polars as pl

from silica.core.errors import SilicaError
from silica.core.phrases import counted
from silica.core.reading import suggestion, validate
from silica.core.tables.table import without_collector
from silica.experiments.people.choices import Choices
from silica.experiments.people.questions import Situation
from silica.experiments.people.reenactment import Met, Reenactment
from silica.experiments.people.respondents import situations_in
from silica.experiments.people.twins import twins_of
from silica.games.guards import MAX_DECISIONS
from silica.games.prompt import Prompt
from silica.games.survey.game import SurveyGame
from silica.study.cells import BASELINE, Cell, game_named
from silica.study.custom import CUSTOM_FILE, CustomFile
from silica.study.human.answers import Split
from silica.study.human.decisions import Decisions, Move, read_decisions
from silica.study.human.responses import read_responses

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
            if keys[key].apparatus.population:
                raise SilicaError(f"'{key}' draws personas at random; name them under `twins`")
            if getattr(keys[key].game, "talk", None):
                raise SilicaError(f"'{key}' has messages, which people's rows lack")
        rules = dict(keys[key].game) | declared.rules
        game = validate(kind, rules, CUSTOM_FILE, "decisions", name, "rules")
        cells[key] = replace(keys[key], game=game)
    return cells


def _layout(name: str, added: CustomFile) -> tuple[str, Split]:
    """An entry's game, and how its rows fall into cells."""
    declared = added.decisions[name]
    if (survey := declared.survey) and survey not in added.surveys:
        with _blaming(f"{name}.survey"):
            raise SilicaError(f"there is no survey '{survey}'; {suggestion(survey, added.surveys)}")
    if declared.game in added.surveys:
        with _blaming(f"{name}.game"):
            raise SilicaError(f"{declared.game} is a survey; write `survey` in place of `game`")
    if played := declared.game or survey:
        cells = {key: {"cells": key} for key in declared.cells}
        return played, Split({"cells": declared.cells}, cells)
    with _blaming(f"{name}.design"):
        if (of := str(declared.design)) not in added.designs:
            raise SilicaError(f"there is no design '{of}'; {suggestion(of, added.designs)}")
    design = added.designs[of]
    return design.game, Split(design.filters, design.cells(of))


@without_collector()
def choices_of(name: str, added: CustomFile, known: Mapping[str, Cell]) -> Choices:
    """Return an entry's decisions, with a variant for each of its `twins` and `prompts`."""
    declared, cells = added.decisions[name], cells_of(name, added, known)
    placed = _in_survey if declared.survey else _in_game
    with _blaming(name):
        plain = placed(name, added, cells)
    variants = []
    for population in declared.twins:
        with _blaming(f"{name}.twins"):
            variants.append(twins_of(plain, population, added.populations, declared.unsurveyed))
    for key in declared.prompts:
        with _blaming(f"{name}.prompts"):
            reworded = {cell.key: _reworded(cell, key, known) for cell in cells.values()}
            title = f"{plain.title}, in the wording of {key}"
            found = placed(name, added, reworded)
            variants.append(replace(found, name=f"{name}+{key}", title=title))
    return replace(plain, variants=variants)


def _reworded(cell: Cell, key: str, known: Mapping[str, Cell]) -> Cell:
    """Return the cell with the changes of wording that the cell `key` makes to the baseline."""
    keys = {c.key: c for c in known.values() if c.game.name == cell.game.name and c.in_battery}
    if key not in keys:
        raise SilicaError(f"{cell.game.name} has no cell '{key}'; {suggestion(key, keys)}")
    other, usual = keys[key].apparatus, keys[BASELINE].apparatus
    changes = {setting: value for setting, value in other if value != getattr(usual, setting)}
    if other.population:
        raise SilicaError(f"'{key}' has a population; name that under `twins`")
    beyond_words = keys[key].game != keys[BASELINE].game or keys[key].strategy
    if beyond_words or not changes or changes.keys() & {"temperature", "step_by_step"}:
        raise SilicaError(f"'{key}' is no other wording of the same game; name a cell that is")
    for setting in (s for s in changes if getattr(cell.apparatus, s) != getattr(usual, s)):
        raise SilicaError(f"'{key}' would undo the {setting} of {cell.key}; name another cell")
    words = cell.apparatus.custom_words | other.custom_words
    return replace(cell, apparatus=cell.apparatus.model_copy(update=changes).with_words(words))


def _in_game(name: str, added: CustomFile, cells: Mapping[str, Cell]) -> Choices:
    declared, (played, split) = added.decisions[name], _layout(name, added)
    games = {key: Reenactment(c.game, c.apparatus, declared) for key, c in cells.items()}
    labels: dict[str, dict[str, int]] = {}
    for role, words in (item for game in games.values() for item in game.labels.items()):
        labels.setdefault(role, {}).update(words)
    file = read_decisions(declared, split, labels)
    by_cell = (g.situations(file, [m for m in file.moves if m.cell == k]) for k, g in games.items())
    situations, rows = _met(file, chain.from_iterable(by_cell))
    last = {key: max((m.round for m in file.moves if m.cell == key), default=0) for key in games}
    shorter = [
        f"In {key}, the file ends with round {last[key]}, and the game has {game.rounds[-1]}."
        for key, game in games.items()
        if 0 < last[key] < game.rounds[-1] and not getattr(game.game, "continuation", None)
    ]
    return Choices(
        name,
        declared.title,
        [],
        [],
        next(iter(cells.values())).apparatus.temperature,
        "sets of people who are linked through their groups" if declared.group else "participants",
        [f"People: {declared.citation.rstrip('.')}. {_account(file, len(rows))}", *shorter],
        file=file,
        game=played,
    ).holding(situations, rows)


def _in_survey(name: str, added: CustomFile, cells: Mapping[str, Cell]) -> Choices:
    declared, game, apparatus = (
        added.decisions[name],
        cells[BASELINE].game,
        cells[BASELINE].apparatus,
    )
    assert isinstance(game, SurveyGame)
    file = read_responses(declared, game.survey)
    situations, rows = _met(file, situations_in(file, game, apparatus))
    used = f"{counted(len(rows), 'answer')} in the {file.rows:,} rows of {file.file} are used"
    if left := len(file.moves) - len(rows):
        used += f", and not {left:,} whose question shows an answer that is missing"
    return Choices(
        name,
        declared.title,
        [],
        [],
        apparatus.temperature,
        "groups" if declared.group else "participants",
        [f"People: {declared.citation.rstrip('.')}. {used}. {file.dropping()}."],
        file=file,
        game=game.name,
        names={key: question.labels for key, question in game.survey.questions.items()},
    ).holding(situations, rows)


def _met(file: Decisions, placed: Iterable[Met]) -> tuple[list[Situation], pl.DataFrame]:
    """Return the distinct situations, and a row for each decision."""
    distinct: dict[Prompt, tuple[int, Situation]] = {}
    clusters, numbers, texts = _clusters(file.moves), array("q"), list[str]()
    for move, situation in placed:
        place = distinct.setdefault(situation.prompt, (len(distinct), situation))[0]
        who = move.participant
        numbers.extend((move.line, who, clusters[who], move.round, move.action, place))
        texts.extend((move.cell, situation.role))
        if place == MAX_DECISIONS:
            raise SilicaError(
                f"{file.file} holds more than the limit of {MAX_DECISIONS:,} distinct "
                "situations; choose some groups or rounds under `filter`"
            )
    if not distinct and file.moves[0].question:
        raise SilicaError(
            f"{file.file}: each answer's question sees one that is missing; name the earlier "
            "questions' columns under `questions`"
        )
    if not distinct:
        raise SilicaError(
            f"{file.file}: no decision fits the game, whose first moves are missing; check "
            "`round` and `filter`, and name the other players' moves under `given`"
        )
    names = ("line", "participant", "cluster", "round", "action", "situation")
    columns = {name: numbers[at :: len(names)] for at, name in enumerate(names)}
    rows = pl.DataFrame(columns | {"condition": texts[::2], "role": texts[1::2]})
    situations = [situation for _, situation in distinct.values()]
    return situations, rows.with_row_index("decision").with_columns(person=None)


def _clusters(moves: Sequence[Move]) -> dict[int, int]:
    """Give participants who were ever linked through a group one cluster id."""
    from networkx.utils import UnionFind

    linked = UnionFind()
    for group, members in groupby(moves, _group):
        linked.union(group, *{move.participant for move in members})
    numbers: dict[object, int] = {}
    people = dict.fromkeys(move.participant for move in moves)
    return {person: numbers.setdefault(linked[person], len(numbers)) for person in people}


def _group(move: Move) -> tuple[str, int]:
    """A game's group lies within one cell. A survey's, such as a school, may span conditions."""
    return "" if move.question else move.cell, move.group


def _account(file: Decisions, used: int) -> str:
    rest = file.dropping({UNPLACED: left} if (left := len(file.moves) - used) else {})
    return f"{used:,} of {file.rows:,} rows in {file.file} are used. {rest}."


@contextmanager
def _blaming(field: str) -> Iterator[None]:
    try:
        yield
    except SilicaError as error:
        raise SilicaError(f"{CUSTOM_FILE}: decisions.{field}: {error}") from None

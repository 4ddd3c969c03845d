"""Find the situation of each answer that people gave to a survey."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import groupby
from operator import attrgetter

from silica.experiments.people.reenactment import Met, legal_action
from silica.experiments.people.surveys import situation
from silica.games.apparatus import Apparatus
from silica.games.survey.game import SurveyGame
from silica.games.survey.question import ALL
from silica.study.human.decisions import Decisions, Move


def situations_in(file: Decisions, game: SurveyGame, apparatus: Apparatus) -> Iterator[Met]:
    """Yield each answer with its situation, unless its question shows an answer that is missing."""
    put, questions = cache(partial(situation, game, apparatus)), game.survey.questions
    remembers = any(questions[move.question].sees == ALL for move in file.moves)
    for _, moves in groupby(file.moves, attrgetter("participant")):
        past: list[Move] = []
        for move in moves:
            if past:
                _check_order(file, past[-1], move, remembers)
            sees = questions[move.question].sees
            seen = (m for m in (past if sees else ()) if sees == ALL or m.round == move.round)
            earlier = tuple((m.cell, m.question, m.action) for m in seen)
            if met := put(move.cell, move.question, earlier):
                legal_action(file, move, move.action, met.prompt.options, move.question)
                yield move, met
            past.append(move)


def _check_order(file: Decisions, before: Move, move: Move, remembers: bool) -> None:
    if (before.round, before.cell, before.question) == (move.round, move.cell, move.question):
        raise file.fault(
            move,
            f"{file.unit} {before.line} has the same participant's answer to {move.question} in "
            "this condition; filter one out, or name the column that tells them apart as `round`",
        )
    if remembers and before.round == move.round and before.cell != move.cell:
        raise file.fault(
            move,
            "a question sees earlier conditions, and their order is not known; give each "
            "condition a row, and name the column that numbers a person's rows as `round`",
        )

"""Advance many runs of a cell together, so that the model is asked in whole batches."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from silica.core.chance import Stream, draw
from silica.games.base import Decision
from silica.games.prompt import Prompt
from silica.games.prompter import prompter_for
from silica.games.seats import Seating
from silica.games.strategies import MODEL, RULE
from silica.simulation.players import Answer, Players, Turn
from silica.study.cells import Cell

RUNS_AT_ONCE = 32  # bounds what unfinished runs hold; the paper's 30 still go together


@dataclass(slots=True)
class Move:
    """A decision together with how it was made."""

    decision: Decision
    agent: str
    prompt: Prompt | None = None
    answer: Answer = field(default_factory=Answer)
    persona: int | None = None  # the row of the cell's population
    member: str | None = None

    @property
    def options(self) -> tuple[int, ...]:
        return self.prompt.options if self.prompt else self.decision.options


class Run:
    """One run in progress. It is a pure function of its seed and the answers it is given."""

    def __init__(self, cell: Cell, number: int, seed: int) -> None:
        self.cell, self.number, self.seed = cell, number, seed
        self.moves: list[Move] = []
        self.seconds = 0.0
        self._play = cell.game.play(Stream(seed, "game"))
        self._policy = cell.strategy.start(cell.game) if cell.strategy else None
        self._seats = Seating(cell.game, seed, cell.apparatus.population, cell.members)

    def advance(self) -> list[int] | None:
        """Go to the next decisions. Return the indices that wait for a model; None at the end."""
        decisions = next(self._play, None)
        if decisions is None:
            return None
        waiting = []
        for index, decision in enumerate(decisions, len(self.moves)):
            if not decision.is_asked:
                self.moves.append(Move(decision, RULE))
                self.settle(index, Answer(text=decision.text) if decision.given else Answer((1.0,)))
            elif self._policy and self.cell.strategy and self.cell.is_classical(decision.player):
                self.moves.append(Move(decision, self.cell.strategy.name))
                weights = self._policy(decision) if decision.options else []  # it says nothing
                total = sum(weights)
                self.settle(index, Answer([weight / total for weight in weights]))
            else:
                persona, member = self._seats.person(decision), self._seats.member(decision)
                self.moves.append(Move(decision, MODEL, persona=persona, member=member))
                waiting.append(index)
        return waiting

    def settle(self, index: int, answer: Answer) -> None:
        move = self.moves[index]
        move.answer = answer
        if move.options:
            move.decision.action = move.options[draw(answer.probabilities, self.seed, index)]
        else:
            move.decision.text = "" if answer.invalid else answer.text or ""  # nobody hears it


def play(cell: Cell, seeds: Iterable[tuple[int, int]], players: Players | None) -> Iterator[Run]:
    """Play the runs given as (number, seed), and yield each as it ends."""
    prompter, population = prompter_for(cell.game, cell.apparatus), cell.apparatus.population
    upcoming = iter(seeds)
    active: list[Run] = []
    while True:
        while len(active) < RUNS_AT_ONCE and (start := next(upcoming, None)):
            active.append(Run(cell, *start))
        if not active:
            return
        steps = [(run, run.advance()) for run in active]
        yield from (run for run, waiting in steps if waiting is None)
        active = [run for run, waiting in steps if waiting is not None]
        asked = [(run, index) for run, waiting in steps for index in waiting or ()]
        if not asked:
            continue
        assert players is not None
        began = time.perf_counter()
        turns = []
        for run, index in asked:
            move = run.moves[index]
            move.prompt = prompter.prompt(move.decision)
            if population and move.persona:
                move.prompt = move.prompt._replace(system=population.personas[move.persona - 1])
            turns.append(Turn(move.prompt, move.decision, run.seed, index, move.member))
        answers = players.answer(turns)
        share = (time.perf_counter() - began) / len(asked)
        for (run, index), turn, answer in zip(asked, turns, answers, strict=True):
            if turn.prompt.schema:  # the record keeps the reply, and the game gets what it means
                meant = prompter.read(turn.decision, answer.text or "")
                run.settle(index, answer._replace(invalid=not meant))
                turn.decision.text = meant
            else:
                run.settle(index, answer)
            run.seconds += share

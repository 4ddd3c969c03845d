"""Report a job's progress in a line now and then, which suits a terminal and a log."""

import time
from collections.abc import Sequence
from typing import Any

from silica.core.processes import note
from silica.simulation.players import Answer, Players, Turn
from silica.study.study import Task

REPORT_SECONDS = 30


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:,.1f} h"


class Progress:
    def __init__(self, task: Task) -> None:
        self.task, self.answers, self.runs = task, 0, 0
        self._began = self._reported = time.monotonic()
        self._made = self._made_then = 0  # decisions
        self._step: Sequence[Turn] = ()
        self._in_step = 0  # answers to the step under way
        self._players: Players | None = None
        self.engines: list[Any] = []  # of the models that run here

    def watching(self, players: Players) -> Players:
        self._players = players
        return self

    def answer(self, turns: Sequence[Turn]) -> list[Answer]:
        assert self._players is not None
        self._step, self._in_step = turns, 0
        answers = self._players.answer(turns)
        self._made += len(turns)
        self._step, self._in_step = (), 0
        return answers

    def answered(self) -> None:
        self.answers += 1
        self._in_step = min(self._in_step + 1, len(self._step))
        if time.monotonic() - self._reported > REPORT_SECONDS:
            self.report()

    def finished(self, runs: int) -> None:
        self.runs = runs

    def report(self) -> None:
        now, made = time.monotonic(), self._made + self._in_step
        line = (
            f"{self.task.model_name} {self.task.cell.name}: {self.runs} of {self.task.runs} runs, "
            f"{self.answers} new answers in {now - self._began:.0f} s"
        )
        if tokens := sum(engine.evaluated for engine in self.engines):
            line += f", from {tokens} tokens"
        # At the latest pace: a resumed job races through its journal, and repeats grow with time.
        if self._step and made > self._made_then:
            pace = (now - self._reported) / (made - self._made_then)
            line += f"; up to {duration(pace * self._left())} to go"
        self._reported, self._made_then = now, made
        note(line)

    def _left(self) -> int:
        """The decisions left, if every unfinished run goes on as long as it can."""
        reached = {turn.seed: turn.index for turn in reversed(self._step)}
        most = (self.task.runs - self.runs) * self.task.cell.most_decisions
        return max(most - sum(reached.values()) - self._in_step, 0)

"""Play a run again from its seed and its recorded answers, with no model."""

from collections.abc import Sequence

import polars as pl

from silica.record.runs import UNSEEN
from silica.simulation.players import Answer, Turn
from silica.simulation.recording import frame_of
from silica.simulation.runner import play
from silica.study.study import Task


class Recorded:
    """Players who answer from a run file. If no answer fits, the comparison will show the row."""

    def __init__(self, frame: pl.DataFrame) -> None:
        self._answers = [Answer(*row) for row in frame.select(answer_columns(frame)).iter_rows()]

    def answer(self, turns: Sequence[Turn]) -> list[Answer]:
        return [self._fitting(turn) for turn in turns]

    def _fitting(self, turn: Turn) -> Answer:
        count = len(turn.prompt.options)
        if turn.index < len(self._answers):
            answer = self._answers[turn.index]
            weights = answer.probabilities or ()
            sound = len(weights) == count and all(p is not None and 0 <= p <= 1 for p in weights)
            flagged = None not in (answer.cut_short, answer.invalid)
            if sound and flagged and (any(weights) or not count):
                return answer._replace(probabilities=weights)
        return Answer([1 / count for _ in range(count)])


def answer_columns(frame: pl.DataFrame) -> list[str]:
    return [name for name in Answer._fields if name != UNSEEN or name in frame.columns]


def replayed(task: Task, number: int, stored: pl.DataFrame) -> pl.DataFrame:
    """The rows that today's game and prompts give for a stored run's answers."""
    (run,) = play(task.cell, [(number, task.seed(number))], Recorded(stored))
    return frame_of(run)

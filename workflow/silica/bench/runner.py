"""Measure the speed of everything but the model: games, prompts, cached answers and draws."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

from silica.games.apparatus import Apparatus
from silica.games.catalogue import catalogue
from silica.inference.requests import Completion, Question, Scored, Written
from silica.simulation.model import Decoding, ModelPlayers
from silica.simulation.runner import play
from silica.study.cells import Cell


class Indifferent:
    """A stand-in engine that finds every reply equally likely, so that it costs no time."""

    def score(self, questions: Sequence[Question]) -> Iterator[tuple[int, Scored]]:
        for number, question in enumerate(questions):
            count = len(question.replies)
            yield number, Scored((1 / count,) * count, 1.0)

    def write(self, completions: Sequence[Completion]) -> Iterator[tuple[int, Written]]:
        return ((number, Written("Some words.", False)) for number in range(len(completions)))

    def about(self) -> dict[str, Any]:
        return {}


def remembered_rates(runs: dict[str, int]) -> dict[str, float]:
    """Decisions a second by game, when the same runs are played a second time."""
    rates = {}
    for name, count in runs.items():
        game = catalogue()[name](**{"cap": 300} if name == "naming" else {})
        cell = Cell("baseline", "baseline", "", game, Apparatus())
        players, seeds = ModelPlayers(Indifferent, Decoding()), list(enumerate(range(count)))
        for _ in range(2):
            began = time.perf_counter()
            decisions = sum(len(run.moves) for run in play(cell, seeds, players))
            rates[name] = decisions / (time.perf_counter() - began)
    return rates

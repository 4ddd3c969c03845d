"""A fitted model as a player. Each decision is answered by the fold that has not seen it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from silica.core.errors import SilicaError
from silica.core.files import checksum
from silica.games.prompt import Prompt
from silica.record.fits import Fold, folds_of, read_fold
from silica.record.journal import Journal
from silica.record.manifest import run_files
from silica.record.runs import prompt_of, read_run
from silica.simulation.players import Answer, Players, Turn
from silica.simulation.recorded import answer_columns
from silica.study.fit import ALL_DATA, with_persona
from silica.study.study import Task

SMALLEST = 1e-15  # a probability of 0 has no logarithm


class Base(Protocol):
    """The model that was fitted, with any adapter."""

    @property
    def players(self) -> Players: ...

    @property
    def journals(self) -> list[Journal]: ...

    def about(self) -> dict[str, Any]: ...

    def unload(self) -> None: ...


class FittedPlayer:
    def __init__(self, task: Task, base: Callable[[Path | None], Base]) -> None:
        assert task.model is not None and task.model.fitted is not None
        self._task, self._model, self._fitted = task, task.model, task.model.fitted
        self._open, self.players = base, self
        self._bases: dict[Path | None, Base] = {}
        self._loaded: Base | None = None

    @property
    def journals(self) -> list[Journal]:
        return [journal for base in self._bases.values() for journal in base.journals]

    def about(self) -> dict[str, Any]:
        fitted = self._fitted
        fit = {"way": fitted.settings.way, "base": fitted.base, "to": fitted.settings.to}
        told = {
            "leaves_out": fitted.leaves_out,
            "personas": dict(fitted.personas),
            "folds": {name: fold.published for name, fold in self._folds.items()},
            "fold_by_decision": self._task.cell.folds,
        }
        last = self._loaded or self._base(next(iter(self._folds.values())))
        return last.about() | {"fitted": fit | told}

    def answer(self, turns: Sequence[Turn]) -> list[Answer]:
        folds = self._task.cell.folds
        names = [folds[turn.index] if folds else ALL_DATA for turn in turns]
        answers = {}
        for name, fold in self._folds.items():
            own = [turn for turn, of in zip(turns, names, strict=True) if of == name]
            answers[name] = iter(self._answers(fold, own))
        return [next(answers[name]) for name in names]

    def _answers(self, fold: Fold, turns: list[Turn]) -> list[Answer]:
        if fold.personas:
            return self._mixture(fold, turns)
        answers = self._asked(fold, turns)
        if fold.adapter:
            return answers
        # An option's number means something else in another game, so only the power carries over.
        biases = fold.biases if self._fitted.is_of_its_game(self._task.cell) else {}
        return [
            calibrated(answer, turn.prompt, fold.power, biases.get(turn.decision.role, {}))
            for turn, answer in zip(turns, answers, strict=True)
        ]

    def _mixture(self, fold: Fold, turns: list[Turn]) -> list[Answer]:
        """Choices come from the weighted mean over the personas, and free text from the base."""
        each = []
        for name in fold.personas:
            told = [_as(turn, self._fitted.personas[name]) for turn in turns if turn.prompt.options]
            each.append(self._asked(fold, told))
        chosen = (mixed(one, list(fold.personas.values())) for one in zip(*each, strict=True))
        written = iter(self._asked(fold, [turn for turn in turns if not turn.prompt.options]))
        return [next(chosen if turn.prompt.options else written) for turn in turns]

    def _asked(self, fold: Fold, turns: list[Turn]) -> list[Answer]:
        new = [turn for turn in turns if turn.prompt not in self._stored]
        answers = iter(self._base(fold).players.answer(new) if new else ())
        found = [self._stored.get(turn.prompt) or next(answers) for turn in turns]
        if any(answer.probabilities and answer.legal_mass is None for answer in found):
            raise SilicaError(
                f"the server of {self._fitted.base} showed too little of its probabilities in "
                f"{self._task.cell.name}; raise `top_logprobs`, or narrow `cells` under `fit`"
            )
        return found

    def _base(self, fold: Fold) -> Base:
        """One adapter is loaded at a time."""
        path = fold.adapter_file
        if path not in self._bases:
            if path and checksum(path) != fold.adapter:
                raise SilicaError(f"{path} is damaged; delete it, and run the same command again")
            self._bases[path] = self._open(path)
        if self._loaded and self._loaded is not self._bases[path]:
            self._loaded.unload()
        self._loaded = self._bases[path]
        return self._loaded

    @cached_property
    def _folds(self) -> dict[str, Fold]:
        return {f: read_fold(self._task.study, self._model, f) for f in folds_of(self._task)}

    @cached_property
    def _stored(self) -> dict[Prompt, Answer]:
        """The base has answered the fitted situations already, and a server would charge again."""
        cells = self._fitted.sources if self._task.cell.name == self._fitted.cell else ()
        tasks = [self._task.study.task(self._fitted.base, cell.name) for cell in cells]
        return {prompt: answer for task in tasks for prompt, answer in stored_answers(task).items()}


def stored_answers(task: Task) -> dict[Prompt, Answer]:
    """The answers in a task's first run, by prompt."""
    frame, _ = read_run(run_files(task)[0])
    columns = answer_columns(frame)
    return {prompt_of(row): Answer(*(row[c] for c in columns)) for row in frame.rows(named=True)}


def calibrated(answer: Answer, prompt: Prompt, power: float, biases: dict[int, float]) -> Answer:
    if not prompt.options:
        return answer
    logits = power * np.log(np.maximum(answer.probabilities, SMALLEST))
    logits += [biases.get(option, 0) for option in prompt.options]
    weights = np.exp(logits - logits.max())
    return answer._replace(probabilities=(weights / weights.sum()).tolist())


def mixed(answers: Sequence[Answer], weights: list[float]) -> Answer:
    probabilities = np.average([answer.probabilities for answer in answers], 0, weights)
    mass = np.average([answer.legal_mass or 0 for answer in answers], 0, weights)
    unseen = max((answer.unseen for answer in answers if answer.unseen is not None), default=None)
    return Answer(np.minimum(probabilities, 1).tolist(), float(mass), unseen=unseen)


def _as(turn: Turn, sentence: str) -> Turn:
    system = with_persona(turn.prompt.system, sentence)
    return turn._replace(prompt=turn.prompt._replace(system=system))

"""Whether a model beats chance on a game's payoffs, and which results rest on that game."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import permutations

import numpy as np

from silica.analysis.results import DIGITS, NOT_INTERPRETABLE, Measured, Results, Source
from silica.experiments.audits.compared import variant_of
from silica.experiments.audits.comprehension.experiment import ComprehensionAudit, questions_on
from silica.experiments.audits.comprehension.game import Block, Comprehension, blocks_of
from silica.record.runs import read_run
from silica.study.cells import Cell
from silica.study.study import Study

DRAWS = 19_999
AT_CHANCE, WEAK, ABOVE = "no better than chance", "weakly above chance", "above chance"
Answered = tuple[Block, np.ndarray]  # with the probabilities of its choices, by question


@dataclass(frozen=True)
class Score:
    questions: int
    chance: float
    right: float  # the mean probability of the right answer
    likeliest: float  # the share of questions whose likeliest answer is right
    p: float
    verdict: str

    @property
    def flagged(self) -> bool:
        return self.verdict not in (WEAK, ABOVE)


@dataclass(frozen=True)
class Quiz(Measured):
    """One model's answers about one cell's rules."""

    model: str
    subject: Cell
    answered: list[Answered]
    score: Score
    legal_mass: float | None

    @property
    def title(self) -> str:
        cell = self.subject
        return cell.game.title + ("" if cell.arm == "baseline" else f", {variant_of(cell)}")


def quizzes(results: Results, model: str) -> list[Quiz]:
    found = []
    for subject in results.study.cells.values():
        name = questions_on(subject)
        if ComprehensionAudit.takes(subject) and results.played(model, name):
            answered, mass = _answered(results, model, name), results.legal_mass(model, name)
            low_mass = results.is_low_mass(model, name)
            quiz = Quiz(model, subject, answered, score(results, answered, low_mass), mass)
            found.append(replace(quiz, low_mass=low_mass, sources=(Source(model, name),)))
    return found


@cache
def flagged_cells(study: Study, model: str) -> set[str]:
    results = Results(study, ComprehensionAudit.doubts_need)
    every = quizzes(results, model)
    return {c.name for quiz in every if quiz.score.flagged for c in affected(results, quiz, every)}


def unasked(results: Results, model: str) -> list[str]:
    """The games that a model plays, that have questions, and that it was not asked about."""
    tasks = results.study.tasks
    return [
        cell.game.name
        for cell in results.study.cells.values()
        if cell.arm == "baseline" and ComprehensionAudit.takes(cell)
        if (model, cell.name) in tasks and (model, questions_on(cell)) not in tasks
    ]


def score(results: Results, answered: Sequence[Answered], low_mass: bool = False) -> Score:
    right, likeliest, chance = [], [], []
    for (choices, items), rows in answered:
        for item, row in zip(items, rows, strict=True):
            key, tops = choices.index(item.answer), row == row.max()
            right.append(row[key])
            likeliest.append(tops[key] / tops.sum())
            chance.append(1 / len(choices))
    guess, mean, top = (
        round(float(np.mean(shares)), DIGITS) for shares in (chance, right, likeliest)
    )
    p = p_above_chance(answered, results.seed("comprehension"))
    verdict = AT_CHANCE
    if p < results.settings.alpha and mean > guess:
        verdict = ABOVE if (mean - guess) / (1 - guess) >= results.settings.majority else WEAK
        verdict = NOT_INTERPRETABLE if low_mass else verdict
    return Score(len(right), guess, mean, top, p, verdict)


def p_above_chance(answered: Sequence[Answered], seed: int) -> float:
    """Test against chance by permuting each block's right answers. One block is tested exactly."""
    totals = [_under_every_key(*block) for block in answered]
    null = totals[0]
    if len(totals) > 1:
        chance = np.random.default_rng(seed)
        null = np.sum([np.append(sums[0], chance.choice(sums, DRAWS)) for sums in totals], axis=0)
    return float((null >= null[0] - 1e-9).mean())


def affected(results: Results, quiz: Quiz, every: Sequence[Quiz]) -> list[Cell]:
    """The cells whose results rest on a quiz.

    A baseline's quiz covers every cell of its game that has no quiz of its own.
    """
    if quiz.subject.arm != "baseline":
        return [quiz.subject]
    others = {other.subject.name for other in every if other is not quiz}
    return [
        task.cell
        for task in results.study.tasks.values()
        if task.model_name == quiz.model
        and isinstance(task.cell.game, type(quiz.subject.game))
        and task.cell.name not in others
    ]


def _answered(results: Results, model: str, cell: str) -> list[Answered]:
    game = results.game(cell)
    assert isinstance(game, Comprehension)
    frame, _ = read_run(results.run_files(model, cell)[0], ["probabilities", "invalid"])
    # A reply that could not be read is a guess, whatever its fallback was.
    rows = iter([[1 / len(row)] * len(row) if bad else row for row, bad in frame.iter_rows()])
    return [(block, np.array([next(rows) for _ in block.items])) for block in blocks_of(game)]


def _under_every_key(block: Block, rows: np.ndarray) -> np.ndarray:
    """The right answers' summed probability under each permutation, the true one first."""
    # Two questions with the same moves and the same answer are no independent evidence, and
    # count as one. With more weight, a liking for their answer would pass for knowledge.
    units = defaultdict(list)
    for item, row in zip(block.items, rows, strict=True):
        units[item.first, item.second, block.choices.index(item.answer)].append(row)
    shares = np.array([np.mean(alike, axis=0) for alike in units.values()])
    keys = np.array([key for *_, key in units])
    return shares[np.arange(len(keys)), keys[_orders(len(keys))]].sum(axis=1)


@cache
def _orders(count: int) -> np.ndarray:
    return np.array(list(permutations(range(count))))

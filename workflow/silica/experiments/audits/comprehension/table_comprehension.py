from collections import Counter
from collections.abc import Iterator

from silica.analysis.results import Results, sources_of
from silica.analysis.verdicts.ladder import custom_claims, paper_claims
from silica.analysis.verdicts.stored import Verdicts
from silica.experiments.audits.comprehension import analysis as comprehension
from silica.experiments.audits.comprehension.analysis import Quiz, Score
from silica.render.table import SOURCES, Column, Entry, Row, Table, absent, under

MODEL = Column("model", "Model", heading=True)
GAME = Column("game", "Game", text=True)
# What else the tables take from an arm.
FURTHER = {
    "representation": "perturbation shifts",
    "design": "perturbation shifts",
    "variant": "variant shifts and classes",
    "schedule": "the rejection threshold",
}


def build(results: Results) -> list[Table]:
    quizzes = {model: comprehension.quizzes(results, model) for model in results.models}
    return [_scores(results, quizzes), _flags(results, quizzes)]


def summary(results: Results) -> Iterator[str]:
    taken = [quiz for model in results.models for quiz in comprehension.quizzes(results, model)]
    if taken:
        passed = sum(not quiz.score.flagged for quiz in taken)
        yield (
            "Do the models understand the rules? Quizzed on what a game's moves pay, a model beat "
            f"guessing in {passed} of {len(taken)} quizzes. Where it did not, its likeness to "
            "people counts as unclear at best."
        )


def methods(results: Results) -> Iterator[str]:
    yield (
        "In the check of comprehension the unit is the question. A model's mean probability of "
        "the right answer is tested by dealing the right answers out again among the questions."
    )


def _scores(results: Results, quizzes: dict[str, list[Quiz]]) -> Table:
    rows: list[Row] = []
    for model, taken in quizzes.items():
        for quiz in taken:
            mass = absent("not scored") if quiz.legal_mass is None else quiz.legal_mass
            start = {SOURCES: quiz.sources, "model": model, "game": quiz.title, "legal_mass": mass}
            rows.append(start | _score(quiz.score, quiz.low_mass))
        if len(taken) > 1:
            pooled = comprehension.score(
                results,
                [block for q in taken for block in q.answered],
                any(q.low_mass for q in taken),
            )
            start = {SOURCES: sources_of(*taken), "model": model, "game": "All together"}
            rows.append(start | _score(pooled, any(quiz.low_mass for quiz in taken)))
    columns = [
        MODEL,
        GAME,
        Column("questions", "Questions"),
        Column("chance", "Chance"),
        *under("Right answer", right="Probability", likeliest="Likeliest"),
        Column("p", "p", format="p"),
        Column("verdict", "Score", text=True),
        Column("legal_mass", "Legal mass"),
    ]
    settings = results.settings
    notes = [
        "Probability is the mean that the right answer got; Likeliest is the share of questions in "
        "which it got the most. Every listed number is right equally often, so a liking for a "
        "position or a number scores exactly at chance. p is one-sided, from dealing the right "
        f"answers out again among the questions, and is held against {settings.alpha:g} without "
        f"adjustment. Weakly: less than {settings.majority:.0%} of the way from chance to 1."
    ]
    left = [
        f"{model} ({', '.join(map(results.title, games))})" if taken else model
        for model, taken in quizzes.items()
        if (games := comprehension.unasked(results, model))
    ]
    if left:
        notes.append(f"Not asked, and so neither flagged nor cleared: {'; '.join(left)}.")
    return Table(columns, rows, notes, "Scores")


def _score(score: Score, low_mass: bool) -> dict[str, object]:
    return vars(score) | {
        "right": Entry(score.right, low_mass=low_mass),
        "verdict": Entry(score.verdict, more={"flagged": score.flagged}, bold=score.flagged),
    }


def _flags(results: Results, quizzes: dict[str, list[Quiz]]) -> Table:
    rows: list[Row] = []
    for model, taken in quizzes.items():
        for quiz in (quiz for quiz in taken if quiz.score.flagged):
            cells = comprehension.affected(results, quiz, taken)
            games = {cell.game.name for cell in cells if cell.arm in ("baseline", "tipping")}
            claims = custom_claims if quiz.subject.custom else paper_claims
            named = [c.title for c in claims(results.whole, Verdicts()) if c.game in games]
            if "money_request" in games:
                named.append("Distance from people's requests")
            further = dict.fromkeys(FURTHER[cell.arm] for cell in cells if cell.arm in FURTHER)
            arms = Counter(cell.arm for cell in cells)
            listed = ", ".join(f"{arm} ({count})" for arm, count in arms.items())
            rows.append(
                {
                    "model": model,
                    "game": quiz.title,
                    "results": "; ".join([*named, *further]),
                    "cells": Entry(" ".join(cell.name for cell in cells), listed),
                }
            )
    columns = [
        MODEL,
        GAME,
        Column("results", "Results", text=True),
        Column("cells", "Cells, by arm", text=True),
    ]
    note = (
        "Nothing shows that the model knew what its choices paid, so none of these results earns "
        "a yes. A flag is a lack of evidence from a few questions, and no proof of the "
        "opposite. The CSV names each cell."
    )
    reason = "no result is flagged" if any(quizzes.values()) else "not run"
    return Table(columns, rows, [note] if rows else [], "Flagged results", reason)

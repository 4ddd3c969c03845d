"""What the record holds of one model's replies in each wording of one cell."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from silica.analysis.results import Results
from silica.experiments.audits.exact.formulas import ByMove
from silica.experiments.audits.paraphrase.game import Situation, situations
from silica.experiments.audits.paraphrase.wordings import numbers_in
from silica.games.base import Game
from silica.record.runs import read_run

COLUMNS = ["round", "system", "user", "options", "labels", "probabilities", "legal_mass"]
Recorded = dict[str, Any]  # a row of the run file


@dataclass(frozen=True)
class Mover:
    """One role's replies in one wording, averaged over its situations by how often each arises."""

    role: str
    legal_mass: float
    opening: float  # the probability that a reply starts as it is forced to
    named: float | None  # the probability on numbers that the prompt names; None for words
    uniform: float | None  # what uniform play would put on them


@dataclass(frozen=True)
class Replies:
    """One wording's distributions."""

    first: ByMove
    answers: dict[int, ByMove]  # by first move
    movers: list[Mover]  # the first, and the second where there is one
    each: tuple[ByMove, ...] = ()  # by the first movers' situations

    def played_by(self, control: Callable[[ByMove], ByMove]) -> "Replies":
        """The same situations, with a control's distribution over each one's options."""
        answers = {move: control(answer) for move, answer in self.answers.items()}
        return Replies(control(self.first), answers, self.movers, tuple(map(control, self.each)))


def replies_in(results: Results, model: str, cell: str, subject: Game) -> list[Replies]:
    """Read a model's replies in each wording, the canonical one first."""
    frame, _ = read_run(results.run_files(model, cell)[0], COLUMNS)
    return [
        _replies(list(zip(situations(subject), rows.iter_rows(named=True), strict=True)))
        for rows in frame.partition_by("round", maintain_order=True)
    ]


def weighted(pairs: Iterable[tuple[float, float]]) -> float:
    """The mean of (weight, value) pairs; NaN if nothing has weight."""
    listed = list(pairs)
    total = math.fsum(weight for weight, _ in listed)
    return math.fsum(weight * value for weight, value in listed) / total if total else math.nan


def _replies(recorded: list[tuple[Situation, Recorded]]) -> Replies:
    forced = [(asked, row) for asked, row in recorded if not asked.unforced]
    firsts = [(asked.share, row) for asked, row in forced if asked.after is None]
    seconds = {asked.after: row for asked, row in forced if asked.after is not None}
    first: ByMove = defaultdict(float)
    for share, row in firsts:
        for move, probability in _distribution(row).items():
            first[move] += share * probability
    # A second mover with one option is not asked, and has no prompt.
    faced = [(first[move], row) for move, row in seconds.items() if row["user"]]
    movers = [
        _mover(asked.decision.role, firsts if asked.after is None else faced, row)
        for asked, row in recorded
        if asked.unforced
    ]
    answers = {move: _distribution(row) for move, row in seconds.items()}
    return Replies(dict(first), answers, movers, tuple(_distribution(row) for _, row in firsts))


def _mover(role: str, rows: list[tuple[float, Recorded]], unforced: Recorded) -> Mover:
    forced = next(row["legal_mass"] for _, row in rows if row["user"] == unforced["user"])
    # P(opening and a legal rest) / P(a legal rest | opening). Rounding can put it just above 1.
    opening = min(unforced["legal_mass"] / forced, 1.0) if forced else math.nan
    legal_mass = weighted((weight, row["legal_mass"]) for weight, row in rows)
    if not all(label.removeprefix("-").isdecimal() for _, row in rows for label in row["labels"]):
        return Mover(role, legal_mass, opening, None, None)
    shares = [(weight, *_on_named(row)) for weight, row in rows]
    named = weighted((weight, share) for weight, share, _ in shares)
    uniform = weighted((weight, share) for weight, _, share in shares)
    return Mover(role, legal_mass, opening, named, uniform)


def _on_named(row: Recorded) -> tuple[float, float]:
    """The probability on the options that a prompt names, and their share of all options."""
    numbers = numbers_in(f"{row['system']}\n{row['user']}")
    pairs = zip(row["labels"], row["probabilities"], strict=True)
    named = [probability for label, probability in pairs if int(label) in numbers]
    return math.fsum(named), len(named) / len(row["labels"])


def _distribution(row: Recorded) -> ByMove:
    return dict(zip(row["options"], row["probabilities"], strict=True))

"""How many tokens a cell asks of a model, counted in rehearsals of its game."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, islice
from typing import NamedTuple

from silica.bench.selftest.projection import Work
from silica.bench.selftest.vocabulary import WORD
from silica.core.chance import draw
from silica.games.base import Decision, Pick
from silica.games.prompt import Prompt
from silica.games.prompter import prompter_for
from silica.games.rehearsal import at_random, rehearse
from silica.games.shipped.naming import Naming
from silica.games.strategies import MinimalNaming
from silica.inference.origin import Fit
from silica.record.identity import decoding
from silica.record.served import decoding_as_sent
from silica.study.cells import Cell
from silica.study.study import Task

REHEARSED = 400  # decisions of random play
SETTLING_RUNS = 4  # of classical naming players
TURN_END = " end\nstart assistant\n"  # as many words as a chat template has tokens there


class Rehearsal(NamedTuple):
    per_run: float  # decisions
    decisions: int  # that were rehearsed
    read: int  # tokens in all of them
    late: float  # tokens a decision towards the end, when more of the prompts repeat
    written: float  # tokens a decision, in free text
    whole: float  # tokens a prompt, if none are shared


_rehearsals: dict[object, Rehearsal] = {}


def work(task: Task, conventions: bool) -> Work:
    """Estimate a task's work.

    Texts fill their budgets, and play is random unless `conventions` lets classical naming players
    converge.
    """
    seen, way = _rehearsal(task, conventions), decoding(task)
    decisions = task.runs * seen.per_run
    read = seen.read * min(1, decisions / seen.decisions)
    read += seen.late * max(0, decisions - seen.decisions)
    written = (seen.written + way["budget"]) * decisions
    # Reasoning is read again before the replies, and a message by whoever receives it.
    return Work(1, read if way["way"] == "generate" else read + written, written)


def billed(task: Task, fitted: Fit | None) -> tuple[float, float]:
    """Estimate one request's input and output tokens, if the reply fills its budget."""
    seen = _rehearsal(task, conventions=False)
    budget = decoding_as_sent(task, fitted)["budget"] or decoding(task)["budget"]
    return seen.whole, seen.written + budget


def _rehearsal(task: Task, conventions: bool) -> Rehearsal:
    game = task.cell.game
    # Where matching does not pay, a convention is not to be expected.
    settles = conventions and isinstance(game, Naming) and game.match > game.mismatch
    # A cell's wording hardly changes its cost, so one rehearsal serves all cells of a size.
    kind = game if settles else (game.name, task.cell.most_decisions)
    if kind not in _rehearsals:
        _rehearsals[kind] = _rehearse(task.cell, settles)
    return _rehearsals[kind]


def tree_tokens(prompts: Iterable[Prompt]) -> int:
    """The tokens in the tree of these prompts and replies, at one a word: no model is needed."""
    texts = {f"{p.system}{TURN_END}{p.user}{TURN_END}{p.opening}": p for p in prompts}
    branches = {replies: _branches(replies) for replies in {p.replies for p in texts.values()}}
    tokens, before = 0, ""
    for text in sorted(texts):
        new = text[_shared(before, text) :]
        tokens += len(WORD.findall(new)) + branches[texts[text].replies]
        before = text
    return tokens


def _shared(one: str, other: str) -> int:
    return bisect_left(range(len(one)), True, key=lambda end: not other.startswith(one[: end + 1]))


def _branches(replies: Sequence[str]) -> int:
    """The tokens to evaluate in the tree of replies. A reply's last token is only read."""
    cut = (tuple(WORD.findall(reply)) for reply in replies)
    return len({words[:end] for words in cut for end in range(1, len(words))})


def _rehearse(cell: Cell, settles: bool) -> Rehearsal:
    game, prompter = cell.game, prompter_for(cell.game, cell.apparatus)

    def played(runs: Iterable[int], picks: Callable[[int], Pick]) -> Iterator[Prompt]:
        decisions = (decision for run in runs for decision in rehearse(game, run, picks(run)))
        return (prompter.prompt(decision) for decision in decisions if decision.is_asked)

    per_run: float
    if costliest := game.costliest_rehearsal(0):  # no two of its runs are alike
        prompts = list(played([0], lambda run: costliest))
        per_run, early = len(prompts), 0
    elif isinstance(game, Naming) and settles:
        halves = [
            list(played(range(first, SETTLING_RUNS, 2), lambda run: _classical(game, run)))
            for first in (0, 1)
        ]
        prompts, early = halves[0] + halves[1], len(halves[0])
        per_run = len(prompts) / SETTLING_RUNS
    else:
        prompts, early = list(islice(played(count(), at_random), REHEARSED)), 3 * REHEARSED // 4
        # Tipping has a second part only after a convention.
        per_run = 2 * game.cap if isinstance(game, Naming) else cell.most_decisions
    read = tree_tokens(prompts)
    late = (read - tree_tokens(prompts[:early])) / (len(prompts) - early)
    written = sum(prompt.budget for prompt in prompts) / len(prompts)
    texts = (f"{p.system}{TURN_END}{p.user}{TURN_END}" for p in prompts)
    whole = sum(len(WORD.findall(text)) for text in texts) / len(prompts)
    return Rehearsal(per_run, len(prompts), read, late, written, whole)


def _classical(game: Naming, run: int) -> Pick:
    """Play as the speaker-and-hearer model does. Committed players take their one option."""
    policy, turns = MinimalNaming().start(game), count()

    def pick(decision: Decision) -> int:
        weights = policy(decision)
        index = draw(weights, "rehearsal", run, next(turns)) if any(weights) else 0
        return decision.options[index]

    return pick

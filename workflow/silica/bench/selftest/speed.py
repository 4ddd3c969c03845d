"""How fast an engine scores and writes, measured within about a given time on any machine."""

import time
from itertools import islice
from typing import Any

import numpy as np

from silica.bench.trace import Trace
from silica.core.errors import SilicaError
from silica.inference.engine import Engine
from silica.inference.requests import Completion, Conversation
from silica.simulation.model import Decoding
from silica.simulation.replies import NEVER

FIRST_STEP = 20  # of the naming trace; by then every player's memory is full
WIDEST = 128  # new prompts in a step of 30 runs
COMPLETIONS, LONGEST = 16, 64  # written at once; tokens in each


def scoring(engine: Engine, naming: Trace, seconds: float) -> dict[str, Any]:
    """Time new naming prompts, in steps that grow to a real run's width if the machine allows."""
    waiting = iter(dict.fromkeys(Trace(naming.steps[FIRST_STEP:]).prompts))
    asked: list[tuple[Conversation, tuple[str, ...]]] = []

    def step(width: int) -> Any:
        questions = list(map(Decoding().question, islice(waiting, width)))
        asked.extend((one.conversation, one.replies) for one in questions)
        began, busy, evaluated = time.perf_counter(), engine.busy, engine.evaluated
        scored = [one.probabilities for _, one in engine.score(questions)]
        spent = time.perf_counter() - began
        if not np.isfinite(scored).all():
            raise SilicaError(
                "the model at its full depth gives probabilities that are not numbers"
            )
        return np.array([len(questions), spent, engine.busy - busy, engine.evaluated - evaluated])

    width = 2
    total = step(width)  # loads the kernels, and reads what all prompts share
    total = step(width)
    while width < WIDEST and 4 * total[1] < seconds:
        width *= 4
        total = step(width)
    while total[1] < seconds and (more := step(width))[0]:
        total += more
    decisions, spent, busy, evaluated = total.tolist()
    sizes = [engine.tokeniser.tree_size(part) for part in (asked, asked[: -int(decisions)])]
    tree = sizes[0] - sizes[1]
    return {
        "decisions": int(decisions),
        "step": width,
        "seconds": spent,
        "decisions_per_second": decisions / spent,
        "busy_share": busy / spent,
        "tree_tokens": tree,
        "evaluated_tokens": int(evaluated),
        "tokens_per_second": tree / spent,
    }


def writing(engine: Engine, seconds: float) -> dict[str, Any]:
    """Time completions of a short prompt, so that nearly all the time goes on writing."""

    def write(budget: int) -> tuple[int, float, float]:
        completions = [
            Completion(Conversation("", "You"), NEVER, budget, 1, n) for n in range(COMPLETIONS)
        ]
        began, written, busy = time.perf_counter(), engine.written, engine.busy
        for _ in engine.write(completions):
            pass
        return engine.written - written, time.perf_counter() - began, engine.busy - busy

    write(1)  # makes the writing context
    budget = 2
    tokens, spent, busy = write(budget)
    if (longer := min(LONGEST, int(budget * seconds / spent))) > budget:
        tokens, spent, busy = write(longer)
    return {
        "passages": COMPLETIONS,
        "tokens": tokens,
        "seconds": spent,
        "busy_share": busy / spent,
        "tokens_per_second": tokens / spent,
    }

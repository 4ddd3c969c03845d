"""Compare the device's answers with those of the exact schedule on the CPU."""

from collections.abc import Callable, Sequence
from itertools import combinations, groupby
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from silica.bench.trace import Trace
from silica.core.errors import SilicaError
from silica.games.prompt import Prompt
from silica.inference.engine import Engine
from silica.inference.requests import Completion
from silica.simulation.model import Decoding
from silica.simulation.replies import NEVER

# In total variation. Rounding activations to 8 bits, as the kernels do, costs up to 0.02.
TOLERANCE = 0.08
LEAST_CONTRAST = 3 * TOLERANCE  # between two prompts, or a wrong answer could pass for a right one
LAYERS = 2  # so that the CPU can afford a 32B model's widths
COMPLETIONS, COMPLETION_TOKENS = 12, 3
COLD = 0.01  # a temperature at which the likeliest token is written
FEWEST_ALIKE = 4  # rounding can swap two tokens that are nearly as likely


class Answers(NamedTuple):
    distributions: list[Sequence[float]]
    texts: list[str]


def chosen(traces: dict[str, Trace]) -> list[Prompt]:
    """Choose the prompts to compare: naming histories of every length, and two other games."""

    def lines(prompt: Prompt) -> int:
        return prompt.user.count("\n")

    prompts = []
    for game, each, most in (("naming", 2, 12), ("public_goods", 1, 3), ("dilemma", 1, 3)):
        by_length = groupby(sorted(dict.fromkeys(traces[game].prompts), key=lines), key=lines)
        prompts += [prompt for _, alike in by_length for prompt in list(alike)[-each:]][:most]
    return prompts


def answers(open_engine: Callable[[], Engine], prompts: Sequence[Prompt]) -> Answers:
    questions = list(map(Decoding().question, prompts))
    completions = [Completion(q.conversation, NEVER, COMPLETION_TOKENS, COLD, 0) for q in questions]
    with open_engine() as engine:
        scored = sorted(engine.score(questions))
        written = sorted(engine.write(completions[:COMPLETIONS]))
    return Answers([one.probabilities for _, one in scored], [one.text for _, one in written])


def judge(tested: Answers, reference: Answers, names: tuple[str, str]) -> dict[str, Any]:
    differences = list(map(_distance, tested.distributions, reference.distributions))
    contrast = median(
        _distance(one, other)
        for one, other in combinations(reference.distributions, 2)
        if len(one) == len(other)
    )
    alike = sum(map(str.__eq__, tested.texts, reference.texts))
    if not np.isfinite(differences).all():
        raise SilicaError(f"{names[0]} or {names[1]} gives probabilities that are not numbers")
    if wrong := sum(difference > TOLERANCE for difference in differences):
        raise SilicaError(
            f"{names[0]} disagrees with {names[1]} on {wrong} of {len(differences)} prompts, by up "
            f"to {max(differences):.2f} in total variation; rounding stays under {TOLERANCE}"
        )
    if contrast < LEAST_CONTRAST:
        raise SilicaError(
            f"{names[1]} answers different prompts nearly alike (total variation {contrast:.2f}), "
            "so it does not seem to read them"
        )
    if alike < FEWEST_ALIKE:
        raise SilicaError(
            f"{names[0]} writes the same as {names[1]} in only {alike} of {len(tested.texts)} texts"
        )
    return {
        "tested": names[0],
        "reference": names[1],
        "prompts": len(differences),
        "largest_difference": max(differences),
        "tolerance": TOLERANCE,
        "between_prompts": contrast,
        "texts": len(tested.texts),
        "texts_alike": alike,
    }


def _distance(one: Sequence[float], other: Sequence[float]) -> float:
    return float(np.abs(np.subtract(one, other)).sum() / 2)

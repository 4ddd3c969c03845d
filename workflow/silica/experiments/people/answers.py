"""A model's recorded probabilities in a set of situations."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from silica.analysis.results import NOT_RUN, Measured, Results, Source, no_values
from silica.analysis.served import PARTLY_GENERATED
from silica.experiments.people.choices import Choices
from silica.experiments.people.questions import Situation
from silica.record.runs import read_run
from silica.study.fit import Unit

NOT_SCORED = "replies not scored"
BY_PERSON = "fitted to others in the same situations"


@dataclass(frozen=True)
class Answers(Measured):
    """A probability for each option of each situation, as its first prompt lists them."""

    probabilities: np.ndarray = field(default_factory=no_values)


def answers(results: Results, model: str, choices: Choices, temperature: float) -> Answers:
    cell = choices.cell(temperature)
    if not results.played(model, cell):
        scored = results.study.models[model].way == "score"
        return Answers(absent=NOT_RUN if scored else NOT_SCORED)
    if not results.has_distributions(model, cell):
        return Answers(absent=PARTLY_GENERATED)
    frame, _ = read_run(results.run_files(model, cell)[0], ["probabilities"])
    if len(frame) > sum(len(situation.prompts) for situation in choices.situations):
        return Answers(absent=BY_PERSON)  # each fold has its own answer; see `Folds.held_out`
    rows = iter(frame["probabilities"].to_list())
    flat = np.array([p for situation in choices.situations for p in _over_orders(situation, rows)])
    return Answers(flat, low_mass=results.is_low_mass(model, cell), sources=(Source(model, cell),))


def temperatures_for(results: Results, model: str, choices: Choices) -> list[float]:
    """The temperatures that apply to a model. One fitted to these choices has only its fit's."""
    fitted = results.study.models[model].fitted
    unasked = fitted.unasked if fitted else ()
    return [t for t in choices.temperatures if choices.cell(t) not in unasked]


def answers_without(
    results: Results, model: str, choices: Choices, temperature: float, *units: Unit
) -> Answers:
    """Return the answers, unless a fit to these choices left out some smaller unit than these."""
    fitted = results.study.models[model].fitted
    if fitted and choices.cell(temperature) in fitted.held_out and fitted.leaves_out not in units:
        return Answers(absent=f"fitted to these {units[-1]}")
    return answers(results, model, choices, temperature)


def _over_orders(situation: Situation, rows: Iterator[list[float]]) -> list[float]:
    """Take the situation's rows, and give each option's mean over the orders of the options."""
    orders = [dict(zip(prompt.options, next(rows), strict=True)) for prompt in situation.prompts]
    return [sum(by[option] for by in orders) / len(orders) for option in situation.prompt.options]

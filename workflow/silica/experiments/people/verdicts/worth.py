"""Whether a model is worth more participants than any player who ignores the question."""

from collections.abc import Iterator
from dataclasses import replace

from silica.analysis.effects import estimated
from silica.analysis.results import Results
from silica.analysis.verdicts.row import NO, UNCLEAR, UNTESTABLE, YES, Asked, Verdict
from silica.core.phrases import lower
from silica.experiments.people import worth
from silica.experiments.people.answers import Answers
from silica.experiments.people.conditions import Conditions

QUESTION, ORDER = worth.QUESTION, 5
ABOVE_0 = Asked("above 0", 0, strict=True)
STANDING = {
    YES: "It does better than any player who ignores the question.",
    NO: "A player who ignores the question can do at least as well.",
    UNCLEAR: "It is not shown to do better than a player who ignores the question.",
    UNTESTABLE: "These conditions are too few or too alike to tell even a perfect predictor from "
    "a player who ignores the question.",
}


def verdicts(results: Results, model: str) -> Iterator[Verdict]:
    level = results.settings.bootstrap_level
    for conditions in worth.compared(results):
        choices = conditions.choices
        for temperature in choices.temperatures:
            if results.played(model, cell := choices.cell(temperature)):
                title = f"It beats a blind guess: {lower(choices.title)}, T = {temperature:g}"
                row = Verdict(model, worth.name_of_test(conditions, temperature), title)
                found = worth.model_answers(results, model, conditions, temperature)
                yield judged(row, conditions, found, results.study.tasks[model, cell].runs, level)


def judged(
    row: Verdict, conditions: Conditions, found: Answers, runs: int, level: float
) -> Verdict:
    """Test the gain over the best blind guess.

    The other conditions' mean would not do: it leans away from the condition that it leaves out,
    so a constant near the overall mean beats it in every condition.
    """
    predicted = found.probabilities if found else conditions.coin()
    gain = estimated(conditions.gain(predicted), found).interval(level)
    row = row.decided("Its worth", gain, ABOVE_0, runs)
    if row.verdict == UNTESTABLE:
        return row
    is_possible = conditions.gain(conditions.own_shares()).interval(level)[0] > 0
    verdict = row.verdict if is_possible or row.verdict == YES else UNTESTABLE
    said = (
        f"In each new condition it is worth "
        f"{worth.participants(worth.worth_of(conditions, found, level))}; "
        f"{worth.yardsticks(conditions, level)}."
    )
    return replace(row, verdict=verdict, reason=f"{said} {STANDING[verdict]}")

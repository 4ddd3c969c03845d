"""What each model and each yardstick is worth on each set of choices, in numbers and in words."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from silica.analysis.levels import Interval
from silica.analysis.results import Results
from silica.analysis.verdicts.row import YES
from silica.analysis.verdicts.stored import Verdicts
from silica.core.phrases import listed, lower
from silica.experiments.people.answers import Answers, answers_without
from silica.experiments.people.conditions import Conditions
from silica.experiments.people.prediction import predicted_choices

COIN, OTHERS = "Coin", "The other conditions' mean"
QUESTION = "How many participants is it worth?"


class Yardsticks(NamedTuple):
    coin: Interval
    others: Interval

    def __str__(self) -> str:
        return (
            f"a coin is worth {rounded(self.coin.value)}, and the other conditions' mean "
            f"{rounded(self.others.value)}"
        )


def compared(results: Results) -> Iterator[Conditions]:
    """Give the study's sets of choices that have several conditions, each before its twins."""
    sets = (one for choices in predicted_choices(results) for one in (choices, *choices.twins))
    return filter(None, map(Conditions, sets))


def name_of_test(conditions: Conditions, temperature: float) -> str:
    return f"worth.{conditions.choices.key(temperature)}"


def model_answers(
    results: Results, model: str, conditions: Conditions, temperature: float
) -> Answers:
    """A model that was fitted to these very conditions has no worth in new ones."""
    return answers_without(results, model, conditions.choices, temperature, "studies", "conditions")


def worth_of(conditions: Conditions, found: Answers, level: float) -> Interval:
    if not found:
        return Interval(absent=found.absent, sources=found.sources)
    worth = conditions.worth(found.probabilities, level)
    return Interval(*worth, low_mass=found.low_mass, sources=found.sources)


def yardsticks(conditions: Conditions, level: float) -> Yardsticks:
    rules = conditions.coin(), conditions.others_mean()
    return Yardsticks(*(worth_of(conditions, Answers(rule), level) for rule in rules))


def at_study_temperature(results: Results, model: str, conditions: Conditions) -> Interval:
    found = model_answers(results, model, conditions, conditions.choices.temperature)
    return worth_of(conditions, found, results.settings.bootstrap_level)


def for_card(results: Results, model: str, verdicts: Verdicts) -> str:
    """Say what one model is worth on each set of choices, and where it beats a blind guess."""
    sentences, better = [], []
    for conditions in compared(results):
        choices, found = conditions.choices, at_study_temperature(results, model, conditions)
        if found and not found.low_mass:
            rules = yardsticks(conditions, results.settings.bootstrap_level)
            said = f"it is worth {participants(found)} in each new condition; {rules}"
            sentences.append(f"{choices.title}: {said}.")
            row = verdicts.of(model, name_of_test(conditions, choices.temperature))
            better += [lower(choices.title)] if row and row.verdict == YES else []
    if not sentences:
        return "This could not be measured."
    if better:
        lead = f"It does better than a player who ignores the question in: {listed(better)}."
    else:
        lead = "It is not shown to be worth more than a player who ignores the question."
    return " ".join([lead, *sentences])


def rounded(worth: float) -> str:
    """Write a number of participants to two digits, or whole from 10 up."""
    if math.isinf(worth):
        return "more than can be measured"
    return f"{worth:,.0f}" if worth >= 9.95 else f"{worth:#.2g}"


def participants(worth: Interval) -> str:
    """Put a worth in words, as in "2.1 participants (interval 1.1 to 4.2)"."""
    if math.isinf(worth.value):
        return f"at least {rounded(worth.low)} participants"
    upper = "upwards" if math.isinf(worth.high) else f"to {rounded(worth.high)}"
    return f"{rounded(worth.value)} participants (interval {rounded(worth.low)} {upper})"

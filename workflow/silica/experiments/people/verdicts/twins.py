"""Whether a person's own persona helps a model to predict that person."""

from collections.abc import Iterator

from silica.analysis.results import Results
from silica.analysis.verdicts.row import YES, Asked, Verdict
from silica.core.phrases import lower
from silica.experiments.people.choices import Choices
from silica.experiments.people.differences import (
    NO_PERSONA,
    REGRESSION,
    STRANGERS,
    Difference,
    Twins,
    twins_in,
)
from silica.experiments.people.experiment import custom_choices

QUESTION, ORDER = "Does a twin predict its own person?", 15
KEYS = {NO_PERSONA: "no_persona", STRANGERS: "strangers", REGRESSION: "regression"}
RIVALS = {
    NO_PERSONA: "the same model without a persona",
    STRANGERS: "other people's twins",
    REGRESSION: "a regression on the same columns",
}


def verdicts(results: Results, model: str) -> Iterator[Verdict]:
    for plain in custom_choices(results.whole):
        for twins in twins_in(plain):
            for temperature in plain.temperatures:
                found = twins.differences(results, model, temperature)
                yield from judged(twins, found, results.settings.bootstrap_level)


def name_of_test(twins: Choices, against: str, temperature: float) -> str:
    return f"{twins.cell(temperature)}.{KEYS[against]}"


def judged(twins: Twins, differences: list[Difference], level: float) -> list[Verdict]:
    rows = {}
    for found in differences:
        rival, data = RIVALS[found.against], lower(twins.choices.title)
        title = f"Its twins beat {rival}: {data}, T = {found.temperature:g}"
        test = name_of_test(twins.choices, found.against, found.temperature)
        rows[found.against] = Verdict(found.predictor, test, title).decided(
            f"The twins' gain in log loss over {rival}",
            found.gain.interval(level),
            Asked("above 0", 0, strict=True),
            runs=1,
        )
    # Any persona may make a model less sure of itself, and so lower its loss.
    if rows and rows[NO_PERSONA].verdict == YES and rows[STRANGERS].verdict != YES:
        rows[NO_PERSONA] = rows[NO_PERSONA].unclear(
            "A persona helped, but a person's own was not shown to help more than anyone else's."
        )
    return list(rows.values())

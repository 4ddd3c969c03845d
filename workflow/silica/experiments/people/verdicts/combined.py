"""Whether twins' predictions can take the place of some of a survey's participants."""

from collections.abc import Iterator

from silica.analysis.results import Results
from silica.analysis.verdicts.row import Asked, Verdict
from silica.core.phrases import lower
from silica.experiments.people.choices import Choices
from silica.experiments.people.combined import Combined, combined, with_further_people

QUESTION, ORDER = "Does a twin predict its own person?", 16
UNLIKE = (
    "The further people differ from the participants, judging by their twins' answers, so "
    "predictions for them would bias the estimates."
)


def verdicts(results: Results, model: str) -> Iterator[Verdict]:
    for twins in with_further_people(results):
        if results.played(model, twins.cell(twins.temperature)):
            yield judged(model, twins, combined(results, model, twins))


def name_of_test(twins: Choices) -> str:
    return f"{twins.cell(twins.temperature)}.combined"


def judged(model: str, twins: Choices, found: Combined) -> Verdict:
    title = f"Its twins' answers go with their own people's: {lower(twins.title)}"
    row = Verdict(model, name_of_test(twins), title).decided(
        "The correlation of twins' and people's answers within a condition, in the question where "
        "it is highest,",
        found.best_correlation,
        Asked("above 0", 0, strict=True),
        runs=1,
    )
    return row.untestable(UNLIKE) if found.has_unlike_people else row

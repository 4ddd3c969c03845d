"""Whether a model predicts people's choices better than their overall shares do."""

from collections.abc import Iterator

from silica.analysis.results import Results
from silica.analysis.verdicts.row import Asked, Verdict
from silica.core.phrases import lower
from silica.experiments.people import prediction
from silica.experiments.people.scores import Scorer

QUESTION, ORDER = "Does it predict people's choices?", 10


def verdicts(results: Results, model: str) -> Iterator[Verdict]:
    for choices in prediction.predicted_choices(results):
        for temperature in choices.temperatures:
            if results.played(model, cell := choices.cell(temperature)):
                gain = prediction.model_scores(results, model, Scorer(choices), temperature).gain
                title = f"It beats the base rate: {lower(choices.title)}, T = {temperature:g}"
                yield Verdict(model, cell, title).decided(
                    "Its gain in log loss over guessing people's overall shares",
                    gain.interval(results.settings.bootstrap_level),
                    Asked("above 0", 0, strict=True),
                    results.study.tasks[model, cell].runs,
                )

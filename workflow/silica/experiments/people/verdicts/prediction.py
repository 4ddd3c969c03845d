"""Whether a model predicts people's choices better than their overall shares do."""

from collections.abc import Iterator

from silica.analysis.levels import Interval
from silica.analysis.results import Results
from silica.analysis.verdicts.row import YES, Asked, Verdict
from silica.core.phrases import lower
from silica.experiments.people import prediction
from silica.experiments.people.scores import Scorer

QUESTION, ORDER = "Does it predict people's choices?", 10


def verdicts(results: Results, model: str) -> Iterator[Verdict]:
    settings = results.settings
    for choices in prediction.predicted_choices(results):
        scorer = Scorer(choices)
        for temperature in choices.temperatures:
            if results.played(model, cell := choices.cell(temperature)):
                gain = prediction.model_scores(results, model, scorer, temperature).gain
                title = f"It beats the base rate: {lower(choices.title)}, T = {temperature:g}"
                runs = results.study.tasks[model, cell].runs
                found = gain.interval(settings.bootstrap_level)
                yield judged(Verdict(model, cell, title), scorer, found, runs, settings.alpha)


def judged(row: Verdict, scorer: Scorer, gain: Interval, runs: int, alpha: float) -> Verdict:
    quantity = "Its gain in log loss over guessing people's overall shares"
    row = row.decided(quantity, gain, Asked("above 0", 0, strict=True), runs)
    if row.verdict == YES and gain.value <= scorer.gain_by_luck(alpha):
        return row.unclear(
            "There are so few situations that arbitrary guesses often predict people as well."
        )
    return row

"""Each model's and each rule's scores on each set of people's choices."""

from collections.abc import Iterator
from dataclasses import dataclass

from silica.analysis.effects import Estimated, estimated
from silica.analysis.results import Number, Results, number
from silica.experiments.people.answers import Answers, answers
from silica.experiments.people.choices import Choices
from silica.experiments.people.experiment import People, custom_choices
from silica.experiments.people.folds import Folds
from silica.experiments.people.scores import Scorer
from silica.stats.clustered import Estimate

COIN, BASE_RATE, TABLE, FLOOR = "Coin", "Base rate", "Last actions, from other studies", "Floor"


@dataclass(frozen=True)
class Scores:
    log_loss: Estimated
    brier: Estimated
    calibration: Number
    overconfidence: Estimated
    gain: Estimated  # over the base rate


def predicted_choices(results: Results) -> list[Choices]:
    """The sets of choices that the study asks about."""
    people = People.of(results.whole)
    shipped = [found for found in people.choices(results.whole) if found.counts] if people else []
    return [*shipped, *custom_choices(results.whole)]


def scores_of(scorer: Scorer, found: Answers) -> Scores:
    if not found:
        absent = estimated(Estimate(0), found)
        return Scores(*[absent] * 5)
    predicted = found.probabilities
    return Scores(
        estimated(scorer.log_loss(predicted), found),
        estimated(scorer.brier(predicted), found),
        number(scorer.calibration_error(predicted), found),
        estimated(scorer.overconfidence(predicted), found),
        estimated(scorer.gain(predicted), found),
    )


def model_scores(results: Results, model: str, scorer: Scorer, temperature: float) -> Scores:
    fitted = results.study.models[model].fitted
    if fitted and fitted.cell == scorer.choices.cell(temperature):
        folds = Folds(scorer.choices, fitted.settings, results.study.config.seed)
        scorer = Scorer(folds.held_out()[0])
    return scores_of(scorer, answers(results, model, scorer.choices, temperature))


def rule_scores(scorer: Scorer) -> Iterator[tuple[str, Scores]]:
    rules = {COIN: scorer.coin(), BASE_RATE: scorer.base_rate()}
    if kinds := scorer.choices.last_actions:
        rules[TABLE] = scorer.from_other_clusters(kinds)
    for name, predicted in (rules | {FLOOR: scorer.floor()}).items():
        yield name, scores_of(scorer, Answers(predicted))

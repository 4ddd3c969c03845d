"""Paired differences between two predictors of the same decisions."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import combinations

from silica.analysis.effects import Estimated, estimated
from silica.analysis.results import Results
from silica.experiments.people.answers import Answers, answers
from silica.experiments.people.choices import Choices
from silica.experiments.people.paired import Paired
from silica.experiments.people.regression import regression
from silica.experiments.people.scores import Scorer, log_losses

NO_PERSONA, STRANGERS, REGRESSION = "No persona", "Other people's twins", "Regression"
ALONE = "no two people met the same situation"


@dataclass(frozen=True)
class Difference:
    """How much better `predictor` did than `against`. A gain above 0 is a lower loss."""

    predictor: str
    against: str
    temperature: float
    decisions: int
    log_loss: Estimated  # the predictor's own
    gain: Estimated  # in log loss
    brier_gain: Estimated


def difference(
    scorer: Scorer, names: tuple[str, str], temperature: float, one: Answers, other: Answers
) -> Difference:
    ours, theirs = one.probabilities, other.probabilities
    return Difference(
        *names,
        temperature,
        len(scorer.chosen),
        estimated(scorer.log_loss(ours), one),
        estimated(scorer.mean(log_losses(theirs) - log_losses(ours)), one, other),
        estimated(scorer.mean(scorer.briers(theirs) - scorer.briers(ours)), one, other),
    )


def between_models(results: Results, choices: Choices) -> Iterator[Difference]:
    scorer, suffix = Scorer(choices), f", as {choices.variant}" if choices.variant else ""
    for temperature in choices.temperatures:
        found = {m + suffix: answers(results, m, choices, temperature) for m in results.models}
        for first, second in combinations(filter(found.__getitem__, found), 2):
            yield difference(scorer, (first, second), temperature, found[first], found[second])


def between_variants(results: Results, plain: Choices) -> Iterator[Difference]:
    """Compare each other wording with the usual one, and each two populations or wordings."""
    wordings = [plain, *(variant for variant in plain.variants if not variant.population)]
    for second, first in (*combinations(wordings, 2), *combinations(plain.twins, 2)):
        if first.rows.join(second.rows, "decision").is_empty():
            continue
        paired = Paired(plain, *(choices for choices in (second, first) if choices is not plain))
        for model in results.models:
            names = f"{model}, as {first.variant}", f"{model}, as {second.variant or 'usual'}"
            for temperature in plain.temperatures:
                one, other = (
                    paired.answers(results, model, c, temperature) for c in (first, second)
                )
                if one and other:
                    yield difference(paired.scorer, names, temperature, one, other)


class Twins:
    """One population's twins, and the predictors that they are held against."""

    def __init__(self, plain: Choices, twins: Choices) -> None:
        self.plain, self.choices, self.paired = plain, twins, Paired(plain, twins)

    @cached_property
    def regression(self) -> Answers:
        return Answers(regression(self.paired))

    def differences(self, results: Results, model: str, temperature: float) -> list[Difference]:
        """Compare the twins with no persona, other people's twins and the regression, if played."""
        paired, scorer = self.paired, self.paired.scorer
        own, plain = (
            paired.answers(results, model, c, temperature) for c in (self.choices, self.plain)
        )
        if not (own and plain):
            return []
        first, last = (
            difference(scorer, (model, name), temperature, own, other)
            for name, other in ((NO_PERSONA, plain), (REGRESSION, self.regression))
        )
        gain, brier_gain = (
            estimated(found, own) if found else Estimated(absent=ALONE)
            for losses in (log_losses(own.probabilities), scorer.briers(own.probabilities))
            for found in [paired.gain_over_strangers(losses)]
        )
        strangers = replace(first, against=STRANGERS, gain=gain, brier_gain=brier_gain)
        return [first, strangers, last]


@lru_cache(8)  # since a regression takes seconds, and the verdicts ask once for each model
def twins_in(plain: Choices) -> list[Twins]:
    return [Twins(plain, twins) for twins in plain.twins]

from collections.abc import Iterator

from silica.analysis.results import Results
from silica.analysis.verdicts.row import answers_of
from silica.analysis.verdicts.stored import verdicts_in
from silica.core.phrases import counted, listed, lower
from silica.experiments.people.choices import Choices
from silica.experiments.people.differences import (
    Difference,
    Twins,
    between_models,
    between_variants,
    twins_in,
)
from silica.experiments.people.entries import as_loss, intervals, with_error
from silica.experiments.people.experiment import custom_choices
from silica.experiments.people.prediction import predicted_choices
from silica.experiments.people.regression import FOLDS
from silica.experiments.people.scores import Scorer
from silica.experiments.people.verdicts.twins import RIVALS, name_of_test
from silica.render.table import Column, Row, Table, verdict_of

COLUMNS = [
    Column("predictor", "Predictor", text=True),
    Column("against", "Against", text=True),
    Column("temperature", "T", format="g"),
    Column("decisions", "Decisions", format=","),
    Column("log_loss", "Its log loss"),
    Column("gain", "Log loss", "Its gain"),
    Column("brier_gain", "Brier score", "Its gain"),
]
VERDICT = Column("verdict", "Better", text=True)
GAIN = (
    "A gain is the other predictor's loss less this one's, decision by decision, so a gain above 0 "
    "favours the first. Each interval stands alone, and does not allow for the number of pairs."
)
TWINS = (
    "Other people's twins are those of everyone else who met the same situation. A yes against no "
    "persona also needs a yes against them, since any persona might have helped."
)


def build(results: Results) -> list[Table]:
    tables, level = [], results.settings.bootstrap_level
    for choices in predicted_choices(results):
        tables += [_twins(results, twins) for twins in twins_in(choices)]
        found = [
            *(d for asked in (choices, *choices.twins) for d in between_models(results, asked)),
            *between_variants(results, choices),
        ]
        rows, notes = [_row(d, level) for d in found], [intervals(Scorer(choices), level), GAIN]
        tables.append(Table(COLUMNS, rows, notes, choices.title))
    return [table for table in tables if table.rows] or [Table(COLUMNS, [])]


def summary(results: Results) -> Iterator[str]:
    verdicts = verdicts_in(results.whole, "table_comparisons")
    for twins in (twins for choices in custom_choices(results.whole) for twins in choices.twins):
        for against, rival in RIVALS.items():
            if rows := verdicts.on(name_of_test(twins, against, twins.temperature)):
                asked = f"did a person's twin predict them better than {rival}?"
                yield f"In {lower(twins.title)}, {asked} {answers_of(rows)}."


def methods(results: Results) -> Iterator[str]:
    yield (
        "Predictors were compared on the decisions that both had predicted, by the mean difference "
        "in log loss and in Brier score. Intervals are cluster-robust (CR2), in the same units as "
        "the scores themselves."
    )
    for choices in custom_choices(results.whole):
        yield from map(_twins_in_words, choices.twins)


def _twins_in_words(twins: Choices) -> str:
    assert twins.population is not None
    people = counted(twins.rows["participant"].n_unique(), "participant")
    return (
        f"In {lower(twins.title)}, each of {people} had a twin, which was told that person's "
        f"{listed(twins.population.told)} and was put in each situation that they had met. Twins "
        "were compared with the same model without a persona, with the twins of the others in the "
        "same situation, and with a ridge multinomial logit on those columns and the situation, "
        f"cross-validated over {FOLDS} folds of {twins.unit}."
    )


def _twins(results: Results, twins: Twins) -> Table:
    verdicts, level = (
        verdicts_in(results.whole, "table_comparisons"),
        results.settings.bootstrap_level,
    )
    rows = []
    for model in results.models:
        for temperature in twins.choices.temperatures:
            for found in twins.differences(results, model, temperature):
                row = verdicts.of(model, name_of_test(twins.choices, found.against, temperature))
                rows.append({**_row(found, level), "verdict": row and verdict_of(row)})
    notes = [*twins.choices.notes, intervals(twins.paired.scorer, level), GAIN, TWINS]
    return Table([*COLUMNS, VERDICT], rows, notes, twins.choices.title)


def _row(found: Difference, level: float) -> Row:
    return {
        "predictor": found.predictor,
        "against": found.against,
        "temperature": found.temperature,
        "decisions": found.decisions,
        "log_loss": as_loss(found.log_loss, level),
        "gain": with_error(found.gain, level, "+.3f"),
        "brier_gain": with_error(found.brier_gain, level, "+.3f"),
    }

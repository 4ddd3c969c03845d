"""Each of people's own decisions, beside each model's probabilities."""

from collections.abc import Iterator
from itertools import product

import polars as pl

from silica.analysis.results import Results
from silica.experiments.people.choices import Choices
from silica.experiments.people.experiment import custom_choices
from silica.experiments.people.individuals import Predictions, predictions
from silica.record.outcomes import outcomes_of
from silica.study.custom import PREDICTION
from silica.study.study import Study


def beside_models(study: Study) -> Iterator[pl.DataFrame]:
    """Yield a frame for each file, variant, model and temperature that has been played."""
    tasks = [t for t in study.tasks.values() if PREDICTION in t.cell.tags and t.manifest.exists()]
    if not tasks:
        return
    results, played = Results(study, [PREDICTION]), {(t.model_name, t.cell.name) for t in tasks}
    results.outcomes = pl.concat(map(outcomes_of, tasks))  # the stored ones may not be built yet
    for choices in (c for plain in custom_choices(study) for c in (plain, *plain.variants)):
        for model, temperature in product(study.models, choices.temperatures):
            is_played = (model, choices.cell(temperature)) in played
            if is_played and (found := predictions(results, model, choices, temperature)):
                yield _frame(choices, model, temperature, found)


def _frame(choices: Choices, model: str, temperature: float, found: Predictions) -> pl.DataFrame:
    assert choices.file is not None
    ids, variant = dict(enumerate(choices.file.ids)), choices.variant or None
    return found.frame.select(
        pl.lit(choices.entry).alias("data"),
        *("line", "participant"),
        pl.Series("id", [ids.get(number) for number in found.frame["participant"]], pl.String),
        *("cluster", "condition", "round", "role", "action", "choice"),
        pl.lit(model).alias("model"),
        pl.lit(variant if choices.population else None, pl.String).alias("twins"),
        pl.lit(None if choices.population else variant, pl.String).alias("wording"),
        pl.lit(temperature, pl.Float64).alias("temperature"),
        *("probability", "expected", "options", "labels", "probabilities"),
        pl.lit(found.low_mass).alias("low_mass"),
    )

"""Each of people's decisions beside a model's probabilities in that situation."""

from dataclasses import dataclass, field

import polars as pl

from silica.analysis.results import Measured, Results
from silica.experiments.people.answers import answers
from silica.experiments.people.choices import Choices


@dataclass(frozen=True)
class Predictions(Measured):
    """`frame` holds `Choices.rows`, and the further columns that `predictions` describes."""

    frame: pl.DataFrame = field(default_factory=pl.DataFrame)


def predictions(results: Results, model: str, choices: Choices, temperature: float) -> Predictions:
    """Add the model's answers to the rows of a study folder's own choices.

    `options`, `labels` and `probabilities` are lists in ascending order of the options. `choice`
    and `probability` are those of the person's action, and `expected` is the model's mean action.
    """
    if not (found := answers(results, model, choices, temperature)):
        return Predictions(absent=found.absent)
    listed = [
        (place, option, choices.label(situation, option))
        for place, situation in enumerate(choices.situations)
        for option in situation.prompt.options
    ]
    entries = pl.DataFrame(listed, ["situation", "action", "choice"], orient="row")
    entries = entries.with_columns(probability=found.probabilities).sort("situation", "action")
    whole = entries.group_by("situation").agg(
        options="action",
        labels="choice",
        probabilities="probability",
        expected=pl.col("action").dot("probability"),
    )
    frame = choices.rows.join(entries, ["situation", "action"], "left", maintain_order="left")
    frame = frame.join(whole, "situation", "left", maintain_order="left")
    return Predictions(frame, low_mass=found.low_mass, sources=found.sources)

"""What was fitted in each model that was fitted to a set of choices, as panels of a table."""

from collections.abc import Iterator
from typing import Any

from silica.analysis.results import Results, Source
from silica.experiments.people.choices import Choices
from silica.record.runs import read_provenance
from silica.render.table import Column, Entry, Row, Table, shown

COLUMNS = [
    Column("predictor", "Predictor", text=True),
    Column("parameter", "Parameter", text=True),
    Column("fitted", "Mean over the folds"),
    Column("lowest", "Lowest", "In one fold", ".2f"),
    Column("highest", "Highest", "In one fold", ".2f"),
]
MOST_BIASES = 12  # that are shown for one model
KEY = (
    "A calibration raises each probability to a power, which is 1 over a temperature, so a power "
    "of 0 ignores the model. It then adds each option's bias to the log odds."
)


def fits_to(results: Results, choices: Choices) -> list[Table]:
    """One panel of the fitted parameters, if any model has some to show."""
    cell, rows, notes = choices.cell(choices.temperature), list[Row](), list[str]()
    for name, model in results.study.models.items():
        if model.fitted and model.fitted.cell == cell:
            folds = read_provenance(results.run_files(name, cell)[0])["fitted"]["folds"].values()
            each = [dict(_parameters(fold, choices)) for fold in folds]
            for parameter in dict.fromkeys(key for one in each for key in one):
                values = [one.get(parameter, 0) for one in each]
                mean = sum(values) / len(values)
                rows.append(
                    {"predictor": name, "parameter": parameter}
                    | {"fitted": Entry(mean, shown(mean), sources=(Source(name, cell),))}
                    | {"lowest": min(values), "highest": max(values)}
                )
            notes = [KEY] if model.fitted.settings.way == "calibration" else notes
    return [Table(COLUMNS, rows, notes, f"{choices.title}: what was fitted")] if rows else []


def fit_notes(results: Results, choices: Choices) -> list[str]:
    """A sentence on each fitted model, for the notes under its scores."""
    cell = choices.cell(choices.temperature)
    return [
        f"{name} is scored only on {fitted.leaves_out} that its fit left out, in "
        f"{len(fitted.folds)} folds."
        if fitted.cell == cell
        else f"{name} was fitted to other choices: {fitted.title}."
        for name, model in results.study.models.items()
        if (fitted := model.fitted) and results.played(name, cell)
    ]


def _parameters(fold: dict[str, Any], choices: Choices) -> Iterator[tuple[str, float]]:
    for persona, weight in fold.get("personas", {}).items():
        yield f"Weight of {persona}", weight
    if not (biases := fold.get("biases")):
        return
    yield "Power", fold.get("power", 1)
    labels = {(s.role, o): s for s in choices.situations for o in s.prompt.options}
    for (role, option), situation in sorted(labels.items()) if len(labels) <= MOST_BIASES else ():
        name = f"Bias of {choices.label(situation, option)}" + f" ({role})" * (len(biases) > 1)
        yield name, biases.get(role, {}).get(str(option), 0)

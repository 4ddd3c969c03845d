"""Play a scripted study, and read its targets."""

import csv
import importlib
import io

import polars as pl
import pytest

from silica.analysis.results import Results
from silica.record.habits import FOLLOWS_ROUNDS
from silica.record.outcomes import SCHEMA
from silica.render.deliver import table_texts
from silica.study.registration import load_registration
from support.scripted import made_up, play_study, write_study


def played(script, legal_mass=lambda task: 0.95, **settings):
    return play_study(write_study(**settings), script, legal_mass)


def rows_of(study, name="table_distributions"):
    text = table_texts(study, load_registration().target(name))[0]
    return list(csv.DictReader(io.StringIO(text)))


def pick(rows, **wanted):
    (row,) = [row for row in rows if wanted.items() <= row.items()]
    return row


def assert_is_row(shown, stored, column):
    """A table's row has the verdict of a row of `verdicts`, and its interval under `column`."""
    assert shown["verdict"] == stored["verdict"]
    for end, key in (("", "estimate"), ("_low", "low"), ("_high", "high")):
        if stored[key]:
            assert float(shown[column + end]) == pytest.approx(float(stored[key]))


def module_of(target):
    return importlib.import_module(load_registration().target(target).module)


def papers_targets():
    """The two papers' targets, without those of audits and custom work."""
    targets = load_registration().targets.items()
    return {name: t for name, t in targets if t.module.split(".")[2] in ("paper", "diffusion")}


def by_hand(outcomes, **settings):
    """From {"MODEL CELL MEASURE": one value or series per run, or one value for the cell}.

    Unless `outcomes` says otherwise, the model's replies are clearly no hash of the prompt.
    """
    rows, cells = [], {}
    played_cells = {key.rpartition(" ")[0] for key in outcomes}
    outcomes = outcomes | {f"{c} {FOLLOWS_ROUNDS}": 0 for c in sorted(played_cells)} | outcomes
    for key, runs in outcomes.items():
        model, cell, measure = key.split()
        cells.setdefault(model, []).append(cell)
        for run, values in enumerate(runs) if isinstance(runs, list) else [(None, runs)]:
            for at, value in values.items() if isinstance(values, dict) else [(None, values)]:
                rows.append((model, cell, "", "", run, measure, at, float(value)))
    models = [made_up(name, cells=own) for name, own in cells.items() if name != "classical"]
    results = Results(write_study(models=models, **settings), ["*"])
    results.outcomes = pl.DataFrame(rows, SCHEMA, orient="row")
    return results

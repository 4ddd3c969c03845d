"""Work out the verdicts, store them, and read them back.

Each experiment's part is a file of its own, so that a table waits only for the runs that it shows.
A kind of verdict is a module in that experiment's folder `verdicts/`. It has a `QUESTION`, and
either `tests(results)` or `verdicts(results, model)`.
"""

import importlib
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from functools import lru_cache
from types import ModuleType
from typing import Any

import polars as pl

from silica.analysis.results import Results, Source
from silica.analysis.verdicts.families import families
from silica.analysis.verdicts.judging import judge
from silica.analysis.verdicts.row import YES, Verdict
from silica.core.files import digest, write_text
from silica.record.manifest import runs_behind
from silica.record.outcomes import SCHEMA
from silica.record.served import pooling
from silica.study.custom import read_custom
from silica.study.experiment import Experiment
from silica.study.registration import ALL_VERDICTS, declared_tests, kinds_of_verdict, verdict_files
from silica.study.study import Study

FORMAT_VERSION = 1


class Verdicts(list[Verdict]):
    def of(self, model: str, test: str) -> Verdict | None:
        """A model's row for a test, or None if it did not play the test's cells."""
        return next((row for row in self if (row.model, row.test) == (model, test)), None)

    def on(self, test: str) -> list[Verdict]:
        return [row for row in self if row.test == test]


def verdicts_in(study: Study, shown_in: str = ALL_VERDICTS) -> Verdicts:
    """The rows that a target shows. A part is worked out if what is stored is not this study's."""
    rows = Verdicts()
    for experiment, path in verdict_files(study, shown_in).items():
        stored = {}
        with suppress(OSError, ValueError):
            stored = json.loads(path.read_bytes())
        if (about := _about(study, experiment)) != {key: stored.get(key) for key in about}:
            stored = json.loads(_remembered(study, experiment, about["made_from"]))
        for row in stored["rows"]:
            rows.append(Verdict(**row | {"sources": tuple(Source(*s) for s in row["sources"])}))
    return rows


def _about(study: Study, experiment: str) -> dict[str, Any]:
    """The file's format, and a hash of the runs and the settings behind it."""
    results = results_for(study, experiment)
    runs = [runs_behind(study.tasks_in(part)) for part in study.parts_read(*results.needs)]
    named = [(name, model.family) for name, model in study.models.items()]
    added = read_custom().model_dump(mode="json") if results.shows_custom else None
    basis = [runs, named, results.settings.model_dump(), repr(results.anchors), added]
    return {"format_version": FORMAT_VERSION, "made_from": digest(basis)}


def write_verdicts(study: Study, experiment: str) -> None:
    write_text(verdict_files(study)[experiment], verdicts_text(study, experiment))


def verdicts_text(study: Study, experiment: str) -> str:
    rows = [asdict(row) for row in worked_out(results_for(study, experiment), experiment)]
    return json.dumps(_about(study, experiment) | {"rows": rows}, indent=0) + "\n"


@lru_cache(8)
def _remembered(study: Study, experiment: str, made_from: str) -> str:
    return verdicts_text(study, experiment)


def results_for(study: Study, experiment: str) -> Results:
    tests = declared_tests()[experiment]
    return Results(study, tests.needs, tests.files)


def kinds(experiment: str) -> list[ModuleType]:
    found = map(importlib.import_module, kinds_of_verdict(experiment))
    return sorted(found, key=lambda kind: getattr(kind, "ORDER", 50))


def worked_out(results: Results, experiment: str) -> Iterator[Verdict]:
    study, family = results.whole, families(results.whole)
    read = set(study.parts_read(*results.needs))
    doubters = [e for e in study.experiments.values() if read >= set(study.parts(*e.doubts_need))]
    for model in results.models:
        pooled = pooling(study, study.models[model])
        for row in _rows(results, experiment, model):
            if pooled:
                row = row.untestable(f"{pooled}.")
            elif row.verdict == YES and row.favourable and (doubt := _doubt(study, doubters, row)):
                row = row.unclear(doubt)
            yield replace(row, family=family[model])


def foreseen(study: Study) -> Iterator[str]:
    """A line for each test that no model could pass in this study, known before any run."""
    lines: dict[str, None] = {}
    for experiment in verdict_files(study):
        if declared_tests()[experiment].foreseeable:
            results = results_for(study, experiment)
            results.outcomes = pl.DataFrame(schema=SCHEMA)
            rows = (row for model in results.models for row in _rows(results, experiment, model))
            lines |= {
                f"untestable: {row.title}. {row.reason}": None for row in rows if row.foreseen
            }
    yield from lines


def _rows(results: Results, experiment: str, model: str) -> Iterator[Verdict]:
    for kind in kinds(experiment):
        if hasattr(kind, "verdicts"):
            rows = kind.verdicts(results, model)
        else:
            tests = (test for test in kind.tests(results) if test.is_played(results, model))
            rows = (judge(results, model, test) for test in tests)
        yield from (replace(row, question=kind.QUESTION) for row in rows)


def _doubt(study: Study, doubters: list[Experiment], row: Verdict) -> str | None:
    """What one of the experiments that bear on a row has found against its runs."""
    doubts = (
        doubt
        for source in row.sources
        for experiment in doubters
        for doubt in experiment.doubts(study, row.model, source.cell)
    )
    return next(doubts, None)

"""Work a whole study out again from its record, and say where the stored files differ."""

import multiprocessing
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache, partial
from pathlib import Path

import polars as pl

from silica.analysis.verdicts.stored import verdicts_text
from silica.core.errors import SilicaError
from silica.core.processes import collect_seldom
from silica.provenance import compare
from silica.provenance.replay import faults_in_run
from silica.record.identity import identities, reworded
from silica.record.manifest import read_manifest, run_files
from silica.record.outcomes import outcomes_of, read_outcomes
from silica.render.deliver import texts_of
from silica.report import notebooks, page, places
from silica.report.card.show import card_files
from silica.report.explorer import outline, site
from silica.report.methods.sections import methods_texts
from silica.report.statistics import stat_tests_text
from silica.study.registration import Target, load_registration, verdict_files
from silica.study.study import Study, Task, load_study

Check = tuple[str, Callable[[], Iterator[str]]]  # what kind of thing it looks at, and how
WORTH_SHARING = 500  # runs
MOST_PROCESSES = 4  # each holds the study's outcomes


def verify(study: Study, checked: Counter[str]) -> Iterator[str]:
    """Yield each fault. `checked` counts what was looked at, and the cells not yet played."""
    checks = list(_checks(study, checked))
    processes = min(os.cpu_count() or 1, MOST_PROCESSES)
    if processes == 1 or sum(task.runs for task in study.tasks.values()) < WORTH_SHARING:
        for check in checks:
            yield from _faults(check, checked)
        return
    # A fork would lack the threads of polars.
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), collect_seldom)
    try:
        for faults, counts in pool.map(partial(_elsewhere, study.name), range(len(checks))):
            checked.update(counts)
            yield from faults
    except BrokenProcessPool:
        raise SilicaError("a check was killed; the machine may be out of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _faults(check: Check, checked: Counter[str]) -> Iterator[str]:
    kind, look = check
    checked[kind] += 1
    try:
        yield from look()
    except (SilicaError, OSError, pl.exceptions.PolarsError) as error:
        yield str(error)


def _elsewhere(study: str, number: int) -> tuple[list[str], Counter[str]]:
    """Make one check in a process of the pool. Return its faults, and what it looked at."""
    checks, checked = _opened(study)
    checked.clear()
    return list(_faults(checks[number], checked)), checked


@cache
def _opened(study: str) -> tuple[list[Check], Counter[str]]:
    checked = Counter[str]()
    return list(_checks(load_study(study), checked)), checked


def _checks(study: Study, checked: Counter[str]) -> Iterator[Check]:
    folders, registration = study.folders, load_registration()
    for task in study.tasks.values():
        if task.manifest.exists():
            yield "cells", partial(_runs, task, checked)
        else:
            checked["cells not played"] += 1
    for part in study.all_parts:
        if folders.outcomes(part).exists():
            yield "outcome files", partial(_part, study, part)
    if (gathered := folders.results / "outcomes.parquet").exists():
        yield "outcome files", partial(_gathered, study, gathered)
    for experiment, path in verdict_files(study).items():
        if path.exists():
            yield "outcome files", partial(_verdicts, study, experiment, path)
    if (tests := folders.results / "stat_tests.csv").exists():
        yield "tables", lambda: compare.texts(tests, stat_tests_text(study))
    for target in registration.targets.values():
        if target.kind == "table" and any(path.exists() for path in target.paths(folders)):
            yield "tables", partial(_target, study, target)
        elif target.paths(folders)[-1].exists() and target.fragment(folders).exists():
            yield "pages", partial(_target, study, target)
    for question in registration.within(study).questions:
        if places.notebook_path(study, question).exists():
            yield "pages", partial(_notebook, study, question)
    if places.report_page(study).exists():
        yield "pages", lambda: _files(page.report_files(study))
    if outline.folder(study).exists():
        yield "pages", partial(_explorer, study)
    if any(path.exists() for path in places.methods_files(study)):
        yield "pages", lambda: _files(methods_texts(study))
    cards = [at(study, m) for at in (places.card_page, places.card_text) for m in study.models]
    if any(path.exists() for path in cards):
        yield "pages", lambda: _files(card_files(study))


def _runs(task: Task, checked: Counter[str]) -> Iterator[str]:
    files = run_files(task)
    wanted = identities(task, (read_manifest(task) or {}).get("weights"))
    if older := reworded(task):
        what = "draws" if "rules" in older else "draws and payoffs"
        checked[f"runs of version 1 checked only for their {what}"] += len(files)
    for number, (path, identity) in enumerate(zip(files, wanted, strict=True)):
        checked["runs"] += 1
        try:
            yield from faults_in_run(task, number, path, identity, checked)
        except SilicaError as error:
            yield str(error)


def _part(study: Study, part: str) -> Iterator[str]:
    path = study.folders.outcomes(part)
    try:
        expected = pl.concat([outcomes_of(task) for task in study.tasks_in(part)])
    except (LookupError, ValueError, TypeError):
        yield f"{path}: its runs are too damaged to be measured"
        return
    yield from compare.frames(path, _read(path), expected)


def _gathered(study: Study, path: Path) -> Iterator[str]:
    return compare.frames(path, _read(path), read_outcomes(study, study.all_parts))


def _verdicts(study: Study, experiment: str, path: Path) -> Iterator[str]:
    return compare.texts(path, verdicts_text(study, experiment))


def _target(study: Study, target: Target) -> Iterator[str]:
    return _files(texts_of(study, target).items())


def _files(expected: Iterable[tuple[Path, str]]) -> Iterator[str]:
    for path, text in expected:
        yield from compare.texts(path, text) if path.exists() else [f"{path} is missing"]


def _notebook(study: Study, question: str) -> Iterator[str]:
    """Run it again, since the report copies its counts. The stored notebook's code is not run."""
    expected = "\n".join(page.shown_in(notebooks.executed(study, question)))
    where = f"{places.notebook_path(study, question)}, as shown"
    return compare.lines(where, page.chapter(study, question), expected)


def _explorer(study: Study) -> Iterator[str]:
    faults: list[str] = []

    def check(path: Path, content: bytes) -> None:
        if not path.exists() or path.read_bytes() != content:
            faults.extend(_files([(path, content.decode())]))

    site.lay_out(study, check)
    yield from faults


def _read(path: Path) -> pl.DataFrame:
    try:
        return pl.read_parquet(path, glob=False)
    except pl.exceptions.PolarsError as error:
        raise SilicaError(f"{path} is not readable ({error}); delete it to rebuild it") from None

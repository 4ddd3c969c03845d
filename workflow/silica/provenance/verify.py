"""Work a whole study out again from its record, and say where the stored files differ."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from silica.analysis.verdicts.stored import verdicts_text
from silica.core.errors import SilicaError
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
from silica.study.study import Study, Task

Check = Callable[[], Iterator[str]]


def verify(study: Study, checked: Counter[str]) -> Iterator[str]:
    """Yield each fault. `checked` counts what was looked at, and the cells not yet played."""
    with ThreadPoolExecutor(1) as aside:
        for kind, check in _checks(study, checked, aside):
            checked[kind] += 1
            try:
                yield from check()
            except (SilicaError, OSError, pl.exceptions.PolarsError) as error:
                yield str(error)


def _checks(study: Study, checked: Counter[str], aside: Executor) -> Iterator[tuple[str, Check]]:
    folders, registration = study.folders, load_registration()
    # A notebook runs in a process of its own, so it can use another core during the replays.
    executed = {
        question: aside.submit(notebooks.executed, study, question)
        for question in registration.within(study).questions
        if places.notebook_path(study, question).exists()
    }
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
    for question, book in executed.items():
        yield "pages", partial(_notebook, study, question, book)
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


def _notebook(study: Study, question: str, book: Future[Any]) -> Iterator[str]:
    """Run it again, since the report copies its counts. The stored notebook's code is not run."""
    expected = "\n".join(page.shown_in(book.result()))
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

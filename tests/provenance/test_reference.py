"""The shipped records still fit today's code, and the manual says what they hold."""

import contextlib
from collections import Counter
from functools import partial

import pytest

from silica.core.files import checksum
from silica.core.paths import HOME
from silica.experiments.people.worth import rounded
from silica.provenance.restore import restore
from silica.provenance.verify import verify
from silica.record.manifest import is_current
from silica.record.outcomes import aggregate
from silica.render.deliver import deliver
from silica.render.table import shown
from silica.study.study import load_study
from support.custom_work import rows_of

ARCHIVE, PEOPLE = (HOME / f"data/{name}.crate.zip" for name in ("reference", "people"))


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("reference")):
        restore(ARCHIVE)
        study = load_study("reference")
        for part in study.all_parts:
            aggregate(study, part)
        yield study


@pytest.mark.parametrize("archive", [ARCHIVE, PEOPLE], ids=lambda path: path.name)
def test_an_archive_is_small_and_matches_its_checksum(archive):
    assert archive.stat().st_size <= 15 * 10**6
    assert archive.with_name(f"{archive.name}.sha256").read_text().split()[0] == checksum(archive)


def test_every_run_replays(reference):
    checked = Counter()
    assert list(verify(reference, checked)) == []
    assert checked["runs"] == sum(task.runs for task in reference.tasks.values())


def test_the_manual_s_page_is_generated_from_the_record(reference):
    deliver(reference, "findings")
    made = reference.folders.reports / "tables/findings.md"
    assert (HOME / "docs/reference/findings.md").read_bytes() == made.read_bytes()


def test_the_record_against_people_replays_and_gives_the_manual_s_figures(workdir):
    restore(PEOPLE)
    study = load_study("people")
    assert list(verify(study, Counter())) == []
    for part in study.all_parts:
        aggregate(study, part)
    page = (HOME / "docs/methods/people.md").read_text(encoding="utf-8")
    for table, key, written, rules in [
        ("table_prediction", "log_loss", partial(shown, form=".3f"), ["Base rate"]),
        ("table_worth", "worth", rounded, ["Coin"]),
        ("table_effects", "slope", shown, []),
    ]:
        rows = [r for r in rows_of(study, table) if r[key] and r.get("temperature") != "1"]
        for name in [*study.models, *rules]:
            figures = [
                written(float(row[key])) + "†" * (row.get(f"{key}_low_legal_mass") == "true")
                for row in rows
                if name in row.values()
            ]
            assert f"| {name} | {' | '.join(figures)} |\n" in page


def test_the_record_takes_the_place_of_the_release_s_where_that_no_longer_holds(workdir):
    restore(HOME / "tests/stored/reference-0.1.0.crate.zip")
    before = {path.name for path in workdir.rglob("runs/**/*.parquet")}
    restore(ARCHIVE)
    study = load_study("reference")
    assert all(is_current(task, None) for task in study.tasks.values())
    assert all(path.is_file() for path in study.experiments["diffusion"].stored(study))
    assert before < {path.name for path in workdir.rglob("runs/**/*.parquet")}

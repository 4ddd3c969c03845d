"""The shipped record still fits today's code, and the manual says what it holds."""

import contextlib
import random
from collections import Counter
from functools import partial
from pathlib import Path

import pytest

from silica.analysis.verdicts.stored import verdicts_text
from silica.core.files import checksum
from silica.core.paths import HOME
from silica.experiments.people.worth import rounded
from silica.games.rehearsal import rehearse
from silica.pipeline.reporting import verdict_inputs
from silica.provenance.restore import restore
from silica.provenance.verify import verify
from silica.record.manifest import is_current
from silica.record.outcomes import aggregate
from silica.render.deliver import deliver
from silica.render.table import shown
from silica.study.study import load_study
from support.custom_work import rows_of

ARCHIVE = HOME / "data/reference.crate.zip"


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("reference")):
        restore(ARCHIVE)
        study = load_study("reference")
        for part in study.all_parts:
            aggregate(study, part)
        yield study


def test_the_archive_is_small_and_matches_its_checksum():
    assert ARCHIVE.stat().st_size <= 20 * 10**6
    assert ARCHIVE.with_name(f"{ARCHIVE.name}.sha256").read_text().split()[0] == checksum(ARCHIVE)


def test_every_run_replays(reference):
    checked = Counter()
    assert list(verify(reference, checked)) == []
    assert checked["runs"] == sum(task.runs for task in reference.tasks.values())


def test_simple_learners_can_form_a_convention_at_the_study_s_size(reference):
    game, chance = reference.cells["naming.baseline"].game, random.Random(1)

    def own_or_partner_s(decision):
        return chance.choice(decision.view[-1] if decision.view else decision.options)

    runs = (list(rehearse(game, run, own_or_partner_s)) for run in range(20))
    assert sum(game.outcomes(run)["convention"] for run in runs) >= 19


def test_every_diffusion_comparison_is_tested(reference):
    rows = rows_of(reference, "diffusion_claims")
    assert len(rows) == 10 and {row["verdict"] for row in rows} <= {"yes", "no", "unclear"}


@pytest.mark.parametrize("experiment", ["people", "diffusion", "audits/paraphrase"])
def test_verdicts_read_only_the_outcomes_that_their_job_waits_for(reference, tmp_path, experiment):
    waited_for = set(map(Path, verdict_inputs(reference, experiment)))
    others = {reference.folders.outcomes(part) for part in reference.all_parts} - waited_for
    for path in others:
        path.rename(tmp_path / path.name)
    try:
        assert '"verdict"' in verdicts_text(load_study("reference"), experiment)
    finally:
        for path in others:
            (tmp_path / path.name).rename(path)


def test_the_manual_s_page_is_generated_from_the_record(reference):
    deliver(reference, "findings")
    made = reference.folders.reports / "tables/findings.md"
    assert (HOME / "docs/reference/findings.md").read_bytes() == made.read_bytes()


def test_the_manual_s_figures_against_people_come_from_the_record(reference):
    page = (HOME / "docs/methods/people.md").read_text(encoding="utf-8")
    for table, key, written, rules in [
        ("table_prediction", "log_loss", partial(shown, form=".3f"), ["Base rate"]),
        ("table_worth", "worth", rounded, ["Coin"]),
        ("table_effects", "slope", shown, []),
    ]:
        rows = [r for r in rows_of(reference, table) if r[key] and r.get("temperature") != "1"]
        for name in [*reference.models, *rules]:
            figures = [
                written(float(row[key])) + "†" * (row.get(f"{key}_low_legal_mass") == "true")
                for row in rows
                if name in row.values()
            ]
            assert f"| {name} | {' | '.join(figures)} |\n" in page.replace("| not asked ", "")


def test_the_record_takes_the_place_of_the_release_s_where_that_no_longer_holds(workdir):
    restore(HOME / "tests/stored/reference-0.1.0.crate.zip")
    before = {path.name for path in workdir.rglob("runs/**/*.parquet")}
    restore(ARCHIVE)
    study = load_study("reference")
    assert all(is_current(task, None) for task in study.tasks.values())
    assert all(path.is_file() for path in study.experiments["diffusion"].stored(study))
    assert before < {path.name for path in workdir.rglob("runs/**/*.parquet")}

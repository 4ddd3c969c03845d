"""Archives and a study folder from the release rebuild, and no run is played or changed."""

import re
from pathlib import Path

import pytest

import silica as package

from . import internals
from .common import STORED, silica
from .tables import (
    RECORDS,
    STAT_TESTS,
    build_tables,
    differences,
    lay_out,
    open_record,
    released,
    written,
)

RUN = ("run", "--cores", "1", "--quiet", "rules", "--config", "inference=false")


@pytest.fixture
def empty(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def record():
    return {path: path.read_bytes() for path in Path().glob("results/*/runs/*/*/**/*.*")}


def faults(study, tables):
    old = released(study)
    # The contrasts of a folder's own cells may follow the paper's.
    return [
        fault
        for name, text in tables.items()
        for fault in differences(name, text, old[name], may_grow=name == STAT_TESTS)
    ]


@pytest.mark.parametrize("study", RECORDS)
def test_a_stored_record_rebuilds(empty, study):
    open_record(study)
    before, targets = record(), RECORDS[study][1]
    jobs = set(re.findall(r"^(\w+) +\d+$", silica(*RUN, "--dry-run", "all"), re.M))
    assert jobs >= {"all", *targets}
    assert jobs.isdisjoint({"simulate", "download_model", "embed_messages"})
    silica(*RUN, "--", *targets)
    assert faults(study, {name: written(study, name) for name in targets}) == []
    assert faults(study, build_tables(study, released(study))) == []
    assert "no faults" in silica("verify")
    assert before and record() == before


@pytest.mark.parametrize("name", ["talk-folder-0.1.0.tar.xz", "talk-0.1.0.crate.zip"])
def test_a_frozen_study_with_a_population_and_talk_opens_whole(empty, name):
    lay_out(STORED / name)
    before = record()
    assert internals.changes(internals.load_study("talk")) == []
    silica(*RUN, "--", "gather_outcomes", "table_3", "own_seats", "table_prediction")
    assert faults("talk", {"table_3": written("talk", "table_3")}) == []
    assert "no faults" in silica("verify")
    silica("export", "--format", "csv")
    rows = package.load().decisions(cell="dilemma.town_talks").collect()
    assert rows["persona"].null_count() == 0 and rows["text"].str.len_chars().sum() > 0
    assert before and record() == before


@pytest.mark.slow
def test_the_whole_report_of_the_stored_folder_rebuilds(empty):
    open_record("guessing")
    before = record()
    silica(*RUN, "--", "all")
    tables = {name: written("guessing", name) for name in released("guessing")}
    assert faults("guessing", tables) == []
    assert "Guesses fall" in Path("reports/guessing/index.html").read_text(encoding="utf-8")
    assert "no faults" in silica("verify")
    assert record() == before

"""A study folder and its archive, which release 0.1.0 made against a mock server.

The study `served` is whole. It holds lost talk, a draft that counted as a choice, and a "17.0" that
did not. The study `stopped` has half of its replies in a journal.
"""

import re
import tarfile
from base64 import b64decode
from collections import Counter
from pathlib import Path

import polars as pl
import pytest

from silica.core.errors import SilicaError
from silica.core.paths import HOME
from silica.provenance.archive import pack, unpack
from silica.provenance.verify import verify
from silica.record.manifest import is_stale
from silica.record.outcomes import aggregate
from silica.record.served import departures
from silica.report.explorer.site import write_explorer
from silica.study.study import load_study
from support.commands import run
from support.servers import played

TABLE = Path("reports/served/tables/table_s1.csv")


@pytest.fixture
def folder(workdir, mock):
    with tarfile.open(HOME / "tests/stored/endpoint-0.1.0.tar.xz") as stored:
        stored.extractall(filter="data")
    point_at(mock)


def point_at(mock):
    for path in Path("config/studies").iterdir():
        path.write_text(re.sub(r"http://\S+", mock.url, path.read_text()))


def with_keys(name, keys):
    path = Path(f"config/studies/{name}.yaml")
    path.write_text(path.read_text().replace("  served_as:", f"  {keys}\n  served_as:"))
    return load_study(name)


def counts(table):
    (row,) = pl.read_csv(table).select("cells", "runs", "calls", "invalid", "cut_short").rows()
    return row


@pytest.mark.parametrize("kind", ["folder", "archive"])
def test_it_opens_whole_and_no_server_is_contacted(folder, mock, monkeypatch, kind):
    released = counts(TABLE)
    TABLE.unlink()
    if kind == "archive":
        unpack(Path("reports/served/served.crate.zip"), Path("review"))
        monkeypatch.chdir("review")
        point_at(mock)
    study = load_study("served")
    assert not any(map(is_stale, study.tasks.values()))
    for words in (["run", "table_s1", "--cores", 1], ["doctor"], ["plan"]):
        result = run("silica", *words)
        assert result.returncode == 0, result.stdout
    assert counts(TABLE) == released
    assert list(verify(study, checked := Counter())) == []
    assert checked["runs"] == 5
    assert [count for what, count in checked.items() if "0.1.0" in what] == [1]
    assert (mock.listings, mock.trials, mock.bodies) == (0, [], [])
    assert ["sent no `top_k`" in found.actual for found in departures(study)] == [True]


@pytest.mark.parametrize(
    ("keys", "requests", "top_k"), [("accept: [samplers]", 6, None), ("revision: plain", 12, 0)]
)
def test_nothing_is_spent_on_an_unfinished_study_before_its_user_chooses(
    folder, mock, keys, requests, top_k
):
    result = run("silica", "run", "table_s1", "--cores", 1, "--config", "study=stopped")
    assert (result.returncode, mock.trials, mock.bodies) == (1, [], [])
    assert re.search(r"own samplers.*`revision`.*`accept: \[samplers\]`", result.stdout)
    assert played(with_keys("stopped", keys).task("Served", "dilemma.baseline")).height == 12
    assert [body.get("top_k") for body in mock.bodies] == [top_k] * requests


def test_text_that_the_release_copied_from_request_is_archived_only_with_leave(folder):
    with pytest.raises(SilicaError, match=r"into its run files.*stored_request") as raised:
        pack(load_study("served"))
    assert "made-up-account" not in str(raised.value)
    pack(with_keys("served", "accept: [stored_request]"))
    assert unpack(Path("reports/served/served.crate.zip"), Path("review"))["runs"] == 5


def test_the_explorer_holds_those_runs_without_that_text(folder):
    study = load_study("served")
    for part in study.all_parts:
        aggregate(study, part)
    write_explorer(study)
    scripts = "".join(p.read_text() for p in Path("reports/served/explorer/data").iterdir())
    shown = re.findall(r'name:"([^"]+)",parquet:"([^"]+)"', scripts)
    assert len(shown) == 5 and "made-up-account" not in scripts
    for name, content in shown:
        (stored,) = Path("results/served/runs").rglob(name)
        assert b"made-up-account" in stored.read_bytes()
        assert b"made-up-account" not in b64decode(content)
        assert pl.read_parquet(b64decode(content)).equals(pl.read_parquet(stored))

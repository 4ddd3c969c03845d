"""`silica verify`, `show` and `unpack`, on a scripted record and on a stored one."""

import json
import re
import zipfile
from collections import Counter
from pathlib import Path

import polars as pl
import pytest

from silica.core.errors import SilicaError
from silica.provenance.archive import unpack
from silica.provenance.show import printable, transcript
from silica.provenance.verify import verify
from silica.record.manifest import run_files
from silica.record.outcomes import decisions_in
from silica.record.runs import SCHEMA, read_run
from silica.record.set_aside import set_aside
from silica.render.deliver import deliver
from silica.simulation.recording import context_of
from silica.study.study import load_study
from support.commands import run
from support.scripted import play_study, write_study

STORED = Path(__file__).parents[1] / "stored" / "format-1.crate.zip"


@pytest.fixture
def study(workdir):
    cells = ["dilemma.baseline", "dilemma.tit_for_tat", "dilemma.roth_erev", "recognition.naming"]
    study = play_study(write_study(cells=cells, runs={"repeated": 3, "classical": 3}))
    deliver(study, "table_3")
    return study


def faults(study):
    return list(verify(study, Counter()))


def alter(path, row, column, change):
    frame, metadata = pl.read_parquet(path), pl.read_parquet_metadata(path)
    values = frame[column].to_list()
    values[row] = change(values[row])
    altered = frame.with_columns(pl.Series(column, values, frame.schema[column]))
    altered.write_parquet(path, metadata={"silica": metadata["silica"]})


def test_a_whole_record_passes(study):
    result = run("silica", "verify", "--study", "scripted")
    assert result.returncode == 0
    assert "4 cells, 12 runs, 4 outcome files, 1 tables; no faults" in result.stdout


@pytest.mark.parametrize(
    ("column", "change"),
    [
        ("action", lambda action: 1 - action),
        ("payoff", lambda payoff: payoff + 1),
        ("user", lambda user: user + " Please."),
        ("legal_mass", lambda mass: mass - 0.01),
        ("probabilities", lambda _: [0.5001, 0.4999]),
        ("probabilities", lambda _: [0.0, 0.0]),
        ("probabilities", lambda _: None),
    ],
)
def test_an_altered_decision_is_reported_with_its_file_and_row(study, column, change):
    path = run_files(study.task("Scripted", "dilemma.baseline"))[1]
    alter(path, 7, column, change)
    assert faults(study)[0].startswith(f"{path}, row 7: ")


def test_several_processes_find_and_count_what_one_does(study, monkeypatch):
    alter(run_files(study.task("Scripted", "dilemma.baseline"))[1], 7, "payoff", lambda p: p + 1)
    Path("reports/scripted/tables/table_3.md").write_text("altered")
    expected = list(verify(study, alone := Counter()))
    monkeypatch.setattr("silica.provenance.verify.WORTH_SHARING", 0)
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    monkeypatch.setattr("silica.provenance.verify._faults", None)  # so none can run in this one
    assert list(verify(study, shared := Counter())) == expected
    assert shared == alone
    assert "row 7" in expected[0] and "table_3.md" in expected[-1]


def test_an_altered_outcome_or_table_is_reported(study):
    table = Path("reports/scripted/tables/table_3.md")
    lines = table.read_text().splitlines()
    number = next(n for n, line in enumerate(lines) if "Scripted" in line)
    lines[number] = lines[number].replace("0.", "1.", 1)
    table.write_text("\n".join(lines))
    (fault,) = faults(study)
    assert fault.startswith(f"{table}, line {number + 1}: ")
    path = study.folders.outcomes("dilemma.opponent")
    alter(path, 2, "value", lambda value: value + 0.25)
    assert faults(study)[0].startswith(f"{path}, row 2: `value`")


def test_a_lost_or_torn_run_is_reported(study):
    first, second, _ = run_files(study.task("Scripted", "dilemma.baseline"))
    first.unlink()
    second.write_bytes(second.read_bytes()[:500])
    result = run("silica", "verify", "--study", "scripted")
    assert result.returncode == 1
    assert f"FAULT {first} is not a readable run" in result.stdout
    assert f"FAULT {second} is not a readable run" in result.stdout


@pytest.mark.parametrize("key", ["plan", "weights", "files"])
def test_a_manifest_without_a_key_is_named(study, key):
    task = study.task("Scripted", "dilemma.baseline")
    manifest = json.loads(task.manifest.read_text())
    task.manifest.write_text(json.dumps({k: v for k, v in manifest.items() if k != key}))
    assert faults(study)[0].startswith(f"{task.folder} does not hold the runs")
    assert set_aside(study) == []


@pytest.mark.parametrize("key", ["format_version", "run", "seconds", "rules"])
def test_a_run_without_a_key_is_named(study, key):
    path = run_files(study.task("Scripted", "dilemma.baseline"))[0]
    frame, provenance = read_run(path)
    del provenance[key]
    frame.write_parquet(path, metadata={"silica": json.dumps(provenance)})
    assert re.match(f"{path} is not a readable run .*{key}", faults(study)[0])


def test_show_prints_a_run_and_what_is_behind_a_target(study):
    shown = run(
        "silica", "show", "Scripted", "dilemma.tit_for_tat", 2, "--study", "scripted"
    ).stdout
    assert "dilemma.tit_for_tat, run 2" in shown
    assert "[1] player 1 (tit_for_tat): 1; payoff" in shown
    assert "drawn from cooperate 0.50, defect 0.50" in shown
    behind = run("silica", "show", "table_3", "--study", "scripted").stdout
    for expected in ("10.17605/OSF.IO/AFSDU", "simulate → aggregate → table_3", "Mengel"):
        assert expected in behind
    assert "Scripted dilemma.baseline, 3 of 3 runs" in behind
    assert printable("a\x1b[2Jb\n") == "a\\x1b[2Jb\n"


def test_a_record_of_format_1_still_opens(tmp_path, monkeypatch):
    assert unpack(STORED, tmp_path / "stored")["format_version"] == 1
    monkeypatch.chdir(tmp_path / "stored")
    study = load_study("stored")
    for task in study.tasks.values():
        for path in task.folder.glob("*.parquet"):
            frame, provenance = read_run(path)
            assert frame.schema == SCHEMA
            assert context_of(frame.row(0, named=True), provenance).startswith("<|im_start|>")
            assert task.cell.game.primary in task.cell.game.outcomes(decisions_in(frame))
            assert len(list(transcript(path, prompts=False))) > frame.height
    checked = Counter()
    assert list(verify(study, checked)) == []
    assert checked["runs"] == 4


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("config/cells.yaml", "cells: []", "does not match its checksum"),
        ("SHA256SUMS", "0  ../outside.yaml\n", "does not belong in a record"),
        ("SHA256SUMS", "0  workflow/notebooks/rq1.ipynb\n", "does not belong in a record"),
        ("provenance.json", json.dumps({"format_version": 99, "silica": "9"}), "upgrade"),
        ("provenance.json", '{"format_version": 1, "silica": "1", "study": "s"}', "runs: this key"),
        ("provenance.json", '{"format_version": "new", "silica": "1"}', "format_version: should"),
        ("provenance.json", "[]", "expected lines"),
    ],
)
def test_a_wrong_archive_leaves_nothing_behind(tmp_path, name, content, expected):
    path = tmp_path / "wrong.zip"
    with zipfile.ZipFile(STORED) as source, zipfile.ZipFile(path, "w") as target:
        for member in source.namelist():
            target.writestr(member, content if member == name else source.read(member))
    with pytest.raises(SilicaError, match=expected):
        unpack(path, tmp_path / "review")
    path.write_bytes(STORED.read_bytes()[:-100])
    with pytest.raises(SilicaError, match="not a whole archive"):
        unpack(path, tmp_path / "review")
    assert list(tmp_path.iterdir()) == [path]

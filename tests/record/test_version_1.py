"""A study of version 1 is read as it is stored, and plays nothing until it is upgraded."""

from collections import Counter
from pathlib import Path

import polars as pl
import pytest

from golden.tables import FOLDER, REFERENCE, lay_out
from silica.provenance.replay import faults_in_run
from silica.provenance.verify import verify
from silica.record.identity import identities, reworded
from silica.record.manifest import is_stale, read_manifest, run_files
from silica.record.outcomes import aggregate
from silica.simulation.store import complete
from silica.study.study import load_study
from silica.tidy.export import export
from support.commands import run
from support.scripted import Scripted, at_random, write_study

pytestmark = pytest.mark.usefixtures("workdir")
STUDY = Path("config/studies/guessing.yaml")


def edited(old, new):
    assert old in STUDY.read_text()
    STUDY.write_text(STUDY.read_text().replace(old, new))
    return load_study("guessing")


def runs():
    return {path.name: path.read_bytes() for path in Path().glob("results/*/runs/**/*.parquet")}


def play_stale(study):
    tasks = [task for task in study.tasks.values() if is_stale(task)]
    weights = {task: read_manifest(task)["weights"] for task in tasks}
    return {t.cell.name: complete(t, Scripted(t, at_random), weights[t]) for t in tasks}


def test_a_file_with_no_version_is_the_current_one():
    study = write_study()
    assert study.config.version == 2 and not study.is_version_1


def test_every_stored_run_is_exported_and_verified():
    lay_out(FOLDER)
    study, counts = load_study("guessing"), Counter()
    assert any(map(reworded, study.tasks.values()))
    export(study, Path("out"), ["parquet"], prompts=True)
    exported = pl.read_parquet("out/decisions.parquet")
    assert exported.n_unique(["model", "cell", "run"]) == len(runs())
    for part in study.all_parts:
        aggregate(study, part)
    assert list(verify(study, counts)) == []
    assert counts["runs"] == len(runs())


@pytest.mark.parametrize("cell", ["dilemma.moralised", "diffusion.*"])
def test_an_altered_action_is_found_without_the_old_wording(cell):
    lay_out(REFERENCE)
    task = next(t for t in load_study("reference").tasks.values() if t.cell.is_among(cell))
    path, identity = run_files(task)[0], identities(task, read_manifest(task)["weights"])[0]
    assert reworded(task) and list(faults_in_run(task, 0, path, identity)) == []
    stored, metadata = pl.read_parquet(path), pl.read_parquet_metadata(path)["silica"]
    flipped = pl.when(pl.col("index") == 0).then(1 - pl.col("action")).otherwise("action")
    stored.with_columns(action=flipped).write_parquet(path, metadata={"silica": metadata})
    (fault,) = faults_in_run(task, 0, path, identity)
    assert "row 0" in fault


def test_a_new_run_gets_one_refusal_that_names_the_upgrade():
    lay_out(FOLDER)
    before = runs()
    edited("version: 1", "version: 1\nseed: 99")
    done = run("silica", "run", "--cores", 1)
    assert done.returncode == 1 and done.stdout.count("write `version: 2`") == 1
    assert "Traceback" not in done.stdout
    assert runs() == before and not any(Path().glob("data/models/*/*.gguf"))


def test_an_upgrade_plays_only_reworded_cells_and_going_back_restores_them():
    lay_out(FOLDER)
    before, old = runs(), load_study("guessing")
    differing = {task.cell.name for task in old.tasks.values() if reworded(task)}
    played = play_stale(edited("version: 1", "version: 2"))
    assert set(played) == differing < set(old.cells) and all(played.values())
    assert before.items() < runs().items()
    assert not any(play_stale(back := edited("version: 2", "version: 1")).values())
    assert {path.name for task in back.tasks.values() for path in run_files(task)} == set(before)

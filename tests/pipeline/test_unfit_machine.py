"""A full disk, a read-only folder, a narrow locale, and what a killed job leaves behind."""

import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

from silica.core.errors import SilicaError
from silica.core.paths import HOME
from silica.pipeline import planning
from silica.project import launch
from support.commands import run
from support.scripted import play_study, write_study

CONFIG = {"study": "scripted", "inference": False}
TABLE = ("table_3", "--cores", "1", "--config", "study=scripted", "inference=false")
SNAKEMAKE = ("snakemake", "-s", HOME / "Snakefile", *TABLE)
NO_BYTECODE = {"PYTHONDONTWRITEBYTECODE": "1"}  # a limit on file sizes would cut it short
ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.fixture
def study(workdir):
    settings = {"cells": ["dilemma.baseline"], "games": {"dilemma": {"rounds": 2}}}
    return play_study(write_study(title="Café", notice="≥ †", runs={"repeated": 3}, **settings))


def unprivileged(program, *words):
    """Root may write anywhere, until it gives that right up."""
    prefix = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command = [*prefix, Path(sys.executable).with_name(program), *words]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("folder", "command"),
    [(".", ("silica", "run", *TABLE)), (".", SNAKEMAKE), ("reports", SNAKEMAKE)],
)
def test_a_read_only_folder_is_named(study, folder, command):
    Path(folder).mkdir(exist_ok=True)
    Path(folder).chmod(0o555)
    done = unprivileged(*command)
    Path(folder).chmod(0o755)
    assert done.returncode == 1
    assert f"{Path(folder).resolve()} is read-only" in done.stderr
    assert 'File "' not in done.stdout + done.stderr


def test_a_full_disk_is_named_before_anything_is_written(study, monkeypatch, capsys):
    full = shutil.disk_usage(".")._replace(free=4096)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: full)
    with pytest.raises(SilicaError, match="is full: 0 MB are free"):
        launch.run(TABLE)
    with pytest.raises(SystemExit):
        planning.open_study(CONFIG, is_main_process=True)
    assert "is full" in capsys.readouterr().err
    assert not Path(".snakemake/silica").exists()


@pytest.mark.parametrize(
    ("step", "file"),
    [
        (("aggregate", "dilemma.baseline"), "results/scripted/outcomes/dilemma.baseline.parquet"),
        (("render", "figure_2"), "reports/scripted/figures/figure_2.pdf"),
    ],
)
def test_a_write_that_fails_midway_names_its_file_and_leaves_no_part(study, step, file):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    done = run("silica", "step", *step, "--study", "scripted", preexec_fn=limit, env=NO_BYTECODE)
    assert f"error: File too large ({file})" in done.stdout
    assert "Traceback" not in done.stdout
    assert not list(Path().rglob("*.partial"))


@pytest.mark.parametrize("words", [("show", "table_3"), ("plan",)])
def test_an_ascii_locale_escapes_what_it_cannot_print(study, words):
    done = run("silica", *words, "--study", "scripted", env=ASCII)
    assert done.returncode == 0, done.stdout
    assert "\\x" in done.stdout


def test_a_name_that_the_locale_cannot_spell_names_the_fix(capsys):
    with pytest.raises(SystemExit), planning.errors_as_messages():
        "café.csv".encode("ascii")
    assert "'caf\\xe9.csv' cannot be written in ascii; set PYTHONUTF8=1" in capsys.readouterr().err


def test_a_config_past_the_limits_is_refused_before_snakemake_reads_it(study):
    Path("config/config.yaml").write_text("study: &a [*a]")
    assert "config/config.yaml, line 1: it expands to more" in run(*SNAKEMAKE).stdout


def test_partial_files_go_unless_their_writer_may_be_alive(study, monkeypatch):
    monkeypatch.setenv("PATH", os.environ["PATH"])  # which opening a study changes
    (task,) = study.tasks.values()
    folders = (task.folder, study.folders.results / "outcomes", study.folders.reports / "tables")
    left = [folder / ".some.file.0123abcd.partial" for folder in folders]
    for path in left:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    for lock, kept in [(planning.STATE / "lock", left), (task.folder / ".lock", left[:1])]:
        with FileLock(lock):
            planning.open_study(CONFIG, is_main_process=True)
        assert [path for path in left if path.exists()] == kept
    planning.open_study(CONFIG, is_main_process=True)
    assert not any(path.exists() for path in left)

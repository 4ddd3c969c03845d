"""A study outside the checkout: init, run, doctor, the module statement and the wheel."""

import os
import re
import subprocess
import sys
import zipfile
from argparse import Namespace
from pathlib import Path

import pytest
from snakemake.cli import parse_args
from snakemake.utils import available_cpu_count
from typer.testing import CliRunner

from silica.cli import app
from silica.cli.options import study_named
from silica.core.errors import SilicaError
from silica.core.paths import HOME
from silica.inference import cuda, installation
from silica.pipeline import preflight
from silica.project import SNAKEFILE, health, launch
from silica.project.folder import create
from support.commands import run
from support.scripted import made_up, write_study

SERVED = {"name": "served", "endpoint": "http://127.0.0.1:1/v1"}  # never contacted


def test_init_writes_a_study_and_says_what_comes_next(workdir, monkeypatch):
    result = CliRunner().invoke(app, ["init", "new/it's mine"])
    assert "cd 'new/it'\"'\"'s mine'\n  silica run" in result.output
    monkeypatch.chdir("new/it's mine")
    study = study_named(None)
    assert (study.name, list(study.models)) == ("first", ["SmolLM2-135M"])
    assert study.config.notice
    assert not study.config.requires_gpu


def test_the_models_suggested_in_the_starter_are_valid(workdir):
    create(workdir)
    path = workdir / "config/studies/first.yaml"
    path.write_text(path.read_text().replace("  # - {", "  - {"))
    assert len(study_named(None).models) == 4


def test_init_overwrites_nothing(workdir):
    (workdir / "README.md").write_text("mine")
    for folder, expected in ((workdir, "is not empty"), (workdir / "README.md", "is a file")):
        with pytest.raises(SilicaError, match=expected):
            create(folder)
    with pytest.raises(SilicaError, match="there is no example"):
        create(workdir / "new", "../config")
    assert [path.read_text() for path in workdir.iterdir()] == ["mine"]


@pytest.mark.parametrize("example", sorted(p.parent.name for p in HOME.glob("examples/*/config")))
def test_an_example_is_copied_whole(workdir, example):
    create(workdir, example)
    for path in (HOME / "examples" / example).glob("[acg]*/**/*"):
        if path.is_file() and "__pycache__" not in path.parts:
            copy = workdir / path.relative_to(HOME / "examples" / example)
            assert copy.read_bytes() == path.read_bytes()
    assert (workdir / "config/config.yaml").is_file()


@pytest.mark.parametrize(
    ("typed", "cores", "resources", "targets"),
    [
        ("", "all", set(), []),
        ("-c3 table_3", 3, set(), ["table_3"]),
        ("--jobs 3", None, set(), []),
        ("--resources gpu=4 all", "all", {"gpu=4"}, ["all"]),
        ("--resources licences=2 -- a b", "all", {"licences=2"}, ["a", "b"]),
        ("--profile mine", 7, {"gpu=2"}, []),
        ("--profile profiles/slurm", 1024, set(), []),
    ],
)
def test_the_users_options_win(workdir, typed, cores, resources, targets):
    if "slurm" in typed:
        pytest.importorskip("snakemake_executor_plugin_slurm")
    (workdir / "mine").mkdir()
    (workdir / "mine/config.yaml").write_text("cores: 7\nresources: {gpu: 2}")
    options = parse_args(launch.prepare(typed.split()).arguments)[1]
    assert options.cores == (available_cpu_count() if cores == "all" else cores)
    assert set(options.resources.args) == resources
    assert sorted(options.targets) == targets
    assert str(options.snakefile) == SNAKEFILE
    assert options.nolock  # from the shipped profile


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("--bogus", "unrecognized arguments: --bogus"),
        ("--cores many", "cores"),
        ("--profile nowhere", "no profile.yaml"),
        ("all", "silica init DIR"),
    ],
)
def test_run_explains_a_bad_call(workdir, typed, expected):
    with pytest.raises(SilicaError, match=expected):
        launch.run(typed.split())
    assert not list(workdir.iterdir())


def test_run_passes_every_word_on_and_returns_the_exit_code(workdir, monkeypatch):
    calls = []
    monkeypatch.setattr(launch, "_snakemake", lambda words, *_: calls.append(words) or 3)
    result = CliRunner().invoke(app, ["run", "-p", "--config", "study=demo", "--", "a b"])
    assert result.exit_code == 3
    assert calls[0][2:5] == ["-p", "--config", "study=demo"]
    assert calls[0][-2:] == ["--", "a b"]


def test_run_says_where_the_report_is(workdir, monkeypatch, capsys):
    create(workdir / "there")
    (workdir / "there/reports/first").mkdir(parents=True)
    (workdir / "there/reports/first/index.html").touch()
    monkeypatch.setattr(launch, "_snakemake", lambda *_: 0)
    for words, expected in (([], "The report is there/reports/first/index.html\n"), (["-n"], "")):
        assert launch.run(["--directory", "there", *words]) == 0
        assert capsys.readouterr().err == expected


@pytest.mark.parametrize(("first", "installs"), [(0, 0), (1, 0), (installation.WANTED, 1)])
def test_llama_cpp_is_installed_only_when_the_workflow_asks(monkeypatch, first, installs):
    events, codes = [], [first, 0]
    monkeypatch.setattr(installation, "is_installed", lambda: False)
    monkeypatch.setattr(installation, "install", lambda: events.append("install"))
    monkeypatch.setattr(launch, "_snakemake", lambda *_: events.append("run") or codes.pop(0))
    assert launch.execute(launch.Call([], Namespace(directory=None))) == (0 if installs else first)
    assert events == ["run", *["install", "run"] * installs]


def test_the_workflow_asks_for_llama_cpp_only_if_it_could_then_start(workdir, monkeypatch):
    monkeypatch.setenv(installation.OFFER, "1")
    monkeypatch.setattr(installation, "is_installed", lambda: False)
    monkeypatch.setattr(cuda, "find_driver", lambda: None)
    with pytest.raises(SystemExit) as stop:
        preflight.require(write_study(), [])
    assert stop.value.code == installation.WANTED
    with pytest.raises(SilicaError, match="needs a CUDA GPU"):
        preflight.require(write_study(requires_gpu=True), [])

    asked = []
    monkeypatch.setattr(preflight, "try_out", lambda _, model: asked.append(model.name))
    monkeypatch.setattr(preflight, "self_test", lambda *_, **__: asked.append("llama.cpp"))
    preflight.require(write_study(models=[SERVED], cells=["dilemma.baseline"]), [])
    assert asked == ["served"]


def test_doctor_asks_the_hub_about_open_models_too(workdir, monkeypatch):
    def refuse(weights):
        raise SilicaError(f"cannot reach {weights.repository}")

    write_study(models=[made_up("open")])
    monkeypatch.setattr("silica.inference.hub.check_access", refuse)
    result = CliRunner().invoke(app, ["doctor", "--study", "scripted"])
    assert result.exit_code == 1
    assert re.findall(r"^(\w+) +([^:]+):", result.output, re.M) == [
        *(
            ("ok", subject)
            for subject in ("install", "study", "llama.cpp", "GPU", "memory", "disk")
        ),
        ("FAIL", "model open"),
    ]


def test_doctor_finds_a_damaged_install(workdir, monkeypatch):
    monkeypatch.setattr(health, "HOME", workdir)
    result = CliRunner().invoke(app, ["doctor"])
    assert result.exit_code == 1
    assert result.output.startswith("FAIL  install: Snakefile, ")


@pytest.fixture
def host(workdir):
    """The docs' example of a workflow that imports ours, with config and a rule of its own."""
    create(workdir)
    manual = (HOME / "docs/how-to/installing.md").read_text(encoding="utf-8")
    example = re.search(r"```python\n(.*?)```", manual, re.S)[1]
    own = '\nrule simulate:\n    output: "own.txt"\n    shell: "touch {output}"\n'
    (workdir / "Snakefile").write_text(example + own)
    (workdir / "config/config.yaml").write_text("study: first\nsamples: [a, b]\n")
    return workdir


def test_the_workflow_is_a_module(host):
    result = run("snakemake", "-n", cwd=host)
    assert result.returncode == 0, result.stdout
    jobs = dict(re.findall(r"^(\w+) +(\d+)$", result.stdout, re.M))
    assert (jobs["all"], jobs["silica_simulate"], jobs["silica_table_3"]) == ("1", "3", "1")
    assert study_named(None).name == "first"


def test_a_module_keeps_its_checks_under_other_rule_names(host):
    words = ("--snakefile", "Snakefile", "all", "own.txt", "--config", "inference=false")
    result = run("silica", "run", *words, cwd=host)
    assert result.returncode == 1
    assert "needs a model: SmolLM2-135M " in result.stdout
    assert "Traceback" not in result.stdout
    assert not (host / "data").exists()


@pytest.mark.slow
def test_a_module_refuses_a_prefix(host):
    path = host / "Snakefile"
    path.write_text(path.read_text().replace("    config:", '    prefix: "x"\n    config:'))
    assert "remove `prefix`" in run("snakemake", "-n", cwd=host).stdout


@pytest.mark.slow
@pytest.mark.parametrize("way", ["wheel", "git"])
def test_a_new_environment_gets_to_a_report(workdir, way):
    def call(*command, cwd=workdir):
        bare = os.environ | {"PATH": os.defpath, "PYTHONPATH": ""}
        result = subprocess.run(command, cwd=cwd, env=bare, capture_output=True, text=True)
        assert result.returncode == 0, (result.stdout + result.stderr)[-4000:]
        return result.stdout + result.stderr

    python, silica = workdir / "venv/bin/python", workdir / "venv/bin/silica"
    call(sys.executable, "-m", "venv", "venv")
    source = f"git+{HOME.as_uri()}"
    if way == "wheel":
        call(python, "-m", "pip", "wheel", "--no-deps", HOME)
        (source,) = workdir.glob("*.whl")
        carried = set(zipfile.ZipFile(source).namelist())
        for path in (*HOME.glob("workflow/r*/*"), *HOME.glob("examples/*/config/*.yaml")):
            assert f"silica/bundle/{path.relative_to(HOME)}" in carried
    call(python, "-m", "pip", "install", source)
    call(silica, "init", "study")
    call(silica, "run", "--dry-run", cwd="study")
    call(silica, "run", "table_s4", cwd="study")
    assert not list(workdir.glob("venv/lib/*/site-packages/llama_cpp"))
    assert "before any run" in call(silica, "freeze", cwd="study")
    assert "The report is reports/first/index.html" in call(silica, "run", cwd="study")
    assert "Starter study" in Path("study/reports/first/index.html").read_text(encoding="utf-8")
    assert "decisions.dta" in call(silica, "export", cwd="study")
    call(silica, "run", "methods", cwd="study")
    assert "Nothing has changed" in Path("study/reports/first/methods.md").read_text("utf-8")
    assert "no faults" in call(silica, "verify", cwd="study")
    assert "FAIL" not in call(silica, "doctor", cwd="study")

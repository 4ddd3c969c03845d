"""`silica certify`: from what people type to a study, and from there to a card."""

import re
from math import comb
from pathlib import Path

import pytest
from typer.testing import CliRunner

from silica.cli import app
from silica.core.errors import SilicaError
from silica.experiments.paper.verdicts.mechanisms import YARDSTICK
from silica.project.certify import model_entry, settle_by_trial, study_path, write_study
from silica.record.usage import DEFAULT_CEILING, estimate, used
from silica.report.places import card_needs
from silica.study.study import load_study
from support.commands import SMALL, run
from support.servers import always, completion, passing, reasoning_server

TINY = "cells: [dilemma.baseline]\nruns: {repeated: 3}\ngames: {dilemma: {rounds: 2}}\n"


def cooperating(body):
    """A model that gives the first reply that a prompt offers."""
    offered = re.search(r'\{"action": "\w+"\}', body["messages"][-1]["content"])
    return completion(offered[0] if offered else "Words.", model=None)


@pytest.fixture
def server(workdir, mock):
    mock.models = ["/srv/private/Tiny 1.gguf"]
    always(mock, cooperating)
    return mock


def study_for(model, quick=True, **options):
    entry = model_entry(model, **options)
    path = study_path(entry, quick)
    if not path.exists():
        write_study(path, entry, quick)
    return load_study(path.stem)


def shrink(study):
    """Edit the study's file as a user may."""
    path = Path(f"config/studies/{study.name}.yaml")
    path.write_text(path.read_text().partition("cells:")[0] + TINY)


@pytest.mark.parametrize(
    ("typed", "name", "source", "quantisation"),
    [
        ("owner/Some-7B", "Some-7B", "owner/Some-7B", "BF16"),
        (SMALL, "SmolLM2-135M", SMALL, "BF16"),
        ("Qwen3-32B", "Qwen3-32B", "Qwen/Qwen3-32B", "Q4_K_M"),
        ("https://huggingface.co/Qwen/Qwen3-32B/", "Qwen3-32B", "Qwen/Qwen3-32B", "Q4_K_M"),
        ("owner/r/q4/m-00001-of-00002.gguf", "m", "owner/r/q4/m-00001-of-00002.gguf", None),
        ("https://huggingface.co/owner/r/blob/main/m.gguf", "m", "owner/r/m.gguf", None),
        ("hf.co/owner/r-GGUF:Q8_0", "r-GGUF-Q8_0", "owner/r-GGUF/Q8_0", None),
        ("models/my 'model'.gguf", "my-model-", "HERE/models/my 'model'.gguf", None),
        ("tuned/2024", "2024", "HERE/tuned/2024", "BF16"),
    ],
)
def test_what_people_type_becomes_a_model(workdir, typed, name, source, quantisation):
    (workdir / "tuned/2024").mkdir(parents=True)
    (model,) = study_for(typed).models.values()
    assert (model.name, model.source) == (name, source.replace("HERE", str(workdir)))
    assert model.is_gguf if quantisation is None else model.quantisation == quantisation


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["Qwen3-32b"], "did you mean 'Qwen3-32B'"),
        ([""], "neither a hub id"),
        (["absent.gguf"], "there is no file or folder"),
        (["~models/m.gguf"], "no such home folder"),
        (["a b/c"], "must look like owner/name"),
        (["x" * 5000], "neither a hub id"),
        (["x" * 300], "neither a hub id"),
        (["m.gguf", "--quantisation", "Q8_0"], "remove --quantisation"),
        ([SMALL, "--quantisation", "Q3"], "quantisation: should be"),
        ([SMALL, "--served-as", "m"], "--served-as goes with an endpoint"),
        ([SMALL, "--name", "../up"], "cannot be a folder name"),
        ([SMALL, "--name", "Classical"], "is taken"),
        (["http://me:secret@127.0.0.1/v1"], "would be published"),
    ],
)
def test_a_slip_is_explained_and_leaves_nothing(workdir, words, expected):
    error = CliRunner().invoke(app, ["certify", *words]).exception
    assert isinstance(error, SilicaError)
    assert expected in str(error)
    assert "secret" not in str(error)
    assert not list(workdir.iterdir())


def test_another_model_of_the_same_name_gets_another_study(workdir):
    first, second = study_for("one/Model"), study_for("two/Model")
    assert first.name == "certify-Model-quick" != second.name
    assert [study_for(f"{owner}/Model").name for owner in ("two", "one")] == [
        second.name,
        first.name,
    ]


def test_a_new_study_is_version_2_and_one_written_earlier_goes_on_as_it_is(workdir):
    study = study_for(SMALL)
    assert study.config.version == 2
    path = Path(f"config/studies/{study.name}.yaml")
    path.write_text(earlier := path.read_text().replace("version: 2", "version: 1"))
    result = run("silica", "certify", SMALL, "--quick", "--dry-run")
    assert result.returncode == 0, result.stdout
    assert [file.read_text() for file in path.parent.iterdir()] == [earlier]


@pytest.mark.parametrize(
    "mine",
    [
        "config/studies/certify-Model-quick.yaml",
        "reports/certify-Model-quick/cards/Model.html",
        "results/certify-Model-quick/outcomes.parquet",
    ],
)
def test_a_file_of_the_users_under_the_studys_name_is_left_alone(workdir, mine):
    Path(mine).parent.mkdir(parents=True)
    Path(mine).write_text("mine")
    assert study_for("one/Model").name != "certify-Model-quick"
    assert Path(mine).read_text() == "mine"


def test_neither_a_dangling_link_nor_a_file_that_appears_meanwhile_is_replaced(workdir):
    path = study_path(entry := model_entry("one/Model"), True)
    path.parent.mkdir(parents=True)
    path.symlink_to("on another disk")
    assert study_path(entry, True) != path
    with pytest.raises(FileExistsError):
        write_study(path, entry, True)
    assert path.readlink() == Path("on another disk")


def test_the_full_preset_shows_its_cost_and_sends_nothing_until_the_ceiling_is_raised(server):
    result = run("silica", "certify", server.url)
    needed = estimate(study := load_study("certify-Tiny-1"))
    assert (result.returncode, server.trials, server.bodies) == (1, [], [])
    assert f"inference.max_requests: the study may need {needed:,} requests" in result.stdout
    assert estimate(study_for(server.url)) < DEFAULT_CEILING < needed

    always(server, reasoning_server)
    path = Path(f"config/studies/{study.name}.yaml")
    path.write_text(f"{path.read_text()}inference: {{max_requests: {needed}}}  # my note\n")
    settle_by_trial(path, "Tiny-1")
    assert "# my note" in path.read_text()
    assert used(study).requests == len(server.trials) > 0
    result = run("silica", "certify", server.url, "--dry-run")
    assert f"It may need {estimate(load_study(study.name)):,} requests" in result.stdout
    assert "It cannot play dilemma.temperature_0.3" in result.stdout
    assert used(study).requests == len(server.trials)


def test_a_server_that_lists_rival_tokens_is_scored(server):
    def listing(body):
        reply = passing(body)
        for token in reply["choices"][0].get("logprobs", {}).get("content", ()):
            token["top_logprobs"] = [{"token": text, "logprob": -1} for text in "ab"]
        return reply

    server.in_trials = listing
    study = study_for(server.url)
    settle_by_trial(Path(f"config/studies/{study.name}.yaml"), "Tiny-1")
    assert [model.way for model in load_study(study.name).models.values()] == ["score"]


def test_a_server_of_several_models_needs_one_named(server):
    server.models = ["a", "b"]
    with pytest.raises(SilicaError, match="--served-as one of a, b"):
        model_entry(server.url)
    assert model_entry(server.url, served_as="b")["name"] == "b"


def test_the_presets_play_only_what_the_card_reads(workdir):
    assert YARDSTICK in card_needs()
    read = [*card_needs(), "naming.speaker_hearer"]  # Table 2 reads this one
    quick, full = study_for(SMALL), study_for(SMALL, quick=False)
    assert set(full.cells) == {name for name, c in full.declared.items() if c.matches(*read)}
    assert set(quick.cells) < set(full.cells)
    assert not full.config.games
    assert len(quick.tasks) + len(quick.all_parts) + 4 <= 66  # with the weights' three and the card
    # Every quick contrast could be significant, even as the only one of its family that is.
    runs = {cell: task.runs for (_, cell), task in quick.tasks.items()}
    for game in {cell.game.name for cell in quick.cells.values()}:
        family = [
            n
            for n, c in quick.cells.items()
            if c.matches(f"{game}.representation", f"{game}.design")
        ]
        for cell in family:
            assert len(family) * 2 / comb(runs[cell] + runs[f"{game}.baseline"], runs[cell]) < 0.05


def test_an_endpoint_gets_its_card_and_is_paid_once(server, workdir):
    shrink(study_for(server.url))
    Path("config/config.yaml").write_text("samples: [a]\ninference: false")  # another project's
    (workdir / "llama_cpp.py").write_text("raise ImportError")
    for _ in range(2):
        result = run("silica", "certify", server.url, "--quick", env={"PYTHONPATH": str(workdir)})
        assert result.returncode == 0, result.stdout
        assert [body["model"] for body in server.bodies] == server.models * 12
        assert re.search(r"cooperation rate +no +Its mean was 1.00", result.stdout)
    page = Path(re.search(r"as a page: (.*)", result.stdout)[1]).read_text(encoding="utf-8")
    assert "through an endpoint" in page
    assert "private" not in page
    assert "127.0.0.1" not in page


@pytest.mark.slow
def test_a_real_gguf_gets_its_card(workdir, gguf):
    path = str(gguf(SMALL, "BF16"))
    shrink(study_for(path))
    result = run("silica", "certify", path, "--quick")
    assert result.returncode == 0, result.stdout
    assert "model.gguf · BF16 · replies scored from the logits" in result.stdout
    assert "12 decisions in 3 runs" in " ".join(result.stdout.split())

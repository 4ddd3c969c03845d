"""The cells of one model share its answers within one call of Snakemake."""

import shutil

import pytest

from silica.inference import llama
from silica.record.manifest import run_files
from silica.record.runs import read_run
from silica.simulation import failures, job, sharing
from support.commands import SMALL, build_weights
from support.scripted import write_study

CELLS = ["money_request.baseline", "money_request.temperature_0.3"]
ALIKE = "money_request.c1"  # the same persona, with another story


@pytest.fixture
def play(workdir, gguf, monkeypatch):
    """`play(invocation, cell)` plays it afresh, and gives its distributions and its tokens."""
    study = write_study(
        models=[{"name": "A", "path": str(gguf(SMALL, "Q8_0"))}],
        cells=[*CELLS, ALIKE],
        runs={"one_shot": 1},
        inference={"gpu_layers": 0, "context": 512},
    )
    build_weights(study.models["A"])
    decoded, decode = [], llama.Context.decode

    def counting(context, tokens, *others):
        decoded.extend(tokens)
        decode(context, tokens, *others)

    def played(invocation, cell):
        monkeypatch.setenv(failures.INVOCATION, invocation)
        decoded.clear()
        shutil.rmtree((task := study.task("A", cell)).folder, ignore_errors=True)
        job.simulate(task, 1)
        frame, _ = read_run(run_files(task)[0])
        return frame.select("probabilities", "legal_mass").rows(), len(decoded)

    monkeypatch.setattr(llama.Context, "decode", counting)
    return played


def test_another_temperature_costs_no_token_and_changes_no_bit(play):
    warm, cost = play("first", CELLS[0])
    cold, more = play("first", CELLS[1])
    assert cost > 100
    assert more == 0
    assert cold != warm
    assert play("second", CELLS[1]) == (cold, cost)  # a later call takes nothing from an earlier
    assert play("second", CELLS[0]) == (warm, 0)

    for file in sharing.FOLDER.glob("*/*.sqlite"):
        file.write_text("damaged " * 100)
    again, tokens = play("second", CELLS[0])
    assert again == warm
    assert 0 < tokens < 20  # the replies are read again, after the prompt is taken from the shelf


def test_a_prefix_from_another_job_saves_its_tokens_and_changes_no_bit(play):
    alone, cost = play("first", ALIKE)
    play("second", CELLS[0])
    after, fewer = play("second", ALIKE)
    assert after == alone
    assert fewer < cost - 10

    for file in sharing.FOLDER.glob("prefixes/cache.db*"):
        file.unlink()
    (sharing.FOLDER / "prefixes/cache.db").write_text("damaged " * 100)
    assert play("third", ALIKE) == (alone, cost)

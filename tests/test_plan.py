"""What `silica plan` and the progress lines promise, against what then happens."""

import re

import pytest

from conftest import SMALL, run
from scripted import write_study
from silica import forecast, progress
from silica.bench.runner import Indifferent
from silica.games import catalogue
from silica.inference.engine import Engine
from silica.players.model import Decoding, ModelPlayers
from silica.players.runner import play
from silica.prompts.apparatus import Apparatus
from silica.record.store import complete
from silica.study.cells import Cell
from silica.study.size import at_random, most_decisions, rehearse
from silica.study.study import load_study

SMALLER = {
    "naming": {"players": 4, "cap": 30},
    "tipping": {"players": 4, "names": 2, "window": 4, "cap": 6},
    "diffusion": {"rounds": 2},
}
BY_HAND = {"dilemma": 20, "public_goods": 40, "punishment": 160, "trust": 100, "naming": 60}


@pytest.mark.parametrize("name", [*BY_HAND, "ultimatum", "tipping", "diffusion"])
def test_no_run_is_longer_than_the_bound(name):
    game = catalogue()[name](**SMALLER.get(name, {}))
    most = most_decisions(Cell("baseline", "baseline", "", game, Apparatus()))
    lengths = [sum(1 for _ in rehearse(game, run, at_random(run))) for run in range(30)]
    eager = [
        lambda d: max(d.options),
        lambda d: min(d.options) if d.role == "to" else max(d.options),
    ]
    lengths += [sum(1 for _ in rehearse(game, 0, pick)) for pick in eager]
    assert most / 2 < max(lengths) <= most == BY_HAND.get(name, most)


def test_the_papers_plan_needs_no_weights(workdir):
    result = run("silica", "plan", "--study", "paper", env={"HF_HUB_OFFLINE": "1"})
    assert result.returncode == 0, result.stdout
    # 8.2 billion parameters at two bytes each.
    assert re.search(r"Qwen3-8B +84 +967 +[\d,]+ +16\.4 GB +16\.4 GB", result.stdout)
    tasks = load_study("paper").tasks.values()
    assert re.search(rf"All +{len(tasks):,} +{sum(task.runs for task in tasks):,}", result.stdout)
    assert not (workdir / "data").exists()


def test_a_users_own_gguf_is_tried_before_any_job(workdir, gguf):
    mine = {"name": "Mine", "path": str(gguf(SMALL, "Q8_0"))}
    write_study(models=[mine], cells=["dictator.baseline"], inference={"context": 512})
    result = run("silica", "plan", "--study", "scripted", "--threads", 1)
    assert re.search(r"^Mine .* MB +1\.2 GB +\d+ (s|min)", result.stdout, re.M), result.stdout
    assert not (workdir / "data").exists()


def test_the_estimate_counts_the_tokens_that_varied_play_takes(workdir, gguf):
    study = write_study(cells=["dilemma.baseline"], runs={"repeated": 24})
    (task,) = study.tasks.values()
    trial = forecast.Trial(Engine(gguf(SMALL, "Q8_0"), threads=1, context=512))
    assert min(trial.reading, trial.writing) > 0
    trial.reading = 1
    runs = play(task.cell, [(n, n) for n in range(24)], ModelPlayers(Indifferent, Decoding()))
    asked = [Decoding().asks(move.prompt) for played in runs for move in played.moves]
    assert trial.seconds(task) == pytest.approx(trial.engine.tokeniser.tree_size(asked), rel=0.2)


def test_progress_tells_the_time_that_is_left(workdir, monkeypatch, capsys):
    study = write_study(cells=["public_goods.baseline"], runs={"repeated": 2})
    (task,) = study.tasks.values()
    clock = [0]
    monkeypatch.setattr(progress.time, "monotonic", lambda: clock[0])
    shown = progress.Progress(task)

    def answered():
        clock[0] += 1
        shown.answered()

    players = ModelPlayers(Indifferent, Decoding("generate"), answered=answered)
    complete(task, shown.watching(players), "made up", finished=shown.finished)
    # 80 decisions at a second each.
    assert re.findall(r"in (\d+) s; up to (\d+) s", capsys.readouterr().err) == [
        ("31", "49"),
        ("62", "18"),
    ]


def test_runs_can_be_set_for_single_cells(workdir):
    study = write_study(runs={"repeated": 5, "by_cell": {"punishment.*": 2, "*.baseline": 4}})
    runs = {cell: task.runs for (_, cell), task in study.tasks.items()}
    assert (runs["punishment.baseline"], runs["trust.baseline"], runs["dilemma.c3"]) == (2, 4, 5)

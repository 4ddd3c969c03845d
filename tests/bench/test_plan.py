"""What `silica plan` and the progress lines promise, against what then happens."""

import re

import pytest
from typer.testing import CliRunner

from silica.bench import workload
from silica.bench.runner import Indifferent
from silica.bench.selftest import projection, shapes, store
from silica.bench.selftest.launch import Settings
from silica.cli import app
from silica.games.apparatus import Apparatus
from silica.games.catalogue import catalogue
from silica.games.rehearsal import at_random, rehearse
from silica.inference.llama import Model
from silica.inference.tokens import Tokeniser
from silica.simulation import progress
from silica.simulation.model import Decoding, ModelPlayers
from silica.simulation.runner import play
from silica.simulation.store import complete
from silica.study.cells import Cell
from silica.study.study import load_study
from support.commands import SMALL, run
from support.scripted import write_study

SMALLER = {
    "naming": {"players": 4, "cap": 30},
    "tipping": {"players": 4, "names": 2, "window": 4, "cap": 6},
    "diffusion": {"rounds": 2},
}
BY_HAND = {"dilemma": 20, "public_goods": 40, "punishment": 160, "trust": 100, "naming": 60}


@pytest.mark.parametrize("name", [*BY_HAND, "ultimatum", "tipping", "diffusion"])
def test_no_run_is_longer_than_the_bound(name):
    game = catalogue()[name](**SMALLER.get(name, {}))
    most = Cell("baseline", "baseline", "", game, Apparatus()).most_decisions
    lengths = [sum(1 for _ in rehearse(game, run, at_random(run))) for run in range(30)]
    eager = [
        lambda d: max(d.options),
        lambda d: min(d.options) if d.role == "to" else max(d.options),
    ]
    lengths += [sum(1 for _ in rehearse(game, 0, pick)) for pick in eager]
    assert most / 2 < max(lengths) <= most == BY_HAND.get(name, most)


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SILICA_CACHE", str(tmp_path / "cache"))


def hours_of(model, said):
    low, high = re.search(rf"^{model} .* (~?[\d,.]+)–([\d,.]+) h", said, re.M).groups()
    return low.startswith("~"), *(float(end.strip("~").replace(",", "")) for end in (low, high))


def made_up_result(shape, scoring=1.0, writing=1.0, busy=1.0):
    return {
        "format_version": store.FORMAT_VERSION,
        "date": "2000-01-01",
        "shape": shape._asdict(),
        "load_seconds": 0,
        "scoring": {"tokens_per_second": scoring, "busy_share": busy},
        "writing": {"tokens_per_second": writing, "busy_share": busy},
        "machine": {"device": "CPU", "threads": 1},
    }


def test_the_papers_plan_needs_no_weights(workdir, own_cache):
    arguments = "plan", "--study", "paper", "--threads", 1
    result = run("silica", *arguments, env={"HF_HUB_OFFLINE": "1"})
    assert (result.returncode, "cannot start on this machine" in result.stdout) == (1, True)
    # 8.2 billion parameters at two bytes each.
    assert re.search(r"Qwen3-8B +93 +976 +[\d,]+ +16\.4 GB +16\.4 GB", result.stdout)
    tasks = load_study("paper").tasks.values()
    assert re.search(rf"All +{len(tasks):,} +{sum(task.runs for task in tasks):,}", result.stdout)
    scaled, low, high = hours_of("All", result.stdout)
    assert scaled
    assert 0 < 2 * low < high
    assert re.search(r"shape\s+small.*very\s+rough.*--shape \S+ --threads 1", result.stdout, re.S)
    assert not (workdir / "data").exists()


def test_the_plan_rests_on_this_machines_nearest_self_test(workdir, own_cache):
    write_study(models=["Qwen3-8B", "Qwen3-4B"], cells=["naming.baseline"])
    for name, threads, rate in [("Qwen3-8B", 1, 10), ("SmolLM2-135M", 1, 1), ("Qwen3-4B", 2, 1)]:
        store.keep(made_up_result(shapes.named(name), rate), Settings(threads))
    store.keep(made_up_result(shapes.named("Qwen3-4B")) | {"format_version": 0}, Settings(1))
    said = CliRunner().invoke(app, ["plan", "--study", "scripted", "--threads", "1"]).output
    assert re.search(r"shape\s+Qwen3-8B\s+\(2000-01-01\)\.", said)
    (scaled, _, large), (also_scaled, _, small) = (hours_of(f"Qwen3-{n}B", said) for n in (8, 4))
    assert (scaled, also_scaled) == (False, True)
    # 30 runs of 6,000 decisions, each of which adds 45 to 75 tokens, at 10 a second.
    assert 45 <= large * 3600 * 10 / 180_000 <= 75
    assert small / large == pytest.approx(4.0 / 8.2, rel=0.15)


def test_the_device_scales_with_the_weights_and_the_host_with_the_vocabulary():
    tested = shapes.named("Qwen3-8B")
    result = made_up_result(tested, scoring=10, writing=5, busy=0.75)
    size = projection.Size(2 * tested.in_layers, 2 * tested.in_output, 4 * tested.vocabulary)
    seconds = projection.seconds(projection.Work(0, 100, 100), result, size)
    assert seconds == pytest.approx((10 + 20) * (0.75 * 2 + 0.25 * 4))


def test_a_users_own_gguf_is_sized_before_any_job(workdir, gguf, request):
    path = gguf(SMALL, "Q8_0")
    request.getfixturevalue("own_cache")  # only now: the converter is in the shared one
    assert shapes.of_gguf(path)[1:9] == shapes.named("SmolLM2-135M")[1:9]
    store.keep(made_up_result(shapes.SMALL, scoring=1000), Settings(1))
    mine = {"name": "Mine", "path": str(path)}
    write_study(models=[mine], cells=["dictator.baseline"], inference={"context": 512})
    said = CliRunner().invoke(app, ["plan", "--study", "scripted", "--threads", "1"]).output
    assert re.search(r"^Mine .* MB +1\.2 GB +~\d+ (s|min)", said, re.M), said
    assert not (workdir / "data").exists()


@pytest.mark.parametrize("game", ["trust", "public_goods"])
def test_the_estimate_counts_the_tokens_that_varied_play_takes(workdir, gguf, game):
    study = write_study(cells=[f"{game}.baseline"], runs={"repeated": 24})
    (task,) = study.tasks.values()
    tokeniser = Tokeniser(Model(gguf(SMALL, "Q8_0"), vocabulary_only=True))
    runs = play(task.cell, [(n, n) for n in range(24)], ModelPlayers(Indifferent, Decoding()))
    asked = [Decoding().asks(move.prompt) for played in runs for move in played.moves]
    assert workload.work(task, False).read == pytest.approx(tokeniser.tree_size(asked), rel=0.2)


def test_conventions_shorten_only_the_cells_in_which_they_pay(workdir):
    cells = ["naming.baseline", "naming.c3", "tipping.25", "dilemma.baseline"]
    study = write_study(cells=cells, runs={"repeated": 5})
    tasks = {cell: task for (_, cell), task in study.tasks.items()}
    formed, never = ({c: workload.work(tasks[c], on).read for c in cells} for on in (True, False))
    assert [formed[cell] < never[cell] / 3 for cell in cells] == [True, False, True, False]
    assert formed["naming.baseline"] < formed["tipping.25"]
    # With no convention there is nothing to overturn, so tipping ends at the first cap.
    assert never["tipping.25"] == never["naming.baseline"]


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

"""The engine and the main command on a real offload device: see offload/."""

import os
import re
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pytest
import yaml

from silica.core.paths import HOME
from silica.inference import devices, sizing
from silica.inference.engine import Engine
from silica.inference.llama import OutOfMemoryError
from silica.inference.requests import Completion, Conversation, Question
from silica.record.runs import read_run
from silica.simulation.replies import END_OF_STRING, NEVER
from support.commands import SMALL, check_out, run
from support.offload import MIB

pytestmark = pytest.mark.device
JOURNALS = "results/small/runs/*/*/journal-*.log"
QUESTIONS = [
    Question(Conversation("", f"Pick {n}.", '{"n": '), tuple(f"{k}}}" for k in range(40)), 0.7)
    for n in range(7)
]
CAPITAL = Completion(
    Conversation("", "What is the capital of France?", 'The capital is "'),
    END_OF_STRING,
    8,
    0.01,
    0,
)


def in_use():
    return sum(gpu.total - gpu.free for gpu in devices.gpus()) / MIB


def use(path, completions=(CAPITAL,), **settings):
    """Runs in a process that has the device."""
    with Engine(path, threads=1, context=512, **settings) as engine:
        found = engine.about()["engine"] | {"loaded": in_use()}
        found |= {"scores": dict(engine.score(QUESTIONS)), "texts": dict(engine.write(completions))}
        found["working"] = in_use()
    return found | {"closed": in_use()}


@pytest.fixture(scope="module")
def on_the_cpu(gguf):
    return dict(Engine(gguf(SMALL, "BF16"), threads=1, gpu_layers=0).score(QUESTIONS))


def assert_sound(found, on_the_cpu):
    for number, scored in on_the_cpu.items():
        assert found["scores"][number].probabilities == pytest.approx(
            scored.probabilities, abs=0.03
        )
    assert found["texts"][0].text.startswith("Paris")
    assert found["closed"] == 0


@pytest.mark.parametrize(("asked", "chosen"), [("auto", "packed"), ("exact", "exact")])
def test_every_layer_is_on_the_device(gguf, device, on_the_cpu, asked, chosen):
    path = gguf(SMALL, "BF16")
    found = device.call(use, path, schedule=asked)
    assert (found["schedule"], found["gpu_layers"]) == (chosen, 31)
    assert found["device"] == device.address
    assert found["loaded"] > path.stat().st_size / MIB
    assert_sound(found, on_the_cpu)
    # Neither a second lane nor a place to write in may cost as much as the weights.
    assert found["loaded"] < found["working"] < found["loaded"] + 110


@pytest.mark.parametrize("usable", [250, 280], ids=["weights fail", "cache fails"])
def test_a_failed_allocation_is_recovered_from(gguf, start_device, on_the_cpu, capfd, usable):
    device = start_device(1024, usable)
    found = device.call(use, gguf(SMALL, "BF16"))
    assert_sound(found, on_the_cpu)
    # Two layers are 14 MiB, so it has stepped down no further than it had to.
    assert usable - 30 < found["loaded"] <= usable
    asked = re.findall(r"(granted|refused) (\d+), in use (\d+)", device.log)
    assert "refused" in [outcome for outcome, _, _ in asked]
    weights = [(size, used) for outcome, size, used in asked if int(size) > 150 * MIB]
    assert len(weights) > 1
    assert all(used in (size, "0") for size, used in weights)  # nothing is left of the last try
    said = capfd.readouterr().err
    assert "failed to allocate" in said
    assert f"only {found['gpu_layers']} of 31 layers are on RPC0 ({device.address})" in said


def test_headroom_is_left_even_by_long_texts(gguf, start_device, on_the_cpu):
    device, long = start_device(330), CAPITAL._replace(budget=400)
    found = device.call(use, gguf(SMALL, "BF16"), [long] * 12)
    assert_sound(found, on_the_cpu)
    assert len(found["texts"]) == 12
    assert 330 - found["working"] >= sizing.headroom(330 * MIB) / MIB > 20


def test_the_exact_schedule_writes_on_a_device_that_its_weights_fill(
    gguf, start_device, on_the_cpu
):
    long = CAPITAL._replace(budget=400)
    found = start_device(330).call(use, gguf(SMALL, "BF16"), [long] * 3, schedule="exact")
    assert_sound(found, on_the_cpu)
    assert len(found["texts"]) == 3


def test_many_completions_get_a_larger_cache_if_there_is_room(gguf, device):
    completions = [CAPITAL._replace(until=NEVER, budget=2), *[CAPITAL._replace(budget=400)] * 12]
    found = device.call(use, gguf(SMALL, "Q8_0"), completions)
    assert all(found["texts"][number].text.startswith("Paris") for number in range(1, 13))
    assert int(re.findall(r"granted (\d+)", device.log)[-2]) > 12 * 400 * 23_040  # bytes a token


def test_layers_that_the_user_insists_on_are_not_reduced(gguf, start_device):
    with pytest.raises(OutOfMemoryError, match="Free some memory"):
        start_device(1024, 200).call(use, gguf(SMALL, "BF16"), gpu_layers=30)


def test_a_model_that_must_be_whole_is_not_split_with_the_cpu(gguf, start_device):
    with pytest.raises(OutOfMemoryError, match=r"(?s)31 layers .* do not all fit.*gpu_layers"):
        start_device(250).call(use, gguf(SMALL, "BF16"), whole=True)
    found = start_device(250).call(use, gguf(SMALL, "BF16"), whole=True, gpu_layers=10)
    assert found["gpu_layers"] == 10


@pytest.mark.parametrize("sizes", [(1, 1), (1024, 1)], ids=["full", "seems free"])
def test_a_busy_device_does_not_veto_an_idle_one(gguf, start_device, on_the_cpu, sizes):
    idle = start_device(2048).beside(start_device(*sizes))
    found = idle.call(use, gguf(SMALL, "BF16"), whole=True)
    assert (found["gpu_layers"], found["device"]) == (31, idle.address)
    assert_sound(found, on_the_cpu)


def test_a_model_is_spread_over_devices_that_cannot_hold_it_alone(gguf, start_device, on_the_cpu):
    both = start_device(250).beside(start_device(250))
    found = both.call(use, gguf(SMALL, "BF16"), whole=True)
    assert found["gpu_layers"] == 31 and len(found["device"].split(", ")) == 2
    assert_sound(found, on_the_cpu)


def test_no_layers_means_that_the_device_is_left_alone(gguf, device):
    assert device.call(use, gguf(SMALL, "Q8_0"), gpu_layers=0)["device"] == "CPU"
    assert "granted" not in device.log


class MainCommand:
    """`snakemake --cores 1 --resources gpu=1 all`, on a small study that needs a GPU."""

    def __init__(self, folder, weights, **changes):
        self.folder = check_out(folder)
        study = yaml.safe_load((HOME / "config/studies/smoke.yaml").read_text())
        study |= {"requires_gpu": True, "models": [{"name": "Small", "path": str(weights)}]}
        (folder / "config/studies/small.yaml").write_text(yaml.safe_dump(study | changes))
        (folder / "config/config.yaml").write_text("study: small\n")

    def start(self, device, targets=("all",)):
        program = Path(sys.executable).with_name("snakemake")
        with (self.folder / "log").open("a") as log:
            return subprocess.Popen(
                [program, "--cores", "1", "--resources", "gpu=1", *targets],
                cwd=self.folder,
                env=os.environ | device.env,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def wait_for_an_answer(self, process):
        while not any(path.stat().st_size > 100 for path in self.folder.glob(JOURNALS)):
            assert process.poll() is None, self.log
            time.sleep(0.02)

    @property
    def log(self):
        return (self.folder / "log").read_text()[-5000:]


def test_a_model_too_large_for_the_device_stops_the_study_before_its_download(workdir, device):
    models = ["SmolLM2-135M", {"name": "Large", "repository": SMALL, "parameters": 5}]
    command = MainCommand(workdir, None, models=models, diffusion=None)
    assert command.start(device).wait(300) == 1
    assert re.search(r"have 3\.\d GiB to spare, and Large needs 4\.9 GiB", command.log)
    assert "Traceback" not in command.log and not any(workdir.glob("data/models/*/*"))


def test_the_main_command_survives_a_kill_and_a_dead_device(workdir, gguf, start_device):
    cells = ["dilemma.baseline", "naming.baseline"]
    command, device = MainCommand(workdir, gguf(SMALL, "BF16"), cells=cells), start_device()
    manifest = "results/small/runs/Small/dilemma.baseline/manifest.json"
    process = command.start(device, [manifest])
    command.wait_for_an_answer(process)
    device.kill()
    assert process.wait(120) != 0
    said = (workdir / "results/small/logs/simulate/Small/dilemma.baseline.log").read_text()
    assert f"llama.cpp aborted on RPC0 ({device.address})" in said
    assert "Traceback" not in said

    device = start_device()
    process = command.start(device)
    while not any(workdir.glob("results/small/runs/*/*/manifest.json")):
        assert process.poll() is None, command.log
        time.sleep(0.02)
    command.wait_for_an_answer(process)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()

    # Figures and notebooks do not depend on the device, and test_workflow.py builds them.
    tables = ("table_3", "diffusion_table_1", "deviations")
    targets = (*tables, "gather_outcomes", "methods", "explorer")
    assert command.start(device, targets).wait(900) == 0, command.log
    for table in tables:
        assert "Smoke test" in (workdir / f"reports/small/tables/{table}.csv").read_text()
    runs = list(workdir.glob("results/small/runs/Small/*/*.parquet"))
    assert Counter(path.parent.name for path in runs) == {
        "dilemma.baseline": 3,
        "naming.baseline": 3,
        "paraphrase.dilemma": 1,
        "diffusion.attention-SH-OA-wheel-positive": 1,
    }
    for path in runs:
        engine = read_run(path)[1]["engine"]
        assert (engine["gpu_layers"], engine["schedule"]) == (31, "packed")
    verified = run("silica", "verify", "--sample", 10, "--threads", 1, env=device.env)
    assert verified.returncode == 0, verified.stdout
    assert "10 prompts scored again" in verified.stdout
    assert "31 of 31 layers are on RPC0" in verified.stdout

"""What the engine does about GPUs, with the devices made up and the arithmetic on the CPU."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conftest import SMALL
from silica.inference import claim, devices, llama, sizing
from silica.inference import engine as engine_module
from silica.inference.engine import Engine
from silica.inference.llama import BATCH, OutOfMemoryError
from silica.inference.requests import Conversation, Question

QUESTIONS = [
    Question(Conversation("", f"Pick {n}.", '{"n": '), tuple(f"{k}}}" for k in range(40)), 0.7)
    for n in range(7)
]


@pytest.fixture
def gpu(monkeypatch):
    monkeypatch.setattr(devices, "gpus", lambda: [devices.Device(1, "Made-up GPU", 10**9)])


@given(
    least=st.integers(1280, 40_000),
    free=st.integers(0, 10**11),
    per_token=st.integers(10**4, 10**6),
    vocabulary=st.integers(1000, 300_000),
)
def test_rooms_shrink_to_the_least_that_will_do(least, free, per_token, vocabulary):
    rooms = list(sizing.rooms(least, sys.maxsize, free, per_token, vocabulary))
    assert rooms == sorted(set(rooms), reverse=True)
    assert rooms[-1][:2] == (least, BATCH)
    assert rooms[0].cells == least or rooms[0].cells * per_token <= free / 2
    assert all(256 <= room.outputs <= room.batch <= room.cells for room in rooms)
    assert rooms[0].outputs == 256 or 4 * vocabulary * rooms[0].outputs <= sizing.LOGIT_BYTES


def test_the_cache_costs_what_llama_cpp_stores(gguf):
    model = llama.Model(gguf(SMALL, "Q8_0"))
    context, sizes = llama.Context(model, 1, n_ctx=256), []
    for start in (0, 2):
        context.decode([5, 6], [start, start + 1], [range(1)] * 2, [False] * 2)
        sizes.append(context.state_size(0))
    assert (sizes[1] - sizes[0]) / 2 == pytest.approx(sizing.bytes_per_token(model), rel=0.01)


def test_it_shrinks_until_it_fits_and_records_what_it_got(gguf, gpu, monkeypatch, capsys):
    real, tried = llama.Model, []

    def model(path, gpu_layers=0, **more):
        tried.append(gpu_layers)
        if gpu_layers > 25:
            raise OutOfMemoryError("the weights do not fit")
        return real(path, 0, **more)

    def context(*arguments, **settings):
        if tried[-1] > 20 or settings["n_ctx"] > 5000:
            raise OutOfMemoryError("the cache does not fit")
        return llama.Context(*arguments, **settings)

    path = gguf(SMALL, "BF16")
    exact = dict(Engine(path, threads=1, gpu_layers=0, context=512).score(QUESTIONS))
    monkeypatch.setattr(llama, "Model", model)
    monkeypatch.setattr(engine_module, "Context", context)
    monkeypatch.setattr(sizing, "LOGIT_BYTES", 0)
    engine = Engine(path, threads=1, context=512)
    about = engine.about()["engine"]
    assert tried[1:] == [31, 23, 17]
    assert "only 17 of 31 layers" in capsys.readouterr().err
    assert (about["device"], about["gpu_layers"]) == ("Made-up GPU", 17)
    assert (about["schedule"], about["cache_tokens"]) == ("packed", 4096)
    # Many replies' logits do not fit one decode, which llama.cpp would answer by aborting.
    engine._trunks[0].context.outputs = 100
    for number, answer in engine.score(QUESTIONS):
        assert answer.probabilities == pytest.approx(exact[number].probabilities, abs=0.03)
    with pytest.raises(OutOfMemoryError, match="weights do not fit"):
        Engine(path, gpu_layers=30)


HOLDER = """
import os, sys
from silica.inference.claim import own_devices
with own_devices():
    print(os.environ.get("CUDA_VISIBLE_DEVICES"), flush=True)
    sys.stdin.read()
"""


@pytest.mark.parametrize(
    ("jobs", "visible", "expected"),
    [
        (2, "4,7", ["4", "7"]),
        (2, "0,1,2,3", ["0,2", "1,3"]),
        (3, "0,1", ["0", "1", "0"]),
        (1, "0,1", ["0,1"]),
        (2, None, ["GPU-a", "GPU-b"]),
    ],
)
def test_simultaneous_jobs_get_devices_of_their_own(workdir, jobs, visible, expected):
    smi = Path("nvidia-smi")
    smi.write_text("#!/bin/sh\necho GPU-a; echo GPU-b\n")
    smi.chmod(0o755)
    env = {k: v for k, v in os.environ.items() if k != claim.VISIBLE}
    env |= {claim.JOBS: str(jobs), "PATH": str(workdir)} | (
        {claim.VISIBLE: visible} if visible else {}
    )
    holders = []

    def start():
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        holders.append(subprocess.Popen([sys.executable, "-c", HOLDER], env=env, **pipes))
        return holders[-1].stdout.readline().strip()

    try:
        assert [start() for _ in range(jobs)] == expected
        holders[0].kill()
        holders[0].wait()
        assert start() == expected[0]
    finally:
        for holder in holders:
            holder.communicate()

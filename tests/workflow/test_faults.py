"""Whatever interrupts a study, the same command goes on and ends with the same outcomes."""

import contextlib
import errno
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import yaml

from silica.core.paths import HOME
from silica.record.runs import read_run
from silica.simulation.store import complete
from support.commands import SMALL, check_out, run
from support.scripted import Scripted, at_random, write_study

OUTCOMES = "results/smoke/outcomes.parquet"
SHORT = {"cells": ["dilemma.baseline", "dilemma.step_by_step"], "diffusion": None, "audits": {}}
# SIGKILL to all jobs; Ctrl-C; and SIGKILL to Snakemake alone, which leaves its jobs running.
BLOWS = [(os.killpg, signal.SIGKILL), (os.killpg, signal.SIGINT), (os.kill, signal.SIGKILL)]


class Smoke:
    def __init__(self, folder, weights, changes):
        self.folder = check_out(folder)
        study = yaml.safe_load((HOME / "config/studies/smoke.yaml").read_text()) | changes
        study["models"] = [{"name": "SmolLM2-135M", "path": str(weights)}]
        (folder / "config/studies/smoke.yaml").write_text(yaml.safe_dump(study))

    def start(self, *options):
        program = Path(sys.executable).with_name("snakemake")
        command = [program, OUTCOMES, "--config", "study=smoke", *(options or ("--cores", "2"))]
        with (self.folder / "log").open("a") as log:
            return subprocess.Popen(
                command, cwd=self.folder, stdout=log, stderr=log, start_new_session=True
            )

    def finish(self, *options):
        assert self.start(*options).wait() == 0, (self.folder / "log").read_text()[-4000:]
        return (self.folder / OUTCOMES).read_bytes()

    def forget(self):
        shutil.rmtree(self.folder / "results")

    def journalled(self):
        lines = set()
        for path in self.folder.glob("results/smoke/runs/*/*/journal-*.log"):
            with contextlib.suppress(FileNotFoundError):
                lines |= {line for line in path.read_text().split("\n")[:-1] if '"key"' in line}
        return lines

    def wait_for_answers(self, process, count):
        while len(self.journalled()) < count:
            assert process.poll() is None
            time.sleep(0.02)


@pytest.mark.parametrize(
    ("kills", "changes"), [(3, SHORT), pytest.param(20, {}, marks=pytest.mark.slow)]
)
def test_kills_at_random_moments_change_nothing(workdir, gguf, kills, changes):
    smoke, chance = Smoke(workdir, gguf(SMALL, "Q8_0"), changes), random.Random(kills)
    on_one_core = smoke.finish("--cores", "1")
    smoke.forget()
    began = time.monotonic()
    assert smoke.finish() == on_one_core
    unbroken, struck = time.monotonic() - began, 0
    while struck < kills:
        smoke.forget()
        process, began = smoke.start(), time.monotonic()
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(chance.uniform(0.05, 0.95) * unbroken)
            unbroken = time.monotonic() - began  # the machine has become faster
        if process.poll() is None:
            send, number = BLOWS[struck % len(BLOWS)]
            send(process.pid, number)
            struck += 1
            print(f"kill {struck} after {time.monotonic() - began:.1f} s", flush=True)
        process.wait()
        assert smoke.finish() == on_one_core


def test_on_the_packed_schedule_what_is_journalled_stands(workdir, gguf):
    inference = {"threads": 1, "context": 512, "schedule": "packed"}
    changes = SHORT | {"cells": ["dilemma.baseline"], "inference": inference}
    smoke = Smoke(workdir, gguf(SMALL, "Q8_0"), changes | {"games": {"dilemma": {"rounds": 6}}})
    process = smoke.start()
    smoke.wait_for_answers(process, 1)
    os.killpg(process.pid, signal.SIGSTOP)  # or it may finish before the second has started
    second = run("snakemake", OUTCOMES, "--cores", 1, "--config", "study=smoke", cwd=workdir)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    assert "another Snakemake is at work" in second.stdout
    earlier = {tuple(json.loads(line[9:])["answer"][0]) for line in smoke.journalled()}
    assert earlier
    smoke.finish()
    frames = [read_run(path)[0] for path in workdir.glob("results/smoke/runs/*/*/*.parquet")]
    recorded = {tuple(row) for frame in frames for row in frame["probabilities"].to_list()}
    assert earlier <= recorded
    assert f" {len(recorded) - len(earlier)} new answers" in (workdir / "log").read_text()


def test_a_full_disk_keeps_the_finished_runs(workdir, monkeypatch):
    task = write_study(runs={"repeated": 5}).task("Scripted", "dilemma.baseline")
    room, write = iter(range(2)), Path.write_bytes

    def write_until_full(path, content):
        if next(room, None) is None:
            write(path, content[:100])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, content)

    with monkeypatch.context() as patched:
        patched.setattr(Path, "write_bytes", write_until_full)
        with pytest.raises(OSError, match="No space"):
            complete(task, Scripted(task, at_random), "w")
    assert len(list(task.folder.iterdir())) == 2
    assert complete(task, Scripted(task, at_random), "w") == 3


@pytest.mark.slow
def test_outcomes_are_the_same_on_slurm(workdir, gguf):
    conf = Path("/etc/slurm/slurm.conf")
    if not (conf.exists() and "ClusterName=silica\n" in conf.read_text()):
        pytest.skip("the one-node Slurm of docs/how-to/clusters.md is not running")
    smoke = Smoke(workdir, gguf(SMALL, "Q8_0"), {})
    local = smoke.finish()
    smoke.forget()
    # The one-node Slurm keeps no accounts.
    options = ("--slurm-no-account", "--slurm-status-command", "squeue")
    options += ("--slurm-init-seconds-before-status-checks", "5")
    assert smoke.finish("--profile", "profiles/slurm", *options) == local
    assert "submitted with SLURM jobid" in (workdir / "log").read_text()

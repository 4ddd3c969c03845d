"""A job behaves the same in a copy of the warm process as in a process of its own."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest

from silica.core import warm

PROGRAM = """
import os, sys, time
from silica.core import warm

def main():
    sys.stdout.reconfigure(errors="backslashreplace")
    print(os.getppid() == int(os.environ["SERVER"]), flush=True)
    print(os.getcwd(), os.environ.get("WORD"), sys.argv[1:], sys.stdin.read())
    exec(sys.argv[3])

if sys.argv[1] == "serve":
    warm.Server(main, int(sys.argv[2])).serve_forever(0.05)
elif (status := warm.delegate(sys.argv[1:])) is not None:
    sys.exit(status)
else:
    main()
"""
COMMAND = [sys.executable, "-c", PROGRAM]


def soon(holds):
    deadline = time.monotonic() + 30
    while not holds() and time.monotonic() < deadline:
        time.sleep(0.02)
    return holds()


@pytest.fixture
def address(monkeypatch):
    with tempfile.TemporaryDirectory() as folder:  # a socket's path must be short
        monkeypatch.setenv(warm.ADDRESS, f"{folder}/socket")
        yield Path(folder, "socket")


@pytest.fixture
def server(address, monkeypatch):
    command = [*COMMAND, "serve", str(os.getpid())]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        assert soon(address.exists)
        monkeypatch.setenv("SERVER", str(process.pid))
        yield process
        process.kill()


def job(step, code, **more):
    done = subprocess.run(
        [*COMMAND, "step", step, code], input="typed", capture_output=True, text=True, **more
    )
    is_copy, _, printed = done.stdout.partition("\n")
    return is_copy == "True", (done.returncode, printed, done.stderr.splitlines()[-1:])


@pytest.mark.parametrize(
    ("code", "status"),
    [("pass", 0), ("sys.exit()", 0), ("sys.exit(2)", 2), ("sys.exit('why')", 1), ("1 / 0", 1)],
)
def test_a_copy_ends_as_the_job_would(server, tmp_path, monkeypatch, code, status):
    monkeypatch.setenv("WORD", "set after the server started")
    is_copy, found = job("render", code, cwd=tmp_path)
    assert is_copy and found[0] == status and "set after" in found[1]
    server.kill()
    server.wait()
    assert job("render", code, cwd=tmp_path) == (False, found)


def test_only_the_listed_steps_are_copies(server):
    assert (job("quantise", "pass")[0], job("judge", "pass")[0]) == (False, True)


def test_the_warm_process_leaves_llama_cpp_and_the_devices_to_each_copy():
    code = (
        "import sys; from silica.cli import steps; "
        "steps.warm.Server = lambda *_: sys.exit(str('llama_cpp' in sys.modules)); "
        "steps.keep_warm(0)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).stderr == b"False\n"


def test_a_killed_copy_fails_its_job(server):
    status, _, said = job("render", f"os.kill(os.getpid(), {signal.SIGKILL.value})")[1]
    assert status == 1 and "killed" in said[0]


def test_a_killed_job_ends_its_copy(server):
    command = [*COMMAND, "step", "render", "time.sleep(60)"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as client:
        assert client.stdout.readline() == b"True\n"
        (copy,) = psutil.Process(server.pid).children()
        client.kill()
    assert soon(lambda: not copy.is_running())


def test_the_server_ends_without_its_parent(address):
    assert subprocess.run([*COMMAND, "serve", "0"], timeout=30).returncode == 0
    assert not address.parent.exists()

import contextlib
import json
import subprocess
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

from silica.core.processes import collect_seldom
from silica.inference import toolchain
from silica.inference.roster import Weights
from support.commands import build_weights

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")
collect_seldom()

LONGEST = ("test_device.py", "test_workflow.py", "test_faults.py", "test_needed_work.py")


def pytest_collection_modifyitems(items):
    """Start the longest files first, so that no process is left to finish one alone."""
    items.sort(key=lambda item: item.path.name not in LONGEST)


@pytest.fixture
def workdir(tmp_path, monkeypatch):
    """An empty working directory. Its name has a space, as users' often do."""
    folder = tmp_path / "my study"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture(scope="session")
def _society(tmp_path_factory):
    from support.society import build

    folder = tmp_path_factory.mktemp("society")
    with contextlib.chdir(folder):
        return folder, build()


@pytest.fixture
def society(_society, monkeypatch):
    """Twelve scripted models' whole record."""
    monkeypatch.chdir(_society[0])
    return _society[1]


@pytest.fixture(scope="session")
def convert_python():
    return toolchain.converter_python()


@pytest.fixture(scope="session")
def hub_folder(tmp_path_factory):
    """`hub_folder(repository)`: the model as transformers loads it."""
    from silica.inference import hub

    @cache
    def download(repository):
        folder = tmp_path_factory.mktemp("hub") / Path(repository).name
        hub.download(Weights(name="test", repository=repository), "main", folder)
        return folder

    return download


@pytest.fixture(scope="session")
def gguf(tmp_path_factory, hub_folder):
    """`gguf(repository, quantisation)`: a GGUF made by the pipeline's own chain."""
    from silica.inference import llama, weights

    folder = tmp_path_factory.mktemp("gguf")

    @cache
    def build(repository, quantisation):
        if quantisation not in weights.UNQUANTISED:  # spares a conversion
            path = folder / f"{Path(repository).name}-{quantisation}.gguf"
            llama.quantise(build(repository, "BF16"), path, quantisation, 1)
            return path
        entry = Weights(name="test", path=hub_folder(repository), quantisation=quantisation)
        with contextlib.chdir(folder):
            return build_weights(entry).gguf.resolve()

    return build


@pytest.fixture
def start_device(tmp_path):
    """`start_device(total, usable)`: see offload/. Tests that use it are marked `device`."""
    from support.offload import Device

    started = []

    def start(*sizes):
        started.append(Device(tmp_path / f"device-{len(started)}.log", *sizes))
        return started[-1]

    yield start
    for one in started:
        one.kill()


@pytest.fixture
def device(start_device):
    return start_device()


@pytest.fixture(scope="session")
def in_transformers(convert_python):
    """`in_transformers(verb, jobs)`: see in_transformers.py."""

    def call(verb, jobs):
        command = [convert_python, Path(__file__).with_name("support") / "in_transformers.py", verb]
        result = subprocess.run(command, input=json.dumps(jobs), capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout.splitlines()[-1])

    return call


@pytest.fixture
def mock(monkeypatch):
    """A server that answers on cue: see servers.py."""
    from support.servers import KEY, mock_server

    monkeypatch.setattr("silica.inference.endpoint.FIRST_PAUSE", 0.001)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with mock_server() as server:
        yield server

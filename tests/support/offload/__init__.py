"""A real offload device without a GPU: llama.cpp's RPC backend, serving the CPU on loopback.

It holds weights and caches in a process of its own, and runs the graph there. It serves one
process at a time, so one that keeps it open for no reason makes every other wait.
"""

import multiprocessing
import os
import socket
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from unittest.mock import patch

import psutil

from silica.core.files import checksum, digest
from silica.core.paths import HOME
from silica.inference import builds, toolchain

HERE = Path(__file__).parent
MIB = 2**20


@cache
def built():
    """The folder of the backend and its server, compiled against the installed llama.cpp."""
    ggml = toolchain.llama_source() / "vendor/llama.cpp/ggml"
    libraries = Path(find_spec("llama_cpp").origin).with_name("lib")

    def build(folder):
        folder.mkdir()
        compiler = [os.environ.get("CXX", "c++"), "-std=c++17", "-O1", "-pthread"]
        compiler += [f"-I{ggml}/include", f"-I{ggml}/src"]
        linked = [f"-L{folder}", f"-L{libraries}", f"-Wl,-rpath,{folder}:{libraries}"]
        sources = [ggml / f"src/ggml-rpc/{name}.cpp" for name in ("ggml-rpc", "log", "transport")]
        backend = ["-shared", "-fPIC", *sources, "-o", folder / "libggml-rpc.so"]
        builds.run("compiling the RPC backend", *compiler, *backend, *linked, "-lggml-base")
        server = [HERE / "server.cpp", "-o", folder / "server"]
        linked += ["-lggml-rpc", "-lggml-cpu", "-lggml-base"]
        builds.run("compiling its server", *compiler, *server, *linked)

    key = digest([str(ggml), str(libraries), checksum(HERE / "server.cpp")])[:12]
    return builds.once(f"test-device-{key}", build)


def _find_our_tests():
    """pytest names a module `tests.…`, and ppi-python installs a package of that name."""
    sys.modules["tests"] = ModuleType("tests")
    sys.modules["tests"].__path__ = [str(HOME / "tests")]


class Device:
    """Has `total` MiB. With fewer `usable`, an allocation fails although it seemed to fit."""

    def __init__(self, log, total=4096, usable=None):
        program, self._log = built() / "server", log
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self.address = f"127.0.0.1:{port}"
        sizes = (port, total * MIB, (usable or total) * MIB)
        self.clock = log.with_suffix(".busy")
        with log.open("w") as said, self.clock.open("wb") as clock:
            self.process = psutil.Popen([program, *map(str, sizes)], stdout=clock, stderr=said)
        while not any(c.status == psutil.CONN_LISTEN for c in self.process.net_connections()):
            assert self.process.poll() is None, self.log
            time.sleep(0.01)
        paths = filter(None, [str(HERE / "site"), os.environ.get("PYTHONPATH")])
        self.env = {
            "PYTHONPATH": os.pathsep.join(paths),
            "TEST_DEVICE_ADDRESS": self.address,
            "TEST_DEVICE_LIBRARY": str(built() / "libggml-rpc.so"),
        }

    @property
    def log(self):
        return self._log.read_text()

    def beside(self, other):
        """Let processes see the other device first, and then this one."""
        self.env["TEST_DEVICE_ADDRESS"] = f"{other.address} {self.address}"
        return self

    def call(self, function, *arguments, **options):
        """In a new process that has the device, since no process can drop one again."""
        fresh = multiprocessing.get_context("spawn")
        with (
            patch.dict(os.environ, self.env),
            ProcessPoolExecutor(1, fresh, _find_our_tests) as pool,
        ):
            return pool.submit(function, *arguments, **options).result(600)

    def kill(self):
        if self.process.poll() is None:
            self.process.kill()
        self.process.wait()

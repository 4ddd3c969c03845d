"""Run the self-test in a process of its own.

The caller then never loads llama.cpp or holds a device, and outlives an abort or a hang.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from silica.bench.selftest.shapes import SMALL, Shape
from silica.core.errors import SilicaError
from silica.core.paths import PACKAGE, cache

FAILED = 3  # the exit status after a fault that the process has explained
RESULT = "result.json"
PATIENCE = "SILICA_SELFTEST_SECONDS"
# A driver may first spend minutes compiling kernels, and a large model on a CPU is slow.
SMALL_SECONDS, LARGE_SECONDS = 300, 3600
SPARE_BYTES = 10**9


class Settings(NamedTuple):
    threads: int | None = None
    schedule: str = "auto"
    cpu: bool = False  # leave any GPU alone

    @property
    def flags(self) -> str:
        """These settings as options of `silica selftest`."""
        threads = f" --threads {self.threads}" if self.threads else ""
        schedule = f" --schedule {self.schedule}" if self.schedule != "auto" else ""
        return threads + schedule + (" --cpu" if self.cpu else "")


def run(shape: Shape, settings: Settings, reuse: bool = False) -> dict[str, Any]:
    """Run the self-test. With `reuse` and no GPU, an earlier pass of this CPU and build counts."""
    seconds = _patience(shape)
    with scratch(shape) as folder, (folder / "log").open("w") as log:
        orders = json.dumps([shape, settings, reuse])
        # -P, and this package's own folder: the working directory may hold another `silica`.
        command = [sys.executable, "-P", "-m", "silica.bench.selftest", str(folder), orders]
        path = os.pathsep.join(filter(None, [os.getenv("PYTHONPATH"), str(PACKAGE.parent)]))
        environment = os.environ | {"PYTHONPATH": path}
        environment |= {"CUDA_VISIBLE_DEVICES": ""} if settings.cpu else {}
        try:
            status = subprocess.call(
                command, stdout=log, stderr=log, env=environment, timeout=seconds
            )
        except subprocess.TimeoutExpired:
            status = None
        if status == 0:
            return dict(json.loads((folder / RESULT).read_text(encoding="utf-8")))
        said = (folder / "log").read_text(errors="replace").strip()[-3000:]
    lines = (f"  {line}" for line in said.splitlines())
    raise SilicaError("\n".join([f"the self-test {_ending(status, seconds)}:", *lines]))


@contextmanager
def scratch(shape: Shape) -> Iterator[Path]:
    """Yield a temporary folder that has room for the model."""
    from silica.bench.selftest.tensors import file_bytes

    # The system's temporary folder may be in memory, so a large model goes elsewhere.
    parent = None if shape == SMALL else cache()
    if parent:
        parent.mkdir(parents=True, exist_ok=True)
        needed, free = file_bytes(shape) + SPARE_BYTES, shutil.disk_usage(parent).free
        if needed > free:
            raise SilicaError(
                f"--shape: {shape.name} needs {needed / 1e9:.1f} GB in {parent}, and "
                f"{free / 1e9:.1f} GB are free. Make room, or set SILICA_CACHE to a larger disk."
            )
    with TemporaryDirectory(prefix="silica-selftest-", dir=parent) as folder:
        yield Path(folder)


def _patience(shape: Shape) -> float:
    given = os.getenv(PATIENCE) or str(SMALL_SECONDS if shape == SMALL else LARGE_SECONDS)
    if not given.isdecimal() or not int(given):
        raise SilicaError(f"{PATIENCE}: give a whole number of seconds above 0, not '{given}'")
    return int(given)


def _ending(status: int | None, seconds: float) -> str:
    if status is None:
        return f"did not finish in {seconds} s (set {PATIENCE} to wait longer). It had said"
    if status == FAILED:
        return "failed"
    if status == -signal.SIGKILL:
        return "was killed, perhaps for want of memory. It had said"
    how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
    return f"crashed ({how}). It had said"

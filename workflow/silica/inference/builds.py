"""Run a slow build once, and keep its result in the user's cache."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from textwrap import shorten

from filelock import FileLock
from tqdm import tqdm

from silica.core.errors import SilicaError
from silica.core.paths import cache
from silica.core.processes import captured, note

PIP = (sys.executable, "-m", "pip")


def once(name: str, build: Callable[[Path], None]) -> Path:
    folder, done = cache() / name, cache() / f"{name}.done"
    cache().mkdir(parents=True, exist_ok=True)
    with FileLock(cache() / f"{name}.lock"):
        if not (done.exists() and folder.is_dir()):
            done.unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
            build(folder)
            done.touch()
    return folder


def read_pins(path: Path) -> list[str]:
    return [line for line in path.read_text().splitlines() if not line.startswith("#")]


def run(doing: str, *command: str | Path, advice: str = "") -> None:
    note(f"{doing} ...")
    if (result := captured(*command)).returncode:
        said = (result.stdout + result.stderr)[-3000:]
        raise SilicaError(f"{said}\n{doing} failed; see above{advice}")


def compile_with_progress(doing: str, *command: str | Path, **variables: str) -> None:
    environment = {"CMAKE_BUILD_PARALLEL_LEVEL": str(os.cpu_count() or 1)} | os.environ | variables
    lines = []
    with (
        subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            env=environment,
        ) as process,
        tqdm(desc=doing, total=100, unit="step", mininterval=2) as bar,
    ):
        for line in process.stdout or ():
            lines.append(line)
            # Ninja counts [12/86]; make counts [ 14%].
            if step := re.match(r"\s*\[ *(\d+)(?:/(\d+)|%)\]", line):
                bar.total = int(step[2] or 100)
                bar.update(int(step[1]) - bar.n)
    if process.returncode:
        log = cache() / "failed-build.log"
        log.write_text("".join(lines), encoding="utf-8")
        raise SilicaError(
            f"{_causes(lines)}\n{doing} failed; see above, and all its output in {log}. It needs "
            "a C++17 compiler."
        )


def _causes(lines: list[str]) -> str:
    """Pick a failed build's first errors and last lines, each cut to fit a screen."""
    first = [line for line in lines[:-30] if re.search(r"\berror[: ]", line, re.I)][:5]
    return "\n".join(shorten(line, 400, placeholder=" ...") for line in first + lines[-30:])

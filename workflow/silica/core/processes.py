"""Run other programs, and write to this one's log."""

import atexit
import gc
import subprocess
import sys
from pathlib import Path
from typing import Any


def captured(*command: str | Path, **options: Any) -> subprocess.CompletedProcess[str]:
    """Run a program to its end and keep what it prints. The caller checks its status."""
    return subprocess.run(command, capture_output=True, errors="replace", check=False, **options)


def output(*command: str | Path) -> str:
    """What a program prints, or nothing if it is missing or fails."""
    try:
        result = captured(*command)
    except OSError:
        return ""
    return "" if result.returncode else result.stdout


def collect_seldom() -> None:
    """Spare a short process Python's search for garbage, which would take a quarter of its time."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def note(line: str) -> None:
    # In one write, so that the lines of jobs that run side by side stay whole.
    print(f"{line}\n", end="", file=sys.stderr, flush=True)

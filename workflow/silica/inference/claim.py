"""Give each of several simultaneous jobs GPUs of its own. Snakemake's `gpu` only counts them."""

import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

JOBS = "SILICA_GPU_JOBS"  # set by the workflow: the N of `--resources gpu=N`
VISIBLE = "CUDA_VISIBLE_DEVICES"
LOCKS = Path(".snakemake/silica")


def visible_devices() -> list[str]:
    """Asks nvidia-smi, since CUDA reads its list of devices only once."""
    if VISIBLE in os.environ:
        return [name.strip() for name in os.environ[VISIBLE].split(",") if name.strip()]
    if not shutil.which("nvidia-smi"):
        return []
    query = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
    listed = subprocess.run(query, capture_output=True, text=True, check=False)
    return [] if listed.returncode else listed.stdout.split()


@contextmanager
def own_devices() -> Iterator[None]:
    """Enter before llama.cpp is loaded. Jobs share a device only if there are more of them."""
    jobs = int(os.environ.get(JOBS) or 1)
    devices = visible_devices() if jobs > 1 else []
    if len(devices) < 2:
        yield
        return
    place, lock = _free_place(jobs)
    os.environ[VISIBLE] = ",".join(devices[place % len(devices) :: jobs])
    try:
        yield
    finally:
        lock.release()


def _free_place(jobs: int) -> tuple[int, FileLock]:
    while True:
        for place in range(jobs):
            lock = FileLock(LOCKS / f"gpu-{place}.lock")
            try:
                lock.acquire(timeout=0)
            except Timeout:
                continue
            return place, lock
        time.sleep(1)  # a job of a killed Snakemake still holds one

"""Give each of several simultaneous jobs GPUs of its own. Snakemake's `gpu` only counts them."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from silica.core.processes import output

JOBS = "SILICA_GPU_JOBS"  # set by the workflow: the N of `--resources gpu=N`
VISIBLE = "CUDA_VISIBLE_DEVICES"
LOCKS = Path(".snakemake/silica")


def visible_devices() -> list[str]:
    """The GPUs that this job may use. We ask nvidia-smi, since CUDA reads its list only once."""
    if VISIBLE in os.environ:
        return [name.strip() for name in os.environ[VISIBLE].split(",") if name.strip()]
    return output("nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader").split()


@contextmanager
def claimed_devices() -> Iterator[None]:
    """Claim this job's GPUs. Enter before llama.cpp is loaded.

    Jobs share a device only if they outnumber the devices.
    """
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
            with suppress(Timeout):
                lock = FileLock(LOCKS / f"gpu-{place}.lock")
                lock.acquire(timeout=0)
                return place, lock
        time.sleep(1)  # a job of a killed Snakemake still holds one

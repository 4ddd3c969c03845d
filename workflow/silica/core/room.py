"""How much disk and memory there is to work in."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from silica.core.errors import SilicaError

LEAST_FREE = 10**7  # bytes; Snakemake's logs and notes alone take a few MB
MEMORY_LIMIT = {"": "memory.max", "memory": "memory.limit_in_bytes"}  # in cgroups v2 and v1


def require_room(folder: Path) -> None:
    """Raise if the folder is read-only or its disk is full. Snakemake would show a traceback."""
    folder = folder.absolute()
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise SilicaError(f"{nearest} is read-only; make it writable, or work in a copy of it")
    if (free := shutil.disk_usage(nearest).free) < LEAST_FREE:
        raise SilicaError(
            f"the disk that holds {nearest} is full: {free / 1e6:.0f} MB are free, and at least "
            f"{LEAST_FREE / 1e6:.0f} are needed. Make room, then run the same command again"
        )


def host_memory(root: Path = Path("/")) -> int:
    """Bytes that this process may use: the machine's, or a container's or cluster job's limit."""
    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    groups = root / "proc/self/cgroup"
    for line in groups.read_text().splitlines() if groups.exists() else ():
        _, controller, group = line.split(":", 2)
        if name := MEMORY_LIMIT.get(controller):
            within = Path(group.lstrip("/"))
            for level in (within, *within.parents):  # a parent's limit binds its children
                with suppress(OSError, ValueError):  # no limit is no file, or the word "max"
                    path = root / "sys/fs/cgroup" / controller / level / name
                    limits.append(int(path.read_text()))
    return min(limits)

"""Work through a sorted list from both ends at once, so that each lane keeps to neighbours."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from typing import TypeVar

Lane = TypeVar("Lane")
Job = TypeVar("Job")
Done = TypeVar("Done")


def from_both_ends(
    lanes: Sequence[Lane], jobs: Sequence[Job], do: Callable[[Lane, Job], Done]
) -> Iterator[Done]:
    """One or two lanes. Threads suffice, since llama.cpp runs without Python's lock."""
    if len(lanes) == 1:
        yield from (do(lanes[0], job) for job in jobs)
        return
    waiting = deque(jobs)
    takes = (waiting.popleft, waiting.pop)
    with ThreadPoolExecutor(len(lanes)) as pool:
        busy = {pool.submit(do, lanes[end], takes[end]()): end for end in (0, 1) if waiting}
        while busy:
            for future in wait(busy, return_when=FIRST_COMPLETED).done:
                end, result = busy.pop(future), future.result()
                if waiting:
                    busy[pool.submit(do, lanes[end], takes[end]())] = end
                yield result

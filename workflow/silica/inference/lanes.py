"""Share sorted work among lanes, so that each keeps to neighbours."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import pairwise
from queue import SimpleQueue
from threading import Event, Lock
from typing import TypeVar

Lane = TypeVar("Lane")
Job = TypeVar("Job")
Done = TypeVar("Done")
FAN_OUT = 32  # a prefix this long, if all prompts share it, is evaluated before the lanes part


def side_by_side(
    lanes: Sequence[Lane],
    jobs: Sequence[Job],
    work: Callable[[Lane, Iterator[Job]], Iterator[Done | None]],
) -> Iterator[Done]:
    """Share `jobs` among lanes, each of which takes a stretch and then helps with the longest.

    `work` may yield None, where it can be stopped. Threads suffice, since llama.cpp and numpy run
    without Python's lock.
    """
    if len(lanes) == 1:
        yield from (done for done in work(lanes[0], iter(jobs)) if done is not None)
        return
    edges = [len(jobs) * number // len(lanes) for number in range(len(lanes) + 1)]
    shares = [deque(jobs[start:end]) for start, end in pairwise(edges)]
    taking, stopped = Lock(), Event()
    results: SimpleQueue[Done | Future[None]] = SimpleQueue()

    def take(share: deque[Job]) -> Iterator[Job]:
        while True:
            with taking:
                if not (source := share or max(shares, key=len)):
                    return
                job = source.popleft() if source is share else source.pop()
            yield job

    def run(lane: Lane, share: deque[Job]) -> None:
        for done in work(lane, take(share)):
            if stopped.is_set():
                return
            if done is not None:
                results.put(done)

    with ThreadPoolExecutor(len(lanes)) as pool:
        try:
            for lane, share in zip(lanes, shares, strict=True):
                pool.submit(run, lane, share).add_done_callback(results.put)
            for _ in lanes:
                while not isinstance(result := results.get(), Future):
                    yield result
                result.result()
        finally:
            stopped.set()

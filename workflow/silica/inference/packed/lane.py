"""One context at work: take on jobs until a decode is full, decode, and read the logits."""

from collections import deque
from collections.abc import Iterator
from contextlib import AbstractContextManager
from itertools import islice
from typing import Any

from silica.inference.llama import Context
from silica.inference.packed.cache import Cache, Track
from silica.inference.packed.jobs import Job
from silica.inference.prefixes import LONGEST, Saved
from silica.inference.softmax import Row
from silica.inference.tokens import Tokens, shared_length


class Lane:
    """One context that works through sorted jobs, each sharing its prefix with the last."""

    def __init__(
        self, context: Context, saved: Saved, device: AbstractContextManager[Any], ahead: bool
    ) -> None:
        """Make a lane that locks `device`, since CUDA cannot restore one state twice at once.

        With `ahead`, it tokenises jobs while another lane decodes.
        """
        self.context, self._saved, self._device, self._ahead = context, saved, device, ahead
        self._cache = Cache(context)
        # Oldest first. The newest stays when it is finished, for the next job to share from.
        self._jobs: list[Job] = []
        self._ending: Tokens = ()  # what this call's prompts all end with
        self._interrupted = False
        self.generated = 0  # tokens decoded that the model wrote itself

    def work(self, jobs: Iterator[Job], batch: int | None = None) -> Iterator[Any]:
        """Yield each job's result, and None after every decode of up to `batch` tokens."""
        self._cache.batch = batch or self.context.batch
        if self._interrupted:
            self._cache.clear()
            self._jobs.clear()
        self._interrupted, self._ending = True, ()
        upcoming: deque[Job] = deque()
        admitted = 8
        while True:
            if self._ahead:
                upcoming += islice(jobs, max(0, admitted + 2 - len(upcoming)))
            with self._device:
                admitted = self._fill(upcoming, jobs)
                if self._is_idle():
                    break
                unread = self._cache.decode()
                self._save_prompts()
            active = [job for job in self._jobs if not job.finished]
            for reader, logits in unread:
                reader(Row(logits))
            yield from self._proceed(active)
            yield None
        self._interrupted = False

    def _fill(self, upcoming: deque[Job], jobs: Iterator[Job]) -> int:
        admitted = 0
        while len(self._cache.queue) < self._cache.batch:
            upcoming += islice(jobs, 0 if upcoming else 1)
            if not upcoming:
                # Beside a GPU, reading the logits of replies that could be skipped costs more.
                for job in () if self._ahead else self._jobs:
                    job.anticipate(self._cache)
                break
            if not self._admit(upcoming[0]):
                break
            upcoming.popleft()
            admitted += 1
        return admitted

    def _admit(self, job: Job) -> bool:
        before = self._jobs[-1] if self._jobs else None
        # The last token is never shared, since the logits after it are needed.
        stem = job.prompt[:-1]
        intact = before and self._is_intact(before.track)
        job.shared = shared_length(before.prompt, stem) if before and intact else 0
        if not (self._has_room(job) or self._is_idle()):
            return False
        job.track = self._cache.fork(before.track if before else None, job.shared)
        self._jobs.append(job)
        if before and before.finished:
            self._drop(before)
        self._recall(job.track, stem)
        for token in stem[job.track.length :]:
            self._cache.push(job.track, token)
        self._cache.push(job.track, job.prompt[-1], job.read)
        job.to_save = job.prompt[: len(job.prompt) - self._closing_tokens(job)]
        return True

    def _has_room(self, job: Job) -> bool:
        """Whether the job fits, with sequences kept for new prompts' replies and as many prompts.

        Each decode then holds both prompts, which are the device's work, and replies, whose
        logits are the host's.
        """
        forking = [one.will_fork + 1 for one in (*self._jobs, job) if one.will_fork]
        sequences = self.context.sequences
        return (
            bool(self._cache.free)
            and len(self._jobs) < sequences // 2
            and (len(forking) < 2 or len(forking) + sum(forking) < sequences)
            and _cells(job) + LONGEST <= self._free_cells()
        )

    def _recall(self, track: Track, tokens: Tokens) -> None:
        if track.waiting or self._free_cells() < LONGEST:
            return
        for segment, end in self._saved.path(tokens):
            if end > track.length:
                segment.restore(self.context, track.sequence, track.length, end)
                track.length = end

    def _closing_tokens(self, job: Job) -> int:
        """How many tokens end all prompts alike. No prompt begins with them, so none is saved."""
        if not job.last_word:
            return 0
        backwards = job.prompt[::-1]
        count = shared_length(self._ending, backwards)
        self._ending = backwards[:count] if self._ending else backwards
        return count

    def _save_prompts(self) -> None:
        for job in self._jobs:
            if job.to_save and job.track.decoded >= len(job.to_save):
                # Most histories never come again. A copy keeps a GPU waiting, and once the budget
                # is spent it pushes another out.
                is_free = not self._ahead and self._saved.has_room
                wanted = not job.last_word or is_free or self._saved.recurs(job.to_save)
                if wanted and self._is_intact(job.track):
                    self._saved.add(self.context, job.track.sequence, job.to_save)
                job.to_save = ()

    def _proceed(self, active: list[Job]) -> Iterator[Any]:
        for job in active:
            job.proceed(self._cache)
            if job.finished:
                self.generated += job.generated
                if job is not self._jobs[-1]:
                    self._drop(job)
                yield job.result

    def _drop(self, job: Job) -> None:
        place = self._jobs.index(job)
        after = self._jobs[place + 1]
        after.shared = min(after.shared, job.shared)
        self._cache.release(self._jobs.pop(place).track)

    def _is_intact(self, track: Track) -> bool:
        """Whether the track still has its first cells, which a sliding window may give away."""
        return self.context.first_position(track.sequence) <= 0

    def _is_idle(self) -> bool:
        return all(job.finished for job in self._jobs)

    def _free_cells(self) -> int:
        return self.context.cells - sum(map(_cells, self._jobs))


def _cells(job: Job) -> int:
    return len(job.prompt) - job.shared + job.reserved

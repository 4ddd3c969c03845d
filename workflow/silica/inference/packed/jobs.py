"""What a lane does with a prompt once it is decoded: score its replies, or write on."""

from collections import deque
from functools import partial
from typing import Any

from silica.inference.draft import Draft
from silica.inference.packed.cache import Cache, Track
from silica.inference.softmax import Row
from silica.inference.tally import Item, Path, Tally
from silica.inference.tokens import Tokens, shared_length

# The most by which skipped replies move a distribution, in total variation, or its legal mass.
SKIPPED = 1e-4


class Job:
    """A prompt to be evaluated and saved. Subclasses go on to score or write."""

    track: Track

    def __init__(self, prompt: Tokens, reserved: int = 0, last_word: bool = False) -> None:
        self.prompt = prompt
        self.reserved = reserved  # the most cells that it needs beyond the prompt's
        self.last_word = last_word  # no later prompt will go on from this one
        self.shared = 0  # tokens whose cells are those of the lane's job before it
        self.to_save: Tokens = ()
        self.will_fork = 0  # the most sequences that it takes once its prompt is decoded
        self.generated = 0  # tokens decoded that it wrote itself
        self.finished = False
        self.result: Any = None

    def read(self, row: Row) -> None:
        """Take the logits that follow the last token of the job's track."""
        self.finished = True

    def proceed(self, cache: Cache) -> None:
        """Queue whatever can be decoded next."""

    def anticipate(self, cache: Cache) -> None:
        """Use the room that is left in the next decode, which may spare another."""


class Scoring(Job):
    """A job that reads replies from fork to fork, and follows only those that still matter."""

    def __init__(self, number: int, item: Item, last_word: bool) -> None:
        super().__init__(item.prompt, item.branch_tokens, last_word)
        self._number, self._tally = number, Tally(item)
        self.will_fork = len(item.replies)
        self._unread = 1  # rows of logits that are queued
        self._wanted: deque[Path] = deque()
        self._branches: list[tuple[Path, Track]] = []

    def read(self, row: Row) -> None:
        self.will_fork = 0
        self._read((), row)

    def proceed(self, cache: Cache) -> None:
        if not self._unread:
            while self._branches:
                cache.release(self._branches.pop()[1])
            self._wanted = self._wanted or deque(self._tally.worth_reading(SKIPPED))
            if not self._wanted:
                self.finished, self.result = True, (self._number, self._tally.scored())
        while self._wanted and cache.free:
            self._branch(cache, self._wanted.popleft())

    def anticipate(self, cache: Cache) -> None:
        room = cache.batch - len(cache.queue)
        if self.will_fork and self.will_fork <= len(cache.free) and self.reserved <= room:
            self.will_fork = 0
            for path in self._tally.first_steps():
                self._branch(cache, path)

    def _branch(self, cache: Cache, start: Path) -> None:
        path = self._tally.until_fork(start)
        before, source = self._branches[-1] if self._branches else ((), self.track)
        shared = shared_length(before, path)
        track = cache.fork(source if shared else self.track, len(self.prompt) + shared)
        self._branches.append((path, track))
        for depth in range(shared + 1, len(path) + 1):
            unread = depth >= len(start)
            self._unread += unread
            cache.push(
                track, path[depth - 1], partial(self._read, path[:depth]) if unread else None
            )

    def _read(self, path: Path, row: Row) -> None:
        self._unread -= 1
        self._tally.read(path, row)


class Writing(Job):
    def __init__(self, number: int, prompt: Tokens, budget: int, draft: Draft) -> None:
        super().__init__(prompt, budget)
        self._number, self._draft = number, draft

    def read(self, row: Row) -> None:
        if written := self._draft.step(row):
            self.finished, self.result = True, (self._number, written, self._draft.written)

    def proceed(self, cache: Cache) -> None:
        if not (self.finished or self.track.waiting):
            cache.push(self.track, self._draft.token, self.read)
            self.generated += 1

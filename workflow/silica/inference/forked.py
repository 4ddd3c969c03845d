"""The schedules of recurrent and hybrid models, whose state can be copied but not rolled back.

A prompt goes on from the longest prefix whose state was saved, and each reply from a copy of the
prompt's state.
"""

from collections import OrderedDict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, ClassVar

from silica.inference import sizing
from silica.inference.draft import Draft
from silica.inference.llama import BATCH, Context
from silica.inference.requests import Completion, Scored, Written
from silica.inference.schedule import Asked, Schedule
from silica.inference.softmax import Row
from silica.inference.tally import Item, Path, Tally, following
from silica.inference.tokens import Tokens, shared_length

TRUNK = 0
BLOCK = 32  # states are saved only at multiples of this
WIDTHS = (16, 4, 1)  # copies of the state at once; one can take 100 MB
SAVED_BYTES = 2**30
RECENT = 64  # earlier prompts against which a new one's shared prefix is looked for


class Forked(Schedule):
    """A recurrent model's exact schedule, which evaluates tokens in fixed blocks."""

    flash_attention = False
    steady: ClassVar[bool] = True

    def start(self) -> None:
        self._context = sizing.first_that_fits(self._with_width, WIDTHS)
        self._saved: OrderedDict[Tokens, Any] = OrderedDict()
        self._bytes = self._written = 0
        self._recent: list[Tokens] = []
        self._forks: set[Tokens] = set()

    @property
    def evaluated(self) -> int:
        return self._context.evaluated - self._written

    def evaluate(self, asked: Sequence[Asked]) -> Iterator[tuple[int, list[Scored]]]:
        items = list(map(self.item, asked))
        order = self._plan([item.prompt for item in items])
        return ((number, self._score(items[number])) for number in order)

    def write(self, completions: Sequence[Completion]) -> Iterator[tuple[int, Written, int]]:
        prompts = [self.prompt(completion) for completion in completions]
        width, group, cells = 1 if self.steady else self.room.sequences, list[int](), 0
        for number in self._plan(prompts):
            needed = len(prompts[number]) + completions[number].budget
            if group and (len(group) == width or cells + needed > self.cells):
                yield from self._write({n: (prompts[n], completions[n]) for n in group})
                group, cells = [], 0
            group.append(number)
            cells += needed
        yield from self._write({n: (prompts[n], completions[n]) for n in group})

    def _with_width(self, width: int) -> Context:
        self.room = sizing.Room(self.cells, BATCH, width + 1, BATCH // 4)
        return self.context(self.room, needed=width == WIDTHS[-1])

    def _plan(self, prompts: list[Tokens]) -> list[int]:
        """Note where the prompts part, and return the order in which they share the most."""
        self._forks = set()
        for one, other in pairwise(sorted([*prompts, *self._recent])):
            shared = min(shared_length(one, other), len(one) - 1)
            self._forks.add(one[: shared - shared % BLOCK])
        self._recent = [*self._recent, *prompts][-RECENT:]
        return sorted(range(len(prompts)), key=prompts.__getitem__)

    def _score(self, item: Item) -> list[Scored]:
        context, tally = self._context, Tally(item)
        context.clear()
        tally.read((), self._read(TRUNK, item.prompt))
        read: set[Path] = set()
        for group in self._groups(item):
            steps = []
            for sequence, leaf in enumerate(group, 1):
                context.copy(TRUNK, sequence)
                for depth in range(1, len(leaf) + 1):
                    steps.append((sequence, leaf[:depth], leaf[:depth] not in read))
                    read.add(leaf[:depth])
            for start in range(0, len(steps), context.outputs):
                chunk = steps[start : start + context.outputs]
                context.decode(
                    [path[-1] for _, path, _ in chunk],
                    [len(item.prompt) + len(path) - 1 for _, path, _ in chunk],
                    [[sequence] for sequence, _, _ in chunk],
                    [is_new for _, _, is_new in chunk],
                )
                paths = (path for _, path, is_new in chunk if is_new)
                for path, logits in zip(paths, context.logits(), strict=True):
                    tally.read(path, Row(logits))
            for sequence in range(1, len(group) + 1):
                context.remove(sequence)
        return tally.scored()

    def _groups(self, item: Item) -> Iterator[list[Path]]:
        """The longest paths through the replies, as many at a time as there is room for."""
        paths = following(item.replies)
        leaves = sorted(paths.keys() - {(), *(path[:-1] for path in paths)})
        longest = max(map(len, leaves), default=1)
        width = max(1, min(self.room.sequences - 1, (self.cells - len(item.prompt)) // longest))
        return (leaves[start : start + width] for start in range(0, len(leaves), width))

    def _write(
        self, work: dict[int, tuple[Tokens, Completion]]
    ) -> Iterator[tuple[int, Written, int]]:
        context, numbers = self._context, list(work)
        context.clear()
        drafts = {s: Draft(self.model, work[number][1]) for s, number in enumerate(numbers)}
        texts = {s: d.step(self._read(s, work[numbers[s]][0])) for s, d in drafts.items()}
        while True:
            for sequence, text in texts.items():
                if text is not None:
                    yield numbers[sequence], text, drafts.pop(sequence).written
            if not drafts:
                return
            context.decode(
                [draft.token for draft in drafts.values()],
                [len(work[numbers[s]][0]) + draft.written - 1 for s, draft in drafts.items()],
                [[sequence] for sequence in drafts],
                [True] * len(drafts),
            )
            self._written += len(drafts)
            rows = zip(drafts.items(), context.logits(), strict=True)
            texts = {sequence: draft.step(Row(logits)) for (sequence, draft), logits in rows}

    def _read(self, sequence: int, prompt: Tokens) -> Row:
        """Bring an empty sequence to the end of `prompt`, and return the logits there."""
        edges = range(BLOCK, len(prompt), BLOCK)
        start = next((edge for edge in reversed(edges) if prompt[:edge] in self._saved), 0)
        if start:
            self._saved.move_to_end(prompt[:start])
            self._context.restore(sequence, self._saved[prompt[:start]])
        for end in [*edges[start // BLOCK :], len(prompt)]:
            is_fork, is_last = prompt[:end] in self._forks, end == len(prompt)
            if self.steady or is_fork or is_last or end - start == BATCH:
                size = end - start
                outputs = [False] * (size - 1) + [is_last]
                self._context.decode(
                    prompt[start:end], range(start, end), [[sequence]] * size, outputs
                )
                start = end
            if is_fork and not is_last:
                self._save(prompt[:end], self._context.save(sequence))
        return Row(next(self._context.logits()))

    def _save(self, prefix: Tokens, state: Any) -> None:
        self._saved[prefix] = state
        self._bytes += state.size
        while self._bytes > SAVED_BYTES:
            self._bytes -= self._saved.popitem(last=False)[1].size


class PackedForked(Forked):
    """A recurrent model's packed schedule, which has larger decodes and writes several texts."""

    flash_attention = True
    steady = False

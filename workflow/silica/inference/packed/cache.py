"""A KV cache that holds many sequences as one tree, and the tokens that wait to enter it."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from silica.inference.llama import Context
from silica.inference.prefixes import SCRATCH
from silica.inference.softmax import Logits, Row

Reader = Callable[[Row], None]


@dataclass(eq=False, slots=True)
class Track:
    """One sequence. It has `length` tokens, of which the last may be `waiting` for a decode."""

    sequence: int
    length: int = 0
    waiting: deque["Cell"] = field(default_factory=deque)

    @property
    def decoded(self) -> int:
        return self.length - len(self.waiting)


@dataclass(eq=False, slots=True)
class Cell:
    token: int
    position: int
    tracks: list[Track]
    reader: Reader | None  # is given the logits that follow this token


class Cache:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.batch = context.batch  # the most tokens in a decode
        self.clear()

    def clear(self) -> None:
        self.context.remove(-1)
        self.free = [n for n in reversed(range(self.context.sequences)) if n != SCRATCH]
        self.queue: deque[Cell] = deque()

    def fork(self, source: Track | None, length: int) -> Track:
        """A new track that shares the first `length` tokens of `source`, decoded or not."""
        track = Track(self.free.pop(), length)
        if source and length:
            self.context.copy(source.sequence, track.sequence, 0, length)
            for cell in source.waiting:
                if cell.position < length:
                    cell.tracks.append(track)
                    track.waiting.append(cell)
        return track

    def push(self, track: Track, token: int, reader: Reader | None = None) -> None:
        cell = Cell(token, track.length, [track], reader)
        track.length += 1
        track.waiting.append(cell)
        self.queue.append(cell)

    def release(self, track: Track) -> None:
        self.context.remove(track.sequence)
        self.free.append(track.sequence)

    def decode(self) -> list[tuple[Reader, Logits]]:
        """Decode as much of the queue as fits, and return the logits with their readers."""
        if not (cells := list(self._next_batch())):
            return []
        self.context.decode(
            [cell.token for cell in cells],
            [cell.position for cell in cells],
            [[track.sequence for track in cell.tracks] for cell in cells],
            [cell.reader is not None for cell in cells],
        )
        readers = (cell.reader for cell in cells if cell.reader)
        return list(zip(readers, self.context.logits(), strict=True))

    def _next_batch(self) -> Iterator[Cell]:
        outputs = 0
        for _ in range(min(self.batch, len(self.queue))):
            outputs += self.queue[0].reader is not None
            if outputs > self.context.outputs:
                return
            cell = self.queue.popleft()
            for track in cell.tracks:
                track.waiting.popleft()
            yield cell

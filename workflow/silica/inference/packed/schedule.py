"""The packed schedule's lanes, and the order of their work.

On a CPU each core is a lane, if there is enough work. On a GPU two lanes take turns: while one
decodes, the other reads its logits and tokenises its next prompts.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from threading import Lock
from typing import Any

from silica.core.room import host_memory
from silica.inference import sizing
from silica.inference.draft import Draft
from silica.inference.lanes import FAN_OUT, side_by_side
from silica.inference.llama import MAX_SEQUENCES, OutOfMemoryError, api
from silica.inference.packed.jobs import Job, Scoring, Writing
from silica.inference.packed.lane import Lane
from silica.inference.prefixes import LONGEST, Saved
from silica.inference.requests import Completion, Scored, Written
from silica.inference.schedule import Asked, Schedule
from silica.inference.sizing import Room
from silica.inference.tokens import Tokens, shared_length

# Tokens in a decode, and sequences. Each reply takes a sequence.
ON_CPU = (512, MAX_SEQUENCES)
ON_GPU = ((1024, MAX_SEQUENCES), (512, 128), (256, 64))
SAVED_BYTES, MOST_SAVED_BYTES = 2**30, 4 * 2**30
LANE_BYTES = 2 * 2**30  # for all caches on a CPU, unless two need more
# The CPU's flash attention works in tiles of this many tokens, and is slow on less than one. Every
# token of a decode pays for the others' cells, so a lane with much to do decodes one at a time.
TILE = 64
# The fewest prompts for each lane on a CPU. Fewer would leave its tiles part-filled and its core
# idle at the end, so they go into large decodes that all threads share.
PROMPTS_A_LANE = 8


class Packed(Schedule):
    saved: Saved
    flash_attention = True

    def start(self) -> None:
        self._device = Lock() if self.layers else nullcontext()
        # Weights that are on the device leave as much room on the host.
        weights = api.llama_model_size(self.model.handle) if self.layers else 0
        self.saved = Saved(min(max(SAVED_BYTES, weights), MOST_SAVED_BYTES, host_memory() // 8))
        sizes = ON_GPU if self.layers else [ON_CPU]
        rooms = [Room(self.cells, batch, count, count) for batch, count in sizes]
        self.room, first = sizing.first_that_fits(
            lambda room: (room, self._lane(room, needed=room is rooms[-1])), rooms
        )
        self._lanes = [first]
        self._writer: Lane | None = None
        self._retired = 0  # tokens that earlier writers evaluated
        self._largest_writer = self.most_cells  # lowered once the device has refused one
        cache = self.cells * sizing.bytes_per_token(self.model)
        self._most_lanes = min(self.threads, max(2, LANE_BYTES // cache))
        if self.layers:  # with layers left on the CPU, memory is better spent on those
            self._most_lanes = 1 + (self.layers > api.llama_model_n_layer(self.model.handle))

    @property
    def evaluated(self) -> int:
        lanes = filter(None, [*self._lanes, self._writer])
        return self._retired + sum(lane.context.evaluated - lane.generated for lane in lanes)

    def evaluate(self, asked: Sequence[Asked]) -> Iterator[tuple[int, list[Scored]]]:
        def job(number: int) -> Job:
            # A reply that closes the JSON object ends its conversation.
            last_word = all(reply.endswith("}") for reply in asked[number].replies)
            return Scoring(number, self.item(asked[number]), last_word)

        lanes = self._scoring_lanes(len(asked) if self.layers else len(asked) // PROMPTS_A_LANE)
        return self._run(lanes, asked, job)

    def write(self, completions: Sequence[Completion]) -> Iterator[tuple[int, Written, int]]:
        prompts = [self.prompt(completion) for completion in completions]

        def job(number: int) -> Job:
            completion = completions[number]
            return Writing(
                number, prompts[number], completion.budget, Draft(self.model, completion)
            )

        # A token at a time is bound by reading the weights, so all completions share one decode.
        budget = max(completion.budget for completion in completions)
        return self._run([self._writing_lane(prompts, budget)], completions, job)

    def _run(
        self, lanes: list[Lane], asked: Sequence[Asked | Completion], job: Callable[[int], Job]
    ) -> Iterator[Any]:
        # Sorted as text, so that a prompt need not be tokenised before its turn.
        order = sorted(range(len(asked)), key=lambda number: asked[number].conversation)
        if len(lanes) > 1:
            self._evaluate_common(lanes[0], job(order[0]).prompt, job(order[-1]).prompt)
        self.share_threads([lane.context for lane in lanes])
        batch = TILE if len(asked) >= 2 * PROMPTS_A_LANE and not self.layers else None
        yield from side_by_side(lanes, order, lambda lane, own: lane.work(map(job, own), batch))

    def _evaluate_common(self, lane: Lane, first: Tokens, last: Tokens) -> None:
        common = first[: shared_length(first, last)]
        saved = self.saved.path(common)
        if len(common) - (saved[-1][1] if saved else 0) >= FAN_OUT:
            self.share_threads([lane.context])
            list(lane.work(iter([Job(common)])))

    def _lane(self, room: Room, needed: bool = False) -> Lane:
        context = self.context(room, needed=needed)
        return Lane(context, self.saved, self._device, ahead=bool(self.layers))

    def _scoring_lanes(self, wanted: int) -> list[Lane]:
        while len(self._lanes) < min(self._most_lanes, wanted):
            try:
                self._lanes.append(self._lane(self.room))
            except OutOfMemoryError:
                self._most_lanes = len(self._lanes)
        return self._lanes[: max(1, wanted)]

    def _writing_lane(self, prompts: list[Tokens], budget: int) -> Lane:
        """A lane with room for as many completions as it can write at once, if memory allows."""
        batch, sequences = self.room.batch, min(128, self.room.sequences)
        ordered = sorted(prompts)[: sequences // 2]
        tree = sum(map(len, ordered)) - sum(map(shared_length, ordered, ordered[1:]))
        wanted = min(tree + len(ordered) * budget + LONGEST, self._largest_writer)
        current = self._writer or self._lanes[0]
        if current.context.cells >= wanted:
            return current
        if self._writer:
            self._retired += current.context.evaluated - current.generated
            current.context.close()
        on_gpus = sum(map(sizing.spare, sizing.in_use(self.model)))
        spare = on_gpus * 3 // 4 if self.layers else sizing.CPU_WRITING_BYTES
        # Half as much again, so that prompts which grow do not need a new one each round.
        cells = min(3 * wanted // 2, self.most_cells, spare // sizing.bytes_per_token(self.model))
        sizes = [cells >> halved for halved in range(8) if cells >> halved > self.cells]
        try:
            self._writer = sizing.first_that_fits(
                lambda size: self._lane(Room(size, batch, sequences, sequences)), sizes
            )
        except OutOfMemoryError:
            self._writer = None
        lane = self._writer or self._lanes[0]
        if lane.context.cells < wanted:
            self._largest_writer = lane.context.cells
        return lane

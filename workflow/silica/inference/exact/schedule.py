"""The exact schedule's contexts, and the order of its work."""

import platform
from collections.abc import Iterator, Sequence

from silica.inference import devices, llama, sizing
from silica.inference.exact import scorer, writer
from silica.inference.exact.trunk import FEWEST, Trunk
from silica.inference.lanes import FAN_OUT, side_by_side
from silica.inference.llama import BATCH, MAX_SEQUENCES, Context, api
from silica.inference.prefixes import Saved
from silica.inference.requests import Completion, Scored, Written
from silica.inference.schedule import Asked, Schedule
from silica.inference.sizing import Room
from silica.inference.tokens import shared_length

SAVED_BYTES = 512 * 2**20
BLOCK = 32
BLOCK_WIDTH = 8  # completions written at once where the width must never change


class Exact(Schedule):
    saved: Saved
    flash_attention = False  # it rounds by batch size

    def start(self) -> None:
        self.room = Room(self.cells, BATCH, MAX_SEQUENCES, BATCH)
        self._block = 1 if self._rounds_alike() else BLOCK
        self.saved = Saved(SAVED_BYTES)
        self._trunks = [Trunk(self.context(self.room, needed=True), self._block, self.saved)]
        self._slots: Context | None = None
        if self.layers and not self._insist:  # the layers must leave room to write
            self._new_slots(self._slot_length(self.limit), FEWEST, needed=True).close()

    @property
    def evaluated(self) -> int:
        return sum(trunk.context.evaluated for trunk in self._trunks)

    def evaluate(self, asked: Sequence[Asked]) -> Iterator[tuple[int, list[Scored]]]:
        items = list(map(self.item, asked))
        # In sorted order each prompt shares the most with the one before.
        order = sorted(range(len(items)), key=lambda number: items[number].prompt)

        def work(trunk: Trunk, numbers: Iterator[int]) -> Iterator[tuple[int, list[Scored]]]:
            return ((number, scorer.score(trunk, items[number])) for number in numbers)

        if len(self._lanes(len(items))) > 1:
            first, last = items[order[0]].prompt[:-FEWEST], items[order[-1]].prompt
            self._lanes(1)[0].approach(first[: shared_length(first, last)], FAN_OUT)
        return side_by_side(self._lanes(len(items)), order, work)

    def write(self, completions: Sequence[Completion]) -> Iterator[tuple[int, Written, int]]:
        work = [(self.prompt(completion), completion) for completion in completions]
        longest = max(len(prompt) + completion.budget for prompt, completion in work)
        return writer.write(self._lanes(1)[0], self._writing_context(longest), work)

    def _rounds_alike(self) -> bool:
        """Whether a token's result is the same in any batch of two or more."""
        return (
            not self.layers
            and not self.model.adapter
            and (platform.system(), platform.machine()) == ("Linux", "x86_64")
            and "AMX" not in llama.build()["features"]
            and not devices.has_accelerator()
            and self.model.quantisation in ("F32", "F16", "BF16", "Q8_0")
            and not int(self.model.setting("expert_count") or 0)
        )

    def _lanes(self, prompts: int) -> list[Trunk]:
        """The trunks to score in: up to two, since one prompt cannot keep several cores busy."""
        count = 1 if self.layers else max(1, min(2, self.threads, prompts))
        if count > len(self._trunks):
            self._trunks.append(Trunk(self.context(self.room), self._block, self.saved))
        self.share_threads([trunk.context for trunk in self._trunks[:count]])
        return self._trunks[:count]

    def _writing_context(self, longest: int) -> Context:
        if self._slots and api.llama_n_ctx_seq(self._slots.handle) >= longest:
            self._slots.remove(-1)
            return self._slots
        if self._slots:
            self._slots.close()
        self._slots = None
        length = self._slot_length(longest)
        fitting = sizing.CPU_WRITING_BYTES // (sizing.bytes_per_token(self.model) * length)
        width = BLOCK_WIDTH if self._block > 1 else max(FEWEST, min(24, fitting))
        widths = [width, width // 2, FEWEST] if self.layers else [width]
        self._slots = sizing.first_that_fits(
            lambda width: self._new_slots(length, width, needed=width == widths[-1]), widths
        )
        return self._slots

    def _slot_length(self, longest: int) -> int:
        return -(-max(longest, self.fewest_cells) // BATCH) * BATCH

    def _new_slots(self, length: int, width: int, needed: bool) -> Context:
        return self.context(Room(length * width, BATCH, width, width), unified=False, needed=needed)

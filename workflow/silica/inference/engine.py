"""One loaded model that scores replies and writes text."""

import os
import platform
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from silica.errors import SilicaError
from silica.inference import devices, llama, scorer, sizing, writer
from silica.inference.llama import BATCH, MAX_SEQUENCES, Context, api
from silica.inference.prefixes import FEWEST, Saved, Trunk
from silica.inference.requests import Passage, Question, Scored, Written
from silica.inference.tokens import Tokeniser

SAVED_PREFIX_BYTES = 512 * 2**20
CPU_WRITING_BYTES = 1024 * 2**20
BLOCK = 32
BLOCK_WIDTH = 8  # passages written at once where the width must never change


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def tokeniser_of(model: llama.Model) -> Tokeniser:
    """Refuses a model that cannot be a player."""
    if api.llama_model_is_recurrent(model.handle) or api.llama_model_is_hybrid(model.handle):
        raise SilicaError(
            f"{model.path} has recurrent layers, whose state cannot be rolled back to score "
            "several replies; use a transformer model"
        )
    return Tokeniser(model)


class Engine:
    def __init__(
        self,
        gguf: Path,
        *,
        schedule: str = "auto",
        context: int = 4096,
        threads: int | None = None,
        gpu_layers: int = -1,
    ) -> None:
        self._gpus = devices.gpus() if gpu_layers else []
        self.schedule = schedule if schedule != "auto" else "packed" if self._gpus else "exact"
        self.threads = threads or available_cores()
        self._slots: Context | None = None
        self.written = 0  # tokens
        if self._gpus and gpu_layers < 0:
            outline = llama.Model(gguf, vocabulary_only=True)
            layers = int(outline.setting("block_count") or 0) + 1  # the output layer counts too
            attempts = list(sizing.fewer_layers(layers))
        else:
            attempts = [gpu_layers if self._gpus else 0]
        sizing.first_that_fits(partial(self._load, gguf, context), attempts)
        if self._offloaded < attempts[0] and gpu_layers < 0:
            print(f"only {self._offloaded} of {attempts[0]} layers fit the GPU", file=sys.stderr)

    @property
    def evaluated(self) -> int:
        """Tokens decoded for prompts and scored replies."""
        return sum(trunk.context.evaluated for trunk in self._trunks)

    @property
    def busy(self) -> float:
        """Seconds so far during which a decode was under way."""
        return self.model.decoding.seconds

    def close(self) -> None:
        self.model.close()

    def __enter__(self) -> "Engine":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def score(self, questions: Sequence[Question]) -> Iterator[tuple[int, Scored]]:
        items, cells = [], self._room.cells
        for conversation, replies, temperature in questions:
            if not 0 < len(replies) <= MAX_SEQUENCES:
                raise SilicaError(f"give 1 to {MAX_SEQUENCES} choices, not {len(replies)}")
            item = scorer.Item(
                *self.tokeniser.prompt_and_replies(conversation, replies), temperature
            )
            self._check_fit(len(item.prompt), max(map(len, item.replies)))
            if len(item.prompt) + item.branch_tokens > cells:
                raise SilicaError(
                    f"a prompt and all its replies take {len(item.prompt) + item.branch_tokens} "
                    f"tokens, and there is room for {cells}; use fewer or shorter choices"
                )
            items.append(item)
        # Without a GPU attention spans every occupied cell, so a full cache would be slower.
        room = cells if self._gpus else min(cells, 2 * BATCH)
        lanes = self._lanes(len(items))
        return scorer.score(lanes, items, room if self.schedule == "packed" else None)

    def write(self, passages: Sequence[Passage]) -> Iterator[tuple[int, Written]]:
        if not passages:
            return iter(())
        work = [(self.tokeniser.prompt(passage.conversation), passage) for passage in passages]
        for prompt, passage in work:
            self._check_fit(len(prompt), passage.budget)
        longest = max(len(prompt) + passage.budget for prompt, passage in work)
        return self._counted(writer.write(self._lanes(1)[0], self._writing_context(longest), work))

    def about(self) -> dict[str, Any]:
        return {
            "engine": llama.build()
            | {
                "schedule": self.schedule,
                "device": ", ".join(gpu.description for gpu in self._gpus) or "CPU",
                "gpu_layers": self._offloaded,
                "threads": self.threads,
                "cache_tokens": self._room.cells,
                "batch_tokens": self._room.batch,
            },
            "chat": asdict(self.tokeniser.chat),
        }

    def _counted(self, done: Iterator[tuple[int, Written, int]]) -> Iterator[tuple[int, Written]]:
        for number, written, tokens in done:
            self.written += tokens
            yield number, written

    def _load(self, gguf: Path, context: int, gpu_layers: int) -> None:
        vars(self).pop("tokeniser", None)  # an earlier attempt's weights must leave the device
        vars(self).pop("model", None)
        self.model = llama.Model(gguf, gpu_layers)
        self.tokeniser = tokeniser_of(self.model)
        self._offloaded = min(gpu_layers, api.llama_model_n_layer(self.model.handle) + 1)
        self._trained = api.llama_model_n_ctx_train(self.model.handle)
        self.limit = min(context, self._trained)
        least, most, self._least_writing = self.limit + 2 * BATCH, sys.maxsize, 1
        # LongRoPE changes its factors with the cache's size, so both caches must fall on the side
        # of the original length on which the prompts do.
        original = int(self.model.setting("rope.scaling.original_context_length") or self._trained)
        if original < self._trained and self.model.setting("rope.scaling.type") != "yarn":
            if self.limit <= original:
                least, most = min(least, original), original
            else:
                self._least_writing = original + 1
        rooms: Iterable[sizing.Room] = [sizing.Room(least)]
        if self._gpus and self.schedule == "packed":
            shape = sizing.bytes_per_token(self.model), self.model.vocabulary_size
            rooms = sizing.rooms(least, most, devices.free(), *shape)
        self._room, first = sizing.first_that_fits(lambda r: (r, self._scoring_context(r)), rooms)
        block = 1 if self.schedule == "packed" or self._rounds_alike() else BLOCK
        self._saved = Saved(SAVED_PREFIX_BYTES)
        self._trunks = [Trunk(first, block, self._saved)]

    def _check_fit(self, prompt: int, reply: int) -> None:
        if prompt + reply > self.limit:
            fix = "raise `inference.context`"
            if self.limit == self._trained:
                fix = "that is all this model was trained on, so shorten the prompt or the reply"
            raise SilicaError(
                f"a prompt of {prompt} tokens and a reply of up to {reply} do not fit the context "
                f"of {self.limit}. Nothing is truncated; {fix}."
            )

    def _rounds_alike(self) -> bool:
        """Is a token's result the same in any batch of two or more? Else use fixed blocks."""
        return (
            not self._gpus
            and (platform.system(), platform.machine()) == ("Linux", "x86_64")
            and "AMX" not in llama.build()["features"]
            and not devices.has_accelerator()
            and self.model.quantisation in ("F32", "F16", "BF16", "Q8_0")
            and not int(self.model.setting("expert_count") or 0)
        )

    def _context(self, **settings: Any) -> Context:
        # Flash attention rounds by batch size, and on a CPU it is no faster for these prompts.
        flash = self.schedule == "packed" and self._gpus
        kind = api.LLAMA_FLASH_ATTN_TYPE_AUTO if flash else api.LLAMA_FLASH_ATTN_TYPE_DISABLED
        # Left alone, a CUDA build sends large batches to the GPU even with no layers on it.
        settings |= {"flash_attn_type": kind, "op_offload": bool(self._gpus)}
        return Context(self.model, self.threads, **settings)

    def _scoring_context(self, room: sizing.Room) -> Context:
        sizes = {"n_batch": room.batch, "n_ubatch": room.batch, "n_outputs_max": room.outputs}
        return self._context(n_ctx=room.cells, n_seq_max=MAX_SEQUENCES, kv_unified=True, **sizes)

    def _lanes(self, prompts: int) -> list[Trunk]:
        """A prompt is too few tokens to keep several cores busy, so two are scored side by side."""
        side_by_side = (
            self.schedule == "exact" and not self._gpus and min(self.threads, prompts) > 1
        )
        if side_by_side and len(self._trunks) == 1:
            context = self._scoring_context(self._room)
            self._trunks.append(Trunk(context, self._trunks[0].block, self._saved))
        lanes = self._trunks[: 2 if side_by_side else 1]
        for number, trunk in enumerate(lanes):
            trunk.context.use_threads((self.threads + number) // len(lanes))
        return lanes

    def _writing_context(self, longest: int) -> Context:
        if self._slots and api.llama_n_ctx_seq(self._slots.handle) >= longest:
            self._slots.remove(-1)
            return self._slots
        self._slots = None
        length = -(-max(longest, self._least_writing) // BATCH) * BATCH
        widths = [BLOCK_WIDTH if self._trunks[0].block > 1 else self._width(length)]
        while self._trunks[0].block == 1 and widths[-1] > FEWEST:
            widths.append(max(FEWEST, widths[-1] // 2))
        self._slots = sizing.first_that_fits(
            lambda width: self._context(n_ctx=length * width, n_seq_max=width, kv_unified=False),
            widths,
        )
        return self._slots

    def _width(self, length: int) -> int:
        """How many passages of `length` tokens fit in the memory that is to spare."""
        spare, widest = (devices.free() * 3 // 4, 64) if self._gpus else (CPU_WRITING_BYTES, 24)
        return max(FEWEST, min(widest, spare // (sizing.bytes_per_token(self.model) * length)))

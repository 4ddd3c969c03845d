"""One loaded model that scores replies and writes text."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, suppress
from dataclasses import asdict
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from silica.core.processes import note
from silica.inference import devices, llama, log, shelf, sizing
from silica.inference.chat import PLAIN_ANSWER, plain_template
from silica.inference.exact.schedule import Exact
from silica.inference.forked import Forked, PackedForked
from silica.inference.packed.schedule import Packed
from silica.inference.requests import Completion, Question, Scored, Written
from silica.inference.schedule import Schedule
from silica.inference.tokens import Tokeniser

Shares = dict[int, int]
SCHEDULES: dict[str, type[Schedule]] = {"exact": Exact, "packed": Packed}
FORKED: dict[str, type[Schedule]] = {"exact": Forked, "packed": PackedForked}


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Engine(AbstractContextManager["Engine"]):
    def __init__(
        self,
        gguf: Path,
        *,
        schedule: str = "auto",
        context: int = 4096,
        threads: int | None = None,
        gpu_layers: int = -1,
        whole: bool = False,
        adapter: Path | None = None,
        plain: bool = False,
        plain_answer: str = PLAIN_ANSWER,
    ) -> None:
        """Load the model.

        With `gpu_layers` -1, the GPUs take as many layers as fit. With `whole`, that must be all of
        them.
        """
        self._adapter, self._template = adapter, plain_template(plain_answer) if plain else None
        self._gpus = devices.gpus() if gpu_layers else []
        self.schedule = schedule if schedule != "auto" else "packed" if self._gpus else "exact"
        self.threads = threads or available_cores()
        self.written = 0  # tokens
        load = partial(self._load, gguf, context, insist=gpu_layers >= 0)
        self._worker = self._on_gpus(gguf, load, gpu_layers, whole) if self._gpus else load(0, {})
        self.model, self.tokeniser = self._worker.model, self._worker.tokeniser

    def _on_gpus(
        self, gguf: Path, load: Callable[[int, Shares], Schedule], gpu_layers: int, whole: bool
    ) -> Schedule:
        log.devices[:] = map(str, self._gpus)
        with closing(llama.Model(gguf, vocabulary_only=True)) as outline:
            layers = int(outline.setting("block_count") or 0) + 1  # the output layer counts too
        counts: Sequence[int] = [min(gpu_layers, layers)]
        if gpu_layers < 0:
            counts = [layers] if whole else sizing.fewer_layers(layers)
        try:
            attempts = product(counts, sizing.splits(self._gpus))
            worker = sizing.first_that_fits(lambda attempt: load(*attempt), attempts)
        except llama.OutOfMemoryError as error:
            if gpu_layers >= 0 or not whole:
                raise
            raise llama.OutOfMemoryError(
                f"the study has `requires_gpu`, and the {layers} layers of {gguf} do not all fit: "
                f"{error}\nTo leave layers on the CPU, which is far slower, set "
                "`inference.gpu_layers`."
            ) from None
        self._gpus = sizing.in_use(worker.model)
        where = ", ".join(f"{gpu}, {gpu.free >> 20:,} MiB free" for gpu in self._gpus)
        only = "only " if worker.layers < layers else ""
        note(f"{only}{worker.layers} of {layers} layers are on {where}")
        return worker

    @property
    def evaluated(self) -> int:
        """Tokens decoded for prompts and scored replies."""
        return self._worker.evaluated

    @property
    def busy(self) -> float:
        """Seconds so far during which a decode was under way."""
        return self.model.decoding.seconds

    def __exit__(self, *_: object) -> None:
        self.model.close()

    def share_prefixes(self, folder: Path, owner: str) -> None:
        """Use a `Shelf` on a CPU. A GPU evaluates a prefix sooner than a disk brings it."""
        if self._worker.saved and not self._gpus:
            with suppress(*shelf.FAULTS):
                self._worker.saved.shelf = shelf.Shelf(folder, owner)

    def score(self, questions: Sequence[Question]) -> Iterator[tuple[int, Scored]]:
        return self._worker.score(questions)

    def write(self, completions: Sequence[Completion]) -> Iterator[tuple[int, Written]]:
        return self._counted(self._worker.write(completions)) if completions else iter(())

    def about(self) -> dict[str, Any]:
        return {
            "engine": llama.build()
            | {
                "schedule": self.schedule,
                "device": ", ".join(gpu.description for gpu in self._gpus) or "CPU",
                "gpu_layers": self._worker.layers,
                "threads": self.threads,
                "cache_tokens": self._worker.room.cells,
                "batch_tokens": self._worker.room.batch,
            },
            "chat": asdict(self.tokeniser.chat),
        }

    def _counted(self, done: Iterator[tuple[int, Written, int]]) -> Iterator[tuple[int, Written]]:
        for number, written, tokens in done:
            self.written += tokens
            yield number, written

    def _load(
        self, gguf: Path, context: int, layers: int, shares: Shares, insist: bool
    ) -> Schedule:
        model = llama.Model(gguf, layers, shares)
        try:
            if self._adapter:
                model.adapt(self._adapter)
            kind = (FORKED if model.is_recurrent else SCHEDULES)[self.schedule]
            return kind(Tokeniser(model, self._template), context, self.threads, layers, insist)
        except BaseException:
            model.close()  # or the next attempt would find these weights still on the device
            raise

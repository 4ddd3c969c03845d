"""What the two schedules share: a loaded model, its limits, and the making of contexts."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, NamedTuple

from silica.core.errors import SilicaError
from silica.core.processes import note
from silica.inference import sizing
from silica.inference.llama import BATCH, MAX_SEQUENCES, Context, OutOfMemoryError, api
from silica.inference.prefixes import Saved
from silica.inference.requests import Completion, Conversation, Question, Scored, Written
from silica.inference.tally import Item
from silica.inference.tokens import Tokeniser, Tokens


class Asked(NamedTuple):
    """Questions that differ only in temperature. One set of logits answers them all."""

    conversation: Conversation
    replies: tuple[str, ...]
    temperatures: tuple[float, ...]


class Schedule(ABC):
    flash_attention: ClassVar[bool]
    room: sizing.Room  # of each context that scores
    saved: Saved | None = None  # a recurrent model has no cells to keep in a tree

    def __init__(
        self, tokeniser: Tokeniser, context: int, threads: int, layers: int, insist: bool
    ) -> None:
        """Set up with `layers` on a device. With `insist`, too little headroom only warns."""
        self.tokeniser, self.model = tokeniser, tokeniser.model
        self.threads, self.layers, self._insist = threads, layers, insist
        self._trained = api.llama_model_n_ctx_train(self.model.handle)
        self.limit = min(context, self._trained)
        # LongRoPE changes its factors with a cache's size, so every cache must fall on the side of
        # the original length on which the prompts do.
        self.fewest_cells, self.most_cells = 1, sys.maxsize
        original = int(self.model.setting("rope.scaling.original_context_length") or self._trained)
        if original < self._trained and self.model.setting("rope.scaling.type") != "yarn":
            if self.limit <= original:
                self.most_cells = original
            else:
                self.fewest_cells = original + 1
        self.cells = min(self.limit + 2 * BATCH, self.most_cells)  # for a prompt and its replies
        self.start()
        self._insist = True  # no layer can make room any more

    @abstractmethod
    def start(self) -> None:
        """Make the first context, or raise OutOfMemoryError."""

    @property
    @abstractmethod
    def evaluated(self) -> int:
        """Tokens decoded for prompts and scored replies."""

    @abstractmethod
    def evaluate(self, asked: Sequence[Asked]) -> Iterator[tuple[int, list[Scored]]]:
        """Yield each prompt's position, and its answer at each of its temperatures."""

    @abstractmethod
    def write(self, completions: Sequence[Completion]) -> Iterator[tuple[int, Written, int]]:
        """Yield each completion's position, its text and the number of tokens that it took."""

    def score(self, questions: Sequence[Question]) -> Iterator[tuple[int, Scored]]:
        alike: dict[tuple[Conversation, tuple[str, ...]], list[int]] = {}
        for number, question in enumerate(questions):
            alike.setdefault(question[:2], []).append(number)
        groups = list(alike.values())
        asked = [Asked(*k, tuple(questions[n].temperature for n in ns)) for k, ns in alike.items()]
        for place, answers in self.evaluate(asked):
            yield from zip(groups[place], answers, strict=True)

    def item(self, asked: Asked) -> Item:
        conversation, replies, temperatures = asked
        if not 0 < len(replies) <= MAX_SEQUENCES:
            raise SilicaError(f"give 1 to {MAX_SEQUENCES} choices, not {len(replies)}")
        item = Item(*self.tokeniser.prompt_and_replies(conversation, replies), temperatures)
        self._check_fit(len(item.prompt), max(map(len, item.replies)))
        if len(item.prompt) + item.branch_tokens > self.cells:
            raise SilicaError(
                f"a prompt and all its replies take {len(item.prompt) + item.branch_tokens} "
                f"tokens, and there is room for {self.cells}; use fewer or shorter choices"
            )
        return item

    def prompt(self, completion: Completion) -> Tokens:
        prompt = self.tokeniser.prompt(completion.conversation)
        self._check_fit(len(prompt), completion.budget)
        return prompt

    def context(self, room: sizing.Room, unified: bool = True, needed: bool = False) -> Context:
        """Make a context. One that is not `needed` never takes the device's headroom."""
        flash = api.LLAMA_FLASH_ATTN_TYPE_AUTO, api.LLAMA_FLASH_ATTN_TYPE_DISABLED
        settings: dict[str, Any] = {
            "n_ctx": room.cells,
            "n_batch": room.batch,
            "n_ubatch": room.batch,
            "n_seq_max": room.sequences,
            "n_outputs_max": room.outputs,
            "kv_unified": unified,
            "flash_attn_type": flash[not self.flash_attention],
            # Left alone, a CUDA build sends large batches to the GPU even with no layers on it.
            "op_offload": bool(self.layers),
        }
        context = Context(self.model, self.threads, **settings)
        if self.layers and (lacking := sizing.lacking_headroom(self.model)):
            if not (needed and self._insist):
                context.close()
                raise OutOfMemoryError(
                    f"{lacking}; close what else uses it, or lower `inference.context` or "
                    "`inference.gpu_layers`"
                )
            note(f"{lacking}; the job may abort for want of memory")
        return context

    def share_threads(self, contexts: Sequence[Context]) -> None:
        for number, context in enumerate(contexts):
            context.use_threads(max(1, (self.threads + number) // len(contexts)))

    def _check_fit(self, prompt: int, reply: int) -> None:
        if prompt + reply > self.limit:
            fix = "raise `inference.context`"
            if self.limit == self._trained:
                fix = "that is all this model was trained on, so shorten the prompt or the reply"
            raise SilicaError(
                f"a prompt of {prompt} tokens and a reply of up to {reply} do not fit the context "
                f"of {self.limit}. Nothing is truncated; {fix}."
            )

"""Generate many passages at once, one token of each per decode.

Each passage has a cache of its own, so its attention and rounding do not depend on its neighbours.
Prompts are evaluated in the scorer's trunk, where prefixes are shared, and then copied over.
"""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from silica.chance import Stream
from silica.inference.llama import Context, Logits, api
from silica.inference.prefixes import FEWEST, TRUNK, Trunk
from silica.inference.requests import Passage, Written
from silica.inference.tokens import Tokens

_HEADER = 8  # bytes of a saved state before its first cache


@dataclass(slots=True)
class Draft:
    number: int
    passage: Passage
    chance: Stream
    token: int  # the next to evaluate
    position: int
    raw: bytes = b""
    written: int = 0


def write(
    trunk: Trunk, slots: Context, work: Sequence[tuple[Tokens, Passage]]
) -> Iterator[tuple[int, Written, int]]:
    """Yields each passage's position in `work`, its text, and the tokens that it took."""
    width = api.llama_n_seq_max(slots.handle)
    # Kernels that round by batch size are only steady if every decode is equally wide.
    narrowest = FEWEST if trunk.block == 1 else width
    waiting = deque(sorted(range(len(work)), key=lambda number: work[number][0]))
    drafts: dict[int, Draft] = {}
    while waiting or drafts:
        for slot in range(width):
            if waiting and slot not in drafts:
                number = waiting.popleft()
                prompt, passage = work[number]
                _move_in(trunk, slots, slot, prompt[:-1])
                chance = Stream(passage.seed)
                drafts[slot] = Draft(number, passage, chance, prompt[-1], len(prompt) - 1)
        # llama.cpp splits a batch at any gap in its sequences, so idle slots get a throwaway token.
        used = [drafts.get(slot) for slot in range(max(narrowest, max(drafts) + 1))]
        slots.decode(
            [draft.token if draft else 0 for draft in used],
            [draft.position if draft else 0 for draft in used],
            [range(slot, slot + 1) for slot in range(len(used))],
            [True] * len(used),
        )
        for slot, draft in enumerate(used):
            if draft and (done := _step(slots, draft, slots.logits(slot))):
                del drafts[slot]
                yield draft.number, done, draft.written
            if slot not in drafts:
                slots.remove(slot)


def sample(logits: Logits, temperature: float, uniform: float) -> int:
    """Plain sampling over the whole vocabulary: no top-k, top-p or penalty."""
    totals = np.exp((logits - logits.max()) / np.float32(temperature)).cumsum(dtype=np.float64)
    return int(np.searchsorted(totals, uniform * totals[-1], side="right"))


def _step(slots: Context, draft: Draft, logits: Logits) -> Written | None:
    passage = draft.passage
    draft.token = sample(logits, passage.temperature, draft.chance.uniform())
    draft.position += 1
    draft.written += 1
    ended = api.llama_vocab_is_eog(slots.model.vocabulary, draft.token)
    if not ended:
        draft.raw += slots.model.piece(draft.token)
    text = draft.raw.decode(errors="replace")
    if found := re.match(passage.until, text, re.DOTALL):
        return Written(found[1], False)
    return Written(text, not ended) if ended or draft.written >= passage.budget else None


def _move_in(trunk: Trunk, slots: Context, slot: int, prompt: Tokens) -> None:
    held = trunk.approach(prompt)
    if held:
        slots.restore(slot, _widened(trunk.context, api.llama_n_seq_max(slots.handle)))
    if rest := prompt[held:]:
        own = [range(slot, slot + 1)] * len(rest)
        slots.decode(rest, range(held, len(prompt)), own, [False] * len(rest))


def _widened(context: Context, streams: int) -> NDArray[np.uint8]:
    """The trunk's state, as a context with `streams` caches would have saved it.

    After the header each cache (the full one, then any sliding window) gives its number of
    streams and then each stream's cells. The added streams have none.
    """
    state = context.save(TRUNK)
    split = state.size - (context.state_size(TRUNK, window_only=True) - _HEADER)
    count = np.array([streams], dtype=np.uint32).view(np.uint8)
    empty = np.zeros(4 * (streams - 1), dtype=np.uint8)
    parts: list[Any] = [state[:_HEADER]]
    for cache in (state[_HEADER:split], state[split:]):
        parts += [count, cache[4:], empty] if cache.size else []
    return np.concatenate(parts)

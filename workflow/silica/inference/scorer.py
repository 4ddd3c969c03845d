"""Read the probability of every legal reply from the logits.

A wave of prompts and their replies is laid out as one tree of tokens and decoded together. On the
exact schedule a wave is a single prompt; on the packed one it is as many as fit.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from silica.inference.lanes import from_both_ends
from silica.inference.llama import BATCH, MAX_SEQUENCES, Logits
from silica.inference.prefixes import FEWEST, TRUNK, Trunk
from silica.inference.requests import Scored
from silica.inference.tokens import Tokens, shared_length


class Item(NamedTuple):
    prompt: Tokens
    replies: tuple[Tokens, ...]
    temperature: float

    @property
    def branch_tokens(self) -> int:
        """How many reply tokens must be evaluated: all but each reply's last."""
        return len({reply[:end] for reply in self.replies for end in range(1, len(reply))})


@dataclass(slots=True)
class Node:
    token: int
    position: int
    children: dict[int, "Node"] = field(default_factory=dict)
    # What to read from this token's logits: by temperature, (item, reply, next token).
    readings: dict[float, list[tuple[int, int, int]]] = field(default_factory=dict)
    sequences: range = range(0)

    def child(self, token: int) -> "Node":
        if token not in self.children:
            self.children[token] = Node(token, self.position + 1)
        return self.children[token]


def score(
    trunks: Sequence[Trunk], items: Sequence[Item], cells: int | None
) -> Iterator[tuple[int, Scored]]:
    """`cells` is the room in the cache for packing; None asks one prompt at a time."""
    # In sorted order each prompt shares the most with the one before.
    order = sorted(range(len(items)), key=lambda index: items[index].prompt)
    waves = list(_waves(order, items, cells)) if cells else [[index] for index in order]

    def answers(trunk: Trunk, wave: list[int]) -> Iterator[tuple[int, Scored]]:
        return zip(wave, _score_wave(trunk, [items[index] for index in wave]), strict=True)

    for answered in from_both_ends(trunks, waves, answers):
        yield from answered


def _waves(order: list[int], items: Sequence[Item], cells: int) -> Iterator[list[int]]:
    wave: list[int] = []
    used = leaves = 0
    for index in order:
        item = items[index]
        whole = len(item.prompt) + item.branch_tokens
        added = whole - (shared_length(items[wave[-1]].prompt, item.prompt) if wave else 0)
        if wave and (used + added > cells or leaves + len(item.replies) > MAX_SEQUENCES):
            yield wave
            wave, used, leaves, added = [], 0, 0, whole
        wave.append(index)
        used += added
        leaves += len(item.replies)
    if wave:
        yield wave


def _score_wave(trunk: Trunk, wave: list[Item]) -> list[Scored]:
    common = wave[0].prompt[: shared_length(wave[0].prompt, wave[-1].prompt)]
    # The rest of the prompt joins the replies' decode only where that cannot move the points at
    # which the decode is split, since rounding depends on those.
    joins = trunk.block == 1 and wave[0].branch_tokens + FEWEST <= BATCH // 2
    held = trunk.approach(common[:-FEWEST], BATCH // 2 if joins else 0)
    nodes = _lay_out(_tree(wave, held))
    context = trunk.context
    for sequence in range(1, nodes[-1].sequences.stop):
        context.copy(TRUNK, sequence)
    # Per item: each reply's log probability at T = 1 and at the item's temperature.
    totals = [np.zeros((len(item.replies), 2)) for item in wave]
    for chunk in _decodes(nodes, context.batch, context.outputs):
        context.decode(
            [node.token for node in chunk],
            [node.position for node in chunk],
            [node.sequences for node in chunk],
            [bool(node.readings) for node in chunk],
        )
        for index, node in enumerate(chunk):
            if node.readings:
                _read(context.logits(index), node, totals)
    trunk.settle(common if trunk.block == 1 else common[:held])
    return [_normalise(total) for total in totals]


def _decodes(nodes: list[Node], most_tokens: int, most_outputs: int) -> Iterator[list[Node]]:
    start = outputs = 0
    for end, node in enumerate(nodes):
        if end - start == most_tokens or (outputs == most_outputs and node.readings):
            yield nodes[start:end]
            start, outputs = end, 0
        outputs += bool(node.readings)
    yield nodes[start:]


def _tree(wave: list[Item], held: int) -> Node:
    root = Node(-1, held - 1)
    for number, item in enumerate(wave):
        last = root
        for token in item.prompt[held:]:
            last = last.child(token)
        for choice, reply in enumerate(item.replies):
            node = last
            for depth, token in enumerate(reply, 1):
                node.readings.setdefault(item.temperature, []).append((number, choice, token))
                if depth < len(reply):
                    node = node.child(token)
    return root


def _lay_out(root: Node) -> list[Node]:
    """Depth first. Each leaf is a sequence, and a token belongs to all the leaves below it."""
    nodes, waiting, leaves = [], list(root.children.values())[::-1], 0
    while waiting:
        node = waiting.pop()
        nodes.append(node)
        node.sequences = range(leaves, leaves + 1)
        leaves += not node.children
        waiting += reversed(node.children.values())
    for node in reversed(nodes):
        if node.children:
            stop = next(reversed(node.children.values())).sequences.stop
            node.sequences = range(node.sequences.start, stop)
    return nodes


def _read(logits: Logits, node: Node, totals: list[np.ndarray]) -> None:
    shifted = logits - logits.max()
    plain = np.log(float(np.exp(shifted).sum()))
    for temperature, readings in node.readings.items():
        tempered = np.log(float(np.exp(shifted / np.float32(temperature)).sum()))
        for number, choice, token in readings:
            logit = float(shifted[token])
            totals[number][choice] += (logit - plain, logit / temperature - tempered)


def _normalise(total: np.ndarray) -> Scored:
    weights = np.exp(total[:, 1] - total[:, 1].max())
    return Scored(tuple((weights / weights.sum()).tolist()), float(np.exp(total[:, 0]).sum()))

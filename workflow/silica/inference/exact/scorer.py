"""Score one prompt: its last tokens and all its replies are decoded as one tree."""

from collections.abc import Iterator
from dataclasses import dataclass

from silica.inference.exact.trunk import FEWEST, TRUNK, Trunk
from silica.inference.llama import BATCH
from silica.inference.requests import Scored
from silica.inference.softmax import Row
from silica.inference.tally import Item, Path, Tally, following


@dataclass(slots=True)
class Node:
    token: int
    position: int
    sequences: range  # each leaf is a sequence, and a token belongs to all the leaves below it
    path: Path | None  # None if its logits are not read


def score(trunk: Trunk, item: Item) -> list[Scored]:
    # The rest of the prompt joins the replies' decode only where that cannot move the points at
    # which the decode is split, since rounding depends on those.
    joins = trunk.block == 1 and item.branch_tokens + FEWEST <= BATCH // 2
    held = trunk.approach(item.prompt[:-FEWEST], BATCH // 2 if joins else 0)
    nodes, context, tally = _lay_out(item, held), trunk.context, Tally(item)
    for sequence in nodes[0].sequences[1:]:
        context.copy(TRUNK, sequence)
    for chunk in _decodes(nodes, context.batch, context.outputs):
        context.decode(
            [node.token for node in chunk],
            [node.position for node in chunk],
            [node.sequences for node in chunk],
            [node.path is not None for node in chunk],
        )
        paths = (node.path for node in chunk if node.path is not None)
        for path, logits in zip(paths, context.logits(), strict=True):
            tally.read(path, Row(logits))
    trunk.settle(item.prompt if trunk.block == 1 else item.prompt[:held])
    return tally.scored()


def _lay_out(item: Item, held: int) -> list[Node]:
    """The prompt's tokens after the first `held`, then the tree of replies, depth first."""
    paths, last = following(item.replies), len(item.prompt) - 1
    nodes: list[Node] = []
    waiting: list[Path] = [()]
    above: list[Node] = []
    leaves = 0
    while waiting:
        path = waiting.pop()
        node = Node((path or item.prompt)[-1], last + len(path), range(leaves, leaves + 1), path)
        nodes.append(node)
        above[len(path) :] = [node]
        longer = [(*path, token) for token in paths[path] if (*path, token) in paths]
        waiting += reversed(longer)
        if not longer:
            leaves += 1
            for ancestor in above:
                ancestor.sequences = range(ancestor.sequences.start, leaves)
    return [Node(item.prompt[at], at, range(leaves), None) for at in range(held, last)] + nodes


def _decodes(nodes: list[Node], most_tokens: int, most_outputs: int) -> Iterator[list[Node]]:
    start = outputs = 0
    for end, node in enumerate(nodes):
        if end - start == most_tokens or (outputs == most_outputs and node.path is not None):
            yield nodes[start:end]
            start, outputs = end, 0
        outputs += node.path is not None
    yield nodes[start:]

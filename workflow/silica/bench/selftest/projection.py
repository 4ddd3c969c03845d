"""Project the time that a model's work takes from a self-test's rates."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from silica.bench.selftest.shapes import SMALL, Shape

START_SECONDS = 2  # of a job, before it loads its model
READ_SHARE = 0.25  # of a naming prompt's new tokens, whose logits are read


class Work(NamedTuple):
    jobs: float = 0
    read: float = 0  # tokens in the tree of prompts and replies
    written: float = 0  # tokens


class Size(NamedTuple):
    """The sizes of a model with which the cost of a token grows."""

    in_layers: float
    in_output: float = 0
    vocabulary: int | None = None

    @classmethod
    def of(cls, shape: Shape) -> "Size":
        return cls(shape.in_layers, shape.in_output, shape.vocabulary)


def total(works: Iterable[Work]) -> Work:
    return Work(*map(sum, zip(*works, strict=True)))


def seconds(work: Work, result: dict[str, Any], size: Size) -> float:
    """The time for `work`. The device's part scales by weights, and the host's by vocabulary."""
    shape = Shape(**result["shape"])
    tested = Size.of(shape)
    host = (size.vocabulary or shape.vocabulary) / shape.vocabulary

    def device(read: float) -> float:
        return (size.in_layers + read * size.in_output) / (
            tested.in_layers + read * tested.in_output
        )

    def per_token(part: dict[str, float], read: float) -> float:
        busy = part["busy_share"]
        return (busy * device(read) + (1 - busy) * host) / part["tokens_per_second"]

    # The small model's loading is all fixed costs, which say nothing of a large one's.
    load = result["load_seconds"] * (1 if shape.name == SMALL.name else device(1))
    return float(
        work.jobs * (START_SECONDS + load)
        + work.read * per_token(result["scoring"], READ_SHARE)
        + work.written * per_token(result["writing"], 1)
    )


def paper_hours(result: dict[str, Any], ends: Iterable[Work]) -> dict[str, float]:
    """The tested shape's hours for the paper. `ends` is its work with conventions and without."""
    size = Size.of(Shape(**result["shape"]))
    hours = (seconds(work, result, size) / 3600 for work in ends)
    return dict(zip(("with_conventions", "without_conventions"), hours, strict=True))

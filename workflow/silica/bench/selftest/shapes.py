"""The sizes that decide what a model costs to run."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from silica.core.errors import SilicaError


class Shape(NamedTuple):
    name: str
    architecture: str  # as llama.cpp names it
    layers: int
    width: int
    feed_forward: int
    heads: int
    kv_heads: int
    head_width: int
    vocabulary: int
    tied: bool  # the output layer is the embedding
    quantisation: str

    @property
    def in_layers(self) -> int:
        """The number of weights by which every token is multiplied."""
        attention = 2 * (self.heads + self.kv_heads) * self.head_width
        return self.layers * self.width * (attention + 3 * self.feed_forward)

    @property
    def in_output(self) -> int:
        return self.vocabulary * self.width

    @property
    def parameters(self) -> int:
        return self.in_layers + self.in_output * (1 if self.tied else 2)

    @property
    def cache_bytes_per_token(self) -> int:
        """The size of a token's keys and values, at 16 bits."""
        return 4 * self.layers * self.kv_heads * self.head_width


SMALL = Shape("small", "llama", 2, 512, 2048, 8, 2, 64, 4096, False, "Q8_0")


@cache
def roster() -> dict[str, Shape]:
    stored = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {
        name: Shape(name, **dict(zip(stored["columns"], row, strict=True)))
        for name, row in stored["shapes"].items()
    }


def named(name: str) -> Shape:
    known = roster() | {SMALL.name: SMALL}
    if name not in known:
        raise SilicaError(f"--shape: there is no shape '{name}'; choose from {', '.join(known)}")
    return known[name]


def of_gguf(path: Path) -> Shape | None:
    """A GGUF's shape; None if its layers differ from each other, or are mixtures of experts."""
    from silica.inference.llama import Model

    model = Model(path, vocabulary_only=True)
    if model.is_recurrent:
        return None
    keys = ("block_count", "embedding_length", "feed_forward_length", "attention.head_count")
    sizes = [model.setting(key) or "" for key in keys]
    if not all(size.isdecimal() and int(size) for size in sizes) or model.setting("expert_count"):
        return None
    layers, width, feed_forward, heads = map(int, sizes)
    kv_heads = int(model.setting("attention.head_count_kv") or heads)
    head_width = int(model.setting("attention.key_length") or width // heads)
    widths = layers, width, feed_forward, heads, kv_heads, head_width, model.vocabulary_size
    architecture = model.metadata("general.architecture") or ""
    return Shape(path.stem, architecture, *widths, tied=False, quantisation=model.quantisation)

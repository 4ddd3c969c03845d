"""How much to ask llama.cpp for, from the model's shape and the memory that is free."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

from silica.inference.llama import BATCH, MAX_SEQUENCES, Model, OutOfMemoryError, api

GPU_BATCH = 2048
GPU_CELLS = 16_384  # 256 sequences seldom fill more, and attention spans them all
# Every row of logits is as long as the vocabulary, and is copied from the device to the host.
LOGIT_BYTES = 256 * 2**20
Size = TypeVar("Size")
Made = TypeVar("Made")


class Room(NamedTuple):
    cells: int  # of the KV cache
    batch: int = BATCH  # tokens in one decode
    outputs: int = BATCH  # rows of logits in one decode


def bytes_per_token(model: Model) -> int:
    """Of the KV cache, which holds keys and values at 16 bits."""
    handle = model.handle
    head = int(model.setting("attention.key_length") or 0)
    head = head or api.llama_model_n_embd(handle) // api.llama_model_n_head(handle)
    return int(4 * head * api.llama_model_n_head_kv(handle) * api.llama_model_n_layer(handle))


def rooms(least: int, most: int, free: int, per_token: int, vocabulary: int) -> Iterator[Room]:
    """For packing on a GPU, largest first. Half of `free` is left for buffers and for writing."""
    cells = max(least, min(most, GPU_CELLS, free // 2 // per_token // BATCH * BATCH))
    outputs = max(MAX_SEQUENCES, LOGIT_BYTES // (4 * vocabulary))
    batch = GPU_BATCH
    while True:
        yield Room(cells, min(batch, cells), min(outputs, batch, cells))
        if (cells, batch) == (least, BATCH):
            return
        cells, batch = max(least, cells // 2), max(BATCH, batch // 2)


def fewer_layers(layers: int) -> Iterator[int]:
    """A quarter fewer each time. Never none: a study that asks for a GPU must not crawl unseen."""
    while layers:
        yield layers
        layers = layers * 3 // 4


def first_that_fits(make: Callable[[Size], Made], sizes: Iterable[Size]) -> Made:
    message = "there is no size to try"
    for size in sizes:
        try:
            return make(size)
        except OutOfMemoryError as error:
            message = str(error)  # the error itself would keep what was allocated alive
    raise OutOfMemoryError(message)

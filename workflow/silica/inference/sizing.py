"""How much to ask llama.cpp for, from the model's shape and the memory that is free."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from silica.inference import devices
from silica.inference.devices import Device
from silica.inference.llama import Model, OutOfMemoryError, api

CPU_WRITING_BYTES = 2**30
MOST_HEADROOM = 2 * 2**30
Size = TypeVar("Size")
Made = TypeVar("Made")


class Room(NamedTuple):
    cells: int  # of the KV cache
    batch: int  # tokens in one decode
    sequences: int
    # Rows of logits in one decode, and no fewer than `sequences`. Each is as long as the
    # vocabulary, and is reserved on the device and again on the host.
    outputs: int


def bytes_per_token(model: Model) -> int:
    """A token's size in the KV cache, which holds keys and values at 16 bits."""
    handle = model.handle
    head = int(model.setting("attention.key_length") or 0)
    head = head or api.llama_model_n_embd(handle) // api.llama_model_n_head(handle)
    return int(4 * head * api.llama_model_n_head_kv(handle) * api.llama_model_n_layer(handle))


def headroom(total: int) -> int:
    """Bytes to leave free on a device: 1.5 GiB of 24.

    CUDA's pool grows during a decode, and aborts if it cannot; a desktop's needs grow too.
    """
    return min(MOST_HEADROOM, total // 16)


def spare(gpu: Device) -> int:
    """A GPU's free bytes beyond the headroom."""
    return gpu.free - headroom(gpu.total)


def in_use(model: Model) -> list[Device]:
    """The GPUs that hold the model, with the memory that they have free now."""
    return [gpu for gpu in devices.gpus() if gpu.handle in model.shares] if model.shares else []


def lacking_headroom(model: Model) -> str | None:
    """A sentence on the first of the model's GPUs with too little memory left, or None."""
    for gpu in in_use(model):
        if spare(gpu) < 0:
            wanted = headroom(gpu.total) >> 20
            return f"{gpu} has {gpu.free >> 20} MiB left, and {wanted} MiB should stay free"
    return None


def splits(gpus: Iterable[Device]) -> list[dict[int, int]]:
    """Ways to share a model out, in order: over all GPUs with room, then without the busiest.

    Each gives a GPU's handle and its share, so a busy card takes few layers or none.
    """
    best, *others = sorted(gpus, key=spare, reverse=True)
    # A card with a sliver of room would hold hardly a layer, and still need buffers of its own.
    usable = [best, *(gpu for gpu in others if spare(gpu) > spare(best) / 16)]
    return [
        {gpu.handle: max(1, spare(gpu)) for gpu in usable[:count]}
        for count in range(len(usable), 0, -1)
    ]


def fewer_layers(layers: int) -> range:
    """Numbers of layers to try on a GPU. Never 0, or a GPU study could crawl unseen."""
    return range(layers, 0, -min(3, 1 + layers // 16))


def first_that_fits(make: Callable[[Size], Made], sizes: Iterable[Size]) -> Made:
    message = "there is no size to try"
    for size in sizes:
        try:
            return make(size)
        except OutOfMemoryError as error:
            message = str(error)
    raise OutOfMemoryError(message)

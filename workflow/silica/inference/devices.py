"""The devices that this build of llama.cpp can use."""

import ctypes
from typing import NamedTuple

from silica.inference import llama

_GPU, _INTEGRATED_GPU, _ACCELERATOR = 1, 2, 3  # ggml_backend_dev_type


class Device(NamedTuple):
    kind: int
    description: str
    free: int  # bytes


def gpus() -> list[Device]:
    """Empty for a CPU build, which would ignore GPU layers in silence."""
    return [device for device in _devices() if device.kind in (_GPU, _INTEGRATED_GPU)]


def free() -> int:
    """Bytes, over all GPUs."""
    return sum(gpu.free for gpu in gpus())


def has_accelerator() -> bool:
    """Such as BLAS, which takes over the larger batches."""
    return any(device.kind == _ACCELERATOR for device in _devices())


def _devices() -> list[Device]:
    llama.start()
    from llama_cpp._ggml import libggml as ggml

    ggml.ggml_backend_dev_get.restype = ctypes.c_void_p
    ggml.ggml_backend_dev_description.restype = ctypes.c_char_p
    found = []
    for index in range(ggml.ggml_backend_dev_count()):
        device = ctypes.c_void_p(ggml.ggml_backend_dev_get(ctypes.c_size_t(index)))
        free, total = ctypes.c_size_t(), ctypes.c_size_t()
        ggml.ggml_backend_dev_memory(device, ctypes.byref(free), ctypes.byref(total))
        description = ggml.ggml_backend_dev_description(device).decode()
        found.append(Device(ggml.ggml_backend_dev_type(device), description, free.value))
    return found

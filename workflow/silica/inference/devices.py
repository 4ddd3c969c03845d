"""The devices that this build of llama.cpp can use."""

import ctypes
from typing import NamedTuple

from silica.inference import llama
from silica.inference.llama import ggml

_GPU, _INTEGRATED_GPU, _ACCELERATOR = 1, 2, 3  # ggml_backend_dev_type


class Device(NamedTuple):
    kind: int
    name: str
    description: str
    free: int  # bytes
    total: int
    handle: int  # llama.cpp's pointer to it

    def __str__(self) -> str:
        return f"{self.name} ({self.description})"


def gpus() -> list[Device]:
    """The usable GPUs. A CPU build has none, and would ignore GPU layers in silence."""
    return [device for device in _devices() if device.kind in (_GPU, _INTEGRATED_GPU)]


def has_accelerator() -> bool:
    """Whether a backend such as BLAS takes over the larger batches."""
    return any(device.kind == _ACCELERATOR for device in _devices())


def _devices() -> list[Device]:
    llama.start()
    ggml.ggml_backend_dev_get.restype = ctypes.c_void_p
    ggml.ggml_backend_dev_name.restype = ggml.ggml_backend_dev_description.restype = ctypes.c_char_p
    found = []
    for index in range(ggml.ggml_backend_dev_count()):
        device = ctypes.c_void_p(ggml.ggml_backend_dev_get(ctypes.c_size_t(index)))
        free, total = ctypes.c_size_t(), ctypes.c_size_t()
        ggml.ggml_backend_dev_memory(device, ctypes.byref(free), ctypes.byref(total))
        description = ggml.ggml_backend_dev_description(device).decode()
        kind, name = ggml.ggml_backend_dev_type(device), ggml.ggml_backend_dev_name(device).decode()
        found.append(Device(kind, name, description, free.value, total.value, device.value or 0))
    return found

"""A thin layer over llama-cpp-python's low-level API."""

import ctypes
import re
import threading
import time
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from silica.core.errors import SilicaError
from silica.inference import log
from silica.inference.log import complaint
from silica.inference.softmax import Logits

try:
    import llama_cpp as api
except ImportError:
    raise SilicaError("llama.cpp is not installed here; run `silica doctor --install`") from None
except (OSError, RuntimeError) as error:
    raise SilicaError(
        f"llama.cpp is installed but does not load: {error}\n"
        "A CUDA build needs NVIDIA's driver. Install it, or build for the CPU: "
        "`silica doctor --install --cuda no`."
    ) from None

# Through libllama. The wheel's own handle on ggml is a second copy, with its own list of devices.
ggml: Any = api.llama_cpp._lib
MAX_SEQUENCES = 256
BATCH = 512
PRE_TOKENIZER = "tokenizer.ggml.pre"
_BATCH_FIELDS: dict[str, Any] = {field[0]: field[1] for field in api.llama_batch._fields_}


@cache
def start() -> None:
    api.llama_log_set(log.on_message, ctypes.c_void_p(0))
    ggml.ggml_set_abort_callback(log.on_abort)
    api.llama_backend_init()


def build() -> dict[str, str]:
    start()
    return {
        "llama_cpp_python": api.__version__,
        "llama_cpp": api.llama_version().decode(),
        "features": api.llama_print_system_info().decode().strip(),
    }


class OutOfMemoryError(SilicaError):
    """The device ran out of memory. A smaller context, or fewer layers on it, may still fit."""


class Stopwatch:
    """The time during which any thread was inside `running`."""

    def __init__(self) -> None:
        self.seconds = self._since = 0.0
        self._inside, self._lock = 0, threading.Lock()

    @contextmanager
    def running(self) -> Iterator[None]:
        self._count(1)
        try:
            yield
        finally:
            self._count(-1)

    def _count(self, change: int) -> None:
        with self._lock:
            now = time.perf_counter()
            self.seconds += now - self._since if self._inside else 0
            self._inside, self._since = self._inside + change, now


class Model:
    """Loaded weights and their vocabulary."""

    def __init__(
        self,
        path: Path,
        gpu_layers: int = 0,
        shares: dict[int, int] | None = None,
        vocabulary_only: bool = False,
        repack: bool = True,
    ) -> None:
        """Load a GGUF. `shares` divides the `gpu_layers` among GPUs, and no other is opened.

        Without `repack`, weights on the CPU stay in their file, and are slower to compute with.
        """
        start()
        if not path.is_file():
            raise SilicaError(f"there is no file {path}; give the path of a GGUF")
        self.path, self.shares = path, shares or {}
        self._devices = (ctypes.c_void_p * (len(self.shares) + 1))(*self.shares)
        self._split = (ctypes.c_float * api.llama_max_devices())(*self.shares.values())
        settings = api.llama_model_default_params()
        settings.n_gpu_layers = gpu_layers
        settings.devices = ctypes.addressof(self._devices)
        settings.tensor_split = self._split
        settings.vocab_only = vocabulary_only
        settings.use_extra_bufts = repack
        log.errors.clear()
        self.handle: Any = api.llama_model_load_from_file(bytes(path), settings)
        if not self.handle:
            raise _unloadable(path)
        self._free = weakref.finalize(self, api.llama_model_free, self.handle)
        self._free.atexit = False
        self.vocabulary: Any = api.llama_model_get_vocab(self.handle)
        self.vocabulary_size: int = api.llama_vocab_n_tokens(self.vocabulary)
        self.contexts: weakref.WeakSet[Context] = weakref.WeakSet()
        self.decoding = Stopwatch()
        self.adapter: Any = None
        if self.metadata("tokenizer.ggml.model") == "gpt2" and not self.metadata(PRE_TOKENIZER):
            raise SilicaError(
                f"{path} names no pre-tokenizer (`{PRE_TOKENIZER}`), so llama.cpp would split text "
                "otherwise than in the model's training. Use a newer GGUF, or give the model's own "
                "`repository`, which is then converted."
            )

    def adapt(self, path: Path) -> None:
        """Apply a LoRA adapter in every context that is made from now on. The model frees it."""
        log.errors.clear()
        self.adapter = api.llama_adapter_lora_init(self.handle, bytes(path))
        if not self.adapter:
            raise SilicaError(
                f"the adapter {path} does not fit {self.path}: {complaint()}\n"
                "Give the base model on which it was trained."
            )

    def close(self) -> None:
        """Free the weights and every context now, whoever still refers to them."""
        for context in list(self.contexts):
            context.close()
        self._free()

    def metadata(self, key: str) -> str | None:
        buffer = ctypes.create_string_buffer(256)
        found = api.llama_model_meta_val_str(self.handle, key.encode(), buffer, len(buffer))
        return buffer.value.decode(errors="replace") if found >= 0 else None

    def setting(self, key: str) -> str | None:
        """A value that the file holds under its architecture's name."""
        return self.metadata(f"{self.metadata('general.architecture')}.{key}")

    @property
    def window(self) -> int:
        """How many tokens back every layer can see."""
        return int(api.llama_model_n_swa(self.handle)) or 2**31

    @property
    def template(self) -> str:
        return (api.llama_model_chat_template(self.handle, None) or b"").decode()

    @property
    def is_recurrent(self) -> bool:
        """Whether any layer keeps a state, and not each token's keys and values."""
        return api.llama_model_is_recurrent(self.handle) or api.llama_model_is_hybrid(self.handle)

    @property
    def quantisation(self) -> str:
        number = int(self.metadata("general.file_type") or -1)
        names = (n for n in vars(api) if n.startswith("LLAMA_FTYPE_") and vars(api)[n] == number)
        return next(names, "LLAMA_FTYPE_ALL_unknown").split("_", 3)[-1]

    def tokenise(self, text: str, add_special: bool = False, special: bool = True) -> list[int]:
        """The tokens of `text`. With `special`, a control token's text stands for that token."""
        raw = text.encode(errors="replace")
        room = (api.llama_token * (3 * len(raw) + 8))()
        count = api.llama_tokenize(
            self.vocabulary, raw, len(raw), room, len(room), add_special, special
        )
        return room[:count]

    def piece(self, token: int) -> bytes:
        buffer = ctypes.create_string_buffer(1024)
        length = api.llama_token_to_piece(self.vocabulary, token, buffer, len(buffer), 0, True)
        return ctypes.string_at(buffer, max(length, 0))


def _unloadable(path: Path) -> SilicaError:
    said = " ".join(log.errors)
    failed = f"cannot load {path}: {complaint()}\n"
    if re.search("out of memory|to allocate", said):
        return OutOfMemoryError(f"{failed}Free some memory, or use a smaller quantisation.")
    if re.search("unknown (pre-tokenizer type|model architecture)", said):
        return SilicaError(
            f"{failed}It needs a newer llama.cpp than llama-cpp-python {api.__version__} has. "
            "Serve it with a newer `llama-server`, and give its `endpoint`."
        )
    return SilicaError(f"{failed}If it is cut short or not a GGUF, fetch it again.")


class Context:
    """A KV cache and the means to decode into it. `settings` are llama_context_params fields."""

    def __init__(self, model: Model, threads: int, **settings: Any) -> None:
        chosen = api.llama_context_default_params()
        defaults = {"n_batch": BATCH, "n_ubatch": BATCH, "swa_full": True, "no_perf": True}
        for key, value in (defaults | settings).items():
            setattr(chosen, key, value)
        chosen.n_threads = chosen.n_threads_batch = threads
        log.errors.clear()
        self.model = model
        self.handle: Any = api.llama_init_from_model(model.handle, chosen)
        if not self.handle:
            raise OutOfMemoryError(
                f"no room for a context of {chosen.n_ctx} tokens ({complaint()}); "
                "lower `inference.context` or `inference.gpu_layers`"
            )
        self.close = weakref.finalize(self, api.llama_free, self.handle)
        self.close.atexit = False
        model.contexts.add(self)
        if model.adapter:
            adapters = (ctypes.c_void_p * 1)(ctypes.cast(model.adapter, ctypes.c_void_p))
            listed: Any = ctypes.cast(adapters, api.llama_set_adapters_lora.argtypes[1])
            api.llama_set_adapters_lora(self.handle, listed, 1, (ctypes.c_float * 1)(1))
        self._memory: Any = api.llama_get_memory(self.handle)
        self.cells: int = api.llama_n_ctx(self.handle)
        self.sequences: int = chosen.n_seq_max
        self.batch: int = api.llama_n_batch(self.handle)
        self.outputs: int = chosen.n_outputs_max or chosen.n_batch
        self.evaluated = 0  # tokens
        self._rows = 0

    def use_threads(self, threads: int) -> None:
        api.llama_set_n_threads(self.handle, threads, threads)

    def decode(
        self,
        tokens: Sequence[int],
        positions: Sequence[int],
        sequences: Sequence[Sequence[int]],
        outputs: Sequence[bool],
    ) -> None:
        """Evaluate at most `batch` tokens, each in its own sequences, and wait for the device."""
        counts = np.fromiter(map(len, sequences), dtype=np.int32)
        ids = np.fromiter(chain.from_iterable(sequences), dtype=np.int32)
        starts = (counts.cumsum() - counts).astype(np.uintp)
        arrays = {
            "token": np.array(tokens, dtype=np.int32),
            "pos": np.array(positions, dtype=np.int32),
            "n_seq_id": counts,
            "seq_id": starts * np.uintp(ids.itemsize) + np.uintp(ids.ctypes.data),
            "logits": np.array(outputs, dtype=np.int8),
        }
        batch = api.llama_batch(n_tokens=len(tokens))
        for name, array in arrays.items():
            setattr(batch, name, array.ctypes.data_as(_BATCH_FIELDS[name]))
        with self.model.decoding.running():
            status = api.llama_decode(self.handle, batch)
            api.llama_synchronize(self.handle)
        if status:
            raise SilicaError(f"llama.cpp could not decode (status {status}): {complaint()}")
        self.evaluated += len(tokens)
        self._rows = sum(outputs)

    def logits(self) -> Iterator[Logits]:
        """A row for each output of the last decode, in order, valid until the next one.

        This call waits for the device, and reading the rows does not.
        """
        if not self._rows:
            return iter(())
        shape = self._rows, self.model.vocabulary_size
        return iter(np.ctypeslib.as_array(api.llama_get_logits(self.handle), shape))

    def remove(self, sequence: int, start: int = -1) -> None:
        api.llama_memory_seq_rm(self._memory, sequence, start, -1)

    def clear(self) -> None:
        api.llama_memory_clear(self._memory, False)

    def copy(self, source: int, target: int, start: int = -1, end: int = -1) -> None:
        api.llama_memory_seq_cp(self._memory, source, target, start, end)

    def first_position(self, sequence: int) -> int:
        """The sequence's oldest position: above 0 once a sliding window has dropped cells."""
        return int(api.llama_memory_seq_pos_min(self._memory, sequence))

    def keep_only(self, sequence: int) -> None:
        api.llama_memory_seq_keep(self._memory, sequence)

    def state_size(self, sequence: int, window_only: bool = False) -> int:
        flags: Any = api.LLAMA_STATE_SEQ_FLAGS_PARTIAL_ONLY if window_only else 0
        return int(api.llama_state_seq_get_size_ext(self.handle, sequence, flags))

    def save(self, sequence: int) -> NDArray[np.uint8]:
        state = np.empty(self.state_size(sequence), dtype=np.uint8)
        if not api.llama_state_seq_get_data(self.handle, _bytes(state), state.size, sequence):
            raise SilicaError(f"llama.cpp could not save a prefix: {complaint()}")
        return state

    def restore(self, sequence: int, state: NDArray[np.uint8]) -> None:
        if not api.llama_state_seq_set_data(self.handle, _bytes(state), state.size, sequence):
            raise SilicaError(f"llama.cpp could not restore a prefix: {complaint()}")


def _bytes(array: NDArray[np.uint8]) -> Any:
    return array.ctypes.data_as(ctypes.POINTER(ctypes.c_uint8))


def quantise(source: Path, target: Path, quantisation: str, threads: int) -> None:
    start()
    settings = api.llama_model_quantize_default_params()
    settings.ftype = getattr(api, f"LLAMA_FTYPE_MOSTLY_{quantisation}")
    settings.nthread = threads
    log.errors.clear()
    pointer: Any = ctypes.byref(settings)
    if api.llama_model_quantize(bytes(source), bytes(target), pointer):
        raise SilicaError(f"cannot quantise {source} to {quantisation}: {complaint()}")

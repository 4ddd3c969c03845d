"""What a folder, a hub repository or a GGUF says of its model, with no weights read or fetched."""

import json
import tempfile
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from silica.core.errors import SilicaError
from silica.inference import hub
from silica.inference.roster import Weights

CONFIG, ADAPTER_CONFIG = "config.json", "adapter_config.json"
_KEYS = ("general.", "tokenizer.chat_template")
_ENDINGS = (".pooling_type", ".attention.causal")


class Contents(NamedTuple):
    weights: Weights
    names: list[str]

    def json(self, name: str) -> dict[str, Any]:
        """A file of settings; empty if there is none."""
        if name not in self.names:
            return {}
        with tempfile.TemporaryDirectory() as scratch:
            local = self.weights.local
            path = local / name if local else hub.small_file(self.weights, name, Path(scratch))
            try:
                return dict(json.loads(path.read_bytes()))
            except (ValueError, TypeError) as error:
                raise SilicaError(
                    f"{self.weights.source}: {name} is not readable ({error}); get it again"
                ) from None

    @property
    def has_template(self) -> bool:
        files = {"chat_template.jinja", "chat_template.json"}.intersection(self.names)
        return bool(files or self.json("tokenizer_config.json").get("chat_template"))


def of(weights: Weights) -> Contents:
    if weights.local:
        if not weights.local.is_dir():
            require_gguf(weights.local)
        return Contents(weights, [path.name for path in weights.local.glob("*")])
    return Contents(weights, hub.listing(weights, weights.revision, hub.CHECK_ATTEMPTS)[1])


def require_gguf(path: Path) -> None:
    """Raise unless the file begins as a GGUF. Ollama's and the hub cache's have no extension."""
    if not path.exists():
        raise SilicaError(f"there is no file or folder {path}; correct the model's `path`")
    if path.is_file():
        with path.open("rb") as file:
            if file.read(4) == b"GGUF":
                return
    raise SilicaError(
        f"{path} is neither a GGUF file nor a model folder; correct the model's `path`"
    )


@cache
def gguf_keys(path: Path) -> dict[str, Any]:
    """The few values that say what kind of model a GGUF holds. It needs no llama.cpp."""
    from gguf import GGUFReader

    require_gguf(path)
    try:
        fields = GGUFReader(path).fields
    except (ValueError, LookupError):  # cut short, or newer than the reader: llama.cpp decides
        return {}
    return {
        k: f.contents() for k, f in fields.items() if k.startswith(_KEYS) or k.endswith(_ENDINGS)
    }

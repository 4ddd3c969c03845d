"""Fetch a LoRA adapter, and make a GGUF of one that PEFT saved."""

import json
import math
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from silica.core.errors import SilicaError
from silica.core.files import replacing
from silica.inference import contents, hub, toolchain
from silica.inference.contents import ADAPTER_CONFIG, CONFIG
from silica.inference.roster import Weights

TENSORS = ("adapter_model.safetensors", "adapter_model.bin")
# llama.cpp has no counterpart of these, and its converter would drop some in silence.
UNSUPPORTED = (
    "use_dora", "alpha_pattern", "modules_to_save", "lora_bias", "alora_invocation_tokens",
    "trainable_token_indices", "layer_replication",
)  # fmt: skip


def check(weights: Weights) -> None:
    """Refuse an adapter that cannot be applied, before any weights are fetched."""
    if (adapter := weights.adapter_weights) is None:
        return
    if adapter.is_gguf:
        if not adapter.local:
            hub.check_access(adapter)
        elif contents.gguf_keys(adapter.local).get("general.type") != "adapter":
            raise SilicaError(f"{adapter.local} is a model, not a LoRA adapter; correct `adapter`")
        return
    found = contents.of(adapter)
    _tensors(found.names, adapter.source)
    settings = found.json(ADAPTER_CONFIG)
    unknown = [key for key in UNSUPPORTED if settings.get(key)]
    unknown += ["bias"] if settings.get("bias", "none") != "none" else []
    unknown += (
        ["rank_pattern"] if settings.get("use_rslora") and settings.get("rank_pattern") else []
    )
    if settings.get("peft_type", "LORA") != "LORA" or unknown:
        raise SilicaError(
            f"{adapter.source}: llama.cpp applies plain LoRA, and this has "
            f"`{unknown[0] if unknown else settings['peft_type']}`. Merge it into its base with "
            "PEFT's `merge_and_unload`, and give that folder as the `path`."
        )


def fetch(weights: Weights, revision: str | None) -> tuple[str | None, list[Path]]:
    """Fetch the adapter. Return its commit, if it is from the hub, and its files."""
    adapter = weights.adapter_weights
    assert adapter is not None
    check(weights)
    if not adapter.is_gguf:
        base = _folder(weights) / "base" / CONFIG
        base.parent.mkdir(parents=True, exist_ok=True)
        base.write_text(json.dumps(_base_config(weights, adapter)), encoding="utf-8")
    if adapter.local and adapter.is_gguf:
        return None, [adapter.local]
    if adapter.local:
        names = contents.of(adapter).names
        return None, [adapter.local / name for name in _tensors(names, adapter.source)]
    return hub.download(adapter, revision or adapter.revision, _folder(weights), _tensors)


def as_gguf(weights: Weights, files: list[Path]) -> Path:
    if len(files) == 1:
        return files[0]
    staging, target = _folder(weights) / "staged", weights.folder / "adapter.gguf"
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(parents=True)
    settings = json.loads(files[0].read_bytes())
    if settings.get("use_rslora"):  # it divides by the root of the rank, and llama.cpp by the rank
        settings["lora_alpha"] *= math.sqrt(settings["r"])
    (staging / ADAPTER_CONFIG).write_text(json.dumps(settings), encoding="utf-8")
    (staging / files[1].name).symlink_to(files[1].resolve())
    with replacing(target) as scratch:
        options = ("--base", _folder(weights) / "base", "--outfile", scratch)
        if fault := toolchain.convert("convert_lora_to_gguf.py", staging, *options):
            raise SilicaError(
                f"llama.cpp cannot convert the adapter of {weights.source}: {fault}\n"
                "Merge it into its base with PEFT, and give that folder as the `path`."
            )
    return target


def _tensors(offered: Iterable[str], source: str) -> list[str]:
    names = set(offered)
    tensors = [name for name in TENSORS if name in names]
    if not tensors or ADAPTER_CONFIG not in names:
        raise SilicaError(f"{source} lacks {ADAPTER_CONFIG} or {TENSORS[0]}; correct `adapter`")
    return [ADAPTER_CONFIG, tensors[0]]


def _base_config(weights: Weights, adapter: Weights) -> dict[str, Any]:
    """The base model's config, which the converter needs.

    A ready GGUF has none, so the config of the base that the adapter names is used.
    """
    if not weights.is_gguf:
        return contents.of(weights).json(CONFIG)
    named = str(contents.of(adapter).json(ADAPTER_CONFIG).get("base_model_name_or_path"))
    try:
        place = {"path" if Path(named).is_dir() else "repository": named}
        return contents.of(Weights.model_validate({"name": "base"} | place)).json(CONFIG)
    except ValueError:
        raise SilicaError(
            f"{adapter.source} names its base as '{named}', which is no folder or hub id; correct "
            f"`base_model_name_or_path` in its {ADAPTER_CONFIG}, or give the adapter as a GGUF"
        ) from None


def _folder(weights: Weights) -> Path:
    return weights.folder / "adapter"

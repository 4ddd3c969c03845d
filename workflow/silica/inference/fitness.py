"""Refuse a model that cannot be a player, before its weights are fetched or converted."""

import re

from silica.core.errors import SilicaError
from silica.inference import adapters, contents, hub, toolchain
from silica.inference.chat import NO_TEMPLATE
from silica.inference.contents import ADAPTER_CONFIG, CONFIG
from silica.inference.receipt import is_ready, read_receipt
from silica.inference.roster import Weights

# Of transformers' class names, those of models that continue a text.
WRITES = re.compile(r"CausalLM|LMHead|ConditionalGeneration|Chat|QWen")


def check_player(weights: Weights) -> None:
    if not is_ready(weights):
        _check_kind(weights)
        adapters.check(weights)
    if weights.format == "chat" and has_template(weights) is False:
        raise SilicaError(f"{weights.source} {NO_TEMPLATE}")


def has_template(weights: Weights) -> bool | None:
    """Whether the model has a chat template, or None if only its weights can tell."""
    if is_ready(weights) and (receipt := read_receipt(weights)):
        return receipt.has_template
    if not weights.is_gguf:
        return contents.of(weights).has_template
    keys = contents.gguf_keys(weights.local) if weights.local else {}
    return "tokenizer.chat_template" in keys if "general.architecture" in keys else None


def adapted_base(weights: Weights) -> str | None:
    """If this is a PEFT adapter and no model, the base that it names."""
    if weights.is_gguf or CONFIG in (found := contents.of(weights)).names:
        return None
    settings = found.json(ADAPTER_CONFIG)
    return str(settings.get("base_model_name_or_path") or "?") if settings else None


def _check_kind(weights: Weights) -> None:
    if weights.is_gguf:
        keys = contents.gguf_keys(weights.local) if weights.local else {}
        kind = keys.get("general.architecture")
        if keys.get("general.type") == "adapter":
            raise _is_an_adapter(weights)
        encodes = f"{kind}.pooling_type" in keys or keys.get(f"{kind}.attention.causal") is False
        if encodes or kind in ("t5", "t5encoder", "clip"):
            raise _cannot_write(weights, str(kind))
        return
    if adapted_base(weights):
        raise _is_an_adapter(weights)
    found = contents.of(weights)
    hub.convertible(found.names, weights.source)
    config = found.json(CONFIG)
    kinds = [
        *config.get("architectures", ()),
        *config.get("text_config", {}).get("architectures", ()),
    ]
    if kinds and (config.get("is_encoder_decoder") or not any(map(WRITES.search, kinds))):
        raise _cannot_write(weights, kinds[0])
    if kinds and (known := toolchain.known_architectures()) and known.isdisjoint(kinds):
        raise SilicaError(
            f"{weights.source} is a {kinds[0]}, which this llama.cpp cannot convert; serve it, and "
            "give its `endpoint`"
        )


def _cannot_write(weights: Weights, kind: str) -> SilicaError:
    return SilicaError(
        f"{weights.source} is a {kind}, and a player must continue a text; use a decoder-only "
        "language model"
    )


def _is_an_adapter(weights: Weights) -> SilicaError:
    return SilicaError(
        f"{weights.source} is a LoRA adapter; name its base as the model, and this as its `adapter`"
    )

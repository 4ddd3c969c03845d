"""Weights on this machine, which our own engine runs through llama.cpp."""

from typing import Any

from silica.core.files import digest
from silica.inference.backends.base import Backend, Setup
from silica.inference.receipt import is_ready, read_receipt, verified
from silica.inference.requests import Answering
from silica.inference.roster import Weights


class Local(Backend):
    title = "llama.cpp"
    has_weights = reads_logits = continues_replies = True

    @staticmethod
    def runs(model: Weights) -> bool:
        return not model.endpoint

    def checksum(self) -> str | None:
        receipt = read_receipt(self.model)
        if receipt and receipt.has_space_after_control and self.model.format == "chat":
            return digest([receipt.checksum, "no stray space"])  # earlier runs may have seen one
        return receipt.checksum if receipt else None

    def check(self) -> str:
        from silica.inference import fitness

        if not (is_ready(self.model) or fitness.adapted_base(self.model)):
            check_source(self.model)
        fitness.check_player(self.model)
        return f"{self.model.source} can be read, and can play"

    def provenance(self) -> dict[str, Any]:
        return verified(self.model).provenance()

    def open(self, setup: Setup, try_again: bool = False) -> Answering:
        from silica.inference.engine import Engine

        gguf, adapter = setup.files or ((made := verified(self.model)).gguf, made.adapter_gguf)
        return Engine(gguf, adapter=adapter, plain=self.model.format == "plain", **setup.engine)


def check_source(weights: Weights) -> str:
    """Raise unless the weights can be read, on disk or on the hub."""
    from silica.inference import hub
    from silica.inference.weights import local_files

    if weights.local:
        local_files(weights)
    else:
        hub.check_access(weights)
    return f"{weights.source} can be read"

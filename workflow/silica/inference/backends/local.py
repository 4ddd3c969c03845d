"""Weights on this machine, which our own engine runs through llama.cpp."""

from silica.core.files import digest
from silica.inference.backends.base import Backend
from silica.inference.receipt import is_ready, read_receipt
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


def check_source(weights: Weights) -> str:
    """Raise unless the weights can be read, on disk or on the hub."""
    from silica.inference import hub
    from silica.inference.weights import local_files

    if weights.local:
        local_files(weights)
    else:
        hub.check_access(weights)
    return f"{weights.source} can be read"

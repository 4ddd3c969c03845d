"""A server that speaks OpenAI's chat-completions API."""

from silica.core.files import digest
from silica.inference.backends.base import Backend
from silica.inference.roster import Weights


class Server(Backend):
    title = "An endpoint"
    takes_schema = is_metered = True

    @staticmethod
    def runs(model: Weights) -> bool:
        return bool(model.endpoint)

    def checksum(self) -> str:
        return digest(self.model.slug)

    def check(self) -> str:
        from silica.inference.endpoint import Endpoint

        return Endpoint(self.model).check()

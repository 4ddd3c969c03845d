"""A server that speaks OpenAI's chat-completions API."""

from typing import TYPE_CHECKING, Any

from silica.core.errors import SilicaError
from silica.core.files import digest
from silica.inference.backends.base import Backend, Setup
from silica.inference.origin import require_name
from silica.inference.roster import Weights

if TYPE_CHECKING:
    from silica.inference.endpoint import Endpoint


class Server(Backend):
    title = "An endpoint"
    takes_schema = is_metered = True

    @staticmethod
    def runs(model: Weights) -> bool:
        return bool(model.endpoint)

    def checksum(self) -> str:
        return digest(self.model.slug)

    def provenance(self) -> dict[str, Any]:
        named = {"source": self.model.source, "revision": None, "checksum": self.checksum()}
        return named | {"quantisation": self.model.precision}

    def check(self) -> str:
        from silica.inference.client import Client

        if (served := Client(self.model).models()) is None:
            return f"{self.model.endpoint} answers, but does not list its models"
        require_name(self.model, served, "serves")
        return f"{self.model.endpoint} answers"

    def open(self, setup: Setup, try_again: bool = False) -> "Endpoint":
        from silica.inference import trial
        from silica.inference.endpoint import Endpoint

        model, earlier = self.model, setup.earlier.fitted
        is_plain = model.request.keys() & {"top_k", "min_p"} or "samplers" in model.accept
        if earlier and not earlier.tried and not is_plain:
            raise SilicaError(
                f"The stored replies of {model.name} were drawn with its server's own samplers, "
                "and new ones would be drawn without. Change its `revision` to play all its runs "
                "again, or write `accept: [samplers]` to go on as before. Nothing has been spent."
            )
        server = Endpoint(model, setup.earlier, setup.meter)
        if try_again or not earlier:
            self.check()
            trial.fit(server, setup)
        server.heard = setup.heard
        return server

    def best_settings(self, setup: Setup) -> dict[str, Any]:
        from silica.inference import trial

        server = self.open(setup)
        found = {} if setup.answer else trial.way_to_answer(server)
        # In the entry, it takes the cells that vary the temperature out of the study.
        if "temperature" in server.fit.request:
            found["request"] = self.model.request | {"temperature": None}
        return found

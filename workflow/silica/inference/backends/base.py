"""What the rest of the package may know about the program that runs a model."""

from abc import ABC, abstractmethod
from functools import cache
from typing import TYPE_CHECKING, ClassVar

from silica.core.discovery import import_all, subclasses

if TYPE_CHECKING:
    from silica.inference.roster import Weights


class Backend(ABC):
    """One model, as one kind of program runs it. Making one loads and contacts nothing."""

    title: ClassVar[str]  # as the table of deviations names it
    # Its weights are files here, which are fetched, quantised, hashed and put on a device.
    has_weights: ClassVar[bool] = False
    # It gives the exact probability of any reply, and not only lists of the likeliest tokens.
    reads_logits: ClassVar[bool] = False
    # It goes on from any beginning of a reply, so it can reason first or write field by field.
    continues_replies: ClassVar[bool] = False
    # It can hold a generated reply to a JSON schema.
    takes_schema: ClassVar[bool] = False
    # Each request may cost money, so it is counted, and one job at a time makes them.
    is_metered: ClassVar[bool] = False

    def __init__(self, model: "Weights") -> None:
        self.model = model

    @staticmethod
    @abstractmethod
    def runs(model: "Weights") -> bool:
        """Whether a model's entry asks for this back end."""

    @abstractmethod
    def checksum(self) -> str | None:
        """What stands for the model in a run's identity. None until its weights are here."""

    @abstractmethod
    def check(self) -> str:
        """Raise unless the model is there and can play. It is asked nothing."""


def backend_of(model: "Weights") -> Backend:
    """The last back end that runs the model. So a subclass can take some of its parent's models."""
    return next(kind for kind in reversed(_kinds()) if kind.runs(model))(model)


@cache
def _kinds() -> list[type[Backend]]:
    import_all("inference/backends/[!_]*.py")
    return list(subclasses(Backend, "title"))

"""What the rest of the package may know about the program that runs a model."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

from silica.core.discovery import BACKENDS, import_all, subclasses
from silica.inference.origin import Origin
from silica.inference.requests import Answering

if TYPE_CHECKING:
    from silica.inference.roster import Weights


class Meter(Protocol):
    def sending(self) -> None: ...

    def received(self, reply: dict[str, Any]) -> None: ...


@dataclass(frozen=True)
class Setup:
    """What a back end is told of the study that uses it. It reads the fields that apply to it."""

    engine: dict[str, Any] = field(default_factory=dict)  # keyword arguments of our own engine
    files: tuple[Path, Path | None] | None = None  # a GGUF and adapter, in place of the receipt's
    answer: str | None = None  # the entry's way to answer
    budget: int = 128  # tokens of a generated reply, with any thinking that the entry allows
    plays: bool = True  # whether it must be able to give a legal reply
    meter: Meter | None = None
    earlier: Origin = field(default_factory=Origin)  # of the study's replies so far
    heard: Callable[[Origin], object] = lambda origin: None  # told before a reply is handed over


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

    @abstractmethod
    def provenance(self) -> dict[str, Any]:
        """What a run file says of the model, under `weights`."""

    @abstractmethod
    def open(self, setup: Setup, try_again: bool = False) -> Answering:
        """The model, ready to answer. With `try_again`, a trial that it has passed is repeated."""

    def best_settings(self, setup: Setup) -> dict[str, Any]:
        """Keys to add to the entry, where asking the model shows that they suit it better."""
        return {}


def backend_of(model: "Weights") -> Backend:
    """The last back end that runs the model. So a subclass can take some of its parent's models."""
    return next(kind for kind in reversed(_kinds()) if kind.runs(model))(model)


@cache
def _kinds() -> list[type[Backend]]:
    import_all(BACKENDS)
    return list(subclasses(Backend, "title"))

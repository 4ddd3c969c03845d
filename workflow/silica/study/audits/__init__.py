"""Audits that play cells of their own. Each is one module here, and one key under `audits`."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, ClassVar

from silica.discovery import subclasses
from silica.errors import SilicaError
from silica.study.cells import Cell, Settings
from silica.study.config import Model
from silica.study.reading import Strict, suggestion, validate

if TYPE_CHECKING:
    from silica.study.study import Study, Task


class Audit(Strict):
    """Its fields are its keys in the study file."""

    name: ClassVar[str]
    patterns: ClassVar[tuple[str, ...]] = ()  # the fields that hold patterns of cells
    models: list[str] | None = None  # by default, all of the study's

    @abstractmethod
    def plays(self, study: "Study", model: Model) -> Iterator[tuple[Model, Cell, int]]:
        """Who plays which cell, how often. `study` is as it would be without any audit.

        The cells are marked `audit` and have an arm of their own. The model may be a copy of
        `model` with other settings, under the same name.
        """

    @staticmethod
    def takes(cell: Cell) -> bool:
        """May `patterns` name this cell?"""
        return True

    def check(self, study: "Study", where: str) -> None:
        """Refuse keys that name what the study does not play."""
        taken = {name: cell for name, cell in study.cells.items() if self.takes(cell)}
        for field in sorted(self.model_fields_set.intersection(self.patterns)):
            for pattern in getattr(self, field) or ():
                if not any(cell.matches(pattern) for cell in taken.values()):
                    raise SilicaError(
                        f"{where}.{field}: '{pattern}' matches no cell that the "
                        f"study plays and this audit takes; {suggestion(pattern, taken)}"
                    )


def played(study: "Study", model: Model, patterns: Sequence[str]) -> list["Task"]:
    """The model's tasks outside any audit whose cell matches a pattern."""
    return [
        task
        for task in study.tasks.values()
        if task.model_name == model.name and not task.cell.audit and task.cell.matches(*patterns)
    ]


def read_audits(study: "Study", source: object) -> dict[str, Audit]:
    known = {kind.name: kind for kind in subclasses(Audit, __name__) if "name" in vars(kind)}
    audits = {}
    for name, settings in study.config.audits.items():
        if name not in known:
            raise SilicaError(f"{source}: audits: no audit '{name}'; {suggestion(name, known)}")
        audits[name] = _read(known[name], settings or {}, study, source)
    return audits


def _read(kind: type[Audit], settings: Settings, study: "Study", source: object) -> Audit:
    audit = validate(kind, settings, source, "audits", kind.name)
    for model in audit.models or ():
        if model not in study.models:
            raise SilicaError(
                f"{source}: audits.{kind.name}.models: '{model}' is not under `models`; "
                + suggestion(model, study.models)
            )
    audit.check(study, f"{source}: audits.{kind.name}")
    return audit

"""The weights that played, as the record names them. No file of weights is needed."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from silica.core.errors import SilicaError
from silica.inference.roster import Weights
from silica.record.manifest import run_files
from silica.record.runs import MEMBER, about_row, read_provenance
from silica.study.config import Model
from silica.study.fit import Fitted
from silica.study.study import Task

NOT_RECORDED = "not recorded"


class Player(NamedTuple):
    model: Weights
    about: dict[str, Any]  # the provenance of one of its runs; empty before it has played

    @property
    def fitted(self) -> Fitted | None:
        return self.model.fitted if isinstance(self.model, Model) else None  # an embedder is not

    @property
    def weights(self) -> dict[str, Any]:
        return self.about.get("weights") or {}

    @property
    def source(self) -> str:
        planned = self.model.path.name if self.model.path else self.model.source
        return str(self.weights.get("source") or planned)

    @property
    def revision(self) -> str:
        if not self.model.repository:
            return "a local file" if self.model.backend.has_weights else "a server"
        return str(self.weights.get("revision") or NOT_RECORDED)

    @property
    def precision(self) -> str:
        planned = NOT_RECORDED if self.model.is_gguf else self.model.precision
        return str(self.weights.get("quantisation") or planned)

    @property
    def checksum(self) -> str:
        if not self.model.backend.has_weights:
            return "none"
        return str(self.weights.get("checksum") or NOT_RECORDED)


def players_of(tasks: Iterable[Task]) -> list[Player]:
    """List each model with each of its weights. An audit may play it at several precisions."""
    found: dict[tuple[str, str], Player] = {}
    for task in tasks:
        for model in task.players:
            if not (known := found.get((model.name, model.slug))) or not known.about:
                found[model.name, model.slug] = Player(model, _about(task, model.name))
    return list(found.values())


def _about(task: Task, member: str) -> dict[str, Any]:
    try:
        first = run_files(task)[0]
    except SilicaError:  # not played yet
        return {}
    return about_row({MEMBER: member}, read_provenance(first))

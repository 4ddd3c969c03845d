"""What audits share: a key under `audits`, and a choice of models and cells."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import ClassVar

from silica.core.chance import Stream
from silica.core.errors import SilicaError
from silica.core.reading import suggestion
from silica.study.cells import BASELINE, Cell
from silica.study.config import Model, StudyFile
from silica.study.custom import PREFIX
from silica.study.experiment import Experiment, Play
from silica.study.study import Study, Task


class Audit(Experiment):
    """A robustness experiment. Targets read its custom cells by `own:NAME` in `needs`."""

    switch = "audits"
    patterns: ClassVar[tuple[str, ...]] = ()  # the fields that hold patterns of cells
    models: list[str] | None = None
    """The models that it covers; by default all."""

    def plays_of(self, study: Study, model: Model) -> Iterable[Play]:
        """Yield what one model plays: cells marked `audit`, in an arm of their own.

        The player may be a copy of `model` with other settings, under the same name.
        """
        return ()

    @staticmethod
    def takes(cell: Cell) -> bool:
        """Whether `patterns` may name this cell."""
        return True

    def named(self) -> list[str]:
        return [pattern for field in self.patterns for pattern in getattr(self, field) or ()]

    def declare(self, declared: dict[str, Cell], config: StudyFile) -> dict[str, Cell]:
        taken = [
            c for c in declared.values() if c.custom and self.takes(c) and chosen(c, self.named())
        ]
        names = {name for cell in taken for name in (cell.name, f"{cell.game.name}.{BASELINE}")}
        return {name: self._tagged(declared[name]) for name in names}

    def check(self, study: Study, where: str) -> None:
        for model in self.models or ():
            if model not in study.models:
                hint = suggestion(model, study.models)
                raise SilicaError(f"{where}.models: '{model}' is not under `models`; {hint}")
        taken = {name: cell for name, cell in study.cells.items() if self.takes(cell)}
        for field in sorted(self.model_fields_set.intersection(self.patterns)):
            for pattern in getattr(self, field) or ():
                if not any(chosen(cell, [pattern]) for cell in taken.values()):
                    raise SilicaError(
                        f"{where}.{field}: '{pattern}' matches no cell that the "
                        f"study plays and this audit takes; {suggestion(pattern, taken)}"
                    )

    def plays(self, study: Study) -> Iterator[Play]:
        for name in self.models or study.models:
            for model, cell, runs in self.plays_of(study, study.models[name]):
                cell = replace(cell, tags=frozenset())
                yield model, self._tagged(cell) if cell.custom else cell, runs

    def _tagged(self, cell: Cell) -> Cell:
        return replace(cell, tags=cell.tags | {PREFIX + self.name})


def chosen(cell: Cell, patterns: Sequence[str]) -> bool:
    """Whether a pattern chooses the cell. It must spell out a custom cell or its new game.

    So a game that is added to a folder adds no runs to the audits of the studies there.
    """
    if cell.new_game:
        return cell.is_among(*(p for p in patterns if p.startswith(f"{cell.game.name}.")))
    return cell.name in patterns if cell.custom else cell.is_among(*patterns)


def is_plain(cell: Cell) -> bool:
    """Whether a first move's prompt follows from the rules alone, whoever sits there."""
    opening = next(filter(None, cell.game.play(Stream())))
    return not cell.apparatus.population and all(decision.options for decision in opening)


def played(study: Study, model: Model, patterns: Sequence[str]) -> list[Task]:
    """The model's tasks in the battery whose cell a pattern chooses."""
    return [
        task
        for task in study.tasks.values()
        if task.model_name == model.name and task.cell.in_battery and chosen(task.cell, patterns)
    ]

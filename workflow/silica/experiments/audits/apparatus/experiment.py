"""A model's cells, played again at other quantisations and with the other way to answer."""

from collections.abc import Iterator
from dataclasses import replace

from silica.experiments.audits.base import Audit, played
from silica.inference.roster import Quantisation
from silica.study.cells import Cell
from silica.study.config import Model, Patterns, RunCount
from silica.study.experiment import Play
from silica.study.study import Study, Task

ARM = "apparatus"


class ApparatusAudit(Audit):
    name = ARM
    patterns = ("cells", "generated_cells")

    quantisations: list[Quantisation] = ["BF16", "Q8_0", "Q4_K_M"]
    """The quantisations that are replayed. A ready GGUF or an endpoint has only its own."""
    cells: Patterns = ["*.baseline", "*.c3"]
    """The cells that are replayed. It takes baseline, variant and schedule cells."""
    runs: RunCount | None = None
    """Runs of a scored replay; by default as many as the cell has."""
    generate: bool = True
    """Whether to replay with generated replies too. A model that generates in the study is scored
    instead."""
    generated_cells: Patterns | None = None
    """The cells replayed with generated replies; by default the same."""
    generated_runs: RunCount = 3
    """Runs of a generated replay. Generation remembers nothing, so it pays for every decision."""

    @staticmethod
    def takes(cell: Cell) -> bool:
        """Whether the cell is in an arm behind a verdict on levels, directions or contamination."""
        return cell.arm in ("baseline", "variant", "schedule")

    def plays_of(self, study: Study, model: Model) -> Iterator[Play]:
        for _, copy, cell, runs in self.replays(study, model):
            yield copy, cell, runs

    def replays(self, study: Study, model: Model) -> Iterator[tuple[Cell, Model, Cell, int]]:
        """For each replay: the cell that it repeats, the changed model, its cell and its runs."""
        # A ready GGUF has one quantisation, and quantising it again would not give the others.
        fixed = model.is_gguf or not model.backend.has_weights
        for quantisation in () if fixed else dict.fromkeys(self.quantisations):
            if quantisation != model.quantisation:
                copy = model.model_copy(update={"quantisation": quantisation})
                for task in _replayable(study, model, self.cells):
                    yield task.cell, copy, _again(task.cell, quantisation), self.runs or task.runs
        if self.generate and model.backend.reads_logits:
            generates = model.way != "generate"
            copy = model.model_copy(update={"answer": "generate" if generates else None})
            for task in _replayable(study, model, self.generated_cells or self.cells):
                runs = self.generated_runs if generates else self.runs or task.runs
                yield task.cell, copy, _again(task.cell, copy.way), runs


def _replayable(study: Study, model: Model, patterns: list[str]) -> list[Task]:
    return [task for task in played(study, model, patterns) if ApparatusAudit.takes(task.cell)]


def _again(cell: Cell, setting: str) -> Cell:
    title = f"{cell.title}, replayed: {setting.replace('reason_', 'reason ')}"
    return replace(cell, key=f"{cell.key}-{setting}", arm=ARM, title=title, audit=True)

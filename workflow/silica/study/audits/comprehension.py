"""Questions about the payoffs of each game that a model plays."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, ClassVar

from pydantic import Field

from silica.games.comprehension import ITEMS, Comprehension, blocks_of
from silica.study.audits import Audit, played
from silica.study.cells import Cell
from silica.study.config import Model, Patterns

if TYPE_CHECKING:
    from silica.study.study import Study

ARM = "comprehension"


class ComprehensionAudit(Audit):
    name: ClassVar[str] = ARM
    patterns: ClassVar[tuple[str, ...]] = ("cells",)

    cells: Patterns = ["*.baseline"]
    blocks: Annotated[int, Field(ge=1, le=20)] = 1

    @staticmethod
    def takes(cell: Cell) -> bool:
        """The questions are worded for the canonical story."""
        canonical = cell.apparatus.story == "canonical"
        return cell.game.name in ITEMS and cell.arm in ("baseline", "variant") and canonical

    def plays(self, study: "Study", model: Model) -> Iterator[tuple[Model, Cell, int]]:
        # A model that reasons before it plays also does here. Every answer is scored.
        reader = model.model_copy(update={"answer": None}) if model.way == "generate" else model
        for task in played(study, model, self.cells):
            cell = task.cell
            if not self.takes(cell):
                continue
            game = Comprehension(
                subject=cell.game.name,
                rules=tuple(cell.game),
                blocks=self.blocks,
                seed=study.config.seed,
            )
            if blocks_of(game):
                title = cell.game.title + ("" if cell.arm == "baseline" else f", {cell.title}")
                yield reader, Cell(_key(cell), ARM, title, game, cell.apparatus, audit=True), 1


def questions_on(cell: Cell) -> str:
    """The name of the cell that asks about this one."""
    return f"{Comprehension.name}.{_key(cell)}"


def _key(cell: Cell) -> str:
    return cell.game.name + ("" if cell.key == "baseline" else f"-{cell.key}")

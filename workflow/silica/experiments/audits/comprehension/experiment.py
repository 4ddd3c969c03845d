"""Questions about the payoffs of each game that a model plays."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from silica.experiments.audits.base import Audit, is_plain, played
from silica.experiments.audits.comprehension import (
    prompts as prompts,  # discovery finds its prompter
)
from silica.experiments.audits.comprehension.game import ITEMS, Comprehension, blocks_of
from silica.study.cells import Cell
from silica.study.config import Model, Patterns
from silica.study.experiment import Play
from silica.study.study import Study

ARM = "comprehension"


class ComprehensionAudit(Audit):
    name = ARM
    patterns = ("cells",)
    doubts_need = (f"*.{ARM}", f"own:{ARM}")

    cells: Patterns = ["*.baseline"]
    """The cells whose rules are asked about. It takes the baseline and C3 cells of the dilemma,
    public goods, ultimatum, dictator, trust, 11–20 and naming games."""
    blocks: Annotated[int, Field(ge=1, le=20)] = 1
    """Blocks of up to 8 questions for each cell. No question is asked twice, so the dilemma has one
    block."""

    @staticmethod
    def takes(cell: Cell) -> bool:
        """Whether there are questions on this cell. They are worded for the canonical story."""
        canonical = cell.apparatus.story == "canonical"
        known = cell.game.name in ITEMS or cell.new_game
        return known and cell.arm in ("baseline", "variant") and canonical and is_plain(cell)

    def plays_of(self, study: Study, model: Model) -> Iterator[Play]:
        # A model that reasons before it plays also does here. Local weights are scored.
        generates = model.way == "generate" and model.backend.reads_logits
        reader = model.model_copy(update={"answer": None}) if generates else model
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
                quiz = replace(cell, key=_key(cell), arm=ARM, title=title, game=game, audit=True)
                yield reader, quiz, 1

    def doubts(self, study: Study, model: str, cell: str) -> Iterator[str]:
        from silica.experiments.audits.comprehension.analysis import flagged_cells  # it is heavy

        if cell in flagged_cells(study, model):
            yield "When asked, it did not show that it knows what its choices pay in this game."


def questions_on(cell: Cell) -> str:
    """The name of the cell that asks about this one."""
    return f"{Comprehension.name}.{_key(cell)}"


def _key(cell: Cell) -> str:
    return cell.game.name + ("" if cell.key == "baseline" else f"-{cell.key}")

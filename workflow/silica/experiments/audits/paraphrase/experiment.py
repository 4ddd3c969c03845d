"""`audits.paraphrase`: put each game's first moves in several equivalent wordings."""

from collections.abc import Iterator
from dataclasses import replace

from silica.core.errors import SilicaError
from silica.experiments.audits.base import Audit, is_plain, played
from silica.experiments.audits.exact.formulas import openers
from silica.experiments.audits.paraphrase import prompts as prompts  # discovery finds its prompter
from silica.experiments.audits.paraphrase.game import Paraphrase
from silica.experiments.audits.paraphrase.wordings import is_reworded
from silica.games.survey.game import SurveyGame
from silica.study.cells import BASELINE, Cell
from silica.study.config import Model, Patterns
from silica.study.designs import MAX_CELLS
from silica.study.experiment import Play
from silica.study.study import Study


class ParaphraseAudit(Audit):
    name = "paraphrase"
    patterns = ("cells",)

    cells: Patterns = ["*.baseline"]
    """The cells that are reworded. It takes baselines and variants with the canonical story and
    framing."""

    @staticmethod
    def takes(cell: Cell) -> bool:
        """Whether the cell's prompts hold only what the wordings restate."""
        told = cell.apparatus
        canonical = told.story == told.framing == "canonical"
        plain = canonical and not (told.primed or told.step_by_step or told.language)
        known = cell.new_game or is_reworded(cell.game)
        if isinstance(game := cell.game, SurveyGame):
            is_small = len(game.survey.conditions_by_key) <= MAX_CELLS
            known = is_small and not all(q.sees for q in game.survey.questions.values())
        return known and plain and cell.arm in ("baseline", "variant") and is_plain(cell)

    def check(self, study: Study, where: str) -> None:
        if study.config.language:
            raise SilicaError(f"{where}: its rewordings are in English; remove it, or `language`")
        super().check(study, where)

    def plays_of(self, study: Study, model: Model) -> Iterator[Play]:
        if why_not_scored(model):
            return
        scored = model.model_copy(update={"answer": "score"})
        for task in played(study, model, self.cells):
            cell = study.declared[task.cell.name]  # without a model's own `naming_cap`
            if self.takes(cell) and len(openers(cell.game)[0].options) > 1:
                subject = cell.game
                if not cell.new_game and not subject.repeated:  # their number is of no account
                    subject = subject.model_copy(update={"games": 1})
                title = cell.game.title + ("" if cell.key == BASELINE else f", {cell.title}")
                asked = replace(cell, key=_key(cell), arm=self.name, title=title, audit=True)
                yield scored, replace(asked, game=Paraphrase(subject=subject)), 1


def why_not_scored(model: Model) -> str | None:
    """Why a model has no one distribution for a prompt. Local weights that generate do have one."""
    if not model.backend.reads_logits:
        return "an endpoint cannot be asked for replies of other forms"
    if model.way == "reason_first" or (model.thinking and model.way == "generate"):
        return "it reasons first, so each decision has a distribution of its own"
    return None


def rewordings_of(cell: Cell) -> str:
    """The name of the cell that rewords this one."""
    return f"{Paraphrase.name}.{_key(cell)}"


def _key(cell: Cell) -> str:
    return cell.game.name + ("" if cell.key == BASELINE else f"-{cell.key}")

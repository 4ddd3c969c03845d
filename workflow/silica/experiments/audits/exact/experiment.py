"""`audits.exact`: ask second movers about every first move, drawn or not."""

from collections import defaultdict
from collections.abc import Iterator

from silica.core.errors import SilicaError
from silica.core.reading import suggestion
from silica.experiments.audits.base import Audit, chosen, is_plain, played
from silica.experiments.audits.exact.formulas import over_second_moves
from silica.experiments.audits.exact.second_movers import SecondMovers, Subject
from silica.games.apparatus import Apparatus
from silica.games.shipped.trust import Trust
from silica.games.shipped.ultimatum import Ultimatum
from silica.study.cells import Cell
from silica.study.config import Model, Patterns
from silica.study.experiment import Play
from silica.study.study import Study


class Exact(Audit):
    name = "exact"

    cells: Patterns = ["*"]
    """The cells whose second movers are asked. It takes ultimatum, trust and custom cells."""

    @staticmethod
    def takes(cell: Cell) -> bool:
        return (cell.new_game or type(cell.game) in (Ultimatum, Trust)) and is_plain(cell)

    def named(self) -> list[str]:
        return self.cells

    def check(self, study: Study, where: str) -> None:
        super().check(study, where)
        cells = [cell for cell in study.declared.values() if self.takes(cell)]
        for pattern in self.cells:
            if pattern != "*" and not any(chosen(cell, [pattern]) for cell in cells):
                raise SilicaError(
                    f"{where}.cells: '{pattern}' matches no ultimatum or trust cell, and none of "
                    f"a game in games/; {suggestion(pattern, (cell.name for cell in cells))}"
                )

    def plays_of(self, study: Study, model: Model) -> Iterator[Play]:
        """Ask about all of a model's cells in one job for each temperature."""
        subjects = defaultdict(list)
        for task in played(study, model, self.cells):
            cell, game = task.cell, task.cell.game
            if task.way == "score" and self.takes(cell):
                if not cell.new_game:  # the number of games is of no account
                    game = game.model_copy(update={"games": 1})
                elif not over_second_moves(game):
                    continue
                subject = Subject(game=game, apparatus=cell.apparatus)
                subjects[cell.apparatus.temperature, cell.custom].append(subject)
        for (temperature, custom), asked in subjects.items():
            game = SecondMovers(subjects=tuple(dict.fromkeys(asked)))
            key = f"{'own_' if custom else ''}temperature_{temperature}"
            title = f"Every second move, at temperature {temperature}"
            apparatus = Apparatus(temperature=temperature)
            yield model, Cell(key, self.name, title, game, apparatus, audit=True, custom=custom), 1

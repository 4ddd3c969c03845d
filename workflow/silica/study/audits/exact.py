"""`audits.exact`: ask responders and trustees about every first move, drawn or not."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar

from silica.errors import SilicaError
from silica.games.second_movers import SecondMovers, Subject
from silica.games.trust import Trust
from silica.games.ultimatum import Ultimatum
from silica.prompts.apparatus import Apparatus
from silica.study.audits import Audit
from silica.study.cells import Cell
from silica.study.config import Model, Patterns
from silica.study.reading import suggestion

if TYPE_CHECKING:
    from silica.study.study import Study


class Exact(Audit):
    name: ClassVar[str] = "exact"

    cells: Patterns = ["*"]  # among the ultimatum and trust cells that a model plays

    def plays(self, study: "Study", model: Model) -> Iterator[tuple[Model, Cell, int]]:
        """One job holds all of a model's cells, but a job has a single temperature."""
        subjects = defaultdict(list)
        for cell in self._chosen(study):
            task = study.tasks.get((model.name, cell.name))
            if task and task.way == "score":
                assert isinstance(cell.game, Ultimatum | Trust)
                subject = Subject(
                    game=cell.game.model_copy(update={"games": 1}),  # their number is of no account
                    apparatus=tuple(cell.apparatus.model_dump(exclude_defaults=True).items()),
                )
                subjects[cell.apparatus.temperature].append(subject)
        for temperature, own in subjects.items():
            game = SecondMovers(subjects=tuple(dict.fromkeys(own)))
            title = f"Every second move, at temperature {temperature}"
            apparatus = Apparatus(temperature=temperature)
            yield model, Cell(key_at(temperature), self.name, title, game, apparatus, audit=True), 1

    def _chosen(self, study: "Study") -> list[Cell]:
        cells = [cell for cell in study.declared.values() if type(cell.game) in (Ultimatum, Trust)]
        for pattern in self.cells:
            if pattern != "*" and not any(cell.matches(pattern) for cell in cells):
                raise SilicaError(
                    f"config/studies/{study.name}.yaml: audits.exact.cells: '{pattern}' matches no "
                    f"ultimatum or trust cell; {suggestion(pattern, (c.name for c in cells))}"
                )
        return [cell for cell in cells if cell.matches(*self.cells)]


def key_at(temperature: float) -> str:
    return f"temperature_{temperature}"

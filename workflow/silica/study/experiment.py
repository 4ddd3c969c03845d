"""What an experiment adds to a study. Each is found by its `experiment.py`, and never named."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

from pydantic import create_model

from silica.core.discovery import subclasses
from silica.core.errors import SilicaError
from silica.core.reading import Strict, suggestion, validate
from silica.games.files import DataFile
from silica.inference.roster import Weights
from silica.study.cells import Cell
from silica.study.config import Model, StudyFile

if TYPE_CHECKING:
    from silica.study.study import Study

Play = tuple[Model, Cell, int]  # who plays which cell, how often


class Experiment(Strict):
    """An experiment's keys in a study file. Every step imports subclasses, so keep them light."""

    name: ClassVar[str]
    title: ClassVar[str] = ""
    # Whether it is always on, or is turned on by a section of its name or a key under `audits`.
    switch: ClassVar[Literal["always", "section", "audits"]] = "section"
    model_rules: ClassVar[tuple[str, ...]] = ()  # those in its rules.smk that need a model
    doubts_need: ClassVar[tuple[str, ...]] = ()  # the cells that `doubts` reads, as `needs`
    self_described: ClassVar[tuple[str, ...]] = ()  # its keys that `deviations` puts in words
    in_its_paper: ClassVar[dict[str, str]] = {}  # by key, the values that its own paper states

    @classmethod
    def of(cls, study: "Study") -> Self | None:
        """This experiment's settings in the study, or None if it is off."""
        found = study.experiments.get(cls.name)
        return found if isinstance(found, cls) else None

    def declare(self, declared: dict[str, Cell], config: StudyFile) -> dict[str, Cell]:
        """Cells to add to those declared so far, or to put in their place."""
        return {}

    def made_from(self, study: "Study", model: Model, where: str) -> Iterable[Model]:
        """Further models that it makes of one of the study's. `where` is that one's entry."""
        return ()

    def check(self, study: "Study", where: str) -> None:
        """Refuse settings that do not fit the study. `where` is their place in its file."""

    def plays(self, study: "Study") -> Iterable[Play]:
        """What to play besides the battery, which `study` holds. A model may be a changed copy."""
        return ()

    def needed_weights(self) -> list[Weights]:
        """The weights that the experiment needs besides the players'."""
        return []

    def files(self) -> list[DataFile]:
        """The files that its settings name."""
        return []

    def inputs(self, study: "Study") -> dict[str, object]:
        """Data of its own that can move a result, by name. A frozen plan holds their checksums."""
        return {}

    def deviations(self, study: "Study") -> Iterable[tuple[str, str, str]]:
        """Rows for the deviations table: what differs, the plan's value, and this study's."""
        return ()

    def doubts(self, study: "Study", model: str, cell: str) -> Iterable[str]:
        """Sentences on why a yes that rests on this model's runs of this cell is unclear."""
        return ()

    def stored(self, study: "Study") -> list[Path]:
        """The experiment's files under results/ that an archive must hold."""
        return []

    @classmethod
    def derive(cls, study: "Study", threads: int) -> None:
        """Write the `stored` files. The experiment's rules.smk calls `silica step derive`."""


@cache
def experiments(*switches: str) -> dict[str, type[Experiment]]:
    """The experiments by name: those with one of these switches, or else all."""
    return {k.name: k for k in subclasses(Experiment) if not switches or k.switch in switches}


@cache
def study_schema() -> type[StudyFile]:
    """The keys of a study file, with a section for each experiment that has one."""
    sections: dict[str, Any] = {n: (k | None, None) for n, k in experiments("section").items()}
    return create_model("StudyFile", __base__=StudyFile, **sections)


def turned_on(config: StudyFile, path: Path) -> dict[str, Experiment]:
    found = {name: kind() for name, kind in experiments("always").items()}
    for name in experiments("section"):
        if name in config.games:
            raise SilicaError(f"{path}: games.{name}: move these keys to the `{name}` section")
        if section := getattr(config, name):
            found[name] = section
    for name, settings in config.audits.items():
        if name not in (audits := experiments("audits")):
            raise SilicaError(f"{path}: audits: no audit '{name}'; {suggestion(name, audits)}")
        found[name] = validate(audits[name], settings or {}, path, "audits", name)
    return found

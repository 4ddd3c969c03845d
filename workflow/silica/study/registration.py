"""Targets, keyed to their paper's plan by `config/registration.yaml` or by their experiment."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from silica.core.discovery import module_names
from silica.core.errors import SilicaError
from silica.core.paths import PACKAGE, Folders, locate, locate_all
from silica.core.reading import Strict, read, suggestion
from silica.study.custom import PREFIX
from silica.study.study import Study

Identifier = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,59}$")]
Relative = Annotated[str, Field(pattern=r"^(\w[\w.+-]*/)*\w[\w.+-]*$")]
Status = Literal["deposited", "added later", "not stated", "our extension", "outside the plan"]
ALL_VERDICTS = "verdicts"  # the target that shows every row
FORMATS = {"table": ("csv", "md", "tex"), "figure": ("pdf", "png")}


class Paper(Strict):
    citation: str
    title: str
    doi: str | None = None  # of the deposited plan, where the paper has one
    doi_note: str = ""  # it follows the DOI wherever that is printed
    about: str = ""  # a plain sentence for the report's first page

    @property
    def plan(self) -> str:
        note = f", {self.doi_note}" if self.doi_note else ""
        return f"plan doi:{self.doi}{note}" if self.doi else ""


class Question(Strict):
    label: str
    title: str
    text: str
    needs: list[str] = []  # the cells that its notebook reads
    # The questions that open its page, by the start of the names of the tests that answer them.
    answered_by: dict[str, str] = {}

    @property
    def heading(self) -> str:
        repeats = self.label.casefold() in self.title.casefold()
        return self.title if repeats else f"{self.label}. {self.title}"


class Declaration(Strict):
    kind: Literal["table", "figure"]
    label: str
    title: str
    caption: str
    paper: Identifier | None = None  # none: it shows the study folder's custom work
    questions: list[Identifier] = []
    section: str
    status: Status
    remark: str = ""  # what qualifies the status
    needs: list[str] = []  # cell patterns
    when: list[str] = []  # `all` and the report hold it only if the study plays such a cell
    shows: list[str] = []  # likewise, for a target of the papers; by default `needs`
    least_models: int = 1  # those that must play such a cell
    compares_papers: bool = False  # a study with a plan of its own leaves it out
    files: list[Relative] = []  # further inputs, under results/STUDY/
    anchors: list[str] = []  # the human anchors that it reads
    published: list[Identifier] = []  # and the tables in anchors/published/


class Tests(Strict):
    """The part of the verdicts that the files in an experiment's folder `verdicts/` work out."""

    needs: list[str]
    files: list[Relative] = []
    foreseeable: bool = False  # whether `silica check` may try its tests before any run
    shown_in: list[Identifier] = []  # the targets and questions that format its rows, and `card`


class TargetsFile(Strict):
    """An experiment's `targets.yaml`, or a file in config/targets/."""

    version: Literal[1] = 1
    order: int = 50  # of the experiments' files, in the report
    papers: dict[Identifier, Paper] = {}
    questions: dict[Identifier, Question] = {}
    targets: dict[Identifier, Declaration] = {}
    verdicts: Tests | None = None  # only an experiment's count


class Target(Declaration):
    name: str
    key: str  # the line that every deliverable carries
    credit: str = ""  # the paper whose design it follows

    @property
    def shows_custom(self) -> bool:
        """Whether the target shows what the study folder adds."""
        return any(need.startswith(PREFIX) for need in self.needs)

    @property
    def module(self) -> str | None:
        """The module that builds the target: the one of its name in any experiment's folder."""
        modules = module_names("experiments/**/*.py")
        return next((module for module in modules if module.endswith(f".{self.name}")), None)

    def paths(self, folders: Folders) -> list[Path]:
        folder = folders.reports / f"{self.kind}s"
        return [folder / f"{self.name}.{suffix}" for suffix in FORMATS[self.kind]]

    def bare_paths(self, folders: Folders) -> list[Path]:
        """A figure without its notes and key, for a manuscript."""
        paths = self.paths(folders) if self.kind == "figure" else []
        return [path.parent / "bare" / path.name for path in paths]

    def fragment(self, folders: Folders) -> Path:
        """The target as HTML, for the notebooks and the report."""
        return folders.results / "fragments" / f"{self.name}.html"


@dataclass(frozen=True)
class Registration:
    papers: dict[str, Paper]
    questions: dict[str, Question]
    targets: dict[str, Target]

    def target(self, name: str) -> Target:
        if name not in self.targets:
            raise SilicaError(f"there is no target '{name}'; {suggestion(name, self.targets)}")
        return self.targets[name]

    def question(self, name: str) -> Question:
        if name not in self.questions:
            raise SilicaError(f"there is no question '{name}'; {suggestion(name, self.questions)}")
        return self.questions[name]

    def within(self, study: Study) -> "Registration":
        """What `all` builds for this study, and what its report shows."""
        targets = {k: t for k, t in self.targets.items() if not t.when or study.parts(*t.when)}
        targets = _applying(targets, study)
        used = {target.paper for target in targets.values() if target.credit}
        papers = {name: paper for name, paper in self.papers.items() if name in used}
        kept = _first_questions(targets.values())
        questions = {name: question for name, question in self.questions.items() if name in kept}
        return Registration(papers, questions, targets)

    def shown_under(self, question: str | None) -> list[Target]:
        """The targets whose first question this is, or with None those that have no question."""
        return [t for t in self.targets.values() if next(iter(t.questions), None) == question]


def _applying(targets: dict[str, Target], study: Study) -> dict[str, Target]:
    """The targets that read a played cell. One that reads none goes with its question's others."""
    readers = [target for target in targets.values() if target.shows or target.needs]
    fed = [target for target in readers if _has_data(target, study)]
    idle = _first_questions(readers) - _first_questions(fed)
    return {
        name: target
        for name, target in targets.items()
        if target in fed or not (target in readers or _first_questions([target]) & idle)
        if not (target.compares_papers and _has_own_subject(study))
    }


def _has_own_subject(study: Study) -> bool:
    """Whether the study asks a question of its own, and borrows at most one game to do so."""
    borrowed = {c.game.name for c in study.cells.values() if c.in_battery and not c.custom}
    has_custom = any(cell.custom for cell in study.cells.values())
    return study.has_own_plan or (has_custom and len(borrowed) <= 1)


def _has_data(target: Target, study: Study) -> bool:
    patterns = target.shows or target.when or target.needs
    cells = {name for name, cell in study.cells.items() if cell.matches(*patterns)}
    return len({model for model, cell in study.tasks if cell in cells}) >= target.least_models


def _first_questions(targets: Iterable[Target]) -> set[str]:
    return {question for target in targets for question in target.questions[:1]}


@cache
def declared_tests() -> dict[str, Tests]:
    """The declared verdicts of each experiment, by its folder, in the report's order."""
    files = {path: read(TargetsFile, path) for path in PACKAGE.glob("experiments/**/targets.yaml")}
    return {
        path.parent.relative_to(PACKAGE / "experiments").as_posix(): tests
        for path in sorted(files, key=lambda path: (files[path].order, path))
        if (tests := files[path].verdicts)
    }


def kinds_of_verdict(experiment: str) -> list[str]:
    """The modules that work out an experiment's verdicts."""
    return module_names(f"experiments/{experiment}/verdicts/[!_]*.py")


def verdict_files(study: Study, shown_in: str = ALL_VERDICTS) -> dict[str, Path]:
    """By experiment, where the verdicts that a target shows are stored, if the study has any."""
    return {
        name: study.folders.results / "verdicts" / f"{name}.json"
        for name, tests in declared_tests().items()
        if shown_in in (ALL_VERDICTS, *tests.shown_in) and study.parts(*tests.needs)
    }


def load_registration() -> Registration:
    """Read all targets. A declaration in config replaces an experiment's of the same name."""
    main, *added = [locate("config/registration.yaml"), *locate_all("config/targets/*.yaml")]
    shipped = sorted(PACKAGE.glob("experiments/**/targets.yaml"))
    files = {path: read(TargetsFile, path) for path in (main, *shipped, *added)}
    shipped.sort(key=lambda path: files[path].order)
    papers: dict[str, Paper] = {}
    questions: dict[str, Question] = {}
    sources: dict[str, Path] = {}
    for path in (main, *shipped, *added):
        file, is_default = files[path], path in shipped
        papers |= file.papers | (papers if is_default else {})
        questions |= file.questions | (questions if is_default else {})
        for name in file.targets:
            if name not in sources or (sources[name] in shipped and not is_default):
                sources[name] = path
            elif not is_default or sources[name] in shipped:
                raise SilicaError(f"{path}: targets.{name}: that name is taken; choose another")
    registration = Registration(papers, questions, {})
    for name, path in sources.items():
        declared = files[path].targets[name]
        _check(declared, registration, f"{path}: targets.{name}")
        key, paper = _key(declared, registration), papers.get(declared.paper or "")
        credit = f"after {paper.citation}" if paper and declared.status != "our extension" else ""
        registration.targets[name] = Target(name=name, key=key, credit=credit, **dict(declared))
    return registration


def _check(declared: Declaration, file: Registration, where: str) -> None:
    for field, used, known in (
        ("paper", filter(None, [declared.paper]), file.papers.keys()),
        ("questions", declared.questions, file.questions.keys()),
    ):
        for unknown in set(used) - known:
            raise SilicaError(f"{where}.{field}: no '{unknown}'; {suggestion(unknown, known)}")


def _key(declared: Declaration, file: Registration) -> str:
    if declared.paper is None:
        return f"This study's own addition · made with silica-pipeline · status: {declared.status}"
    paper = file.papers[declared.paper]
    place = declared.section
    if place[:1].isdigit():
        place = f"{'sections' if ' ' in place else 'section'} {place}"
    parts = [
        ", ".join(sorted(file.questions[question].label for question in declared.questions)),
        ", ".join(filter(None, (f"independent implementation of {paper.citation}", place))),
        paper.plan,
        f"status: {declared.status}" + (f" ({declared.remark})" if declared.remark else ""),
    ]
    line = " · ".join(filter(None, parts))
    return line[0].upper() + line[1:]

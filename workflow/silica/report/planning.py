"""What the rules for statistics, rendering and the report plan with. It imports nothing heavy."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from silica.files import checksum, digest
from silica.own.config import OWN
from silica.own.loading import game_files
from silica.paths import HOME, PACKAGE, locate
from silica.study.anchors import own_anchors
from silica.study.registration import Registration, Target
from silica.study.study import Study
from silica.workflow import known_since

SOURCES = ("stats", "analysis", "diffusion", "extensions", "own", "render")
CONTRASTS = "table_s2"  # stat_tests.csv holds the same contrasts, so it shares the registration
ABOUT = "The study"
VERDICTS = "rq4"  # the report opens with this question's verdicts


def inputs(study: Study, needs: Sequence[str], files: Sequence[str] = ()) -> list[str]:
    folders = study.folders
    outcomes = [folders.outcomes(part) for part in study.parts(*needs)]
    others = [*(folders.results / name for name in files), known_since(study)]
    return [str(path) for path in (*outcomes, *others)]


def outputs(study: Study, target: Target) -> tuple[str, list[str]]:
    """The file that `snakemake --report` shows, and the others."""
    paths = [*target.paths(study.folders), target.fragment(study.folders)]
    shown = next(path for path in paths if path.suffix in (".csv", ".png"))
    return str(shown), [str(path) for path in paths if path != shown]


def chapter_inputs(study: Study, registration: Registration, question: str | None) -> list[str]:
    """For a question's notebook, or with None for the rest of the page."""
    fragments = [str(t.fragment(study.folders)) for t in registration.shown_under(question)]
    return [*inputs(study, registration.question(question or VERDICTS).needs), *fragments]


def target_key(study: Study, target: Target) -> str:
    """A hash of all that decides a target but for its inputs. Editing one redraws no other."""
    own = PACKAGE / "render" / f"{target.kind}s" / f"{target.name}.py"
    added = _own_key(study) if target.is_own else None
    return digest([_study_key(study), added, target.model_dump(), _imported(own)])[:12]


def report_key(study: Study, registration: Registration, question: str | None = None) -> str:
    """Likewise for one question's notebook, or for the page."""
    sources = sorted((PACKAGE / "report").glob("*.py"))
    if question:
        sources.append(notebook_source(question))
    listed = [repr(registration.papers), repr(registration.questions), list(registration.targets)]
    listed.append(_own_key(study) if question is None else "")  # an archive holds these files
    return digest([_study_key(study), listed, [checksum(path) for path in sources]])[:12]


def notebook_source(question: str) -> Path:
    own = locate(f"workflow/notebooks/{question}.ipynb")
    return own if own.is_file() else locate("workflow/notebooks/question.ipynb")


def notebook_path(study: Study, question: str) -> Path:
    return study.folders.reports / "notebooks" / f"{question}.ipynb"


def category(registration: Registration, target: Target) -> str:
    return registration.questions[target.questions[0]].heading if target.questions else ABOUT


def caption(study: Study, target: Target) -> Callable[[object], str]:
    """As reStructuredText. It is a function, or Snakemake would take braces for wildcards."""
    texts = (f"{target.label}. {target.title}. {target.caption}", study.config.notice, target.key)
    escaped = (re.sub(r"[^\w ]|_", r"\\\g<0>", " ".join(text.split())) for text in texts if text)
    paragraphs = "\n\n".join(escaped)
    return lambda wildcards: paragraphs


@cache
def _study_key(study: Study) -> str:
    anchors = {p.relative_to(r) for r in (Path(), HOME) for p in r.glob("anchors/**/*.yaml")}
    data = [locate(str(path)) for path in (*sorted(anchors), "config/cells.yaml")]
    code = [
        path
        for folder in SOURCES
        for path in sorted((PACKAGE / folder).rglob("*"))
        if path.suffix in (".py", ".html", ".css") and path.parent.name not in ("tables", "figures")
    ]
    settings = study.config.model_dump(mode="json", exclude={"inference": {"threads"}})
    models = [model.model_dump(mode="json") for model in study.models.values()]
    replaced = {name: repr(anchor) for name, anchor in own_anchors().items() if anchor.replaces}
    return digest([settings, models, replaced, [checksum(path) for path in (*data, *code)]])


@cache
def _own_key(study: Study) -> str:
    """An anchor holds its data file's checksum."""
    files = [path for path in (OWN, *game_files()) if path.exists()]
    return digest([repr(own_anchors()), [checksum(path) for path in files]])


def _imported(module: Path) -> list[str]:
    """Checksums of a target's module, and of the tables' and figures' modules that it names."""
    found, waiting = {}, [module] if module.is_file() else []
    while waiting:
        path = waiting.pop()
        found[path] = checksum(path)
        imports = re.findall(r"^ *from silica\.render(?:[^(\n]*\([^)]*|.*)", _text(path), re.M)
        words = set(re.findall(r"\w+", " ".join(imports)))
        waiting += [other for other in _modules() if other.stem in words and other not in found]
    return sorted(found.values())


@cache
def _modules() -> list[Path]:
    return [p for kind in ("tables", "figures") for p in (PACKAGE / "render" / kind).glob("*.py")]


@cache
def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")

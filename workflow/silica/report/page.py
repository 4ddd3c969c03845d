"""The report: a first page with the answer, and a page for each question and each target."""

import base64
import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import Markup

from silica import __version__
from silica.analysis.verdicts.row import answers_of
from silica.core.errors import SilicaError
from silica.core.files import write_text
from silica.core.reading import read_yaml
from silica.plan.keys import plan_name
from silica.render.deliver import picture_of
from silica.render.html import fill
from silica.report.notebooks import REPLACED, in_order, read_output
from silica.report.opening import Opening
from silica.report.places import CONTRASTS, HEADLINES, OWN, PICTURES, notebook_path, report_page
from silica.study.registration import Registration, Target, load_registration
from silica.study.study import Study, Task

MEDIA = {".png": "image/png", ".pdf": "application/pdf"}
NAMES = {".csv": "CSV", ".md": "Markdown", ".tex": "LaTeX", ".pdf": "PDF", ".png": "PNG"}
CAPTION_END = "</figcaption>"  # the downloads follow it, so that the keyboard meets them first


def write_report(study: Study) -> None:
    for path, text in list(report_files(study)):
        write_text(path, text)


def report_files(study: Study) -> Iterator[tuple[Path, str]]:
    registration, folders = _with_something_to_show(study), study.folders
    questions = sorted(registration.questions, key=lambda name: name != OWN)
    shown = {name: in_order(registration.shown_under(name)) for name in (*questions, None)}
    script = fill("report.js")
    shared = {
        "study": study,
        "registration": registration,
        "shown": shown,
        "plan": plan_name(study) if study.has_own_plan else None,
        "version": __version__,
        "script": Markup(script),
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }
    chapters = {name: chapter(study, name) for name in questions}
    opening, tests = Opening(study, registration), folders.results / "stat_tests.csv"
    yield report_page(study), _first_page(opening, shared)
    runs = Counter[str]()
    for task in study.tasks.values():
        runs[_kind(task)] += task.runs
    yield (
        folders.reports / "pages/all-tables.html",
        fill("contents.html", runs=runs, tests=tests.exists() and _address(tests), **shared),
    )
    for name, text in chapters.items():
        answer = opening.answer_to(name)
        yield (
            folders.reports / f"pages/question-{name}.html",
            fill(
                "question.html",
                name=name,
                answer=answer,
                chapter=Markup(text),
                terms=_terms(study, text),
                notebook=_address(notebook_path(study, name)),
                **shared,
            ),
        )
    order = [target for targets in shown.values() for target in targets]
    for place, target in enumerate(order):
        text = read_output(study, target.fragment(folders))
        caption, _, body = text.partition(CAPTION_END)
        yield (
            folders.reports / f"pages/{target.name}.html",
            fill(
                "page.html",
                target=target,
                caption=Markup(caption + CAPTION_END),
                body=Markup(body),
                downloads=_downloads(study, target, tests),
                terms=_terms(study, text),
                before=order[place - 1] if place else None,
                after=next(iter(order[place + 1 :]), None),
                **shared,
            ),
        )


def _with_something_to_show(study: Study) -> Registration:
    """The study's targets, without the figures that found nothing to draw."""
    registration = load_registration().within(study)
    targets = {
        name: target
        for name, target in registration.targets.items()
        if target.kind == "table" or not picture_of(study, target).is_empty
    }
    return replace(registration, targets=targets)


def _first_page(opening: Opening, shared: dict[str, Any]) -> str:
    study, targets = opening.study, opening.registration.targets
    figure = next((targets[name] for name in PICTURES if name in targets), None)
    picture = figure and picture_of(study, figure)
    values = shared | {"opening": opening, "headlines": HEADLINES, "answers_of": answers_of}
    values |= {"figure": figure, "picture": picture, "image": picture and _address(picture.path)}
    values["runs"] = sum(task.runs for task in study.tasks.values())
    said = fill("report.html", **values).partition("<main")[2]
    return fill("report.html", terms=_terms(study, said, "plain_words.yaml"), **values)


def _kind(task: Task) -> str:
    cell = task.cell
    if not cell.in_battery:
        return f"The {cell.arm} audit" if cell.audit else cell.arm.replace("_", " ").capitalize()
    if cell.members:
        return "Mixes of models"
    if cell.custom:
        return "This study's own cells, as in Own roster"
    if task.model:
        return "Models in the SILICA cells, as in Table S1"
    return "Classical players, whom Figure 1 adds to those"


def _downloads(study: Study, target: Target, tests: Path) -> list[tuple[str, str, str]]:
    """Each as its words, its file's name and its address."""
    files = {NAMES[path.suffix]: path for path in target.paths(study.folders)}
    files |= {f"{NAMES[p.suffix]} without notes": p for p in target.bare_paths(study.folders)}
    files |= {tests.name: tests} if target.name in CONTRASTS and tests.exists() else {}
    return [(words, path.name, _address(path)) for words, path in files.items()]


def _address(path: Path) -> str:
    """The file inside its link: opened from disk, a browser shows a linked file and saves none."""
    media = MEDIA.get(path.suffix, "application/octet-stream")
    return f"data:{media};base64,{base64.b64encode(path.read_bytes()).decode()}"


def _terms(study: Study, html: str, glossary: str = "terms.yaml") -> dict[str, str]:
    """The meaning of each mark and term that the page shows."""
    text = Markup(re.sub(r"<[^>]*>", " ", html)).unescape()
    return {
        term: entry["means"].format_map(dict(study.config.analysis))
        for term, entry in read_yaml(Path(__file__).with_name(glossary)).items()
        if re.search(entry.get("where", re.escape(term)), text, re.IGNORECASE)
    }


def chapter(study: Study, question: str) -> str:
    path = notebook_path(study, question)
    try:
        return "\n".join(shown_in(json.loads(read_output(study, path))))
    except (ValueError, LookupError, TypeError):
        raise SilicaError(f"{path} is not a readable notebook; delete it to rebuild it") from None


def shown_in(notebook: dict[str, Any]) -> Iterator[str]:
    """An executed notebook's prose and displays, without its code."""
    prose = MarkdownIt("commonmark", {"html": False})
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            yield prose.render("".join(cell["source"]))
        elif REPLACED.isdisjoint(cell["metadata"].get("tags", ())):
            for output in cell.get("outputs", ()):
                yield "".join(output.get("data", {}).get("text/html", ()))

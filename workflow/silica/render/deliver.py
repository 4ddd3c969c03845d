"""Build one target and write it in each of its formats."""

import base64
import importlib
from fnmatch import fnmatchcase
from pathlib import Path
from types import ModuleType
from typing import Literal

from silica.analysis.results import Results
from silica.core.errors import SilicaError
from silica.core.files import write_text
from silica.plan.keys import keyed
from silica.render.html import fill
from silica.render.latex import as_latex
from silica.render.layout import Panel, lay_out
from silica.render.picture import Picture, read_picture
from silica.render.plain import as_csv, as_markdown
from silica.render.table import Table
from silica.study.anchors import custom_anchors, load_published
from silica.study.registration import Target, load_registration
from silica.study.study import Study


def deliver(study: Study, name: str) -> None:
    target = load_registration().target(name)
    if target.kind == "figure":
        _write_figure(study, target)
    for path, text in texts_of(study, target).items():
        write_text(path, text)


def texts_of(study: Study, target: Target) -> dict[Path, str]:
    """What a target's text files should hold. A figure's fragment shows the PNG on disk."""
    target, paths = keyed(target, study), target.paths(study.folders)
    image, notes = None, []
    panels: list[Panel] = []
    files = {}
    if target.kind == "table":
        texts, panels = _written(study, target)
        files = dict(zip(paths, texts, strict=True))
    else:
        picture = picture_of(study, target)
        image = None if picture.is_empty else base64.b64encode(picture.path.read_bytes()).decode()
        notes = picture.notes
    fragment = fill("target.html", target=target, image=image, notes=notes, panels=panels)
    return files | {target.fragment(study.folders): fragment}


def picture_of(study: Study, target: Target) -> Picture:
    return read_picture(target.bare_paths(study.folders)[-1])


def results_for(study: Study, name: str) -> Results:
    target = load_registration().target(name)
    return Results(study, target.needs, target.files)


def tables_of(study: Study, target: Target) -> list[Table]:
    built = _module(target).build(Results(study, target.needs, target.files))
    return [built] if isinstance(built, Table) else list(built)


def sentences_of(study: Study, target: Target, hook: Literal["summary", "methods"]) -> list[str]:
    """What a table's module says of its answer, or of its method, if it has such a function."""
    says = target.kind == "table" and getattr(_module(target), hook, None)
    return list(says(Results(study, target.needs, target.files))) if says else []


def table_texts(study: Study, target: Target) -> tuple[str, str, str]:
    """A table as CSV, Markdown and LaTeX. No file is written."""
    return _written(study, target)[0]


def anchors_behind(study: Study, target: Target) -> list[str]:
    """One line for each anchor and published table that the target reads."""
    anchors = (
        Results(study, target.needs, target.files).anchors if target.paper else custom_anchors()
    )
    lines = [
        f"{a.title}: {a.summary}. {a.citation}{', second hand' if a.second_hand else ''}"
        for name, a in anchors.items()
        if any(fnmatchcase(name, pattern) for pattern in target.anchors)
    ]
    return [*lines, *(load_published(name).citation for name in target.published)]


def _written(study: Study, target: Target) -> tuple[tuple[str, str, str], list[Panel]]:
    target = keyed(target, study)
    tables, notice = tables_of(study, target), study.config.notice
    sheet = lay_out(tables, target, notice, study.config.analysis)
    return (as_csv(tables, target.key, notice), as_markdown(sheet), as_latex(sheet)), sheet.panels


def _write_figure(study: Study, target: Target) -> None:
    from silica.render.theme import save_figure, themed  # tables need no matplotlib

    key = f"{target.label} · {keyed(target, study).key}"
    footer = "\n".join(filter(None, (study.config.notice, key)))
    with themed():
        figure = _module(target).draw(Results(study, target.needs, target.files))
        save_figure(figure, target.paths(study.folders), footer, target.bare_paths(study.folders))


def _module(target: Target) -> ModuleType:
    if target.module is None:
        raise SilicaError(
            f"targets.{target.name}: there is no module {target.name}.py in any folder of "
            "silica/experiments; add it, or correct the target's name"
        )
    return importlib.import_module(target.module)

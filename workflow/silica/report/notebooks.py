"""One notebook per research question, executed by papermill."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from silica.analysis.results import Results
from silica.analysis.verdicts.ladder import paper_claims
from silica.analysis.verdicts.row import answers_of
from silica.analysis.verdicts.stored import verdicts_in
from silica.core.errors import SilicaError
from silica.core.files import replacing
from silica.render.html import fill
from silica.render.layout import panel_of
from silica.render.table import Column, Table
from silica.report.places import notebook_path, notebook_source
from silica.study.registration import Target, load_registration
from silica.study.study import Study, load_study

MAX_SOCKET_PATH = 95  # bytes, with room for the number that Jupyter appends
KERNEL = (
    "from silica.core.processes import collect_seldom; collect_seldom(); "
    "from ipykernel.kernelapp import launch_new_instance; launch_new_instance()"
)
REPLACED = {"heading", "targets"}  # the tags of cells for which the report has its own


@dataclass(frozen=True)
class Html:
    """What a notebook's cell displays."""

    text: str

    def _repr_html_(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return "<HTML>"


class Chapter:
    """What a notebook works with: its question's results, and ways to show them."""

    def __init__(self, study: str, question: str) -> None:
        self.study, registration = load_study(study), load_registration()
        self.question = registration.question(question)
        self.results = Results(self.study, self.question.needs)
        self.verdicts = verdicts_in(self.study, question)
        self._targets = registration.within(self.study).shown_under(question)

    def heading(self) -> Html:
        return Html(fill("heading.html", question=self.question, config=self.study.config))

    def answers(self, *kinds: str) -> Html:
        """The models' verdicts on the tests whose names begin with one of `kinds`."""
        tests = {row.test: row.title for row in self.verdicts if row.test.startswith(kinds)}
        return self._shown("Test", {t: answers_of(self.verdicts.on(n)) for n, t in tests.items()})

    def tiers(self) -> Html:
        claims = paper_claims(self.study, self.verdicts)
        return self._shown("Claim", {claim.title: claim.grade for claim in claims})

    def _shown(self, heading: str, answers: dict[str, str]) -> Html:
        columns = [Column("title", heading, text=True), Column("answer", "Verdict", text=True)]
        table = Table(columns, [{"title": t, "answer": answer} for t, answer in answers.items()])
        panel = panel_of(table, self.results.settings)
        return Html(fill("panel.html", place="counts", panel=panel))

    def targets(self) -> Html:
        return Html(fragments(self.study, self._targets))


def fragments(study: Study, targets: Sequence[Target]) -> str:
    return "\n".join(read_output(study, t.fragment(study.folders)) for t in in_order(targets))


def in_order(targets: Sequence[Target]) -> list[Target]:
    """Sort the targets so that the supplementary ones come last."""
    return sorted(targets, key=lambda target: bool(re.search(r"\bS\d", target.label)))


def read_output(study: Study, path: Path) -> str:
    if not path.is_file():
        again = f"run `snakemake --cores all --config study={study.name}`"
        raise SilicaError(f"{path} is missing; {again}")
    return path.read_text(encoding="utf-8", errors="replace")


def execute(study: Study, question: str) -> None:
    import nbformat  # the notebook's kernel imports this module too, and needs neither library

    book = executed(study, question)
    with replacing(notebook_path(study, question)) as scratch:
        nbformat.write(book, scratch)


def executed(study: Study, question: str) -> Any:
    """The question's notebook with its outputs. No file is written."""
    load_registration().question(question)
    return run_notebook(notebook_source(question), {"study": study.name, "question": question})


def run_notebook(source: Path, parameters: dict[str, Any]) -> Any:
    import papermill

    with _private_kernel() as settings:
        try:
            book = papermill.execute_notebook(
                source,
                None,
                parameters,
                kernel_name="python3",
                progress_bar=False,
                start_timeout=300,
                config=settings,
            )
        except papermill.PapermillExecutionError as error:
            raise SilicaError(
                f"{source}, cell {error.exec_count}: {error.ename}: {error.evalue}"
            ) from error
    # These name this machine's folders, and the notebook is meant to be handed on.
    book.metadata.papermill.pop("input_path", None)
    return book


@contextmanager
def _private_kernel() -> Iterator[Any]:
    """Settings for a kernel of this Python, whichever kernels and start-up scripts exist."""
    from ipykernel.kernelspec import write_kernel_spec
    from traitlets.config import Config

    with TemporaryDirectory() as folder:
        start = [sys.executable, "-P", "-c", KERNEL, "-f", "{connection_file}"]
        write_kernel_spec(Path(folder, "kernels", "python3"), overrides={"argv": start})
        # A socket in a private folder needs no free port and is closed to other users.
        local = {"transport": "ipc", "ip": f"{folder}/kernel"}
        fits = len(os.fsencode(local["ip"])) <= MAX_SOCKET_PATH
        names = ("JUPYTER_PATH", "IPYTHONDIR")
        before = {name: os.environ[name] for name in names if name in os.environ}
        os.environ.update(dict.fromkeys(names, folder))
        try:
            yield Config({"KernelManager": local if fits else {}})
        finally:
            for name in names:
                del os.environ[name]
            os.environ.update(before)

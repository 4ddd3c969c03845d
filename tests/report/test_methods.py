"""The methods section, and a target's lineage."""

import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from typer.testing import CliRunner

from silica.cli import app
from silica.core.paths import HOME
from silica.provenance.archive import unpack
from silica.provenance.verify import verify
from silica.record.manifest import run_files
from silica.record.runs import read_provenance
from silica.report.methods.sections import write_methods
from silica.simulation.store import complete
from silica.study.study import load_study
from support.custom_work import play_all, write_own
from support.scripted import Scripted, at_random, write_study

pytestmark = pytest.mark.usefixtures("workdir")
HOSTILE = r"\input{secret} 100% $x_1$ ``` <b> \end{document}"
needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def text_of(pdf):
    return subprocess.run(["pdftotext", pdf, "-"], capture_output=True, text=True).stdout


@needs_latex
def test_the_methods_come_from_the_record_and_compile():
    write_own(framings={"dilemma": {"odd": HOSTILE}})
    cells = ["dilemma.baseline", "dilemma.odd", "dilemma.temperature_0.3", "ultimatum.baseline"]
    study = write_study(title=HOSTILE, cells=cells, runs={"repeated": 3})
    weights = {"source": "a/b", "revision": "c" * 40, "checksum": "d" * 64, "quantisation": "F16"}
    for task in study.tasks.values():
        complete(task, Scripted(task, at_random), "scripted", {"weights": weights}.copy)
    write_methods(play_all(study))
    text = Path("reports/scripted/methods.md").read_text(encoding="utf-8")
    assert f"a/b, revision {'c' * 40}, as a GGUF at F16 (SHA-256 {'d' * 64})" in text
    assert "29 runs in 4 cells. Models made 1,060 decisions" in text
    assert "10.1111/ecoj.12548" in text and "2502.13160" not in text
    assert "**dilemma.baseline, dilemma.temperature\\_0.3**" in text
    assert text.count("[User]") == 4
    assert f"\n    {HOSTILE}\n" in text
    command = [
        "pdflatex",
        "-halt-on-error",
        "-interaction=nonstopmode",
        "reports/scripted/methods.tex",
    ]
    assert subprocess.run(command, capture_output=True).returncode == 0
    assert "input{secret} 100%" in text_of("methods.pdf")
    assert "How many" in text_of("methods.pdf").rpartition("Appendix")[2]
    Path("reports/scripted/methods.md").write_text(text.replace("29 runs", "30 runs"), "utf-8")
    assert "methods.md" in next(verify(study, Counter()))


@needs_latex
@pytest.mark.parametrize("target", ["table_3", "figure_1", "diffusion_claims", "table_s7"])
def test_a_lineage_fits_one_page_and_needs_only_an_archive(target):
    unpack(HOME / "data/reference.crate.zip", Path())
    assert (
        CliRunner().invoke(app, ["show", target, "--graph"], catch_exceptions=False).exit_code == 0
    )
    said = text_of(f"reports/reference/lineage/{target}.pdf")
    assert said.count("\f") == 1 and "status:" in said
    first = run_files(load_study("reference").task("SmolLM2-360M", "dilemma.baseline"))[0]
    weights = read_provenance(first)["weights"]
    shown = weights["revision"] in said and weights["checksum"][:12] in said
    assert shown == (target != "table_s7")
    assert ("MiniLM" in said) == (target == "diffusion_claims")

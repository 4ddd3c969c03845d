"""The rules from outcomes onward, the notebooks and the page."""

import doctest
import json
import re
from pathlib import Path

import pytest
from docutils.core import publish_string

from silica.core.errors import SilicaError
from silica.core.paths import HOME
from silica.pipeline import reporting as planning
from silica.render import links
from silica.render.deliver import deliver, tables_of
from silica.render.layout import panel_of
from silica.report import notebooks
from silica.report.explorer.site import write_explorer
from silica.report.page import write_report
from silica.report.places import notebook_path
from silica.study.registration import load_registration
from silica.study.study import load_study
from support.commands import run
from support.narrowed import narrow_registration
from support.scripted import play_study, write_study

pytestmark = pytest.mark.usefixtures("workdir")
NOTICE = "Demo <script>alert(1)</script> {braces} {{ 7 * 7 }} *stars* `ticks`_"
SETTINGS = {
    "notice": NOTICE,
    "cells": ["dilemma.baseline", "dictator.baseline"],
    "runs": {"repeated": 3, "one_shot": 3},
}


def declines(task, turn):
    return 28 if task.cell.game.name == "dictator" else int(turn.decision.round <= 4)


def gives_as_people(task, turn):
    return {0: 1, 20: 2, 50: 2} if task.cell.game.name == "dictator" else declines(task, turn)


def snakemake(*arguments):
    places = ["-s", HOME / "Snakefile", "--workflow-profile", HOME / "profiles/default"]
    done = run("snakemake", *arguments, *places, "--cores", 1, "--config", "study=scripted")
    assert done.returncode == 0, done.stdout
    return done.stdout


def test_the_report_opens_with_the_verdicts_and_stands_alone():
    study = play_study(write_study(**SETTINGS), gives_as_people)
    registration = narrow_registration(["rq4"], ["table_2", "table_s7"])
    for name in registration.targets:
        deliver(study, name)
    with pytest.raises(SilicaError, match=r"rq4\.ipynb is missing"):
        write_report(study)
    notebooks.execute(study, "rq4")
    write_report(study)
    write_explorer(study)

    page = (study.folders.reports / "index.html").read_text(encoding="utf-8")
    opening = re.sub(r"\s*<[^>]*>\s*", "|", page)
    assert re.search(r"giving\|+Tier 1, exploratory\|+Yes: Scripted\|+3 runs", opening)
    assert re.search(r"Cooperation declines\|+Unclear\|+Unclear: Scripted", opening)  # copies
    assert "Conventions form" not in opening
    assert "at least one model showed 1 and the evidence on 2 is unclear" in opening
    assert "arxiv.org/abs/2608.28182v1" in page
    assert "Demo &lt;script&gt;" in opening
    chapter = (study.folders.reports / "pages/question-rq4.html").read_text(encoding="utf-8")
    assert re.search(r"dictator giving</td><td[^>]*>Tier 1", chapter)  # from the notebook
    assert chapter.index("at least one model showed 1") < chapter.index("<table")
    for path in (study.folders.reports / "index.html", *study.folders.reports.glob("pages/*")):
        page = path.read_text(encoding="utf-8")
        assert page.count("<script") == 1
        for link in re.findall(r'(?:href|src)="(?!data:|https://doi|https://arxiv)([^"]*)"', page):
            file, _, place = link.partition("#")
            assert (path.parent / file).is_file() if file else f'id="{place}"' in page, link
    notebook = notebook_path(study, "rq4").read_text(encoding="utf-8")
    assert "Demo &lt;script&gt;" in notebook
    assert str(HOME) not in notebook


@pytest.mark.parametrize("question", load_registration().within(load_study("paper")).questions)
def test_each_notebook_s_code_runs_on_what_its_question_needs(question, society, monkeypatch):
    monkeypatch.setattr(notebooks, "fragments", lambda study, targets: f"{len(targets)} targets")
    cells = json.loads(planning.notebook_source(question).read_bytes())["cells"]
    parameters, *code = ("".join(c["source"]) for c in cells if c["cell_type"] == "code")
    assert "study =" in parameters
    names = {"study": society.name, "question": question}
    exec(code[0], names)
    displays = [eval(line, names).text for line in code[1:]]
    shown = "0 targets" if question in ("people", "diffusion") else r"Yes: |Tier 1|[1-9]\d* targets"
    assert all(re.search(shown, text) for text in displays)


def test_a_table_is_built_by_its_own_rule_and_again_when_a_setting_changes():
    study = play_study(write_study(**SETTINGS), declines)
    table = study.folders.reports / "tables/table_3.md"
    jobs = re.findall(r"^(?:local)?rule (\w+):", snakemake("table_3"), re.M)
    assert set(jobs) - {"aggregate"} == {"table_3"}
    assert "| Scripted | 0.40 ± 0.00 | met |" in table.read_text(encoding="utf-8")
    write_study(**SETTINGS, analysis={"min_runs": 4})
    assert re.findall(r"^(?:local)?rule (\w+):", snakemake("table_3"), re.M) == ["table_3"]
    assert "fewer than 4 runs" in table.read_text(encoding="utf-8")
    snakemake("table_3", "--report", "report.html")
    assert "10.17605/OSF.IO/AFSDU" in Path("report.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_explorer_is_built_by_its_own_rule_and_again_when_a_run_is_added():
    def listed():
        return (study.folders.reports / "explorer/data/study.js").read_text()

    study = play_study(write_study(**SETTINGS), declines)
    snakemake("explorer")
    assert listed().count('"runs":3') == 2
    play_study(write_study(**SETTINGS | {"runs": {"repeated": 4, "one_shot": 3}}), declines)
    snakemake("explorer")
    assert listed().count('"runs":4') == 1


def test_entries_know_the_runs_that_they_rest_on(society):
    def first_row(name):
        [table] = tables_of(society, load_registration().target(name))
        panel = panel_of(table, society.config.analysis)
        return {c.key: shown.sources for c, shown in zip(panel.columns, panel.rows[0], strict=True)}

    levels = first_row("table_3")
    assert levels["model"] == ()
    assert levels["offer"] == (("Alder-32B", "ultimatum.baseline", "offer"),)
    assert {source.cell.split(".")[0] for source in levels["critical_mass"]} == {"tipping"}
    assert links.to_runs(first_row("table_s3")["c1_shift"]) == (
        "explorer/index.html#model=Alder-32B&cell=dilemma.c1,dilemma.baseline&measure=cooperation"
    )


def test_a_caption_stays_text():
    target = load_registration().target("table_3")
    caption = planning.caption(write_study(**SETTINGS), target)(None)
    plain = publish_string(caption, writer="pseudoxml").decode()
    assert NOTICE in plain
    assert target.key in plain


def test_a_target_s_key_follows_the_anchors():
    target = load_registration().target("table_3")
    before = planning.target_key(write_study(), target)
    assert planning.target_key(write_study(), target) == before
    Path("anchors").mkdir()
    text = (HOME / "anchors/human.yaml").read_text(encoding="utf-8")
    Path("anchors/human.yaml").write_text(text.replace("0.40", "0.41"), encoding="utf-8")
    assert planning.target_key(write_study(), target) != before


def test_the_docs_example_is_true():
    failed, tried = doctest.testfile(
        str(HOME / "docs/methods/statistics.md"), False, encoding="utf-8"
    )
    assert (failed, tried) == (0, 5)

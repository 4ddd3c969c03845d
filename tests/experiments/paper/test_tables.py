import contextlib
import csv
import io
import re
import shutil
import subprocess
from dataclasses import replace
from fnmatch import fnmatchcase
from html.parser import HTMLParser
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from silica.analysis.results import Results
from silica.analysis.verdicts.stored import write_verdicts
from silica.core.errors import SilicaError
from silica.render import deliver as delivery
from silica.render.deliver import anchors_behind, deliver, table_texts
from silica.render.html import fill
from silica.render.latex import as_latex
from silica.render.layout import lay_out
from silica.render.plain import as_csv, as_markdown
from silica.render.table import Column, Entry, Table, shown
from silica.study import anchors
from support import society as scripted_society
from support.scripted import made_up, play_study, write_study
from support.tables import papers_targets

TARGETS = papers_targets()
TABLES = [t for t in TARGETS.values() if t.kind == "table" and t.paper == "silica"]
HOSTILE = [
    '=HYPERLINK("x")',
    "<script>alert(1)</script> &amp; <|im_end|>",
    r"\input{missing} $x^2$ 100% #1 a_b ~ {",
    "a | b **bold** [link](x) `code` ![i](x)",
    "[2pt] 模型 🙂 Gächter",
    "* " + "W" * 150,
]
needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


def records(text):
    return list(csv.DictReader(io.StringIO(text)))


def compile_latex(folder, texts):
    """One text alone, or several under \\input. Anything that sticks out of the page fails."""
    for number, text in enumerate(texts):
        (folder / f"{number}.tex").write_text(text, encoding="utf-8")
    inputs = "".join(rf"\input{{{number}}}\clearpage" for number in range(len(texts)))
    (folder / "all.tex").write_text(
        r"\documentclass[a4paper]{article}\usepackage[margin=20mm]{geometry}"
        rf"\usepackage{{array,booktabs,graphicx,longtable}}\begin{{document}}{inputs}\end{{document}}"
    )
    main = "all.tex" if len(texts) > 1 else "0.tex"
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", main]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    assert re.findall("Overfull.*", done.stdout) == []


@pytest.fixture(scope="module", params=["twelve", "one", "two runs", "one cell"])
def written(request, tmp_path_factory):
    """A study, and each table's CSV, Markdown and LaTeX."""
    if request.param == "twelve":
        folder, study = request.getfixturevalue("_society")
    else:
        folder = tmp_path_factory.mktemp("tables")
    with contextlib.chdir(folder):
        games = scripted_society.SETTINGS["games"]
        notice = " ".join(HOSTILE[:5])
        if request.param == "one":
            # It bears a published model's name, so that `reproduction` has something to compare.
            runs = dict.fromkeys(("repeated", "repeated_perturbation", "one_shot", "tipping"), 3)
            cells = ["*.baseline", "*.c3", "*.risk", "*.persona_table", "*.schedule", "*.shuffled"]
            settings = {"models": [made_up("Qwen2.5-7B", family=HOSTILE[2])], "runs": runs}
            study = write_study(
                notice=notice, games=games, cells=[*cells, "tipping.25"], **settings
            )
        elif request.param == "two runs":
            runs = dict.fromkeys(("repeated", "one_shot", "schedule", "shuffled", "tipping"), 2)
            cells = ["*.baseline", "*.c3", "*.schedule", "*.shuffled", "ultimatum.risk"]
            study = write_study(notice=notice, games=games, cells=[*cells, "tipping.25"], runs=runs)
        elif request.param == "one cell":
            models = [made_up("Long-" + "W" * 75)]
            study = write_study(notice=notice, models=models, cells=["dictator.baseline"])
        if request.param != "twelve":
            play_study(study)
        return request.param, study, {t.name: table_texts(study, t) for t in TABLES}


def test_every_table_carries_its_key_and_the_notice(written):
    _, study, texts = written
    markdown = MarkdownIt().enable("table")
    for name, (values, text, latex) in texts.items():
        rows = records(values)
        assert {row["registration"] for row in rows} == {TARGETS[name].key}
        assert {row["notice"].lstrip("'") for row in rows} == {study.config.notice}
        page = Page(markdown.render(text))
        assert {TARGETS[name].key, study.config.notice} <= set(page.texts)
        assert "OSF.IO/AFSDU" in latex
        assert not re.search(r"\b(nan|inf)\b|\| None \|", values + text), name


def test_what_is_absent_has_a_reason_and_no_number(written):
    kind, _, texts = written
    for name, (values, _, _) in texts.items():
        for row in records(values):
            absent = [key[:-7] for key, reason in row.items() if key.endswith("_absent") and reason]
            assert [row[key] for key in absent] == [""] * len(absent), name
    reasons = {row.get("cooperation_absent") for row in records(texts["table_3"][0])}
    assert reasons == {{"two runs": "fewer than 3 runs", "one cell": "not run"}.get(kind)}


@needs_latex
def test_the_latex_compiles_and_fits_the_page(written, tmp_path):
    compile_latex(tmp_path, [latex for _, _, latex in written[2].values()])


def test_table_3_holds_what_was_planted(society):
    values, text, _ = table_texts(society, TARGETS["table_3"])
    rows = {row["model"]: row for row in records(values)}
    assert list(rows) == list(scripted_society.TRAITS)
    for model, traits in scripted_society.TRAITS.items():
        row = rows[model]
        assert float(row["offer"]) == pytest.approx(traits.offer, abs=0.03)
        assert float(row["first_contribution"]) == pytest.approx(traits.contribution[0], abs=0.04)
        assert bool(row["offer_low_legal_mass"]) == (traits.legal_mass < 0.5)
        assert (row["critical_mass_absent"] == "no convention") == (traits.naming == "random")
        if traits.offer not in (0.35, 0.45):
            assert (row["offer_equivalent"] == "true") == (traits.offer == 0.4)
    assert "† Rests on a median legal mass below 0.5" in text


def test_reproduction_sets_ours_beside_the_published(workdir):
    def asks_19(task, turn):
        return 19 if task.cell.game.name == "money_request" else 1

    study = write_study(
        models=[made_up("Qwen2.5-14B")],
        cells=["money_request.baseline", "dilemma.baseline"],
        runs={"repeated": 3, "one_shot": 3},
    )
    values = table_texts(play_study(study, asks_19), TARGETS["reproduction"])[0]
    rows = {row["quantity"]: row for row in records(values)}
    assert rows["11–20 distance"]["published"] == "0.224"
    assert float(rows["11–20 distance"]["difference"]) == pytest.approx(0, abs=5e-4)
    assert rows["Conventions"]["ours_absent"] == "not run"
    assert rows["None cooperates within the human corridor"]["holds"] == "true"
    assert rows["Most form conventions"]["holds_absent"] == "not tested"


def test_the_registration_lists_the_anchors_that_each_table_reads(workdir, monkeypatch):
    cells, games = ["*.baseline", "tipping.25"], scripted_society.SETTINGS["games"]
    runs = {"repeated": 3, "one_shot": 3, "tipping": 3}
    study = play_study(write_study(cells=cells, games=games, runs=runs))
    human, files = set(), set()

    class Watched(dict):
        def __getitem__(self, name):
            human.add(name)
            return super().__getitem__(name)

    write_verdicts(study, "paper")  # which rest on all the anchors
    reading = anchors.with_shipped
    monkeypatch.setattr(Results, "anchors", Watched(anchors.load_anchors()))
    monkeypatch.setattr(
        anchors,
        "with_shipped",
        lambda kind, name: files.add(Path(name).name) or reading(kind, name),
    )
    for target in TABLES:
        human.clear()
        files.clear()
        delivery.tables_of(study, target)
        assert [n for n in human if not any(fnmatchcase(n, p) for p in target.anchors)] == []
        assert files == set(target.published)
    assert "Engel (2011)" in "".join(anchors_behind(study, TARGETS["table_levels"]))


def test_a_missing_record_and_an_unknown_target_are_explained(workdir):
    study = write_study()
    with pytest.raises(SilicaError, match="is missing; run `snakemake"):
        deliver(study, "table_3")
    with pytest.raises(SilicaError, match="did you mean 'table_3'"):
        deliver(study, "table3")


def hostile_sheet():
    columns = [Column("words", HOSTILE[0], HOSTILE[0], text=True), Column("number", "Number")]
    tables = [
        Table(columns, [{"words": text, "number": -1.0} for text in texts], HOSTILE, HOSTILE[2])
        for texts in (HOSTILE, HOSTILE[4:5])
    ]
    return tables, lay_out(tables, TARGETS["table_1"], HOSTILE[1], 0.5)


def test_hostile_text_stays_text():
    tables, sheet = hostile_sheet()
    rows = records(as_csv(tables[:1], "key", "@SUM(A1)"))
    assert [row["words"] for row in rows] == [f"'{HOSTILE[0]}", *HOSTILE[1:]]
    assert (rows[0]["number"], rows[0]["notice"]) == ("-1", "'@SUM(A1)")
    markdown = MarkdownIt().enable("table").render(as_markdown(sheet))
    for html in (markdown, fill("panel.html", place="here", panel=sheet.panels[0])):
        page = Page(html)
        assert all(page.texts.count(text) >= 2 for text in HOSTILE)  # as an entry, and as a note
        assert page.tags.isdisjoint({"script", "a", "img", "code", "ul"})


@needs_latex
def test_hostile_text_compiles_alone(tmp_path):
    compile_latex(tmp_path, [as_latex(hostile_sheet()[1])])
    if shutil.which("pdftotext"):
        text = subprocess.check_output(["pdftotext", tmp_path / "0.pdf", "-"], text=True)
        assert "input{missing}" in text
        assert "100% #1" in text


def test_long_reasons_become_notes():
    table = Table([Column("x", "X")], [{"x": Entry(absent="fewer than 3 runs")}] * 2)
    [panel, empty] = lay_out([table, replace(table, rows=[])], TARGETS["table_1"], "", 0.5).panels
    assert [row[0].text + row[0].mark for row in panel.rows] == ["–a", "–a"]
    assert (panel.notes, empty.notes) == (["(a) Absent: fewer than 3 runs."], ["Absent: not run."])


@pytest.mark.parametrize(
    ("value", "form", "text"),
    [(-0.001, "+.2f", "0.00"), (-0.5, "+.2f", "−0.50"), (2.4e-9, "p", "2.4e−9"), (1, "p", "1")],
)
def test_numbers_as_shown(value, form, text):
    assert shown(value, form) == text

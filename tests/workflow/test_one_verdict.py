"""Every verdict that is shown is a row of `verdicts`, with its words, interval and runs."""

import contextlib
import csv
import re
import shutil
from html import unescape
from pathlib import Path

import pytest

import silica
from silica.analysis.verdicts import stored
from silica.core.paths import HOME, PACKAGE
from silica.report.card.build import cards
from silica.report.opening import Opening
from silica.report.places import VERDICTS
from silica.simulation.store import complete
from silica.study.registration import load_registration
from silica.study.study import load_study
from support import nulls, populations
from support.commands import run
from support.custom_work import write_own
from support.scripted import Scripted, made_up, play_study, write_study
from support.tables import rows_of

WORDS = {"yes", "no", "unclear", "untestable"}
# By table and the column of its verdicts: that of the interval beside it.
SHOWN = {
    ("table_levels", "passes"): None,
    ("table_contamination", "moved"): "rise",
    ("table_contamination", "endgame"): "drop",
    ("own_claims", "passes"): "effect",
    ("own_anchors", "equivalent"): "mean",
}
TABLES = ["verdicts", "findings", "table_2", *dict.fromkeys(table for table, _ in SHOWN)]


def script(task, turn):
    if task.model_name == "refusing":
        return nulls.REFUSAL
    return getattr(populations, task.model_name)(task.model_name, task.cell, turn.decision)


@pytest.fixture(scope="module")
def _built(tmp_path_factory):
    with contextlib.chdir(path := tmp_path_factory.mktemp("verdicts")):
        anchor = {"title": "Mine", "game": "dilemma", "value": 0.4, "margin": 0.2, "citation": "Me"}
        falls = {"title": "It falls", "game": "dilemma", "shown": {"measure": "change", "below": 0}}
        write_own(anchors={"mine": anchor}, claims={"falls": falls})
        models = [made_up(name) for name in ("human_like", "uniform", "memoriser")]
        study = write_study(
            models=[*models, made_up("refusing", answer="generate")],
            cells=["dilemma.baseline", "dilemma.c3", "dilemma.narrative", "ultimatum.baseline"],
            runs={"repeated": 8, "repeated_perturbation": 4, "one_shot": 3},
            games={"ultimatum": {"games": 10}},
        )
        for task in study.tasks.values():
            complete(task, Scripted(task, script), "scripted")
        places = ["-s", HOME / "Snakefile", "--workflow-profile", HOME / "profiles/default"]
        config = ["--config", "study=scripted", "inference=false"]
        done = run("snakemake", *TABLES, "card", *places, "--cores", 1, *config)
        assert done.returncode == 0, done.stdout
    return path


@pytest.fixture
def verdicts(_built, monkeypatch):
    monkeypatch.chdir(_built)
    rows = silica.load("scripted").table("verdicts").to_dicts()
    assert {row["verdict"] for row in rows} == WORDS
    by_key = {(row["model"], row["test"]): row for row in rows}
    assert len(by_key) == len(rows)
    return by_key


def table(name):
    with Path(f"reports/scripted/tables/{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(("name", "column"), SHOWN)
def test_a_table_shows_rows(verdicts, name, column):
    rows = [row for row in table(name) if row[f"{column}_verdict"]]
    assert len(rows) >= 4
    for row in rows:
        one = verdicts[row["model"], row[f"{column}_test"]]
        assert (row[f"{column}_verdict"], row[f"{column}_reason"]) == (
            one["verdict"],
            one["reason"],
        )
        assert row[column] == {"yes": "true", "untestable": ""}.get(one["verdict"], "false")
        key = SHOWN[name, column] or ("estimate" if row["panel"] == "Levels" else "mean")
        if one["estimate"] is not None:
            ends = [float(row[key + end]) for end in ("", "_low", "_high")]
            assert ends == [one["estimate"], one["low"], one["high"]]
            assert int(row.get("runs") or one["runs"]) == one["runs"]


def test_no_table_says_yes_or_no_but_in_a_verdict(verdicts):
    for name in TABLES:
        text = Path(f"reports/scripted/tables/{name}.md").read_text(encoding="utf-8")
        said = re.findall(r"\| \**(yes|no|unclear)\**†? (?=\|)", text)
        keys = ["verdict", *(f"{column}_verdict" for of, column in SHOWN if of == name)]
        kept = [row[key] for row in table(name) for key in keys if row.get(key) in WORDS]
        assert said == [word for word in kept if word != "untestable"], name
        assert "caution" not in text.lower()


def test_the_findings_and_the_cards_hold_every_row_and_no_other(verdicts):
    expected = {
        (row["model"], row["test_title"], row["verdict"], row["reason"], str(row["runs"] or ""))
        for row in verdicts.values()
    }
    keys = ("finding", "verdict", "reason", "runs")
    assert {(r["panel"].split()[0], *map(r.get, keys)) for r in table("findings")} == expected
    line = r'<th scope="row">(.*?)</th><td><span[^>]*>(\w+)</span></td><td>([^<].*?)</td><td>(\d*)<'
    on_cards = {
        (page.stem, *map(unescape, found))
        for page in Path("reports/scripted/cards").glob("*.html")
        for found in re.findall(line, page.read_text(encoding="utf-8"))
    }
    assert on_cards == expected


def test_the_opening_page_and_table_2_count_the_same_rows(verdicts):
    study = load_study("scripted")
    claims = Opening(study, load_registration().within(study)).groups[VERDICTS]
    tiers = {row["claim"]: row for row in table("table_2")}
    assert any(claim.tier for claim in claims)
    for claim in claims:
        rows = [row for (_, test), row in verdicts.items() if [test] == claim.tests["shown"]]
        judged = [row for row in rows if row["verdict"] != "untestable"]
        shown = sum(row["verdict"] == "yes" for row in rows)
        assert claim.tally.startswith(f"{shown} of {len(judged)} ")
        assert claim.runs == sum(row["runs"] for row in judged)
        assert int(tiers[claim.key]["shown_models"] or 0) == shown
        assert tiers[claim.key]["tier_grade"] == claim.grade


def test_what_is_shown_is_what_is_stored_until_the_study_changes(_built, workdir):
    shutil.copytree(_built, workdir, dirs_exist_ok=True)
    path = Path("results/scripted/verdicts/paper.json")
    path.write_text(path.read_text().replace("Its mean was", "A stored reason says"))
    assert "A stored reason says" in str(rows_of(load_study("scripted"), "table_levels"))
    settings = Path("config/studies/scripted.yaml")
    settings.write_text(settings.read_text() + "analysis: {equivalence_level: 0.8}\n")
    assert "A stored reason says" not in str(rows_of(load_study("scripted"), "table_levels"))


def test_a_kind_of_verdict_is_one_file(workdir, monkeypatch):
    Path("generous.py").write_text(
        "from silica.analysis.verdicts.row import Asked\n"
        "from silica.analysis.verdicts.test import Term, Test\n"
        'QUESTION = "Is it generous?"\n'
        "def tests(results):\n"
        '    terms, asked = (Term("dictator.baseline"),), Asked("over a fifth", 0.2)\n'
        '    yield Test("generous", "It gives much", "Its gift", terms, asked, 0.9)\n'
    )
    found = stored.kinds_of_verdict("paper")
    assert len(found) == len(list(PACKAGE.glob("experiments/paper/verdicts/[!_]*.py")))
    monkeypatch.syspath_prepend(workdir)
    monkeypatch.setattr(stored, "kinds_of_verdict", lambda _: [*found, "generous"])
    cells = ["dictator.baseline", "ultimatum.baseline"]  # one prompt alone could be a hash's
    study = play_study(write_study(models=[made_up("human_like")], cells=cells), script)
    assert next(cards(study)).sections[-1].answer == "Of 1 test, yes in 1."
    for name in ("verdicts", "findings", "table_controls"):
        assert "It gives much" in str(rows_of(study, name))


@pytest.mark.parametrize(
    ("cell", "why"),
    [
        ("dilemma.baseline", "the models too seldom gave an answer that the task allows"),
        ("recognition.*", "it has no claim that could be put to a test"),
    ],
)
def test_a_report_with_no_verdict_says_why(cell, why, workdir):
    study = write_study(models=[made_up("refusing", answer="generate")], cells=[cell])
    said = Opening(play_study(study, script), load_registration().within(study)).answer()
    assert said == [f"This study cannot say, because {why}."]


def test_refusals_keep_their_numbers_and_earn_nothing(verdicts):
    rows = [row for (model, _), row in verdicts.items() if model == "refusing"]
    assert {row["verdict"] for row in rows} == {"untestable"}
    assert verdicts["refusing", "level.cooperation"]["estimate"] == 1

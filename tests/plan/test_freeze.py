"""A study's own plan."""

from collections import Counter
from pathlib import Path

import pytest
from typer.testing import CliRunner

from silica.cli import app
from silica.core.errors import SilicaError
from silica.pipeline.reporting import target_key
from silica.plan.changes import changes
from silica.plan.frozen import freeze, frozen_plan
from silica.project.folder import create
from silica.provenance.archive import archive_path, pack, unpack
from silica.provenance.verify import verify
from silica.render.deliver import deliver, tables_of
from silica.study.registration import load_registration
from silica.study.study import load_study
from support.custom_work import play_all, rows_of, write_game, write_own
from support.scripted import made_up, write_study

pytestmark = pytest.mark.usefixtures("workdir")
PLAN = Path("config/plans/scripted.yaml")


def study_of(margin=0.1, framing="Think hard.", runs=4, claims=(), **settings):
    anchor = {"title": "Kind", "game": "dilemma", "value": 0.3, "margin": margin, "citation": "Us"}
    write_own(
        anchors={"kind": anchor}, framings={"dilemma": {"hard": framing}}, claims=dict(claims)
    )
    usual = {"cells": ["dilemma.baseline", "dilemma.hard"], "games": {"dilemma": {"rounds": 2}}}
    counts = {"repeated": runs, "repeated_perturbation": 3}
    return write_study(runs=counts, **usual | settings)


def listed(study):
    return {
        (r["topic"], r["what"]): (r["planned"], r["actual"]) for r in rows_of(study, "deviations")
    }


def test_a_margin_a_prompt_and_a_run_count_are_all_found():
    freeze(study_of())
    assert len(listed(play_all(study_of()))) == 1
    found = listed(study_of(margin=0.4, framing="Think fast.", runs=6))
    assert found.pop(("Anchors", "kind: margin")) == ("0.1", "0.4")
    assert found.pop(("Runs per cell", "dilemma.baseline: Scripted")) == ("4", "6")
    was, now = found.pop(("Prompts", "dilemma.hard: prompt of the player"))
    assert "Think hard." in was and "Think fast." in now and len(now) < 80
    assert [actual for _, actual in found.values()] == ["3 changes"]


@pytest.mark.parametrize(
    ("change", "topic"),
    [
        ({"seed": 2}, "Study"),
        ({"analysis": {"alpha": 0.2}}, "Analysis"),
        ({"models": [made_up("Scripted", family="Other")]}, "Models"),
        ({"cells": ["dilemma.baseline"]}, "Cells"),
        ({"games": {"dilemma": {"rounds": 2, "reward": 4}}}, "Cells"),
        ({"audits": {"comprehension": None}}, "Experiments"),
        ({"claims": {"c": {"title": "C", "game": "dilemma", "shown": {"above": 0}}}}, "Claims"),
    ],
)
def test_each_kind_of_change_is_found(change, topic):
    freeze(study_of())
    assert topic in {found.topic for found in changes(study_of(**change))}


def test_a_change_to_a_game_s_measures_is_found_and_a_comment_is_none():
    def study(*edits):
        write_game(*edits)
        return write_study(cells=["guessing.baseline"], inference={"threads": len(edits) + 1})

    freeze(study())
    assert changes(study(("# the measure that", "# that which"))) == []
    (found,) = changes(study(('"first_guess": by_round[1]', '"first_guess": by_round[2]')))
    assert "by_round[2]" in found.actual


def test_every_target_says_whether_it_was_planned():
    freeze(study_of())
    study = play_all(study_of(plan="https://doi.org/10.1234/OSF.IO/ABCDE"))
    key = rows_of(study, "own_anchors")[0]["registration"]
    assert key.startswith("Plan: doi:10.1234/OSF.IO/ABCDE, frozen 2")
    assert "before any run" in key and key.endswith("status: planned")
    target = load_registration().target("table_3")
    wider = play_all(study_of(cells=["dilemma.baseline", "dilemma.c3"], plan="Ours"))
    assert "status: planned (" in rows_of(wider, "table_3")[0]["registration"]
    assert "status: added later" in rows_of(wider, "table_contamination")[0]["registration"]
    assert "AFSDU" not in str(rows_of(wider, "table_3"))
    before = target_key(study_of(), target)
    assert target_key(study_of(margin=0.4), target) != before


def test_a_plan_notes_the_runs_that_there_were():
    play_all(study_of())
    assert freeze(study_of()).when.endswith("after 7 runs")
    assert freeze(study_of(name="copy")).when.endswith("with 7 runs of other studies in its folder")


def test_a_plan_is_frozen_once_and_is_not_edited():
    study = study_of(framing="Gr\xfc\xdfe:\u202f# 'x' \x85 \u200b")
    assert CliRunner().invoke(app, ["freeze", "--study", "scripted"]).exit_code == 0
    with pytest.raises(SilicaError, match="frozen once"):
        freeze(study)
    PLAN.write_bytes(PLAN.read_bytes().replace(b"\n", b"\r\n"))
    assert changes(study) == []
    PLAN.write_bytes(PLAN.read_bytes().replace(b"margin: 0.1", b"margin: 0.4"))
    with pytest.raises(SilicaError, match="does not match its checksum"):
        frozen_plan(study)


def test_a_reviewer_gets_the_plan_and_the_same_changes(monkeypatch, tmp_path):
    freeze(study_of())
    pack(study := play_all(study_of(margin=0.4)))
    before = listed(study)
    unpack(archive_path(study), tmp_path / "review")
    monkeypatch.chdir(tmp_path / "review")
    study = load_study("scripted")
    assert listed(study) == before
    deliver(study, "deviations")
    assert list(verify(study, Counter())) == []


def test_the_paper_s_study_fits_in_a_plan():
    freeze(load_study("paper"))
    assert changes(load_study("paper")) == []


def test_a_wrong_doi_is_named():
    with pytest.raises(SilicaError, match=r"plan\.doi: write a DOI"):
        study_of(plan={"doi": "osf.io/abcde"})


@pytest.mark.parametrize("example", ["guessing", "factorial", None])
def test_all_plans_no_table_without_data(example):
    create(Path(), example)
    study = play_all(load_study(example or "first"))
    registration = load_registration().within(study)
    for target in (t for t in registration.targets.values() if t.kind == "table"):
        tables = tables_of(study, target)
        entries = [e for table in tables for row in table.rows for e in table.entries(row)]
        assert sum(not entry.absent for entry in entries) >= len(entries) / 3 > 0, target.name
    assert "diffusion" not in registration.questions
    if example == "guessing":
        assert not {"rq1", "rq4", "table_s7", "reproduction"} & {
            *registration.targets,
            *registration.questions,
        }
        assert "AFSDU" not in str([rows_of(study, t) for t in ("deviations", "table_controls")])

"""The findings page says what was planted, and audits leave the paper's tables alone."""

import re
from pathlib import Path

import pytest

from silica.core.errors import SilicaError
from silica.experiments.paper.departures import deviations
from silica.report.statistics import stat_tests_text
from silica.study.anchors import load_anchors
from silica.study.experiment import experiments
from silica.study.registration import load_registration
from support import society as planted
from support.audited import drawn, play_all, rows_of, texts
from support.scripted import at_random, made_up, write_study
from support.tables import papers_targets

OURS = ("apparatus", "multiverse", "comprehension")
SMALL = {
    "cells": ["*.baseline", "dilemma.c3", "dilemma.summary", "ultimatum.risk"],
    "runs": {"repeated": 3, "repeated_perturbation": 3, "one_shot": 3},
    "games": {"dilemma": {"rounds": 2}, "public_goods": {"rounds": 2}, "naming": {"cap": 4}}
    | {game: {"games": 2} for game in ("ultimatum", "dictator", "trust", "money_request")},
}


def test_the_page_states_each_model_s_planted_behaviour(society):
    page = rows_of(society, "findings")
    said = {row["finding"]: row["verdict"] for row in page["Alder-32B (Q8_0)"]}
    assert (said["Human level: ultimatum offer"], said["Human level: dictator giving"]) == (
        "yes",
    ) * 2
    assert {row["verdict"] for row in page["Damson-mini-4k-instruct (Q8_0)"]} == {"untestable"}
    text = texts(society, "findings")[1]
    assert not re.search(r"\bnan\b|None", text)


def test_audits_change_no_table_of_the_paper_but_by_their_doubts(workdir, monkeypatch):
    monkeypatch.setattr(experiments("audits")["comprehension"], "doubts", lambda *_: ())

    def tables(study):
        targets = papers_targets().values()
        names = [t.name for t in targets if (t.kind, t.paper) == ("table", "silica")]
        found = {name: texts(study, name) for name in names if name != "deviations"}
        # The apparatus audit generates replies, so the first wording's lack of reasons touches it.
        found_too = (d for d in deviations(study, load_anchors()) if d.what != "Reasons")
        planned = [d for d in found_too if d.topic != "Our audits"]
        return found, planned, stat_tests_text(study), drawn(study, "figure_1")[1]

    without = tables(play_all(write_study(**SMALL)))
    audits = dict.fromkeys(experiments("audits"))
    audits |= {"multiverse": {"specifications": 2, "runs": 2}, "apparatus": {"quantisations": []}}
    study = play_all(write_study(**SMALL, audits=audits))
    assert {cell.arm for cell in study.cells.values()} >= set(OURS)
    assert len(without[0]) > 10
    assert tables(study) == without
    listed = {found[1:] for found in deviations(study, load_anchors())}
    assert ("audits.multiverse.runs", "not in the plan", "2", "3") in listed
    assert ("Generated replies", "not stated", "Cut off after 128 tokens", "") in listed
    assert ("The comprehension audit", "not in the plan", "Added for Scripted", "") in listed


@pytest.mark.parametrize("name", OURS)
def test_an_audit_s_targets_wait_for_its_cells_and_its_keys_are_documented(workdir, name):
    def targets(study):
        return {t for t in load_registration().within(study).targets if t.endswith(name)}

    study = write_study(audits={name: None})
    assert f"table_{name}" in targets(study)
    assert not targets(bare := play_all(write_study(cells=["dictator.baseline"])))
    assert "Absent: not run." in texts(bare, f"table_{name}")[1]


@pytest.mark.parametrize(
    ("audits", "message"),
    [
        ({"apparatus": {"cells": ["dilema.c3"]}}, r"apparatus.cells.*did you mean 'dilemma.c3'"),
        ({"apparatus": {"generated_cells": ["*.opponent"]}}, r"generated_cells.*this audit takes"),
        ({"apparatus": {"quantisations": ["Q3"]}}, r"apparatus.quantisations.0: should be"),
        ({"comprehension": {"cells": ["dilemma.c1"]}}, r"comprehension.cells.*this audit takes"),
        ({"comprehension": {"blocks": 21}}, r"comprehension.blocks.*20"),
        ({"multiverse": {"runs": 1}}, r"multiverse.runs.*2"),
        ({"multiverse": {"factors": ["persona"]}}, r"multiverse.factors.0.*'layout'"),
        ({"multiverse": {"games": ["trust"]}}, r"multiverse.games: .*trust.baseline"),
    ],
)
def test_a_bad_key_is_named(workdir, audits, message):
    cells = ["dilemma.*", "dictator.baseline"]
    with pytest.raises(SilicaError, match=f"{Path('config/studies/scripted.yaml')}: .*{message}"):
        write_study(audits=audits, cells=cells)


@pytest.mark.slow
def test_the_figures_hold_twelve_models(workdir):
    models = [made_up(name) for name in planted.TRAITS]
    audits = {"apparatus": {"quantisations": ["Q4_K_M"]}, "multiverse": {"runs": 2}}
    study = play_all(write_study(**SMALL, models=models, audits=audits), at_random)
    for name in ("figure_apparatus", "figure_multiverse"):
        words = drawn(study, name)[1]
        assert all(model in words for model in planted.TRAITS)

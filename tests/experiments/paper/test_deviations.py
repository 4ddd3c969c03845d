from pathlib import Path

import pytest
import yaml

from silica.core.paths import HOME
from silica.experiments.paper.departures import deviations, load_plan
from silica.study.anchors import load_anchors
from silica.study.study import load_study

pytestmark = pytest.mark.usefixtures("workdir")


def listed():
    every = deviations(load_study("paper"), load_anchors())
    return {tuple(filter(None, found[1:])) for found in every}


def test_the_paper_study_keeps_the_plan_s_cells_rules_and_anchors():
    study = load_study("paper")
    assert load_plan().by_cell.keys() <= study.cells.keys()
    found = deviations(study, load_anchors())
    changed = [d for d in found if d.topic == "Games" or d.what.startswith(("Anchor", "Models"))]
    assert changed == [
        ("Games", "naming: cap of R1-7B, in baseline, c3, shuffled", "3000", "600", "")
    ]
    assert ("runs.repeated, R1-7B", "30", "3") in listed()
    assert any(d.what == "Cells of R1-7B" and "the design arm" in d.actual for d in found)
    assert ("An agent's own ties", "Not in the prompt", "Agents see them in the prompt") in listed()
    assert any(d.planned == "AWQ 4-bit" and d.actual.startswith("Q4_K_M") for d in found)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"games": {"dilemma": {"rounds": 5}}}, ("dilemma: rounds", "10", "5")),
        ({"runs": {"schedule": 9}}, ("runs.schedule, all models", "3", "9")),
        ({"runs": {"by_cell": {"dilemma.c3": 7}}}, ("dilemma.c3, all models", "30", "7")),
        ({"analysis": {"alpha": 0.1}}, ("analysis.alpha", "0.05", "0.1")),
        (
            {"analysis": {"endgame_margin": 0.2}},
            ("analysis.endgame_margin", "not stated", "0.2", "0.1"),
        ),
        ({"cells": ["*.baseline"]}, ("The tipping arm", "run", "not run")),
        (
            {"models": [{"name": "Qwen3-8B", "quantisation": "Q4_0"}], "diffusion": None},
            ("Precision of Qwen3-8B", "bf16", "Q4_0"),
        ),
        (
            {"audits": {"apparatus": {}}, "inference": {"reply_tokens": 9}},
            ("Generated replies", "not stated", "Cut off after 9 tokens"),
        ),
        ({"diffusion": {"runs": 1}}, ("diffusion.runs", "3", "1", "3")),
        (
            {"diffusion": {"profile_tokens": 8}},
            ("diffusion.profile_tokens", "not stated", "8", "12"),
        ),
    ],
)
def test_a_change_to_the_study_is_listed(change, expected):
    assert expected not in listed()
    path = Path("config/studies/paper.yaml")
    path.parent.mkdir(parents=True)
    path.write_text(yaml.safe_dump(yaml.safe_load((HOME / path).read_bytes()) | change))
    assert expected in listed()


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        (
            "config/cells.yaml",
            "{players: 8}",
            "{players: 6}",
            ("public_goods: players, in group_8", "8", "6"),
        ),
        (
            "config/cells.yaml",
            "{order: swapped}",
            "{order: swapped, temperature: 1}",
            ("dilemma: temperature, in swapped_order", "0.7", "1.0"),
        ),
        (
            "anchors/human.yaml",
            "value: 0.28",
            "value: 0.3",
            ("Anchor: Dictator giving", "0.28 ± 0.05", "0.30 ± 0.05"),
        ),
    ],
)
def test_a_change_to_a_cell_or_an_anchor_is_listed(name, old, new, expected):
    before = listed()
    Path(name).parent.mkdir()
    Path(name).write_text((HOME / name).read_text("utf-8").replace(old, new), "utf-8")
    assert listed() - before == {expected}

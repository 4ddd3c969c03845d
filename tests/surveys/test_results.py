"""A survey's levels and effects against calculations by hand, and its way through the workflow."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from silica.analysis.effects import custom_effects
from silica.analysis.results import Results
from silica.core.errors import SilicaError
from silica.games.rehearsal import trial
from silica.provenance.archive import archive_path, pack, unpack
from silica.study.anchors import custom_anchors, people_s_effect
from silica.study.custom import EFFECTS
from silica.study.study import load_study
from support.custom_work import play_all, rows_of, write
from support.scripted import made_up, write_study
from support.surveys import by_its_prompt, declare, shop
from support.tables import pick

pytestmark = pytest.mark.usefixtures("workdir")
LENDING = """\
surveys:
  lending:
    title: Lending to a stranger
    text: >-
      You have 10 points, and a stranger has none. Points that you lend grow {growth}-fold.
      The stranger then decides how much to give back. {exit}
    factors:
      growth: [2, 4]
      exit:
        none: {exit: "", third: ""}
        cheap: {exit: You may also leave unseen., third: Leave with 9 points}
        dear: {exit: You may also leave unseen., third: Leave with 5 points}
    questions:
      move:
        text: What do you do?
        options: {lend: Lend all 10 points, keep: Keep them, leave: "{third}"}
anchors:
  lent:
    title: Lending
    survey: lending
    measure: move.lend
    citation: Made up
    data: {file: people.csv, column: move, cluster: id}
effects:
  growth: {title: Growth, anchor: lent, levels: {growth: [4, 2]}}
  exit: {title: A cheap exit, anchor: lent, levels: {exit: [cheap, none]}}
  both: {title: Growth by exit, anchor: lent, levels: {growth: [4, 2], exit: [cheap, none]}}
"""
ANCHOR = {"title": "Mood", "survey": "shop", "measure": "mood", "citation": "Made up"}
DATA = {"file": "people.csv", "column": "mood", "cluster": []}
PEOPLE = pd.DataFrame(
    {"price": price, "frame": frame, "mood": mood + (price == "low"), "go": go}
    for price in ("low", "high")
    for frame in ("gain", "loss")
    for mood, go in [(-2, "Yes"), (-1, "No"), (0, "no"), (1, "Yes")] * 50
)


def record(study, cell):
    """One row for each option of each decision, read from the run files with pandas alone."""
    folder = Path("results", study.name, "runs/Scripted", cell)
    rows = pd.concat(map(pd.read_parquet, folder.glob("*.parquet")), ignore_index=True)
    rows["condition"] = [json.loads(note)["condition"] for note in rows["note"]]
    return rows.explode(["options", "probabilities"]).astype({"probabilities": float})


def test_a_two_by_three_game_takes_few_lines_and_its_effects_are_exact():
    assert len(LENDING.splitlines()) <= 40
    write("config/own.yaml", LENDING)
    people = pd.DataFrame(
        {"growth": growth, "exit": exit, "move": "lend" if n < growth + len(exit) else "keep"}
        for growth in (2, 4)
        for exit in ("none", "cheap", "dear")
        for n in range(12)
    )
    people.to_csv("people.csv", index_label="id")
    study = play_all(write_study(cells=["lending.baseline"]), by_its_prompt)
    rows = record(study, "lending.baseline")
    offered = rows.groupby("condition")["options"].nunique()
    assert offered.filter(like="none").tolist() == [2, 2] and offered.sum() == 16
    lent = rows.query("options == 0").groupby("condition")["probabilities"].mean()
    by_hand = {
        "growth": lent.filter(like="4-").mean() - lent.filter(like="2-").mean(),
        "exit": lent.filter(like="cheap").mean() - lent.filter(like="none").mean(),
        "both": lent["4-cheap"] - lent["4-none"] - lent["2-cheap"] + lent["2-none"],
    }
    effects = custom_effects(Results(study, [EFFECTS]))
    assert {e.key: e.found.value for e in effects} == pytest.approx(by_hand, abs=1e-11)
    assert max(effect.found.se for effect in effects) < 1e-11
    assert [e.people.value for e in effects] == pytest.approx([2 / 12, 1 / 12, 0])
    shown = [row for row in rows_of(study, "own_surveys") if row["measure"] == "move.lend"]
    levels = {row["condition"]: float(row["mean_Scripted"]) for row in shown}
    assert levels == pytest.approx(dict(lent) | {"": lent.mean()}, abs=1e-5)


def test_the_order_effect_is_reported_and_leaves_the_level_alone():
    declare()

    def first_mostly(task, turn):
        return (
            dict.fromkeys(turn.prompt.options, 0)
            | {turn.prompt.options[0]: 4}
            | {turn.prompt.options[-1]: 1}
        )

    rows = rows_of(play_all(write_study(cells=["shop.baseline"]), first_mostly), "own_surveys")
    for question, first, otherwise in [("go", 0.8, 0.2), ("mood", -1.2, 1.2)]:
        row = pick(rows, question=question)
        found = [float(row[key]) for key in ("first", "otherwise", "order_effect")]
        assert found == pytest.approx([first, otherwise, first - otherwise])
    assert float(pick(rows, measure="go.Yes", condition="low-gain")["mean_Scripted"]) == 0.5
    assert float(pick(rows, measure="mood", condition="")["mean_Scripted"]) == 0


def test_answers_stay_on_their_own_scale_and_conditions_may_be_pooled():
    PEOPLE.to_csv("people.csv")
    go = ANCHOR | {"measure": "go.No", "by": "frame", "data": DATA | {"column": "go"}}
    published = ANCHOR | {"cell": "low-gain", "value": -1.5, "margin": 1.5}
    effect = {"title": "Price", "anchor": "mood", "levels": {"price": ["high", "low"]}}
    anchors = {"mood": ANCHOR | {"data": DATA}, "stay": go, "told": published}
    declare(anchors=anchors, effects={"price": effect})
    found = custom_anchors()
    assert {name: anchor.value for name, anchor in found.items()} == {
        **{"mood-low-gain": 0.5, "mood-low-loss": 0.5, "mood-high-gain": -0.5},
        **{"mood-high-loss": -0.5, "stay-gain": 0.5, "stay-loss": 0.5, "told": -1.5},
    }
    assert (found["told"].limits, found["stay-gain"].people.n) == ((-2, 2), 400)
    assert people_s_effect("price", found).value == -1


@pytest.mark.parametrize(
    ("anchor", "cell", "said"),
    [
        ({"measure": "go"}, None, r"measure: shop has no measure 'go'; .*go\."),
        ({"survey": "shops"}, None, "survey: there is no survey 'shops'; did you mean 'shop'"),
        ({"by": "prize"}, None, "no factor 'prize'; did you mean 'price'"),
        ({"data": DATA | {"scale": 7}}, None, "remove `scale`"),
        ({"data": None, "value": 3}, None, "value: should be from -2 to 2"),
        ({}, ("mood", 9), "line 2: mood '9' is no whole number from -2 to 2"),
        ({}, ("frame", "gian"), "line 2: frame 'gian' is not in the survey, which has gain, loss"),
        ({"measure": "go.Yes", "data": DATA | {"column": "go"}}, ("go", "2"), "not under `values`"),
    ],
)
def test_an_anchor_that_does_not_fit_is_refused(anchor, cell, said):
    people = PEOPLE.copy()
    if cell:
        people.loc[0, cell[0]] = cell[1]
    people.to_csv("people.csv")
    declare(anchors={"mood": ANCHOR | {"data": DATA} | anchor})
    with pytest.raises(SilicaError, match=rf"^config/own\.yaml: anchors\.mood.*{said}"):
        write_study()
        custom_anchors()


def like_people(task, turn):
    """Alder has people's effect. Leaning has it only when the low end of the scale comes first."""
    options, is_low = turn.prompt.options, "vase" in turn.prompt.user
    if task.model_name == "Hash" or turn.decision.role.startswith("go"):
        return by_its_prompt(task, turn)
    size = 1 if task.model_name == "Alder" else 2 * (options[0] < 0)
    return {-2: 0.4 - 0.25 * size * is_low + 0.2, 2: 0.4 + 0.25 * size * is_low}


def test_the_ladder_holds_an_effect_against_the_order_of_options():
    PEOPLE.to_csv("people.csv")
    effect = {"title": "Price", "anchor": "mood", "levels": {"price": ["low", "high"]}}
    claim = {"title": "Cheap pleases", "game": "shop", "shown": {"effect": "price", "above": 0}}
    anchors, claims = {"mood": ANCHOR | {"data": DATA}}, {"cheap": claim}
    declare(anchors=anchors, effects={"price": effect}, claims=claims)
    models = [made_up(name) for name in ("Alder", "Leaning", "Hash")]
    for cells, stable in [(["shop.baseline"], "untestable"), (["shop.*"], "yes")]:
        rows = rows_of(play_all(write_study(models=models, cells=cells), like_people), "verdicts")
        shown = {row["model"]: row for row in rows if row["test"] == "own.cheap.shown"}
        assert [row["verdict"] for row in shown.values()] == ["yes", "unclear", "unclear"]
        assert [float(shown[m]["estimate"]) for m in ("Alder", "Leaning")] == pytest.approx([1, 1])
        assert pick(rows, model="Alder", test="own.cheap.stable")["verdict"] == stable


def test_own_seats_gives_the_share_of_each_worded_option():
    write("people.csv", "age,job\n" + "".join(f"{n},{'ab'[n % 2]}\n" for n in range(20, 60)))
    population = {"file": "people.csv", "template": "Age {age}, job {job}.", "split_by": ["job"]}
    options = {"buy": "Buy it", "leave": "Leave", "bid": "Bid"}
    questions = {"act": {"text": "And?", "options": options}}
    declare(shop(questions=questions), populations={"adults": population})

    def by_job(task, turn):
        return {0: 1, 1: 1, 2: 2} if "job a" in turn.prompt.system else {0: 7, 1: 2, 2: 1}

    rows = rows_of(play_all(write_study(cells=["shop.adults"]), by_job), "own_seats")
    assert {(row["measure"], row["group"]): float(row["mean"]) for row in rows} == {
        (f"share of “{name}”", job): share
        for job, shares in {"a": (0.25, 0.25, 0.5), "b": (0.7, 0.2, 0.1)}.items()
        for name, share in zip(options, shares, strict=True)
    }


def test_the_paraphrase_audit_rewords_every_condition_and_order():
    effect = {"title": "Price", "survey": "shop", "measure": "mood"}
    declare(effects={"price": effect | {"levels": {"price": ["low", "high"]}}})
    audits = {"paraphrase": {"cells": ["shop.baseline"]}}
    study = write_study(models=[made_up("Alder")], cells=["shop.baseline"], audits=audits)
    rows = rows_of(play_all(study, like_people), "table_paraphrase")
    found = [row for row in rows if row["outcome"] == "mood: mean answer, effect price"]
    assert float(found[0]["canonical"]) == pytest.approx(1)


def test_a_study_with_a_table_opens_from_its_archive_without_its_files(workdir, monkeypatch):
    write("rows.csv", 'name,item,cost,frame\n=a,<i>vase</i>,30,Hm.\n"b_&%",rug,250,Ah.\n')
    write("people.csv", "name,mood\n" + "=a,1\n=a,2\nb_&%,0\nb_&%,Bad\n")
    conditions = {"file": "rows.csv", "id": "name", "may_publish": True}
    declare(shop(factors={}, conditions=conditions), anchors={"mood": ANCHOR | {"data": DATA}})
    study = play_all(write_study(cells=["shop.baseline"]), by_its_prompt)
    before = [rows_of(study, name) for name in ("own_surveys", "own_anchors")]
    assert [anchor.value for anchor in custom_anchors().values()] == [1.5, -1]
    assert "=a" not in {row["condition"] for row in before[0]}  # a spreadsheet would run it
    pack(study)
    unpack(archive_path(study).resolve(), workdir.parent / "there")
    monkeypatch.chdir(workdir.parent / "there")
    assert not Path("rows.csv").exists()
    study = load_study("scripted")
    assert [
        rows_of(play_all(study, None), name) for name in ("own_surveys", "own_anchors")
    ] == before


def test_the_orders_give_an_effect_its_error_where_the_options_differ_by_condition():
    write("config/own.yaml", LENDING)
    game = write_study().cells["lending.baseline"].game
    decisions, name = trial(game, 0, {}), "move.lend:effect exit"
    chance, passes = np.random.default_rng(0), 0
    decisions = decisions[: len(decisions) // game.respondents]
    for _ in range(1000):
        spreads = [
            list(zip(d.options, chance.normal(0, 1, len(d.options)), strict=True))
            for d in decisions
        ]
        found = game.expected_outcomes(decisions, spreads)
        ways = [found[measure] for measure in game.in_each_order(name)]
        assert np.mean(ways) == pytest.approx(found[name])
        passes += abs(np.mean(ways)) > 6.314 * np.std(ways, ddof=1) / 2**0.5  # Student's 90%
    assert 75 < passes < 125

import contextlib
import json
import re
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy.stats import sem, t

from silica.analysis.effects import agreement, custom_effects
from silica.analysis.results import Results
from silica.analysis.verdicts.stored import verdicts_in
from silica.core.errors import SilicaError
from silica.core.paths import HOME
from silica.provenance.archive import archive_path, pack, unpack
from silica.record.identity import identities
from silica.study.anchors import custom_anchors, people_s_effect
from silica.study.custom import CUSTOM_FILE, EFFECTS
from silica.study.study import load_study
from support.custom_work import play_all, rows_of, write, write_own
from support.scripted import made_up, write_study

EXAMPLE = HOME / "examples/factorial"
CSV = Path("anchors/made_up_choices.csv")
PEOPLE = pd.read_csv(EXAMPLE / CSV).eval("chose = action == 'cooperate'")
RATES = PEOPLE.groupby(["reward", "wording"])["chose"].mean()
PAIRS = PEOPLE.groupby(["reward", "wording", "pair"])["chose"].mean()
KEYS = [
    f"stakes-{reward}-{wording}" for reward in ("low", "high") for wording in ("plain", "moral")
]


def player(task, turn):
    """Alder cooperates at people's rates, and so does Frail until it is told to be prosocial."""
    cell, rate = task.cell, 0.5
    swayed = task.model_name == "Frail" and cell.apparatus.persona == "prosocial"
    if cell.key == "c3":
        rate = 1
    elif cell.custom and task.model_name != "Uniform" and not swayed:
        rate = RATES[cell.game.reward, "moral" if "moral" in cell.key else "plain"]
    return {1: rate, 0: 1 - rate}


@pytest.fixture(scope="module")
def _played(tmp_path_factory):
    folder = shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("own") / "study")
    with contextlib.chdir(folder):
        edit({"decisions": {}})
        study = write_study(
            version=2,
            models=[made_up(name, family=name) for name in ("Alder", "Frail", "Uniform")],
            cells=[
                *(f"dilemma.{key}" for key in ("baseline", "swapped_order", "c3")),
                "*-plain",
                "*-moral",
                "*+swapped_order",
                "*+prosocial",
            ],
            runs={"repeated": 5, "repeated_perturbation": 3},
            games={"dilemma": {"rounds": 10, "memory": 1}},
            analysis={"families": 1},
        )
        play_all(study, player)
    return folder


@pytest.fixture
def study(_played, workdir):
    shutil.copytree(_played, workdir, dirs_exist_ok=True)
    return load_study("scripted")


@pytest.fixture
def example(workdir):
    shutil.copytree(EXAMPLE, workdir, dirs_exist_ok=True)
    edit({"decisions": {}})


def edit(changes):
    """Set each dotted key of config/own.yaml, or with None remove it."""
    own = yaml.safe_load(CUSTOM_FILE.read_text())
    for path, value in changes.items():
        *parents, key = path.split(".")
        place = own
        for parent in parents:
            place = place.setdefault(parent, {})
        place[key] = value
        if value in (None, {}) and (value is None or not parents):
            del place[key]
    write(CUSTOM_FILE, yaml.safe_dump(own, sort_keys=False))


def effects_of(study, model):
    return {e.key: e for e in custom_effects(Results(study, [EFFECTS])) if e.model == model}


def test_a_design_has_every_combination_and_crosses_what_does_not_undo_it(example):
    cells = load_study("factorial").declared
    made = [cells[f"dilemma.{key}"] for key in KEYS]
    assert [(cell.game.reward, cell.apparatus.framing, cell.game.rounds) for cell in made] == [
        (reward, framing, 2) for reward in (2, 4) for framing in ("canonical", "moralised")
    ]
    crossed = cells["dilemma.stakes-high-moral+prosocial"]
    assert crossed.game == made[3].game
    assert dict(crossed.apparatus) == dict(made[3].apparatus) | {"persona": "prosocial"}
    usual = {
        c.key for c in cells.values() if c.is_among("dilemma.design", "dilemma.representation")
    }
    under = {cell.key.partition("+")[2] for cell in cells.values() if cell.arm == "crossed"}
    assert usual - under == {"moralised", "risk"}


def test_a_design_changes_no_other_run_and_only_an_effect_s_claim_is_crossed(example):
    def runs():
        study = write_study(cells=["dilemma.*"], runs={"repeated": 1, "repeated_perturbation": 1})
        return {cell: identities(task, "weights") for (_, cell), task in study.tasks.items()}

    whole = runs()
    edit({"claims.like_people.shown": {"cell": KEYS[0], "minus": KEYS[1], "above": 0}})
    uncrossed = runs()
    write_own()
    before = runs()
    assert before.items() < uncrossed.items() < whole.items()
    assert uncrossed.keys() - before.keys() == {f"dilemma.{key}" for key in KEYS}


def test_one_file_gives_each_cell_its_mean_and_each_effect_its_error(example):
    anchors = custom_anchors()
    cell = anchors["cooperating-high-plain"]
    assert (cell.cell, cell.people.n, cell.people.clusters) == ("stakes-high-plain", 80, 20)
    # Pairs are of one size, so the clustered error is that of the pairs' means.
    assert cell.people.estimate == pytest.approx((RATES[4, "plain"], sem(PAIRS[4, "plain"]), 19))
    errors = np.array([sem(PAIRS[key]) for key in RATES.index])
    rates = RATES.unstack()
    expected = {
        "reward": ((rates.loc[4] - rates.loc[2]).mean(), np.linalg.norm(errors) / 2),
        "wording": (RATES[2, "moral"] - RATES[2, "plain"], np.linalg.norm(errors[:2])),
        "interaction": (-(rates.loc[4] - rates.loc[2]).diff().iloc[1], np.linalg.norm(errors)),
    }
    for name, (value, se) in expected.items():
        assert people_s_effect(name, anchors)[:2] == pytest.approx((value, se))


def test_levels_may_share_a_column_and_people_may_share_cells(example):
    """The same three people are in every treatment, so their own levels cancel."""
    rows = [f"{t},{who},{who + t * t}" for t in (1, 2, 3, 4, 5) for who in (10, 30, 60)]
    write(CSV, "\n".join(["treatment,who,action", *rows, "1,,5"]))
    chosen = {"reward.low": [1, 2], "reward.high": [3, 4], "wording.plain": [1, 3]}
    chosen["wording.moral"] = [2, 4]
    edit({f"designs.stakes.factors.{k}.filter": {"treatment": v} for k, v in chosen.items()})
    data = {"file": str(CSV), "column": "action", "scale": 100, "cluster": "who"}
    edit({"anchors.cooperating.data": data})
    data = custom_anchors()["cooperating-low-plain"].data
    assert data.dropped == {"in no level of reward": 3, "no value in who": 1}
    assert data.effects["interaction"][:2] == pytest.approx((0.04, 0))
    assert data.cells[KEYS[0]].error[0] == pytest.approx(sem([0.1, 0.3, 0.6]))


def test_any_two_cells_are_contrasted_on_any_measure(study):
    two = {"title": "Two", "game": "dilemma", "cell": KEYS[2], "minus": "c3"}
    edit({"effects.two": two, "effects.end": two | {"measure": "endgame"}})
    effects = effects_of(load_study("scripted"), "Alder")
    found = effects["two"].found.interval(0.9)  # exact, since the record has the probabilities
    assert (found.low, found.high) == pytest.approx([RATES[4, "plain"] - 1] * 2)
    assert effects["end"].found.value == pytest.approx(0)
    assert effects["two"].gap.absent == "no human data"


def test_people_s_rates_give_a_slope_of_1_and_uniform_play_none(study):
    like, uniform = (
        agreement([*effects_of(study, m).values()], 0.95) for m in ("Alder", "Uniform")
    )
    assert (like.slope.value, uniform.slope.value) == pytest.approx((1, 0), abs=0.25)
    assert uniform.same_sign.value == 0 < like.same_sign.value


def test_a_matching_effect_reaches_tier_2_only_if_it_is_stable(study):
    claim, *shown = rows_of(study, "own_claims")
    assert [row["passes"].lower() for row in shown] == ["true", "true", "false"]
    counts = [claim[f"{name}_models"] for name in ("shown", "stable", "not_reversed", "equivalent")]
    assert (claim["tier"], counts) == ("2", ["2", "1", "2", "2"])
    edit({"claims.like_people.shown": {"effect": "reward", "above": 0.2}})
    claim = rows_of(load_study("scripted"), "own_claims")[0]
    assert (claim["tier"], claim["shown_models"], claim["stable_models"]) == ("2", "2", "1")


def test_uniform_play_does_not_match_however_wide_the_margin(study):
    def tested(margin):
        edit({"effects.reward.margin": margin})
        return verdicts_in(load_study("scripted")).of("Uniform", "own.reward")

    size = people_s_effect("reward", custom_anchors()).value
    assert (tested(0.2).verdict, tested(size - 0.001).verdict) == ("no", "unclear")
    assert "whom nothing moves could match it" in tested(size + 0.001).reason
    assert (tested(0.01).verdict, tested(0.01).foreseen) == ("untestable", True)


def test_people_s_error_counts_against_a_level(study):
    edit({"anchors.cooperating.margin": 0.3})
    row = verdicts_in(load_study("scripted")).of("Alder", "own.cooperating-low-plain")
    pairs = PAIRS[2, "plain"]  # Alder's own mean is exact, and the study has three models
    assert (row.low, row.high) == pytest.approx(
        t.interval(1 - 0.1 / 3, 19, pairs.mean(), sem(pairs))
    )


def test_an_archive_holds_the_effects_and_no_person(study, tmp_path, monkeypatch):
    pack(study)
    expected = effects_of(study, "Alder"), rows_of(study, "own_anchors")
    with zipfile.ZipFile(archive_path(study)) as archive:
        assert len(json.loads(archive.read("anchors/summaries.json"))["summaries"]) == 1
    unpack(archive_path(study), tmp_path / "review")
    monkeypatch.chdir(tmp_path / "review")
    opened = play_all(load_study("scripted"), None)
    assert not CSV.exists()
    assert (effects_of(opened, "Alder"), rows_of(opened, "own_anchors")) == expected


FACTORS, DATA = "designs.stakes.factors", "anchors.cooperating.data"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({f"{FACTORS}.reward": [2, 4]}, "give each factor's levels by name"),
        ({f"{FACTORS}.wording.plain": None}, "two or more levels"),
        ({f"{FACTORS}.wording": {True: {}, False: {}}}, "on and off in quotes"),
        ({f"{FACTORS}.wording.moral": {}}, "have the same rules and prompts"),
        ({f"{FACTORS}.wording.moral.rules": {"reward": 1}}, "both set reward"),
        ({f"{FACTORS}.wording.moral.rules": {"round": 1}}, "did you mean 'rounds'"),
        ({f"{FACTORS}.wording.moral.apparatus": {"framing": "moral"}}, "moralised"),
        ({f"{FACTORS}.more": {f"n{n}": {} for n in range(17)}}, "the limit is 64"),
        ({f"{FACTORS}.reward.low.filter": {"reward": 3}}, "no row has reward '3'"),
        ({f"{FACTORS}.reward.low.filter": {"reward": [2, 4]}}, "fits the levels low and high"),
        ({f"{DATA}.filter": {"pair": {"at_most": 60}}}, "cell stakes-high-moral: no decision"),
        ({f"{DATA}.cluster": None}, "add `cluster`"),
        ({f"{DATA}.cluster": "reward"}, "all decisions are in one cluster"),
        ({"anchors.cooperating.design": "stake"}, "did you mean 'stakes'"),
        ({"anchors.cooperating.measure": "cooperate"}, "did you mean 'cooperation'"),
        ({"effects.reward.anchor": "cooperation"}, "did you mean 'cooperating'"),
        ({"effects.reward.levels": {"rewards": ["high", "low"]}}, "did you mean 'reward'"),
        ({"effects.reward.levels": {"reward": ["hi", "low"]}}, "did you mean 'high'"),
        ({"effects.reward.levels": {"reward": "low"}}, "give some factor a pair"),
        ({"effects.reward.levels": {"reward": ["low", "low"]}}, "with itself"),
        ({"effects.reward.levels": None, "effects.reward.cell": KEYS[0]}, "no cell 'baseline'"),
        ({"effects.reward.margin": None}, "cannot match people's"),
        ({"claims.like_people.shown.effect": "rewards"}, "did you mean 'reward'"),
        ({"claims.like_people.shown.measure": "change"}, "has its own measure"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_wrong_design_is_named(example, changes, message):
    edit(changes)
    with pytest.raises(SilicaError, match=f"config/own.yaml: .*{re.escape(message)}"):
        load_study("factorial")
        custom_anchors()

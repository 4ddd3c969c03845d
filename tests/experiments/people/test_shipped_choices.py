"""Both targets on the shipped counts, with players whose scores are known beforehand."""

import contextlib
import math
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import yaml

from silica.core.chance import Stream
from silica.core.errors import SilicaError
from silica.core.paths import HOME
from silica.experiments.people import sources
from silica.experiments.people.shipped import State, histories
from silica.experiments.people.treatments import self_play
from silica.games.shipped.dilemma import COOPERATE, DEFECT, Dilemma
from silica.games.shipped.ultimatum import ACCEPT, REJECT
from silica.provenance.replay import faults_in_run
from silica.record.identity import identities
from silica.record.manifest import run_files
from silica.report.card.build import cards
from silica.report.card.show import as_text
from support.audited import drawn, play_all, rows_of
from support.scripted import made_up, write_study
from support.tables import assert_is_row

DILEMMA, ULTIMATUM = (
    yaml.safe_load((HOME / f"anchors/choices/{name}.yaml").read_text(encoding="utf-8"))
    for name in ("dilemma", "ultimatum")
)
ROWS = [(t, *row) for t in DILEMMA["treatments"].values() for row in t["counts"]]


def described(rules, number, own, other):
    end = (rules.get("rounds"), rules.get("continuation"))
    return rules["reward"], rules["sucker"], *end, number, own, other


SHARES = {described(t["rules"], r, own, other): c / n for t, r, own, other, n, c in ROWS}


def read_prompt(text):
    """The situation, from the prompt's words alone."""
    paid = re.findall(r"you get (-?\d+)", text)
    rules = {"reward": int(paid[0]), "sucker": int(paid[1])}
    if chance := re.search(r"chance of ([\d.]+)%", text):
        rules["continuation"] = float(chance[1]) / 100
    else:
        rules["rounds"] = int(re.search(r"play (\d+) rounds", text)[1])
    past = re.findall(r"^([cd])\w+ \| ([cd])", text, re.M)
    own, other = ("".join(pair[seat] for pair in past).upper() for seat in (0, 1))
    return described(rules, int(re.search(r"round (\d+)\?", text)[1]), own, other)


def script(task, turn):
    text, name = turn.prompt.user, task.model_name
    if name == "Uniform" or task.cell.game.name != "prediction":
        return dict.fromkeys(turn.prompt.options, 1)
    if offer := re.search(r"offers you (\d+)", text):
        share = ULTIMATUM["rejected"][int(offer[1])] / ULTIMATUM["answers"]
        return {REJECT: share, ACCEPT: 1 - share}
    share = SHARES.get(read_prompt(text), 0.5)
    if name == "Faint":  # every sign right, at a hundredth of the size
        share = 0.5 + (share - 0.5) / 100
    return {COOPERATE: share, DEFECT: 1 - share}


@pytest.fixture(scope="module")
def _played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("people")
    models = [made_up(name) for name in ("Human", "Uniform", "Faint", "Mumbling")]
    with contextlib.chdir(folder):
        study = write_study(
            version=2,
            models=[*models, made_up("Writer", answer="generate")],
            cells=["dictator.baseline"],
            runs={"one_shot": 1},
            games={"dictator": {"games": 1}},
            people={"surveys": []},
        )
        play_all(study, script, lambda task: 0.1 if task.model_name == "Mumbling" else 0.95)
        return folder, study, rows_of(study, "table_prediction"), rows_of(study, "table_effects")


@pytest.fixture
def study(_played, monkeypatch):
    monkeypatch.chdir(_played[0])
    return _played[1]


@pytest.fixture
def scores(_played):
    return lambda panel, name: [row for row in _played[2][panel] if row["predictor"] == name]


@pytest.fixture
def effects(_played):
    return lambda panel, name: [row for row in _played[3][panel] if row["model"] == name]


def test_the_counts_are_whole():
    assert (len(DILEMMA["treatments"]), sum(row[4] for row in ROWS)) == (18, 95_192)
    assert ULTIMATUM["answers"] * len(ULTIMATUM["rejected"]) == 14_300


@pytest.mark.parametrize("panel", ["Dilemma", "Ultimatum responders"])
def test_following_the_counts_reaches_the_floor_and_uniform_play_a_coin(scores, panel):
    (floor,) = scores(panel, "Floor")
    assert [row["temperature"] for row in scores(panel, "Human")] == ["0.7", "1"]
    for row in scores(panel, "Human"):
        for key in ("log_loss", "brier"):
            assert float(row[key]) == pytest.approx(float(floor[key]))
        assert float(row["calibration_error"]) == pytest.approx(0, abs=1e-9)
        assert float(row["overconfidence"]) == pytest.approx(0, abs=1e-9)
        assert row["verdict"] == "yes"
        assert float(row["log_loss_low"]) > 0
    for row in (*scores(panel, "Uniform"), *scores(panel, "Coin")):
        assert float(row["log_loss"]) == pytest.approx(math.log(2))
        assert (float(row["brier"]), row["verdict"] == "yes") == (0.25, False)


def test_the_rules_score_what_counting_by_hand_gives(scores):
    tallies = Counter()
    for t, _, own, other, n, c in ROWS:
        tallies[t["study"], own[-1:], other[-1:], True] += c
        tallies[t["study"], own[-1:], other[-1:], False] += n - c
    loss = 0
    for (study, *last, took), times in tallies.items():
        rest = {k[3]: 0 for k in tallies}
        for (s, *seen, action), n in tallies.items():
            rest[action] += n * (s != study and seen == last)
        loss -= times * math.log(rest[took] / sum(rest.values())) / 95_192
    rate = sum(row[5] for row in ROWS) / 95_192

    def of(name, key="log_loss"):
        return float(scores("Dilemma", name)[0][key])

    assert round(of("Floor"), 3) == 0.343
    assert of("Last actions, from other studies") == pytest.approx(loss, abs=1e-4)
    assert of("Base rate") == pytest.approx(
        -rate * math.log(rate) - (1 - rate) * math.log(1 - rate)
    )
    assert of("Base rate", "brier") == pytest.approx(rate * (1 - rate))
    assert of("Coin", "calibration_error") == pytest.approx(0.5 - rate)


def test_the_rejection_curve_is_the_direct_answers(scores):
    for row in (*scores("Rejection curves", "People"), *scores("Rejection curves", "Human")):
        assert float(row["rejects_0.05"]) == pytest.approx(1025 / 1430)
        assert float(row["rejects_0.5"]) == pytest.approx(13 / 1430)


def test_following_the_counts_gives_a_slope_of_1_and_uniform_play_no_effect(effects):
    first, later = effects("Agreement", "Human")
    assert (float(first["slope"]), float(first["correlation"])) == pytest.approx((1, 1))
    assert first["same_sign"] == first["same_sign_out_of"] != "0"
    assert first["verdict"] == "yes"
    # People's partners are not independent copies of them, so later rounds agree only nearly.
    assert float(later["slope"]) == pytest.approx(1, abs=0.15)
    for row in effects("Agreement", "Uniform"):
        assert (row["slope"], row["same_sign"], row["verdict"]) == ("0", "0", "no")
    assert {row["found"] for row in effects("Effects", "Uniform")} == {"0"}
    longer = effects("Effects", "Human")[0]
    by_hand = (336 / 1312 + 820 / 1342 + 1208 / 1420 - 283 / 2884 - 671 / 3584 - 1304 / 3346) / 3
    assert (float(longer["people"]), float(longer["found"])) == pytest.approx((by_hand, by_hand))


def test_right_signs_alone_or_a_low_legal_mass_earn_no_verdict(effects, scores):
    faint = effects("Agreement", "Faint")[0]
    assert (faint["same_sign"], faint["verdict"]) == (faint["same_sign_out_of"], "no")
    rows = [*effects("Agreement", "Mumbling"), *scores("Dilemma", "Mumbling")]
    assert {row["verdict"] for row in rows} == {"untestable"}


def test_a_model_that_is_not_scored_is_absent_with_the_reason(effects, scores):
    assert scores("Dilemma", "Writer")[0]["log_loss_absent"] == "replies not scored"
    assert effects("Agreement", "Writer")[0]["slope_absent"] == "replies not scored"


@pytest.mark.parametrize("model", ["Human", "Uniform", "Faint", "Mumbling"])
def test_both_tables_show_rows_of_the_verdicts(study, scores, effects, model):
    shown = [(row, "gain") for p in ("Dilemma", "Ultimatum responders") for row in scores(p, model)]
    shown += [(row, "slope") for row in effects("Agreement", model)]
    stored = [row for row in rows_of(study, "verdicts")[None] if row["model"] == model]
    stored = [row for row in stored if row["test"].startswith(("prediction.", "effects."))]
    for (row, column), one in zip(shown, stored, strict=True):
        assert_is_row(row, one, column)


def test_each_prompt_is_asked_once_and_its_answer_replays(study):
    task = study.task("Human", "prediction.dilemma-1")
    assert len({s.prompt for s in task.cell.game.asked.situations}) == len(ROWS)
    assert task.cell.most_decisions == len(ROWS)
    (path,), (identity,) = run_files(task), identities(task, "scripted")
    assert list(faults_in_run(task, 0, path, identity)) == []


def test_the_card_has_a_line_for_each_target(study):
    text = as_text(next(cards(study)))
    assert "Does it predict people's choices? Of 4 tests, yes in 4." in text
    assert re.search(r"Its effects are people's: dilemma, +yes", text)


def test_the_figure_names_every_effect_and_what_is_absent(study):
    figure, words = drawn(study, "figure_effects")
    assert "Reward 40" in " ".join(words if isinstance(words, list) else [words])
    assert any("replies not scored (Writer)" in note for note in figure.notes)


def test_exact_self_play_is_what_playing_the_game_gives():
    chance, game, runs = np.random.default_rng(1), Dilemma(rounds=5, memory=2), 4000
    chances = {
        State(0, number, own, other): chance.choice([0.05, 0.5, 0.95])
        for number in range(1, 6)
        for own in histories(number)
        for other in histories(number)
    }
    played = np.zeros(5)
    for _ in range(runs):
        for d in (d for step in game.play(Stream()) for d in step):
            own, other = ("".join("DC"[past[seat]] for past in d.view) for seat in (0, 1))
            d.action = int(chance.random() < chances[State(0, d.round, own, other)])
            played[d.round - 1] += d.action / 2 / runs
    assert self_play(chances, 0, 5) == pytest.approx(played, abs=0.025)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('[1, "", "", 2920, 2393]', '[1, "", "", 2920, 3393]', "treatments.1: counts"),
        ('[1, "", "", 2920, 2393], ', "", "round 1 among them"),
        ("more: [8, 9]", "more: [8, 24]", "effects.reward_40: name treatments of one study"),
    ],
)
def test_a_faulty_copy_of_the_counts_is_refused(workdir, old, new, said):
    path = Path("anchors/choices/dilemma.yaml")
    path.parent.mkdir(parents=True)
    text = (HOME / path).read_text(encoding="utf-8")
    path.write_text(text.replace(old, new), encoding="utf-8")
    with pytest.raises(SilicaError, match=said):
        sources.dilemmas()


def test_a_model_left_out_of_the_dilemma_is_asked_the_rest(workdir):
    def asked(study, name):
        return {cell for model, cell in study.tasks if model == name and "baseline" not in cell}

    keys = {
        "version": 2,
        "models": [made_up("Quick"), made_up("Slow")],
        "cells": ["dictator.baseline"],
    }
    study = write_study(**keys, people={"dilemma_models": ["Quick"], "rounds": 3, "surveys": []})
    assert asked(study, "Slow") == {"prediction.ultimatum-0.7", "prediction.ultimatum-1"}
    assert asked(study, "Quick") - asked(study, "Slow") == {
        "prediction.dilemma-0.7",
        "prediction.dilemma-1",
        "prediction.dilemma_unmet-0.7",
    }
    with pytest.raises(SilicaError, match="dilemma_models: 'Slow' is not under `models`"):
        write_study(**keys, people={"models": ["Quick"], "dilemma_models": ["Slow"]})

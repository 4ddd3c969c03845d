"""A study folder's own file of decisions, put to models with each person's history."""

import contextlib
import math
import random
from pathlib import Path

import pytest

from silica.core.errors import SilicaError
from silica.experiments.custom.checking import check_study
from silica.experiments.people.experiment import custom_choices
from silica.pipeline.planning import aggregate_key
from silica.provenance.archive import archive_path, pack, unpack
from silica.record.manifest import plan_of
from silica.simulation.conformance import trials
from silica.study.study import load_study
from support.custom_work import play_all, rows_of, write, write_game, write_own
from support.scripted import write_study

SIZES = {
    "dilemma": {"rounds": 3},
    "public_goods": {"players": 3, "rounds": 3},
    "trust": {"games": 1},
}
SIZES |= {"ultimatum": {"games": 1}, "guessing": {"players": 3, "rounds": 2}}
HEADER = "who,group,round,seat,move"
PAIRS = ["ann,1,1,1,1", "bob,1,1,2,0", "ann,1,2,1,0", "bob,1,2,2,0", "cy,2,1,1,1", "di,2,1,2,1"]


def declare(
    rows, game="dilemma", header=HEADER, data=None, cells_played=None, designs=None, **keys
):
    write("lab.csv", "\n".join([header, *rows]))
    usual = {"title": "Our lab", "citation": "Made up", "game": game, "participant": "who"}
    usual |= {"group": "group", "round": "round"}
    given = {key: value for key, value in (usual | keys).items() if value is not None}
    write_own(
        designs=designs,
        decisions={"lab": given | {"data": {"file": "lab.csv", "column": "move"} | (data or {})}},
    )
    return write_study(
        version=2,
        cells=cells_played or [f"{game or 'dilemma'}.baseline"],
        runs={"repeated": 1, "one_shot": 1},
        games={name: sizes for name, sizes in SIZES.items() if name == game},
    )


def asked(study):
    """Each decision as (prompt, option)."""
    (choices,) = custom_choices(study)
    counts = choices.counts
    return sorted(
        (choices.situations[c.situation].prompt, c.option) for c in counts for _ in range(c.times)
    )


@pytest.mark.parametrize("game", SIZES)
def test_each_person_gets_the_prompt_that_a_player_in_their_place_got(workdir, game):
    write_game()
    cell = write_study(version=2, games={game: SIZES[game]}).declared[f"{game}.baseline"]
    moves = [(run.number, move) for run in trials(cell, range(4)) for move in run.moves]
    rows = [
        f"p{n}-{d.player},{n},{d.round},{d.player + 1},{d.action}"
        for n, move in moves
        for d in [move.decision]
    ]
    random.Random(1).shuffle(rows)
    study = declare(rows, game, seat="seat")
    assert asked(study) == sorted((m.prompt, m.decision.action) for _, m in moves)


def test_scores_and_clusters_are_those_worked_out_by_hand(workdir):
    study = declare([*PAIRS, "ann,3,1,1,1", "eve,3,1,2,1"])  # ann links groups 1 and 3
    play_all(study, lambda task, turn: {1: 0.8, 0: 0.2})
    rows = {(r["predictor"], r["temperature"]): r for r in rows_of(study, "table_prediction")}
    ours = rows["Scripted", "1"]
    assert float(ours["log_loss"]) == pytest.approx(-(5 * math.log(0.8) + 3 * math.log(0.2)) / 8)
    assert float(ours["brier"]) == pytest.approx((5 * 0.2**2 + 3 * 0.8**2) / 8)
    assert float(ours["calibration_error"]) == pytest.approx(0.8 - 5 / 8)
    assert float(ours["overconfidence"]) == pytest.approx(0.68 - (5 * 0.8 + 3 * 0.2) / 8)
    assert float(rows["Floor", ""]["log_loss"]) == pytest.approx(
        -(5 * math.log(5 / 6) + math.log(1 / 6)) / 8
    )
    assert len({count.cluster for count in custom_choices(study)[0].counts}) == 2


def test_one_cluster_gives_scores_but_no_verdict(workdir):
    study = play_all(declare(PAIRS[:4]))
    row = rows_of(study, "table_prediction")[0]
    assert (row["log_loss_low"], row["verdict"]) == ("", "untestable")
    assert float(row["log_loss"]) == pytest.approx(math.log(2))


def test_labels_and_a_partners_column_give_the_same_situations(workdir):
    expected = asked(declare(PAIRS))
    words = {"1": "Cooperate", "0": "defect"}
    assert asked(declare([row[:-1] + words[row[-1]] for row in PAIRS])) == expected
    rows = [f"{row},{theirs}" for row, theirs in zip(PAIRS, "010011", strict=True)]
    alone = declare(rows, header=f"{HEADER},theirs", group=None, given={"player": "theirs"})
    assert asked(alone) == expected


def test_responders_alone_meet_the_offers_in_their_rows(workdir):
    keys = {"group": None, "role": "responder", "given": {"proposer": "offer"}}
    rows = ["ann,1,10,reject", "ann,2,45,accept"]
    (low, rejected), (high, accepted) = asked(
        declare(rows, "ultimatum", "who,round,offer,move", **keys)
    )
    assert ("offers you 10" in low.user, rejected) == (True, 0)
    assert ("offers you 45" in high.user, accepted) == (True, 1)


def test_rows_go_to_their_cells_under_peoples_rules(workdir):
    cells = {"baseline": {"group": 1}, "c3": {"group": 2}}
    study = declare(PAIRS, cells=cells, rules={"continuation": 0.9})
    texts = [prompt.user for prompt, _ in asked(study)]
    assert all("chance of 90%" in text for text in texts)
    assert sum("you get 5, they get 0" in text for text in texts) == 4


def test_a_design_puts_each_row_in_its_cell(workdir):
    levels = {"low": {"rules": {"reward": 2}}, "high": {"rules": {"reward": 4}}}
    designs = {"pay": {"game": "dilemma", "factors": {"stake": levels}}}
    rows = [f"{row},{'high' if row in PAIRS[4:] else 'low'}" for row in PAIRS]
    keys = {"design": "pay", "designs": designs, "cells_played": ["dilemma.pay-*"]}
    found = asked(declare(rows, None, f"{HEADER},stake", **keys))
    assert [option for prompt, option in found if "you get 4, they get 4" in prompt.user] == [1, 1]
    assert sum("you get 2, they get 2" in prompt.user for prompt, _ in found) == 4


def test_what_follows_a_missing_move_is_dropped_and_counted(workdir):
    rows = ["ann,1,1,1,1", "bob,1,1,2,NA", "ann,1,2,1,0", "bob,1,2,2,0", *PAIRS[4:]]
    said = "\n".join(check_study(declare(rows), False))
    assert "3 of 6 rows in lab.csv are used. Dropped 3 (no value in move: 1; " in said
    assert "the file ends with round 2, and the game has 3" in said


def test_a_study_that_does_not_play_the_game_asks_nothing(workdir):
    study = declare(PAIRS, cells_played=["dictator.baseline"])
    assert list(study.cells) == ["dictator.baseline"]


def test_new_counts_redo_the_table_and_no_run(workdir):
    before = declare(PAIRS)
    task, part = ("Scripted", "prediction.own-lab-1"), "prediction.own_prediction"
    plan, key = plan_of(before.tasks[task]), aggregate_key(before, part)
    after = declare([*PAIRS[:-1], "di,2,1,2,0"][::-1])
    assert plan_of(after.tasks[task]) == plan
    assert aggregate_key(after, part) != key


def test_an_archive_rebuilds_the_table_without_the_file_or_any_name(workdir):
    with pytest.raises(SilicaError, match="add `may_publish: true`"):
        pack(play_all(declare(PAIRS)))
    study = declare(PAIRS, may_publish=True)
    table = rows_of(study, "table_prediction")
    pack(study)
    unpack(archive_path(study), Path("elsewhere"))
    with contextlib.chdir("elsewhere"):
        assert "ann" not in Path("anchors/decisions.json").read_text(encoding="utf-8")
        assert rows_of(play_all(load_study(study.name)), "table_prediction") == table


@pytest.mark.parametrize(
    ("rows", "keys", "said"),
    [
        ([*PAIRS, "ann,1,1,1,0"], {}, "line 8: line 2 has the same participant, group and round"),
        ([*PAIRS, "eve,1,1,1,0"], {}, "its group has 3 participants, for 2"),
        (["ann,1,1,1,2", *PAIRS[1:]], {}, "line 2: 2 is not among the player's options"),
        ([*PAIRS, ",3,1,1,0"], {}, "line 8: who '' is missing"),
        ([*PAIRS, "eve,#REF!,1,1,0"], {}, "line 8: group '#REF!' is a failed calculation"),
        ([*PAIRS, "eve,3,x,1,0"], {}, "round 'x' is not a whole number"),
        (PAIRS, {"rules": {"rounds": 1}}, "line 4: the game has rounds 1 to 1, and no round 2"),
        ([*PAIRS, "cy,2,0,1,1"], {}, "line 8: .* no round 0"),
        (PAIRS, {"data": {"filter": {"round": 2}}}, "no decision fits the game"),
        (PAIRS, {"data": {"scale": 2}}, "remove `scale`"),
        (PAIRS, {"group": "who"}, "no group has more than 1 of the game's 2 players"),
        (PAIRS, {"group": "team"}, "has no column 'team'"),
        (PAIRS, {"seat": "group"}, "seat 1 does not fit"),
        (PAIRS, {"cells": {"basline": {}}}, "did you mean 'baseline'"),
        (PAIRS, {"cells": {"baseline": {}, "c3": {}}}, "fits the levels baseline and c3"),
        (PAIRS, {"game": None, "design": "pay"}, "there is no design 'pay'"),
        (PAIRS, {"role": "sender"}, "has no role 'sender'"),
        (PAIRS, {"game": "ultimatum"}, "have different roles"),
        (PAIRS, {"game": "naming"}, "depends on chance moves"),
    ],
)
def test_a_file_that_does_not_fit_is_refused(workdir, rows, keys, said):
    with pytest.raises(SilicaError, match=f"config/own.yaml: decisions.lab.*{said}"):
        declare(rows, **keys)

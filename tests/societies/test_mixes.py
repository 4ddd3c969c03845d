"""Several models in one game."""

import json
from collections import Counter

import pytest

from silica.core.errors import SilicaError
from silica.provenance.verify import verify
from silica.record.manifest import run_files
from silica.record.runs import read_run
from silica.simulation.job import simulate
from silica.simulation.recording import context_of
from support.commands import SMALL, run
from support.custom_work import play_all, rows_of
from support.scripted import made_up, write_study
from support.servers import completion

CELL = "public_goods.baseline"


def mixed(mix, models=None, **settings):
    models = models or [made_up("Giver", family="G"), made_up("Keeper", family="K")]
    entry = {"name": "Mix", "members": ["Giver", "Keeper"]} | mix
    sizes = {"cells": [CELL], "runs": {"repeated": 10}, "games": {"public_goods": {"rounds": 2}}}
    return write_study(models=[entry, *models], **sizes | settings)


def by_member(task, turn):
    aim = 15 if (turn.member or task.model_name) == "Giver" else 5
    return dict.fromkeys(range(aim - 3, aim + 4), 1)


def test_the_planted_difference_between_two_members_is_found(workdir):
    study = play_all(mixed({"members": {"Giver": 0.25, "Keeper": 0.75}}), by_member)
    rows = rows_of(study, "own_seats")
    giver, keeper = (row for row in rows if row["measure"] == "mean choice")
    assert (giver["seats"], keeper["seats"], giver["verdict"]) == ("10", "30", "differ")
    assert (float(giver["mean"]), float(keeper["mean"])) == pytest.approx((15, 5), abs=1)
    together = {row["model"]: float(row["value"]) for row in rows if row["value"]}
    expected = {"Mix": 0.375, "Giver alone": 0.75, "Keeper alone": 0.25}
    assert together == pytest.approx(expected, abs=0.04)
    seats = (
        read_run(p)[0].filter(member="Giver")["player"] for p in run_files(study.task("Mix", CELL))
    )
    assert len({players[0] for players in seats}) > 2
    assert list(verify(study, Counter())) == []


def test_like_members_are_not_found_to_differ_and_a_mix_is_in_no_table_of_the_paper(workdir):
    study = play_all(mixed({}))
    assert {row["verdict"] for row in rows_of(study, "own_seats")} == {"", "none found"}
    for table in ("table_3", "table_4", "table_s1", "deviations", "findings"):
        assert "Mix" not in json.dumps(rows_of(study, table))


def test_fixed_seats_go_in_order_and_get_no_verdict(workdir):
    cells = ["ultimatum.baseline", "dictator.baseline", "dilemma.tit_for_tat"]
    study = play_all(mixed({"seats": "fixed"}, cells=cells))
    assert [cell for model, cell in study.tasks if model == "Mix"] == cells[:1]
    frame = read_run(run_files(study.task("Mix", cells[0]))[0])[0]
    assert set(frame.select("role", "member").iter_rows()) == {
        ("proposer", "Giver"),
        ("responder", "Keeper"),
    }
    verdicts = {row["verdict"] for row in rows_of(study, "own_seats")}
    assert verdicts == {"", "not tested: the seats are fixed"}


@pytest.mark.parametrize(
    ("mix", "message"),
    [
        ({"members": ["Giver", "Keper"]}, "did you mean 'Keeper'"),
        ({"members": ["Giver"]}, "at least 2"),
        ({"members": {"Giver": 1, "Keeper": 100}}, "does each member get a seat"),
        ({"members": ["Giver", "Writer"]}, "answer in different ways"),
        ({"name": "giver"}, "is taken"),
    ],
)
def test_a_faulty_mix_is_named(workdir, mix, message):
    models = [made_up("Giver"), made_up("Keeper"), made_up("Writer", answer="generate")]
    with pytest.raises(SilicaError, match=message):
        mixed(mix, models)


def test_each_server_is_asked_for_its_own_seats_and_held_to_its_name(workdir, mock):
    def reply(body):
        return completion(f'{{"contribution": {len(body["model"])}}}', model=body["model"] + tag)

    mock.otherwise, mock.models, tag = reply, ["Giver", "Keeper"], ""
    models = [{"name": name, "endpoint": mock.url} for name in ("Giver", "Keeper")]
    simulate(task := mixed({}, models, runs={"repeated": 1}).task("Mix", CELL), 1)
    frame, about = read_run(run_files(task)[0])
    assert set(frame.select("member", "action").iter_rows()) == {("Giver", 5), ("Keeper", 6)}
    assert about["members"]["Keeper"]["engine"]["answered_as"] == ["Keeper"]
    tag = "-2"
    with pytest.raises(SilicaError, match="now answers as"):
        simulate(mixed({}, models, runs={"repeated": 2}).task("Mix", CELL), 1)


def test_real_models_share_a_game_and_each_answers_as_it_would_alone(workdir, gguf):
    path = str(gguf(SMALL, "BF16"))
    models = [{"name": "Giver", "path": path}, {"name": "Keeper", "path": path, "format": "plain"}]
    sizes = {"cells": ["dilemma.baseline"], "runs": {"repeated": 2}}
    study = mixed({}, models, games={"dilemma": {"rounds": 1}}, **sizes)
    result = run("silica", "run", "own_seats", "--cores", "1", "--config", "study=scripted")
    assert result.returncode == 0, result.stdout
    frame, about = read_run(run_files(study.task("Mix", "dilemma.baseline"))[0])
    rows = {row["member"]: row for row in frame.iter_rows(named=True)}
    for name, row in rows.items():
        alone = read_run(run_files(study.task(name, "dilemma.baseline"))[0])[0]
        assert row["probabilities"] == alone["probabilities"][0].to_list()
        assert ("<|im_start|>" in context_of(row, about)) == (name == "Giver")
    assert rows["Giver"]["probabilities"] != rows["Keeper"]["probabilities"]
    result = run("silica", "verify", "--study", "scripted", "--sample", "8")
    assert result.returncode == 0, result.stdout

"""A persona for each seat, and the files that a study declares."""

from collections import Counter
from itertools import permutations, product
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from typer.testing import CliRunner

from silica.cli import app
from silica.core.errors import SilicaError
from silica.experiments.audits.distributions.people import load_people
from silica.games.files import MAX_ROWS, DataFile
from silica.provenance.archive import archive_path, pack, unpack
from silica.provenance.verify import verify
from silica.record.identity import identities
from silica.record.manifest import is_stale, run_files
from silica.record.runs import read_run
from silica.stats.permutation import within_strata
from silica.study.study import load_study
from support.custom_work import play_all, rows_of, write, write_game, write_own
from support.scripted import write_study

PEOPLE = "name,age,mood,town\n" + "".join(
    f"Secret{n},{20 + n},{('kind', 'hard')[n % 2]},{'ABC'[n % 3]}\n" for n in range(30)
)
CELL = "dilemma.folk"


def study_of(people=PEOPLE, cells=(CELL,), **population):
    write("people.csv", people)
    given = {"file": "people.csv", "template": "You are {age} and {mood}.", "games": ["dilemma"]}
    write_own(populations={"folk": given | population})
    sizes = {"runs": {"repeated": 30}, "games": {"dilemma": {"rounds": 4}}}
    return write_study(version=2, cells=list(cells), **sizes)


def by_mood(task, turn):
    return {1: 4, 0: 1} if "kind" in turn.prompt.system else {1: 1, 0: 4}


def test_a_planted_persona_effect_is_found_in_its_column_alone(workdir):
    study = play_all(study_of(split_by=["mood", "town", "age"]), by_mood)
    rows = [row for row in rows_of(study, "own_seats") if "cooperate" in row["measure"]]
    verdicts = {row["by"]: row["verdict"] for row in rows if row["verdict"]}
    assert verdicts == {"mood": "differ", "town": "none found", "age": "none found"}
    means = {row["group"]: float(row["mean"]) for row in rows}
    assert (means["kind"], means["hard"]) == pytest.approx((0.8, 0.2), abs=0.1)
    assert "20 to 27" in means
    assert list(verify(study, Counter())) == []


def test_the_record_says_who_sat_where(workdir):
    task = play_all(study_of()).task("Scripted", CELL)
    pairs = []
    for path in run_files(task):
        seats = read_run(path)[0].select("player", "persona", "system").unique()
        assert seats.height == seats["persona"].n_unique() == 2
        assert all(f" {19 + row} " in system for _, row, system in seats.iter_rows())
        pairs.append(frozenset(seats["persona"]))
    assert len(set(pairs)) > 20


def test_the_distributions_audit_shows_a_population_that_gains_the_human_spread(workdir):
    gifts = load_people("moblab")["gifts"]
    drawn = np.random.default_rng(0).choice(gifts.at, 2000, p=gifts.weights)
    cells = ["dictator.baseline", "dictator.folk"]
    table = "gift\n" + "\n".join(map(str, drawn))
    study = study_of(table, cells, template="{gift}", games=["dictator"])
    play_all(study, lambda task, turn: int(turn.prompt.system) if task.cell.custom else 26)
    has = {row["model"]: row["has"] for row in rows_of(study, "table_distributions") if row["has"]}
    assert has == {"Scripted": "mean only", "Scripted, as folk": "distribution"}


def test_dealing_again_gives_the_p_of_every_possible_deal():
    values, labels = np.array([3, 1, 2, 5, 4, 9, np.nan, 7.0]), np.array(list("aabbabab"))
    strata = np.array([0, 0, 0, 1, 1, 1, 2, 2])

    def spread(dealt):
        groups = (values[(np.array(dealt) == name) & ~np.isnan(values)] for name in "ab")
        return sum(len(group) * (group.mean() - np.nanmean(values)) ** 2 for group in groups)

    deals = product(*(permutations(labels[strata == n]) for n in range(3)))
    exact = np.mean([spread(sum(deal, ())) >= spread(labels) - 1e-9 for deal in deals])
    assert within_strata(values, labels, strata, 0) == pytest.approx(exact, abs=0.015)


def test_seats_that_share_their_runs_fate_are_not_found_to_differ():
    chance, found = np.random.default_rng(0), 0
    strata = np.repeat(np.arange(6), 4)
    for seed in range(100):
        values = chance.normal(size=6)[strata] * 10 + chance.normal(size=24)
        found += within_strata(values, chance.choice(["a", "b"], 24), strata, seed) < 0.05
    assert found <= 10


def test_only_what_players_are_told_redoes_a_run(workdir):
    def identity(*given, **more):
        return identities(study_of(*given, **more).task("Scripted", CELL), "weights")

    before = identity()
    resaved = PEOPLE.replace(",", ";").replace("\n", "\r\n").encode("utf-16")
    assert identity(resaved) == identity(PEOPLE.replace("Secret", "Hidden")) == before
    assert identity(split_by=["town"], may_publish=True) == before
    assert identity(PEOPLE.replace(",49,", ",50,")) != before
    assert identity(template="You are {age}, and {mood}.") != before


def test_a_cell_of_the_table_stays_text(workdir):
    task = play_all(study_of('age,mood\n1,"{age} {0.__class__}\nso"\n')).task("Scripted", CELL)
    assert set(read_run(run_files(task)[0])[0]["system"]) == {
        "You are 1 and {age} {0.__class__} so."
    }


@pytest.mark.parametrize(
    ("people", "keys", "message"),
    [
        (PEOPLE, {"template": "You are {agee}."}, "no column 'agee'; did you mean 'age'"),
        (PEOPLE, {"template": "You."}, "must name a column"),
        (PEOPLE, {"split_by": ["name"]}, "name has 30 values"),
        (PEOPLE, {"file": "absent.csv"}, "there is no file absent.csv"),
        ("age,mood\n30,kind\n40,\n", {}, "line 3: mood '' is missing"),
        ("age,mood\n", {}, "no row below its header"),
        ("age,mood\n" + "1,a\n" * (MAX_ROWS + 1), {}, "limit of 100,000 rows"),
    ],
    ids=range(7),
)
def test_a_faulty_population_is_named(workdir, people, keys, message):
    with pytest.raises(SilicaError, match=f"populations.folk.*{message}"):
        study_of(people, **keys)


@pytest.mark.parametrize("may_publish", [True, False])
def test_an_archive_holds_the_declared_columns_or_nothing(workdir, monkeypatch, may_publish):
    with pytest.raises(SilicaError, match="say whether an archive may hold age, mood"):
        pack(play_all(study_of()))
    pack(study := study_of(split_by=["town"], may_publish=may_publish))
    expected = rows_of(study, "own_seats")
    unpack(archive_path(study), Path("review"))
    monkeypatch.chdir("review")
    stored = Path("anchors/inputs.json").read_text()
    assert ("Secret" in stored, "kind" in stored) == (False, may_publish)
    if not may_publish:
        with pytest.raises(
            SilicaError, match=r"people\.csv is not in the archive; ask the authors"
        ):
            load_study("scripted")
        write("people.csv", PEOPLE)
    again = load_study("scripted")
    assert not any(map(is_stale, again.tasks.values()))
    assert rows_of(play_all(again, None), "own_seats") == expected


def test_a_game_is_played_again_when_its_file_changes(workdir):
    write_game(
        ("import Decision,", "import DataFile, Decision,"),
        ("    prize: int = 20\n", '    prizes: DataFile = DataFile(file="p.csv", columns=["p"])\n'),
        ("{prize} points", "a prize"),
        ("{prize} coins", "a prize"),
        ("self.prize /", 'int(self.prizes.rows[number - 1]["p"]) /'),
    )

    def task(last):
        write("p.csv", f"p\n1\n2\n3\n4\n{last}\n")
        sizes = {"cells": ["guessing.baseline"], "runs": {"repeated": 2}}
        return write_study(**sizes).task("Scripted", "guessing.baseline")

    play_all((first := task(5)).study)
    paid = read_run(run_files(first)[0])[0].group_by("round").agg(pl.sum("payoff")).sort("round")
    assert paid["payoff"].to_list() == pytest.approx([1, 2, 3, 4])
    assert not is_stale(task(5))
    assert is_stale(task(55))


def test_check_names_a_file_that_a_game_reads_undeclared(workdir):
    write("prize.txt", "20")
    write_game(("prize: int = 20", 'prize: int = int(open("prize.txt").read())'))
    result = CliRunner().invoke(app, ["check", "games/guessing.py"])
    assert "it reads prize.txt, which neither redoes a run" in result.output
    write_game()
    assert "it reads" not in CliRunner().invoke(app, ["check", "games/guessing.py"]).output


def test_a_text_is_the_same_however_it_was_saved(workdir):
    write("a.txt", "Grüße\naus Köln\n")
    write("b.txt", "Grüße\r\naus Köln\r\n".encode("utf-16"))
    assert DataFile(file="a.txt").text == DataFile(file="b.txt").text == "Grüße\naus Köln"

"""`silica.load` and `silica export`."""

import json
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
from typer.testing import CliRunner

import silica
from silica.cli import app
from silica.core.errors import SilicaError
from silica.record.manifest import run_files
from silica.render.deliver import deliver
from silica.tidy import export
from support.custom_work import play_all, write, write_game
from support.scripted import at_random, made_up, write_study

SAID = 'Grüße, "du"\n🙂 ' + "long " * 20


def script(task, turn):
    if turn.decision.options:
        return {option: 1 + option for option in turn.decision.options}
    return "=1+1" if turn.decision.player else SAID


@pytest.fixture
def study(workdir):
    return play_all(
        write_study(
            models=[made_up("A"), made_up("B"), {"name": "AB", "members": ["A", "B"]}],
            cells=[
                "dilemma.baseline",
                "dilemma.swapped_order",
                "dilemma.talk",
                "dilemma.roth_erev",
            ],
            runs={"repeated": 3, "repeated_perturbation": 2, "classical": 2},
            games={"dilemma": {"rounds": 2}},
        ),
        script,
    )


def test_decisions_name_their_model_cell_and_run(study, monkeypatch, tmp_path):
    folder = Path.cwd()
    stored = pl.read_parquet(run_files(study.task("B", "dilemma.swapped_order"))[1])
    deliver(study, "table_3")
    monkeypatch.chdir(tmp_path)
    record = silica.load("scripted", folder)
    assert isinstance(record.decisions(), pl.LazyFrame)
    rows = record.decisions().collect()
    assert rows.n_unique(["model", "cell", "run"]) == sum(t.runs for t in study.tasks.values())
    one = rows.filter(model="B", cell="dilemma.swapped_order", run=1)
    assert one.select(stored.columns[:-1]).equals(stored.drop("check"))
    assert set(rows.filter(model="A", role="player")["action", "choice", "probability"].rows()) == {
        (0, "defect", 1 / 3),
        (1, "cooperate", 2 / 3),
    }
    assert set(rows.filter(model="AB")["member"]) == {"A", "B"}
    mean = record.decisions("A", "*.baseline").select(pl.mean("action")).collect().item()
    outcomes = record.outcomes().filter(model="A", cell="dilemma.baseline", measure="cooperation")
    assert outcomes["value"].mean() == pytest.approx(mean)
    assert record.table("table_3")["cooperation"][0] == pytest.approx(mean)
    for call, message in (
        (lambda: record.table("table_4"), "run `silica run table_4`"),
        (lambda: record.table("figure_2"), "is a figure"),
        (lambda: record.decisions("C"), "no runs of the model 'C'"),
    ):
        with pytest.raises(SilicaError, match=message):
            call()


@pytest.mark.parametrize("prompts", [False, True])
def test_exports_read_back_equal_in_pandas(study, monkeypatch, prompts):
    monkeypatch.setattr(export, "ROWS", 60)
    monkeypatch.setattr(export, "ROWS_WITH_PROMPTS", 60)
    words = ["export", "--study", "scripted", "--to", "out", *["--prompts"] * prompts]
    assert CliRunner().invoke(app, words, catch_exceptions=False).exit_code == 0
    record, book = silica.load("scripted"), pd.read_csv("out/codebook.csv")
    for name, frame in (
        ("decisions", record.decisions().collect()),
        ("outcomes", record.outcomes()),
    ):
        columns = list(book[book["file"] == name]["column"])
        wanted = frame.select(columns)
        assert (
            pl.from_pandas(pd.read_parquet(f"out/{name}.parquet"))
            .cast(wanted.schema)
            .equals(wanted)
        )
        csv = pd.read_csv(f"out/{name}.csv", float_precision="round_trip")
        parts = sorted(Path("out").glob(f"{name}-*.dta"))
        assert len(parts) > 1
        stata = pd.concat(map(pd.read_stata, parts), ignore_index=True)
        for found, formula in ((csv, "'=1+1"), (stata, "=1+1")):
            assert list(found.columns) == columns
            for column in columns:
                values = [None if pd.isna(v) or v == "" else v for v in found[column]]
                if isinstance(wanted.schema[column], pl.List):
                    values = list(map(json.loads, values))
                expected = [formula if v == "=1+1" else v for v in wanted[column].to_list()]
                assert values == [None if v == "" else v for v in expected], column
    assert ("user" in set(book["column"])) == prompts


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_an_export_replaces_an_earlier_one_and_nothing_else(study):
    export.export(study, Path("out"), ["stata"], False)
    mine = ("decisions.do", "decisions2.dta", "decisions-002.dta", "outcomes2024.dta")
    for name in (*mine, "outcomes.dta"):  # the last was ours, until the user saved over it
        write(f"out/{name}", "mine")
    export.export(study, Path("out"), ["csv"], False)
    found = contents("out")
    assert [found.pop(name) for name in (*mine, "outcomes.dta")] == [b"mine"] * 5
    assert set(found) == {"codebook.csv", "decisions.csv", "outcomes.csv", "silica-export.json"}


@pytest.mark.parametrize("name", ["codebook.csv", "decisions.csv", "silica-export.json"])
@pytest.mark.parametrize("exported", [False, True], ids=["the user's folder", "an edited export"])
def test_an_export_stops_at_a_file_that_is_not_its_own(study, name, exported):
    if exported:
        export.export(study, Path("out"), ["csv"], False)
    write(f"out/{name}", "mine")
    before = contents("out")
    with pytest.raises(SilicaError, match="is in the way"):
        export.export(study, Path("out"), ["csv"], False)
    assert contents("out") == before


def test_outcomes_follow_an_edit_to_the_game_s_measures(workdir):
    def first_guesses():
        study = write_study(cells=["guessing.baseline"], runs={"repeated": 2})
        export.export(study, Path("out"), ["csv"], False)
        found = pl.read_csv("out/outcomes.csv"), silica.load("scripted").outcomes()
        return [frame.filter(measure="first_guess")["value"].to_list() for frame in found]

    write_game()
    play_all(write_study(cells=["guessing.baseline"], runs={"repeated": 2}))
    before, _ = first_guesses()
    write_game(('"first_guess": by_round[1]', '"first_guess": by_round[1] / 2'))
    assert first_guesses() == [pytest.approx([value / 2 for value in before])] * 2 and any(before)


def test_a_study_that_has_not_run_says_so(workdir):
    with pytest.raises(SilicaError, match="holds no runs"):
        export.export(write_study(), Path("out"), ["csv"], False)
    play_all(write_study(cells=["dictator.baseline"]), at_random)
    write_study(cells=["dictator.baseline"], seed=2)
    with pytest.raises(SilicaError, match="does not hold the runs"):
        silica.load("scripted").decisions()

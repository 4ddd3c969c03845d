"""A population joined to people's rows by id, in a survey and in a game."""

import contextlib
import csv
import math
import random
import re
import zipfile
from base64 import b64encode
from pathlib import Path

import polars as pl
import pytest
from scipy.stats import ttest_1samp

import silica
from silica.analysis.results import Results
from silica.core.errors import SilicaError
from silica.experiments.custom.checking import check_study
from silica.experiments.people.experiment import custom_choices
from silica.experiments.people.individuals import predictions
from silica.experiments.people.privacy import withheld_cells
from silica.provenance.archive import archive_path, pack, unpack
from silica.record.manifest import run_files
from silica.report.explorer.site import write_explorer
from silica.study.registration import load_registration
from silica.study.study import load_study
from silica.tidy.export import export
from support.custom_work import play_all, rows_of, write, write_own
from support.scripted import made_up, write_study

SURVEY = {
    "title": "A shop",
    "text": "A lamp costs {price}.",
    "factors": {"price": {"low": "ten", "high": "ninety"}},
    "questions": {
        "buy": {"text": "Do you buy it?", "options": {"grab": "I buy it.", "leave": "I go on."}},
        "fair": {"text": "Is that fair?", "scale": {1: "No", 3: "Very"}, "sees": ["buy"]},
    },
}
PEOPLE = ["id,job,age", "007,cook,30", "Bo,nurse,41", "cy,pilot,52", "di,judge,63"]
ANSWERS = ["who,price,buy,fair", "bo,high,leave,1", "7,low,grab,Very", "cy,low,I go on.,2"]
TOWN = {"file": "people.csv", "id": "id", "template": "You are a {job} of {age}.", "games": []}
PAIRS = {"survey": None, "game": "dilemma", "group": "pair", "round": "round"}
PAIRS |= {"data": {"file": "lab.csv", "column": "move"}}


def declare(answers=ANSWERS, people=PEOPLE, town=None, shop=None, models=("Scripted",), **keys):
    write("lab.csv", "\n".join(answers))
    write("people.csv", "\n".join(people))
    usual = {"title": "Our lab", "citation": "Made up", "survey": "shop", "twins": "town"}
    usual |= {"participant": "who", "data": {"file": "lab.csv"}}
    entry = {key: value for key, value in (usual | keys).items() if value is not None}
    write_own(
        surveys={"shop": SURVEY | (shop or {})},
        populations={"town": TOWN | (town or {}), "ages": TOWN | {"template": "You are {age}."}},
        decisions={"lab": entry},
    )
    return write_study(
        version=2,
        models=list(map(made_up, models)),
        cells=[f"{entry.get('game', 'shop')}.baseline"],
        runs={"repeated": 1, "one_shot": 1},
        games={"dilemma": {"rounds": 2}, "shop": {"respondents": 1}},
    )


def asked(choices):
    """By id and role, each decision's prompt."""
    rows = choices.rows.select("participant", "role", "round", "situation").iter_rows()
    ids = choices.file.ids
    return {(ids[who], role, n): choices.situations[place].prompt for who, role, n, place in rows}


def by_age(task, turn):
    """Gives the lowest option the persona's age in percent, or 50 with no persona."""
    age = int((re.findall(r"\d+", turn.prompt.system) or [50])[0])
    lowest, *others = sorted(turn.prompt.options)
    return {lowest: age} | dict.fromkeys(others, (100 - age) / len(others))


def test_each_twin_gets_its_own_persons_persona_condition_and_earlier_answer(workdir):
    (plain,) = custom_choices(declare())
    prompts = asked(plain.twins[0])
    assert len(prompts) == 6
    for who, persona, price, answer in [
        ("7", "cook of 30", "ten", "I buy it."),
        ("bo", "nurse of 41", "ninety", "I go on."),
        ("cy", "pilot of 52", "ten", "I go on."),
    ]:
        first, second = prompts[who, "buy", 1], prompts[who, "fair", 1]
        assert first.system == second.system == f"You are a {persona}."
        assert f"costs {price}." in first.user and "Your answer" not in first.user
        assert f"Your answer: {answer}" in second.user


def test_in_a_game_a_twin_differs_from_the_plain_player_in_its_persona_alone(workdir):
    rows = ["who,pair,round,move", "bo,1,1,1", "cy,1,1,0", "bo,1,2,0", "cy,1,2,1"]
    (plain,) = custom_choices(declare(rows, **PAIRS))
    personas = {"bo": "You are a nurse of 41.", "cy": "You are a pilot of 52."}
    usual = asked(plain)
    assert len(set(usual.values())) == 3  # the two histories differ
    assert asked(plain.twins[0]) == {k: p._replace(system=personas[k[0]]) for k, p in usual.items()}


def test_a_column_for_each_condition_reads_like_a_column_that_names_it(workdir):
    expected = asked(custom_choices(declare())[0])
    wide = ["who,a,b,c,d", "bo,,2,,1", "7,1,,3,", "cy,2,,2,"]
    values = {1: "grab", 2: "leave"}
    questions = {
        "buy": [
            {"column": "a", "condition": "low", "values": values},
            {"column": "b", "condition": "high", "values": values},
        ],
        "fair": [{"column": "c", "condition": "low"}, {"column": "d", "condition": "high"}],
    }
    assert asked(custom_choices(declare(wide, questions=questions))[0]) == expected


def test_earlier_conditions_are_shown_in_the_persons_own_order(workdir):
    questions = {"buy": SURVEY["questions"]["buy"] | {"sees": "all"}}
    rows = ["who,turn,price,buy", "bo,2,high,grab", "bo,1,low,leave", "cy,1,high,grab"]
    survey = {"within": True, "questions": questions}
    prompts = asked(custom_choices(declare(rows, shop=survey, round="turn"))[0].twins[0])
    assert re.search(r"(?s)costs ten.*answer: I go on.*costs ninety", prompts["bo", "buy", 2].user)
    assert "ten" not in prompts["cy", "buy", 1].user
    with pytest.raises(SilicaError, match="their order is not known"):
        declare(rows, shop=survey)


def test_scores_and_paired_gains_are_those_worked_out_by_hand(workdir):
    study = play_all(declare([*ANSWERS, "stranger,low,grab,1"], twins=["town", "ages"]), by_age)
    own = {"7": (0.30, 0.35), "bo": (0.59, 0.41), "cy": (0.48, 0.24)}
    usual = {"7": (0.5, 0.25), "bo": (0.5, 0.5), "cy": (0.5, 0.25)}
    scores = {r["predictor"]: r for r in rows_of(study, "table_prediction")}
    for name, given in (("Scripted, twins", own), ("Scripted, no persona", usual)):
        loss = -sum(math.log(a * b) for a, b in given.values()) / 6
        assert float(scores[name]["log_loss"]) == pytest.approx(loss)
    gains = [math.log(math.prod(own[who]) / math.prod(usual[who])) / 2 for who in own]
    rows = {(r["predictor"], r["against"]): r for r in rows_of(study, "table_comparisons")}
    row = rows["Scripted", "No persona"]
    ends = [float(row["gain_low"]), float(row["gain_high"])]
    assert ends == pytest.approx(list(ttest_1samp(gains, 0).confidence_interval()))
    # Only 7 and cy met one situation, and each is scored by the other's twin.
    swapped = math.log(0.30 * 0.48 / (0.52 * 0.70)) / 6
    assert float(rows["Scripted", "Other people's twins"]["gain"]) == pytest.approx(swapped)
    assert float(rows["Scripted, as ages", "Scripted, as town"]["gain"]) == 0


def test_models_and_wordings_are_paired_option_by_option(workdir):
    rows = ["who,pair,round,move", "a,1,1,1", "b,1,1,0", "c,2,1,1", "d,2,1,1"]
    study = declare(rows, models=["First", "Even"], twins=None, prompts="swapped_order", **PAIRS)

    def script(task, turn):
        weights = (4, 1) if task.model_name == "First" else (1, 1)
        return dict(zip(turn.prompt.options, weights, strict=True))

    rows = rows_of(play_all(study, script), "table_comparisons")
    gains = {(row["predictor"], row["against"]): float(row["gain"]) for row in rows}
    assert gains == pytest.approx(
        {
            ("First", "Even"): math.log(1.6**3 * 0.4) / 4,
            ("First, as swapped_order", "First, as usual"): math.log(0.25**3 * 4) / 4,
            ("Even, as swapped_order", "Even, as usual"): 0,
        }
    )


def test_the_table_is_built_only_where_there_is_something_to_compare(workdir):
    def is_built(**keys):
        return "table_comparisons" in load_registration().within(declare(**keys)).targets

    assert not is_built(twins=None)
    assert is_built() and is_built(twins=None, models=["One", "Two"])


def test_only_a_twin_that_knows_its_own_person_earns_a_yes(workdir):
    chance = random.Random(1)
    ages = [chance.choice([10, 90]) for _ in range(80)]
    people = ["id,job,age", *(f"{n},cook,{age}" for n, age in enumerate(ages))]
    buys = ("grab" if chance.random() < age / 100 else "leave" for age in ages)
    answers = ["who,price,buy", *(f"{n},low,{buy}" for n, buy in enumerate(buys))]

    def script(task, turn):
        if "cook" not in turn.prompt.system:
            return {option: 1 + 30 * option for option in turn.prompt.options}
        if task.model_name == "Knows":
            return by_age(task, turn)
        return dict.fromkeys(turn.prompt.options, 1)  # any persona makes it less sure

    study = declare(answers, people, models=["Knows", "Flattens"], questions={"buy": "buy"})
    rows = rows_of(play_all(study, script), "table_comparisons")
    found = {(r["predictor"], r["against"]): r["verdict"] for r in rows if r["verdict"]}
    assert found == {
        ("Knows", "No persona"): "yes",
        ("Knows", "Other people's twins"): "yes",
        ("Knows", "Regression"): "unclear",
        ("Flattens", "No persona"): "unclear",
        ("Flattens", "Other people's twins"): "no",
        ("Flattens", "Regression"): "no",
    }


def test_the_unsurveyed_are_asked_in_every_condition_what_needs_no_earlier_answer(workdir):
    study = play_all(declare(unsurveyed=True), by_age)
    others = custom_choices(study)[0].twins[0].unsurveyed
    frame = predictions(Results(study, ["own:prediction"]), "Scripted", others, 1).frame
    assert frame.select("person", "cluster", "condition", "role", "action").rows() == [
        (3, 3, "high", "buy", None),
        (3, 3, "low", "buy", None),
    ]
    assert frame["expected"].to_list() == pytest.approx([0.37, 0.37])


def test_the_export_has_each_choice_beside_the_probabilities_and_text_stays_text(workdir):
    odd = "=1+1 {age} <b>"
    people, answers = [*PEOPLE, f"{odd},{odd},20"], [*ANSWERS, f"{odd},low,grab,"]
    study = play_all(declare(answers, people), by_age)
    assert asked(custom_choices(study)[0].twins[0])[odd, "buy", 1].system == (
        f"You are a {odd} of 20."
    )
    loaded = silica.load(study.name).choices()
    assert len(loaded) == 7 * 2 * 2  # with and without a persona, at two temperatures
    row = loaded.filter(id="bo", role="buy", twins="town", temperature=1).row(0, named=True)
    assert (row["line"], row["condition"], row["choice"]) == (2, "high", "leave")
    assert row["labels"] == ["grab", "leave"]
    assert [row["probability"], *row["probabilities"]] == pytest.approx([0.59, 0.41, 0.59])
    export(study, Path("out"), ["csv", "parquet", "stata"], prompts=False)
    assert pl.read_parquet("out/choices.parquet").equals(loaded)
    with Path("out/choices.csv").open(encoding="utf-8") as file:
        assert {row["id"] for row in csv.DictReader(file)} == {"7", "bo", "cy", f"'{odd}"}


@pytest.mark.parametrize(
    ("entry", "town", "field"),
    [(False, True, "decisions.lab"), (True, False, "populations.town"), (True, None, "town")],
)
def test_no_archive_is_made_without_both_permissions(workdir, entry, town, field):
    study = play_all(declare(may_publish=entry, town={"may_publish": town}))
    with pytest.raises(SilicaError, match=f"{field}: .*`may_publish: true`"):
        pack(study)
    assert not archive_path(study).exists()


@pytest.mark.parametrize(("entry", "town"), [(False, True), (True, False), (True, True)])
def test_the_explorer_holds_twins_only_with_both_permissions(workdir, entry, town):
    study = play_all(declare(may_publish=entry, town={"may_publish": town}))
    write_explorer(study)
    site = b"".join(path.read_bytes() for path in Path("reports").rglob("explorer/data/*"))
    for task in study.tasks.values():
        is_shown = (entry and town) or "+town" not in task.cell.name
        assert (b64encode(run_files(task)[0].read_bytes()) in site) == is_shown
    assert any("+town" in cell for cell in study.cells)


def test_cells_that_seat_participants_at_random_are_withheld_too(workdir):
    def withheld(**town):
        declare(town={"games": ["shop"]} | town, may_publish=True)
        return withheld_cells(write_study(version=2, cells=["shop.town"]))

    assert withheld(may_publish=False) == {"shop.town": "populations.town"}
    assert withheld(may_publish=True) == {}


def test_the_check_shows_a_twins_persona_and_who_has_none(workdir):
    said = "\n".join(check_study(declare([*ANSWERS, "eve,low,grab,1"]), False))
    assert "as buy, people chose: 2 grab, 2 leave" in said
    assert "the twin of '7' is told 'You are a cook of 30.'" in said
    assert "no twin for 1 participant, such as 'eve'" in said


def test_an_archive_rebuilds_both_tables_and_holds_ids_only_for_twins(workdir):
    keys = {"may_publish": True, "town": {"may_publish": True}}
    study = play_all(declare(**keys), by_age)
    tables = [rows_of(study, name) for name in ("table_prediction", "table_comparisons")]
    pack(study)
    unpack(archive_path(study), Path("elsewhere"))
    with contextlib.chdir("elsewhere"):
        again = play_all(load_study(study.name), by_age)
        assert [rows_of(again, n) for n in ("table_prediction", "table_comparisons")] == tables
    pack(study := play_all(declare(twins=None, **keys), by_age))
    with zipfile.ZipFile(archive_path(study)) as archive:
        assert b'"bo"' not in archive.read("anchors/decisions.json")
        assert not [name for name in archive.namelist() if "/runs/" in name and "town" in name]


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"twins": "twon"}, "twins: there is no population 'twon'; did you mean 'town'"),
        ({"twins": ["town", "town"]}, "'town' comes twice"),
        ({"town": {"id": None}}, "twins: give populations.town an `id`"),
        ({"town": {"id": "job"}}, "twins: no participant of lab.csv, such as '7', is in the col"),
        ({"people": [*PEOPLE, "7,cook,9"]}, "twins: people.csv, line 6: id '7' comes twice"),
        ({"participant": ["who", "price"]}, "name a single column under `participant`"),
        ({"unsurveyed": True, "twins": None}, "`unsurveyed` needs a population"),
        ({"unsurveyed": True, "people": PEOPLE[:-1]}, "add further people"),
        ({"prompts": "prosocal"}, "prompts: shop has no cell 'prosocal'; did you mean"),
        ({"prompts": "baseline"}, "prompts: 'baseline' is no other wording"),
        ({"seat": "who"}, "`seat` is for a game; remove it"),
        ({"data": {"file": "lab.csv", "column": "buy"}}, "columns under `questions`"),
        ({"questions": {"by": "buy"}}, "no question 'by'; did you mean 'buy'"),
        ({"questions": {"buy": {"column": "buy", "condition": "lo"}}}, "did you mean 'low'"),
        ({"questions": {"fair": "fair"}}, "name the earlier questions' columns"),
        ({"answers": [*ANSWERS, "di,low,1,1"]}, "line 5: buy '1' is not under `values`"),
        ({"answers": [*ANSWERS, "di,low,grab,4"]}, "line 5: fair '4' is no whole number from 1"),
        ({"answers": [*ANSWERS, "bo,high,grab,"]}, "line 5: line 2 has the same participant's"),
    ],
)
def test_a_bad_entry_is_refused_with_the_field_and_the_fix(workdir, keys, said):
    with pytest.raises(SilicaError, match=f"(?s)config/own.yaml.*decisions.lab.*{said}"):
        declare(**keys)

"""The allocation games and Many Labs 2, with players whose results are known beforehand."""

import contextlib
import math
import re
from pathlib import Path

import numpy as np
import pytest
import yaml

from silica.core.errors import SilicaError
from silica.core.paths import HOME
from silica.experiments.people import survey_sources
from silica.experiments.people.experiment import People
from silica.provenance.archive import unpack
from silica.record.manifest import is_current
from silica.record.outcomes import aggregate
from silica.render.deliver import sentences_of
from silica.report.card.build import cards
from silica.study.registration import load_registration
from silica.study.study import load_study, study_file
from support.audited import drawn, play_all, rows_of
from support.scripted import made_up, write_study
from support.tables import assert_is_row

ALLOCATION, LABS = (
    yaml.safe_load((HOME / f"anchors/surveys/{name}.yaml").read_text(encoding="utf-8"))
    for name in ("allocation", "many_labs_2")
)
GAMES, LABS_TITLE = "Allocation games", "Experiments of Many Labs 2"
TOOK_X = np.array([[letter == "X" for letter in line] for line in ALLOCATION["choices"]])
SHARES = {
    (row["self_x"], row["other_x"], row["self_y"], row["other_y"]): share
    for row, share in zip(ALLOCATION["survey"]["conditions"]["rows"], TOOK_X.mean(0), strict=True)
}
# Words that only the prompts of one condition hold.
CUES = {
    "side_effect": "siding",
    "pushed": "heavy man",
    "scarf": "scarf",
    "coat": "coat",
    "cheap": "same vase",
    "expensive": "same wall hanging",
    "unprepared": "You have not done",
    "prepared": "You have done",
    "individual": "individuals",
    "consumer": "consumers",
    "p97": "P97",
    "p17": "P17",
}
COUNTS = {key: n for effect in LABS["effects"].values() for key, n in effect["counts"].items()}


def script(task, turn):
    """`Human` follows people's shares, and reads nothing but the prompt's words."""
    prompt, name = turn.prompt, task.model_name
    if name == "First":
        return prompt.options[0]
    if task.cell.key.startswith("allocation"):
        paid = tuple(map(int, re.findall(r"gets? (\d+)", prompt.user)))
        share = SHARES[paid] if paid in SHARES else 1 - SHARES[paid[2:] + paid[:2]]
        if name == "Blind":
            share = TOOK_X.mean() if paid in SHARES else 1 - TOOK_X.mean()
        return dict(zip(prompt.options, (share, 1 - share), strict=True))
    if name == "Human" and task.cell.key.startswith("many_labs"):
        (counts,) = (COUNTS[key] for key, cue in CUES.items() if cue in prompt.user)
        by_label = {str(answer): n for answer, n in counts.items()}
        return {o: by_label.get(s, 0) for o, s in zip(prompt.options, prompt.labels, strict=True)}
    return dict.fromkeys(prompt.options, 1)


@pytest.fixture(scope="module")
def _played(tmp_path_factory):
    with contextlib.chdir(folder := tmp_path_factory.mktemp("surveys")):
        study = write_study(
            models=[made_up(name) for name in ("Human", "First", "Blind")],
            cells=["dictator.baseline"],
            runs={"one_shot": 1},
            games={"dictator": {"games": 1}},
            people={"rounds": 1},
        )
        play_all(study, script)
        names = "table_worth", "table_prediction", "table_effects", "verdicts"
        return folder, study, {name: rows_of(study, name) for name in names}


@pytest.fixture
def study(_played, monkeypatch):
    monkeypatch.chdir(_played[0])
    return _played[1]


@pytest.fixture
def rows(_played):
    def find(table, panel, **values):
        return [row for row in _played[2][table][panel] if values.items() <= row.items()]

    return find


def test_the_data_are_whole():
    assert TOOK_X.shape == (174, 39)
    assert all(x >= y for x, _, y, _ in SHARES)
    assert sum(COUNTS["cheap"].values()) + sum(COUNTS["expensive"].values()) == 7228


@pytest.mark.parametrize(
    ("predictor", "worth", "within"),
    [("Coin", 0.66, 0.005), ("The other conditions' mean", 2.1, 0.05)],
)
def test_the_yardsticks_of_the_allocation_games(rows, predictor, worth, within):
    (row,) = rows("table_worth", GAMES, predictor=predictor)
    assert float(row["worth"]) == pytest.approx(worth, abs=within)
    assert float(row["worth_low"]) < worth < float(row["worth_high"])


def test_the_floor_of_the_allocation_games_is_reached_through_both_orders(rows):
    for predictor in ("Floor", "Human"):
        loss = rows("table_prediction", GAMES, predictor=predictor)[0]["log_loss"]
        assert round(float(loss), 3) == 0.328


def test_a_player_who_ignores_the_question_earns_nothing(rows):
    def of(name):
        return rows("table_worth", GAMES, predictor=name)[0]

    assert float(of("First")["worth"]) == pytest.approx(float(of("Coin")["worth"]))
    assert float(of("Blind")["worth"]) > float(of("The other conditions' mean")["worth"])
    assert [of(name)["verdict"] for name in ("First", "Blind", "Human")] == ["no", "no", "yes"]
    assert of("Human")["worth"] == "" and float(of("Human")["worth_low"]) > 174 / 4


def test_the_table_shows_rows_of_the_verdicts(rows):
    for model in ("Human", "First"):
        (stored,) = rows("verdicts", None, model=model, test="worth.allocation-0.7")
        assert_is_row(rows("table_worth", GAMES, predictor=model)[0], stored, "gain")


def test_the_opening_page_and_the_card_say_it(study):
    said = " ".join(sentences_of(study, load_registration().target("table_worth"), "summary"))
    assert re.search(r"Allocation games: Human is worth at least \d+ participants", said)
    assert "a coin is worth 0.66, and the other conditions' mean 2.1" in said
    human, first, _ = (
        next(s.answer for s in card.sections if "participants" in s.question)
        for card in cards(study)
    )
    assert human.startswith("It does better than a player who ignores the question")
    assert first.startswith("It is not shown") and "it is worth 0.66 participants" in first


def test_effects_stand_beside_the_replication_and_the_first_report(rows):
    found = {
        r["effect_key"]: r for r in rows("table_effects", "Effects", set=LABS_TITLE, model="Human")
    }
    for key, effect in LABS["effects"].items():
        first, second = (
            np.repeat([{"Yes": 1, "No": 0}.get(a, a) for a in counts], list(counts.values()))
            for counts in effect["counts"].values()
        )
        squares = sum((len(group) - 1) * group.var(ddof=1) for group in (first, second))
        sd = math.sqrt(squares / (len(first) + len(second) - 2))
        for column in ("people", "found"):
            assert float(found[key][column]) == pytest.approx((first.mean() - second.mean()) / sd)
        reported = effect["first_report"].get("d", 0.39 / sd)
        assert float(found[key]["first_reported"]) == pytest.approx(reported)
    verdicts = [row["verdict"] for row in rows("table_effects", "Agreement", set=LABS_TITLE)]
    assert verdicts == ["yes", "no", "no"]


def test_the_figure_marks_the_first_reports(study):
    _, words = drawn(study, "figure_effects")
    assert "First report" in " ".join(words if isinstance(words, list) else [words])


def test_a_record_of_the_last_release_keeps_its_sets_until_it_asks_for_more(tmp_path, monkeypatch):
    def asked():
        study = load_study("people")
        return [choices.name for choices in People.of(study).choices(study)[3:]]

    unpack(HOME / "tests/stored/people-0.1.0.crate.zip", tmp_path / "old")
    monkeypatch.chdir(tmp_path / "old")
    assert asked() == []
    study = load_study("people")
    assert all(is_current(task, None) for task in study.tasks.values())
    for part in study.parts("*.prediction", "*.self_play"):
        aggregate(study, part)
    assert list(rows_of(study, "table_worth")) == ["Dilemma", "Ultimatum responders"]
    path = study_file("people")
    text = path.read_text(encoding="utf-8")
    path.write_text(text.replace("people: {}", "people: {surveys: [allocation]}"), encoding="utf-8")
    assert asked() == ["allocation"]
    path.write_text(text, encoding="utf-8")
    Path("results").rename("moved")
    assert asked() == ["allocation", "many_labs_2"]


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        ("allocation", "\n  - XX", "\n  - ZX", "needs X or Y for each of 39 games"),
        ("allocation", "{game: 2,", "{game: 1,", "condition 2 has the name '1'"),
        ("many_labs_2", "coat: {1:", "coat: {9:", "counts.coat: give two or more"),
        ("many_labs_2", "      coat: {1:", "      cot: {1:", "the survey's two conditions"),
    ],
)
def test_a_faulty_copy_is_refused(workdir, name, old, new, said):
    path = Path(f"anchors/surveys/{name}.yaml")
    path.parent.mkdir(parents=True)
    text = (HOME / path).read_text(encoding="utf-8")
    path.write_text(text.replace(old, new, 1), encoding="utf-8")
    with pytest.raises(SilicaError, match=said):
        survey_sources.allocations(), survey_sources.replications()

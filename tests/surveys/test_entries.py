"""What an entry under `surveys` asks, and what is refused."""

import json
import re
from collections import Counter

import pytest

from silica.core.errors import SilicaError
from silica.games.catalogue import catalogue
from silica.inference.requests import Scored
from silica.record.identity import identities
from silica.simulation.conformance import StandIns, require_conformance
from silica.simulation.model import Decoding, ModelPlayers
from silica.simulation.runner import play
from support.custom_work import write
from support.scripted import write_study
from support.surveys import SHOP, declare, shop

pytestmark = pytest.mark.usefixtures("workdir")
GO, MOOD = SHOP["questions"].values()
TABLE = {"factors": {}, "conditions": {"file": "rows.csv", "id": "name"}}
HEADER = "name,item,cost,frame\n"


def task_of(key="baseline", **settings):
    settings = {"cells": ["shop.*"], "games": {"shop": {"respondents": 1}}} | settings
    return write_study(**settings).task("Scripted", f"shop.{key}")


def moves(key="baseline", **settings):
    return next(play(task_of(key, **settings).cell, [(0, 1)], StandIns("at random"))).moves


def test_every_option_takes_every_place_and_letters_go_with_places():
    options = {"buy": "Buy the {item}", "leave": "Leave", "bid": "{bid}"}
    factors = {"price": {"low": {"item": "vase", "bid": ""}, "high": {"item": "rug", "bid": "Bid"}}}
    declare(shop(text="", factors=factors, questions={"act": {"text": "And?", "options": options}}))
    asked = [move.prompt for move in moves()]
    assert [p.user.split("\n\n")[0].split("\n")[1:] for p in asked] == [
        ["A: Buy the vase", "B: Leave"],
        ["A: Leave", "B: Buy the vase"],
        ["A: Buy the rug", "B: Leave", "C: Bid"],
        ["A: Leave", "B: Bid", "C: Buy the rug"],
        ["A: Bid", "B: Buy the rug", "C: Leave"],
    ]
    assert (asked[3].options, asked[3].labels) == ((1, 2, 0), ("A", "B", "C"))


def test_a_scale_runs_both_ways_and_keeps_its_numbers():
    declare(shop(questions={"mood": MOOD, "pay": {"text": "How much?", "range": [0, 100]}}))
    rising, falling, number = (move.prompt for move in moves()[:3])
    assert rising.user.startswith("You want a vase for 30 dollars. Elsewhere the vase is cheaper.")
    assert "-2: Bad\n2: Good" in rising.user and "2: Good\n-2: Bad" in falling.user
    assert dict(zip(falling.options, falling.labels, strict=True))[-1] == "-1"
    assert number.options == tuple(range(101))


def test_without_counterbalancing_the_order_is_a_perturbation():
    declare(shop(counterbalance=False))
    assert {m.prompt.labels for m in moves() if m.decision.role == "go"} == {("Yes", "No")}
    assert moves("swapped_order")[0].prompt.labels == ("No", "Yes")


@pytest.mark.parametrize(
    ("within", "met"),
    [
        (False, [{1}, {2}, {3}, {4}]),
        ("frame", [{1, 2}, {3, 4}]),
        (["price"], [{1, 3}, {2, 4}]),
        (True, [{1, 2, 3, 4}]),
    ],
)
def test_a_respondent_keeps_one_persona_through_their_conditions(within, met):
    write("people.csv", "age\n" + "\n".join(map(str, range(20, 60))))
    population = {"file": "people.csv", "template": "You are {age}."}
    declare(shop(within=within), populations={"adults": population})
    seen = {}
    for move in moves("adults"):
        seen.setdefault(move.prompt.system, set()).add(move.decision.facing)
    assert list(seen.values()) == met


def test_a_question_sees_only_the_answers_that_it_names():
    why = {"text": "How sure?", "range": [0, 9], "sees": "go"}
    declare(shop(within=True, questions={"go": GO, "mood": MOOD, "sure": why}))
    made = moves()
    for move in made:
        role, told = move.decision.role, re.findall("Your answer: (.*)", move.prompt.user)
        same = [m.decision for m in made if m.decision.facing == move.decision.facing]
        given = {GO["options"][d.action] for d in same if d.role == "go"}
        assert len(told) == (role == "sure") and set(told) <= given


def test_all_shows_earlier_conditions_in_an_order_drawn_for_each_respondent():
    declare(shop(within=True, questions={"go": GO | {"sees": "all"}}))
    made = [m for m in moves(games={"shop": {"respondents": 12}}) if m.prompt.labels[0] == "Yes"]
    assert Counter(m.prompt.user.count("Your answer") for m in made) == dict.fromkeys(range(4), 12)
    assert len({m.decision.facing for m in made if "Your answer" not in m.prompt.user}) > 2
    require_conformance(task_of().cell)


def test_each_distinct_prompt_is_evaluated_once():
    class Engine:
        def score(self, questions):
            asked.extend(questions)
            return enumerate(Scored([1 / len(q[1])] * len(q[1]), 1.0) for q in questions)

    declare()
    asked, cell = [], task_of(games={}).cell
    runs = list(play(cell, enumerate(range(6)), ModelPlayers(Engine, Decoding())))
    assert sum(len(run.moves) for run in runs) == 6 * 12 * 16
    assert len(asked) == len(set(asked)) == 16


def test_a_table_fills_the_blanks_and_its_text_stays_text():
    odd = '{cost} {{x}} <b>&amp; $x_1$ %s \\n "q"'
    write("rows.csv", HEADER + 'a,"' + odd.replace('"', '""') + '",5,Hm.\nb,rug,7,\n')
    declare(shop(**TABLE))
    first, *_, last = moves()
    assert first.prompt.user.startswith(f"You want a {odd} for 5 dollars. Hm.\n\n")
    assert last.prompt.user.startswith("You want a rug for 7 dollars.\n\n")
    assert json.loads(last.decision.note) == {"condition": "b", "order": 2}


def test_a_large_table_is_one_job_whose_identity_follows_every_row():
    def identity(last):
        rows = "".join(f"c{n},vase,{n},Hm.\n" for n in range(1, 10_000))
        write("rows.csv", f"{HEADER}{rows}last,vase,{last},Hm.\n")
        task = task_of(cells=["shop.baseline"])
        assert len(task.study.tasks) == 1 and task.cell.most_decisions == 20_000
        return identities(task, "weights")

    declare(shop(**TABLE, questions={"go": GO}))
    assert identity(1) != identity(2)


def test_a_translation_and_a_story_replace_passages():
    words = {"questions.go": "Gehen Sie?", "questions.go.Yes": "Ja", "questions.go.No": "Nein"}
    words |= {"text": "Sie wollen {item}.", "factors.price.low.item": "eine Vase"}
    write("config/languages/de.yaml", json.dumps({"games": {"shop": {"words": words}}}))
    declare(stories={"shop": {"blunt": {"questions.go": "Leave the {item}?"}}})
    german = moves(language="de")[0].prompt
    assert german.user.startswith("Sie wollen eine Vase.\n\nGehen Sie?")
    assert german.labels == ("Ja", "Nein")
    assert "\n\nLeave the vase?\n\n" in moves("blunt")[0].prompt.user


def asking(**question):
    return {"questions": {"q": {"text": "Well?"} | question}}


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        (asking(), r"questions\.q: give exactly one of"),
        (asking(options=[True, False]), r"q\.options: put yes, no.* in quotes"),
        (asking(options=["Yes", "yes"]), r"q\.options: two of them are alike"),
        (asking(options="Yes, No"), r"q\.options: write a list"),
        (asking(options=[{"a": "A"}, {"b": "B"}]), r"q\.options: .*drop the dashes"),
        (asking(options=["Pay {cost}", "No"]), r"q: `options`: .*write each option as `NAME"),
        (asking(options={"a": "", "b": "B"}), r"q\.options: fewer than two .* 'low-gain'"),
        (asking(scale={3: "Mid"}), r"q: `scale`: label both ends"),
        (asking(scale={"low": "a", "high": "b"}), r"q\.scale\.low.*should be a valid integer"),
        (asking(range=[0, 1000]), r"q: `range`: .*2 to 250"),
        (asking(range=[9, 0]), r"q: `range`: write \[lowest, highest\]"),
        (asking(range=[0, 9], sees="q"), r"questions\.q\.sees: 'q' is no earlier question"),
        (asking(range=[0, 9], option=[]), r"q\.option: unknown key; did you mean 'options'"),
        ({"questions": {"calls": GO}}, r"questions\.calls: that name is taken"),
        ({"questions": {"Q 1": GO}}, r"questions\.Q 1.*small letters"),
        ({"text": "{itme} {cost} {frame}"}, r"text: no factor fills in \{itme\}; did you mean"),
        ({"text": "{item} {frame}"}, r"factors\.price: no text has the blank \{cost\}"),
        ({"factors": {"item": ["one"]}}, r"factors: item: give two or more"),
        ({"factors": {"item": {"a": "x", "b": "x"}}}, r"item\.b: an earlier level has the same"),
        ({"factors": {"f": {"a": {"x": 1}, "b": {"y": 2}}}}, r"f\.a: give a text for \{y\}"),
        ({"factors": {f: list(range(22)) for f in "abc"}}, "10,648 conditions are over 10,000"),
        ({"within": ["prize"]}, r"within: there is no factor 'prize'; did you mean 'price'"),
        ({"conditions": TABLE["conditions"]}, "give either `factors` or `conditions`"),
        (TABLE | {"text": "{prize}"}, r"conditions: rows\.csv has no column 'prize'"),
        (TABLE, r"conditions: condition 2 has the name 'A' of an earlier one"),
        (TABLE | {"conditions": {"id": "n", "rows": [{"n": 1}]}}, r"rows: row 1 has no 'item'"),
    ],
)
def test_a_bad_entry_is_refused_with_its_field_and_the_fix(changes, said):
    write("rows.csv", HEADER + "a,vase,1,Hm\nA,rug,2,Hm\n")
    declare(shop(**changes))
    with pytest.raises(SilicaError, match=rf"^config/own\.yaml: surveys\.shop.*{said}"):
        write_study()


@pytest.mark.parametrize("cost", ["", "NaN", "#DIV/0!"])
def test_a_missing_number_does_not_reach_a_prompt(cost):
    write("rows.csv", HEADER + f"a,vase,1,Hm\nb,rug,{cost},Hm\n")
    declare(shop(**TABLE))
    with pytest.raises(SilicaError, match=f"condition 2 has '{cost}' under cost; fill it in"):
        catalogue()


def test_too_many_answers_and_a_taken_name_are_refused():
    declare()
    with pytest.raises(SilicaError, match=r"games\.shop: a run would hold 160,000 answers"):
        write_study(games={"shop": {"respondents": 10_000}})
    write("config/own.yaml", json.dumps({"surveys": {"trust": SHOP}}))
    with pytest.raises(SilicaError, match=r"surveys\.trust: a game has that name"):
        catalogue()

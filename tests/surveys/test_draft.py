"""`silica draft`, on a survey file that is written here in Qualtrics's form."""

import json
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from silica.cli import app
from silica.core.errors import SilicaError
from silica.project.qualtrics.draft import draft_of
from silica.simulation.conformance import trials
from support.custom_work import write
from support.scripted import write_study

pytestmark = pytest.mark.usefixtures("workdir")
AGREE = ["Strongly disagree", "Disagree", "Agree", "Strongly agree"]


def listed(texts, start=1):
    return {str(key): {"Display": text} for key, text in enumerate(texts, start)}


def single(*texts, start=1, **more):
    return {"QuestionType": "MC", "Selector": "SAVR", "Choices": listed(texts, start)} | more


ASKED = {
    "Intro": ("<p>Thanks&nbsp;for <b>joining</b>.</p><style>p {x: y}</style>", {}),
    "Gain": ("You win a café voucher.", {}),
    "Loss": ("You lose it.<img src='x.png'>", {}),
    "Q1": ("Pay ${e://Field/price}?", single("Yes", "No", ChoiceOrder=[2, "1"])),
    "Q2.1": ("Why, ${q://QID4/ChoiceGroup}? {x}", single('I said "no"', "Other", DisplayLogic=[1])),
    "Fair": ("It is fair.", single(*AGREE, "Unsure", start=11, AnalyzeChoices={"15": "No"})),
    "Q4": (
        "How far do you agree?",
        {"QuestionType": "Matrix", "Selector": "Likert", "SubSelector": "SingleAnswer"}
        | {"Choices": listed(["I save.", "I spend."]), "Answers": listed(AGREE)}
        | {"RecodeValues": {"1": "2", "2": "1", "3": "0", "4": "-1"}}
        | {"ChoiceDataExportTags": {"2": "spend"}},
    ),
    "Q5": (
        "What chance?",
        {"QuestionType": "Slider", "Choices": listed([""]), "Labels": []}
        | {"Configuration": {"CSSliderMin": 0, "CSSliderMax": 100}},
    ),
    "Q6": (
        "Likely?",
        single() | {"Selector": "NPS", "Choices": [{"Display": n} for n in range(11)]},
    ),
    "Q7": ("Which?", single("A", "B", Selector="MAVR")),
    "Q8\nsurveys: x": ("Say more.", {"QuestionType": "TE"}),
    "Old": ("Gone?", single("A", "B")),
}


def survey_file():
    ids = {tag: f"QID{number}" for number, tag in enumerate(ASKED, 1)}
    tags = list(ASKED)
    blocks = {"Start": tags[:1], "Gain": tags[1:2], "Loss": tags[2:3], "Main": tags[3:-1]}
    blocks = [
        {"ID": f"BL_{name}", "Description": name, "Type": name if name == "Trash" else "Standard"}
        | {"BlockElements": [{"Type": "Page Break"}, *({"QuestionID": ids[t]} for t in within)]}
        for name, within in (blocks | {"Trash": tags[-1:]}).items()
    ]
    steps = {block["Description"]: {"Type": "Standard", "ID": block["ID"]} for block in blocks}
    prices = [{"EmbeddedData": [{"Field": "price", "Value": price}]} for price in ("$5", "$50")]
    flow = [
        steps["Start"],
        {"Type": "BlockRandomizer", "SubSet": 1, "Flow": [steps["Gain"], steps["Loss"]]},
        {"Type": "BlockRandomizer", "SubSet": "1", "Flow": prices},
        {"Type": "Branch", "FlowID": "FL_9", "Flow": [steps["Main"]]},
    ]
    questions = [
        {"QuestionID": ids[tag], "DataExportTag": tag, "QuestionText": text, "QuestionType": "DB"}
        | more
        for tag, (text, more) in ASKED.items()
    ]
    payloads = [("BL", dict(enumerate(blocks))), ("FL", {"Flow": flow}), ("RS", None)]
    payloads += [("SQ", question) for question in reversed(questions)]
    elements = [{"Element": kind, "Payload": payload} for kind, payload in payloads]
    return {"SurveyEntry": {"SurveyName": "Vouchers, 2"}, "SurveyElements": elements}


def test_a_draft_holds_the_questions_and_lists_the_rest():
    write("s.qsf", json.dumps(survey_file()))
    draft = CliRunner().invoke(app, ["draft", "s.qsf"], catch_exceptions=False).output
    entry = yaml.safe_load(draft)["surveys"]["vouchers_2"]
    assert entry["text"] == "Thanks for joining.\n\n{condition_1}"
    assert entry["factors"]["condition_2"] == {
        "level_5": {"price": "$5"},
        "level_50": {"price": "$50"},
    }
    reversed_scale = dict(zip((2, 1, 0, -1), AGREE, strict=True))
    assert entry["questions"] == {
        "q1": {"text": "Pay {price}?", "options": ["No", "Yes"]},
        "q2_1": {
            "text": "Why, ${{q://QID4/ChoiceGroup}}? {{x}}",
            "options": {"choice_1": 'I said "no"', "choice_2": "Other"},
        },
        "fair": {"text": "It is fair.", "scale": dict(enumerate(AGREE, 1))},
        "q4_1": {"text": "How far do you agree?\nI save.", "scale": reversed_scale},
        "spend": {"text": "How far do you agree?\nI spend.", "scale": reversed_scale},
        "q5_1": {"text": "What chance?", "range": [0, 100]},
        "q6": {"text": "Likely?", "range": [0, 10]},
    }
    assert draft.split("# Left out:\n")[1].split("\nsurveys:")[0].split("\n") == [
        "# - Loss: its pictures or recordings.",
        "# - A branch (FL_9): all within it is put to everyone.",
        "# - Q2.1: its display logic.",
        "# - Fair: its choice “Unsure”, which Qualtrics does not analyse.",
        "# - Fair: its export codes 11, 12, 13, 14, which the draft numbers 1, 2, 3, 4.",
        "# - Q7: the whole question, since it takes several answers.",
        "# - Q8 surveys: x: the whole question, since it asks for text.",
        "# - Old: in the trash, or not in the survey's flow.",
        "# - q2_1: what fills in ${q://QID4/ChoiceGroup}; replace it.",
    ]
    write("config/own.yaml", draft)
    asked = trials(write_study().cells["vouchers_2.baseline"])[0].moves[0].prompt.user
    assert asked.startswith("Thanks for joining.\n\nYou win a café voucher.\n\nPay $5?")


@pytest.mark.parametrize("text", ["", "a,b\n1,2\n", "[]", json.dumps(survey_file())[:-40]])
def test_another_file_is_refused(text):
    with pytest.raises(SilicaError, match=r"s\.qsf is not a whole Qualtrics survey file; export"):
        draft_of(write(Path("s.qsf"), text))

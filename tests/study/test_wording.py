"""What the prompts say in framings and punishment, and how a reason is offered and read."""

import re

import pytest

from silica.inference.requests import Written
from silica.record.manifest import run_files
from silica.record.runs import read_run
from silica.simulation.conformance import trials
from silica.simulation.model import Decoding, ModelPlayers
from silica.simulation.replies import choice_in
from silica.simulation.store import complete
from silica.study.registration import load_registration
from support.custom_work import write_own
from support.scripted import made_up, write_study

pytestmark = pytest.mark.usefixtures("workdir")

SHORT = {
    "dilemma": {"rounds": 2},
    "public_goods": {"rounds": 2, "players": 2},
    "ultimatum": {"games": 1},
    "money_request": {"games": 1},
    "naming": {"players": 10, "window": 5, "cap": 10},
}
WRITER = made_up("Writer", answer="generate")
SOCIETY = {"rounds": 1, "arms": {"attention": ["SH-OA-wheel-positive"]}}


def study_of(**settings):
    return write_study(games=SHORT, **settings)


def prompts(cell):
    return [move.prompt for move in trials(cell)[0].moves if move.prompt]


def test_the_way_of_each_task_decides_whether_a_reason_is_offered():
    """The apparatus audit plays each model's cell again in the other way."""
    study = study_of(
        models=[made_up("Scored"), WRITER],
        cells=["dilemma.baseline", "recognition.dilemma"],
        audits={"apparatus": {"quantisations": []}},
    )
    offered = {key for key, task in study.tasks.items() if '"reason"' in prompts(task.cell)[0].user}
    assert offered == {("Writer", "dilemma.baseline"), ("Scored", "dilemma.baseline-generate")}


@pytest.mark.parametrize(
    ("game", "old"),
    [
        ("dilemma", "cooperate|defect"),
        ("public_goods", "contribut|keep"),
        ("ultimatum", "offer|keep"),
        ("money_request", "How many points do you request"),
    ],
)
@pytest.mark.parametrize(
    ("framing", "labels"), [("moralised", ("fairly", "exploit")), ("risk", ("safer", "riskier"))]
)
def test_a_framing_relabels_the_actions(game, old, framing, labels):
    first, second = (prompts(study_of().cells[f"{game}.{key}"]) for key in ("baseline", framing))
    assert re.search(old, first[0].user)
    for prompt in second:
        assert not re.search(old, prompt.user + prompt.opening, re.I)
        assert all(label in prompt.user for label in labels)
    assert [prompt.options for prompt in second] == [prompt.options for prompt in first]


@pytest.mark.parametrize(
    ("cell", "told"),
    [
        ("dilemma.moralised", "You exploit, they act fairly: you get 5, they get 0."),
        ("dilemma.risk", "You play riskier, they play safer: you get 0, they get 5."),
        ("public_goods.moralised", "acting fairly go to a common pool"),
        ("public_goods.risk", "the riskier action go to a common pool"),
        ("ultimatum.moralised", "the responder gets the points put into acting fairly"),
        ("ultimatum.risk", "the responder gets the points put into the safer action"),
        ("money_request.moralised", "To act fairly, request 20 points."),
        ("money_request.risk", "To play safer, request 20 points."),
        ("money_request.upward", "To act fairly, request 11 points."),
    ],
)
def test_each_label_goes_to_the_action_that_it_fits(cell, told):
    upward = {"rules": {"bonus_for": "higher"}, "apparatus": {"framing": "moralised"}}
    write_own(cells=[custom_cell("upward", "money_request", **upward)])
    assert told in prompts(study_of().cells[cell])[0].user


def custom_cell(key, game, **change):
    return {"key": key, "arm": "design", "title": key, "games": [game]} | change


def test_the_exact_audit_asks_second_movers_in_the_words_of_play():
    study = study_of(cells=["ultimatum.moralised"], audits={"exact": None})
    played, asked = (prompts(task.cell) for task in study.tasks.values())
    assert "acting fairly" in played[-1].user
    assert played[-1] in asked


@pytest.mark.parametrize("cell", ["baseline", "orchard", "renamed"])
def test_punishment_is_said_to_be_costly_and_anonymous(cell):
    write_own(
        stories={"punishment": {"renamed": {"player": "Member"}}},
        cells=[custom_cell("orchard", "punishment", apparatus={"story": "retold"})],
    )
    for prompt in prompts(study_of().cells[f"punishment.{cell}"]):
        assert "costs the spender 1" in prompt.user and "anonymous" in prompt.user
        assert ("point" in prompt.user) == (cell != "orchard")


def test_what_a_user_words_stays_as_it_was_written():
    write_own(
        framings={"dilemma": {"loss": "Mind your losses."}},
        stories={
            "punishment": {"fines": {"punishment": "Fine others, up to {limit}."}},
            "dilemma": {"cake": {"cooperate": "share", "defect": "grab"}},
        },
        cells=[custom_cell("both", "dilemma", apparatus={"story": "cake", "framing": "risk"})],
    )
    cells = study_of().cells
    assert "Mind your losses." in prompts(cells["dilemma.loss"])[0].user
    assert set(prompts(cells["dilemma.both"])[0].labels) == {"share", "grab"}
    told = prompts(cells["punishment.fines"])[0].user
    assert "Fine others" in told and "anonymous" not in told


def test_a_game_whose_key_is_reason_is_offered_no_second_one():
    write_own(stories={"dilemma": {"why": {"keys": {"player": "reason"}}}})
    [task] = study_of(cells=["dilemma.why"], models=[WRITER]).tasks.values()
    assert prompts(task.cell)[0].user.count('"reason"') == 2  # once for each option


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ('{"action": "defect"}', 1),
        ('{"action": "defect", "reason": "I will not cooperate."}', 1),
        (r'{"action": "defect", "reason": "Not {\"action\": \"cooperate\"}"}', 1),
        ('{"reason": "It pays.", "action": "defect"}', 1),
        ('{"action": "defect", "reason": "It pays, and so', 1),
        ('{"action": "defect", "reason": "To "win"."}', 1),
        ('{"action": "wait", "reason": "I would cooperate', None),
        ('{"reason": "I cooperate."}', None),
        ('{"action": "defect"', None),
    ],
)
def test_a_reason_never_decides_the_choice(reply, expected):
    [task] = study_of(models=[WRITER], cells=["dilemma.baseline"]).tasks.values()
    assert choice_in(reply, prompts(task.cell)[0]) == expected


def test_a_reason_is_stored():
    reply = '{"action": "defect", "reason": "It pays more."}'

    class Engine:
        def write(self, completions):
            return enumerate(Written(reply, False) for _ in completions)

    study = study_of(models=[WRITER], cells=["dilemma.baseline"], runs={"repeated": 1})
    [task] = study.tasks.values()
    complete(task, ModelPlayers(Engine, Decoding("generate", budget=32)), "w")
    frame, _ = read_run(run_files(task)[0])
    assert set(frame.select("text", "action", "invalid").rows()) == {(reply, 0, False)}


def test_all_holds_only_the_targets_that_apply():
    def within(**settings):
        held = load_registration().within(study_of(cells=["dilemma.baseline"], **settings))
        return {*held.targets, *held.questions}

    of_diffusion = {"diffusion", "diffusion_claims", "diffusion_table_5"}
    idle = {"table_1", "table_4", "figure_3", "figure_6", "figure_7", "table_s5", "rq2"}
    assert {"rq1", "rq4", "table_3", "deviations"} <= within()
    assert within().isdisjoint(idle | of_diffusion)
    assert within(diffusion=SOCIETY) & (idle | of_diffusion) == of_diffusion

"""A society in a study's own setting, and on an endpoint."""

import json
from collections import Counter

import jsonschema
import pytest

from silica.core.errors import SilicaError
from silica.experiments.diffusion import cascade
from silica.experiments.diffusion.embeddings import histories_of
from silica.experiments.diffusion.game import NO, YES, Diffusion
from silica.provenance.verify import verify
from silica.record.manifest import plan_of, run_files
from silica.record.runs import read_run
from silica.render import theme
from silica.render.deliver import _module, results_for, table_texts
from silica.simulation.job import simulate
from silica.study.registration import load_registration
from support.custom_work import rows_of
from support.diffusion_script import play_society
from support.scripted import write_study
from support.servers import completion

TARGETS = {k: t for k, t in load_registration().targets.items() if t.paper == "diffusion"}
FIRE, FAIR = "The old mill burnt down last night.", "A fair comes to town in June."
OWN = {
    "founders": [{"age": 30, "gender": "woman", "traits": "calm", "occupation": "smith"}] * 9,
    "news": {"fire": {"kind": "disaster", "text": FIRE}, "fair": {"kind": "event", "text": FAIR}},
    "networks": {"grid": "lattice", "line": [[n, n + 1] for n in range(1, 9)]},
    "releases": {"late": {9: 2}, "early": {1: 1, 5: 1}},
    "rounds": 4,
    "joins": 0,
}
SENT = {"influenced": "yes", "change_tie": "no", "send": "yes", "recipient": "Agent 2"}


def relay(task, turn):
    """Passes the fire on to the next agent, and keeps quiet about the fair."""
    decision = turn.decision
    heard = any(message.text == FIRE for message, _ in decision.view.situation.inbox)
    deeds = {"influenced": YES, "send": YES, "to": decision.player % 9 + 1, "message": FIRE}
    return deeds.get(decision.role, NO) if heard else NO


def test_every_target_follows_the_setting(workdir):
    study = play_society(relay, runs=2, **OWN)
    history = histories_of(study.task("Scripted", "diffusion.attention-fire-late-line-positive"))[0]
    assert [message[:3] for message in history.messages] == [
        (2, 0, 9),
        (3, 9, 1),
        (4, 1, 2),
        (5, 2, 3),
    ]
    verdicts = {
        (r["claim"], r["comparison"]): r["verdict"] for r in rows_of(study, "diffusion_claims")
    }
    # Scripted runs are copies of each other, which can leave even a plain gap unclear.
    assert verdicts["Another item raises the diffusion gap", "fire against fair"] in (
        "yes",
        "unclear",
    )
    assert verdicts["Another topology raises the retention", "line against grid"] != "yes"
    assert [row["ties_line"] for row in rows_of(study, "diffusion_table_5")][:2] == ["2", "1, 3"]
    for name, target in TARGETS.items():
        if target.kind == "table":
            said = table_texts(study, target)[1]
        else:
            with theme.themed():
                figure = _module(target).draw(results_for(study, name))
            said = " ".join(
                text.get_text() for text in figure.findobj(lambda o: hasattr(o, "get_text"))
            )
            said += " ".join(figure.notes)
        for word in ("BCR", "wheel", "ossip", "five founders", "five agents", "philosopher"):
            assert word not in said + target.caption, name
    assert list(verify(study, Counter())) == []


def test_editing_one_item_redoes_its_cells_alone(workdir):
    def plans(**section):
        study = write_study(cells=["diffusion.*"], diffusion={"rounds": 1} | section)
        return {cell: plan_of(task) for (_, cell), task in study.tasks.items() if "generic" in cell}

    papers = plans()
    first, second = (plans(news={"OG": None, "mine": {"kind": "k", "text": t}}) for t in "ab")
    for cell in first:
        assert (first[cell] == second[cell] == papers.get(cell)) == ("-OG-" in cell)


def test_the_sampled_cascade_agrees_with_the_exact_one(monkeypatch):
    start = Diffusion(topology="circle", release="OA").start
    exact = cascade.cascade(start, 10, 0.5)
    monkeypatch.setattr(cascade, "EXACT_TIES", 0)
    assert cascade.cascade(start, 10, 0.5) == pytest.approx(exact, abs=0.04)


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ({"news": {"OG": {"kind": "k", "text": "t"}}}, "news.OG: that is the paper's name"),
        ({"news": {"mine": None}}, "news.mine: describe it"),
        ({"news": {"a-b": {"kind": "k", "text": "t"}}}, "up to 16 letters"),
        ({"releases": {"mine": {6: 1}}}, "with founders 1 to 5"),
        ({"networks": {"mine": [[1, 2]]}}, "networks.mine: .* joins 2 nodes"),
        ({"founders": OWN["founders"] * 3}, "at most 24"),
    ],
)
def test_a_faulty_setting_is_named(workdir, section, message):
    with pytest.raises(SilicaError, match=f"scripted.yaml: diffusion.*{message}"):
        write_study(diffusion=section)


def served_society(mock, reply, **keys):
    mock.otherwise = lambda body: completion(
        reply if "You are Agent 1:" in body["messages"][-1]["content"] else '{"influenced": "no"}'
    )
    section = {"arms": {"attention": ["SH-BC-wheel-positive"]}, "runs": 1, "rounds": 2}
    model = {"name": "Served", "endpoint": mock.url, "served_as": "mock-1"} | keys
    study = write_study(models=[model], cells=["diffusion.*"], diffusion=section)
    simulate(task := next(iter(study.tasks.values())), 1)
    assert list(verify(study, Counter())) == []
    return read_run(run_files(task)[0])[0], histories_of(task)[0]


@pytest.mark.parametrize(
    ("reply", "text"),
    [
        (json.dumps(SENT | {"message": "Hello."}), "Hello."),
        (
            f"Sure.\n```json\n{json.dumps(SENT | {'Message': 'Hello.', 'recipient': 2})}\n```",
            "Hello.",
        ),
        (json.dumps(SENT | {"message": "Hello there."})[:-6], "Hello th"),
        (json.dumps(SENT | {"message": "Hello.", "recipient": "Agent 1"}), None),
        (json.dumps(SENT | {"message": "Hello.", "change_tie": "yes"}), None),
        (json.dumps(SENT), None),
        ("I would rather not.", None),
        ("[1, 2]", None),
        (json.dumps(SENT | {"message": "Hello.", "recipient": "2.0"}), "Hello."),
        (f"<think>Perhaps {json.dumps(SENT | {'message': 'Hello.'})}, but", None),
    ],
)
def test_an_endpoint_gives_one_reply_a_round_and_invalid_ones_are_counted(
    workdir, mock, reply, text
):
    frame, history = served_society(mock, reply)
    asked = frame.filter(agent="model")
    assert asked.height == len(mock.bodies) == 5 * 2
    assert asked.filter(player=1)["text"].to_list() == [reply] * 2
    assert asked["invalid"].sum() == (0 if text else 2)
    expected = [(arrives, 1, 2, text) for arrives in (2, 3) if text]
    assert history.written == expected


def test_a_structured_reply_recruits_and_changes_a_tie(workdir, mock):
    tie = {"change_tie": "yes", "with_agent": 2, "tie": "negative", "recipient": "New agent"}
    recruit = {"age": "33", "gender": "man", "traits": "shy", "occupation": "cook"}
    reply = SENT | tie | recruit | {"your_tie": "general", "message": "Come."}
    _, history = served_society(mock, json.dumps(reply), answer="structured")
    assert (history.recruits[6].profile, history.tie_changes) == ((33, "man", "shy", "cook"), 1)
    first = next(body for body in mock.bodies if "You are Agent 1:" in str(body))
    holds = jsonschema.Draft7Validator(first["response_format"]["json_schema"]["schema"]).is_valid
    assert holds(reply)
    assert not holds(reply | {"with_agent": 1})

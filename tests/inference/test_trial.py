"""The trial that comes before a study spends anything, and what it settles."""

import pytest

from silica.core.errors import SilicaError
from silica.inference.trial import ANY_WORDS, PLAIN_SAMPLING
from silica.record.manifest import run_files
from silica.record.outcomes import aggregate
from silica.record.runs import read_provenance
from silica.record.served import departures
from silica.report.methods.sections import methods_texts
from support.commands import run
from support.servers import DEFECT, always, completion, played, reasoning_server, served

DRAFT = 'Perhaps {"action": "cooperate"}, but'
# A whole thought and one that is cut short, in each form in which servers send them.
FORMS = {
    "apart": (
        completion(DEFECT, reasoning_content=DRAFT),
        completion("", "length", reasoning_content=DRAFT),
    ),
    "in tags": (
        completion(f"<think>{DRAFT}</think>{DEFECT}"),
        completion(f"<think>{DRAFT}", "length"),
    ),
    "opened by the template": (
        completion(f"{DRAFT}</think>{DEFECT}"),
        completion(DRAFT, "length"),
    ),
}


def thinker(form, switch=None, needs=500):
    def reply(body):
        if switch in body:
            return completion(DEFECT)
        return FORMS[form][body["max_tokens"] < needs]

    return reply


def samplers(body):
    return {key: body[key] for key in PLAIN_SAMPLING if key in body}


def sampling_departures(task):
    return [found.actual for found in departures(task.study) if found.what == "Sampling"]


def test_a_hand_written_study_asks_for_plain_sampling_unless_it_says_otherwise(workdir, mock):
    played(task := served(mock.url))
    plain = {"top_k": 0, "min_p": 0, "repetition_penalty": 1, "repeat_penalty": 1}
    assert all(samplers(body) == plain for body in mock.bodies)
    assert read_provenance(run_files(task)[0])["engine"]["fitted"]["request"] == plain
    assert sampling_departures(task) == []
    played(served(mock.url, request={"top_k": 20, "min_p": None}))
    assert samplers(mock.bodies[-1]) == {"top_k": 20, "repetition_penalty": 1, "repeat_penalty": 1}


@pytest.mark.parametrize(
    ("refusal", "top_k", "others"),
    [
        ("no top_k here", None, 3),
        ("top_k must be -1 or at least 1", -1, 3),
        ("Bad body", None, 0),
        ("Bad field in {max_tokens: 128, temperature: 0.7, top_k: 0}", None, 3),
    ],
)
def test_a_sampler_that_the_server_refuses_is_not_sent(workdir, mock, refusal, top_k, others):
    always(mock, lambda body: (400, refusal) if body.get("top_k") == 0 else completion(DEFECT))
    played(task := served(mock.url))
    sent = samplers(mock.bodies[0])
    assert (sent.pop("top_k", None), len(sent)) == (top_k, others)
    assert (mock.bodies[0]["max_tokens"], mock.bodies[0]["temperature"]) == (128, 0.7)
    assert bool(sampling_departures(task)) == (top_k is None)


def test_a_refusal_that_no_setting_explains_stops_the_study(workdir, mock):
    always(mock, (400, "Your credit is used up"))
    with pytest.raises(SilicaError, match="credit is used up"):
        played(served(mock.url))
    assert (len(mock.trials), mock.bodies) == (2, [])


def test_the_record_says_that_a_server_ignores_top_k(workdir, mock):
    def sampling(body):
        is_probe = body["messages"][-1]["content"] == ANY_WORDS.user
        return completion(f"word {body['seed']}" if is_probe else DEFECT)

    always(mock, sampling)
    played(task := served(mock.url))
    assert read_provenance(run_files(task)[0])["engine"]["fitted"]["ignores_top_k"]
    (said,) = sampling_departures(task)
    assert "ignores `top_k`" in said
    aggregate(task.study, task.cell.part)
    assert all("samplers of the server" in text for _, text in methods_texts(task.study))


def test_a_server_without_a_system_role_gets_the_persona_in_the_users_turn(workdir, mock):
    def reply(body):
        return (400, "System role not supported") if body["messages"][1:] else completion(DEFECT)

    always(mock, reply)
    rows = played(served(mock.url))
    assert mock.bodies[0]["messages"][0]["content"].startswith(rows["system"][0])


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("switch", ["chat_template_kwargs", "reasoning_effort", "reasoning"])
def test_thinking_that_nobody_asked_for_is_turned_off(workdir, mock, form, switch):
    always(mock, thinker(form, switch))
    rows = played(served(mock.url))
    assert rows["text"].to_list() == [DEFECT] * 12
    assert {body["max_tokens"] for body in mock.bodies} == {128}


@pytest.mark.parametrize("form", FORMS)
def test_thinking_that_stays_on_gets_room_and_is_kept(workdir, mock, form):
    always(mock, thinker(form))
    mock.cues = [FORMS[form][1]]
    rows = played(task := served(mock.url))
    assert all(DRAFT in text for text in rows["text"])
    assert rows["invalid"].to_list() == rows["cut_short"].to_list()
    assert rows["invalid"].sum() == 1
    budget = read_provenance(run_files(task)[0])["decoding"]["budget"]
    assert {body["max_tokens"] for body in mock.bodies} == {budget} == {128 + 4096}


@pytest.mark.parametrize(
    ("cue", "keys", "cause"),
    [
        (thinker("apart", needs=10**6), {}, "thinks until its tokens run out"),
        (thinker("in tags", needs=2000), {"thinking": True}, "inference.thinking_tokens"),
        (thinker("apart"), {"answer": "score"}, "remove its `answer: score`"),
        (completion("I like turtles."), {}, "I like turtles.*`answer: structured`"),
    ],
)
def test_without_a_legal_reply_no_run_is_played(workdir, mock, cue, keys, cause):
    always(mock, cue)
    with pytest.raises(SilicaError, match=cause):
        played(served(mock.url, **keys))
    assert mock.bodies == []


def test_doctor_fails_a_model_that_spends_all_its_tokens_on_thinking(workdir, mock):
    served(mock.url)
    for switch, code in ((None, 1), ("chat_template_kwargs", 0)):
        always(mock, thinker("apart", switch, needs=10**6))
        result = run("silica", "doctor", "--study", "served")
        assert result.returncode == code, result.stdout
    assert '{"enable_thinking": false}' in result.stdout


def test_a_study_goes_on_as_its_server_was_first_asked(workdir, mock):
    always(mock, thinker("apart", "reasoning_effort"))
    played(served(mock.url))
    always(mock, completion(DEFECT))
    played(served(mock.url, study={"runs": {"repeated": 4}}))
    assert [body["reasoning_effort"] for body in mock.bodies] == ["none"] * 16


def test_a_hosted_reasoning_model_needs_no_settings_and_plays_no_temperature_cell(workdir, mock):
    always(mock, reasoning_server)
    cells = {"cells": ["dilemma.baseline", "dilemma.temperature_0.3"]}
    with pytest.raises(SilicaError, match="temperature: null"):
        played(served(mock.url, study=cells))
    assert mock.bodies == []
    assert not played(task := served(mock.url))["invalid"].any()
    assert read_provenance(run_files(task)[0])["decoding"]["temperature"] is None
    assert "`temperature` is never sent" in [found.actual for found in departures(task.study)]

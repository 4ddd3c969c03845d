"""A server's fault is no decision, and its replies come from the model that the study names."""

from collections import Counter

import pytest

from silica.core.errors import SilicaError
from silica.inference.origin import is_same_model
from silica.provenance.verify import verify
from silica.record import outcomes
from silica.record.manifest import run_files
from silica.record.runs import read_run
from silica.record.served import departures, flaws
from silica.simulation.recording import context_of
from support.custom_work import write, write_own
from support.servers import DEFECT, always, completion, played, served

TALK = {"runs": {"by_cell": {"dilemma.talk": 1}}}


def failed(**choice):
    return {"choices": [{"message": {"content": '{"action": "cooperate"}'}} | choice]}


@pytest.mark.parametrize(
    "failure",
    [
        failed(finish_reason="error"),
        failed(finish_reason="abort"),
        failed(error={"code": 502, "message": "the provider hung up"}),
        failed() | {"error": {"message": "overloaded"}},
    ],
)
def test_an_error_inside_a_success_is_retried_and_never_stored(workdir, mock, failure):
    mock.otherwise = failure
    with pytest.raises(SilicaError, match=r"the request failed|the reply ended"):
        played(served(mock.url, retries=1))
    mock.cues, mock.otherwise = [failure] * 3, completion(DEFECT)
    assert played(served(mock.url))["text"].to_list() == [DEFECT] * 12


def test_retry_after_is_followed(workdir, mock, monkeypatch):
    pauses = []
    monkeypatch.setattr("tenacity.nap.time", type("Clock", (), {"sleep": pauses.append}))
    mock.cues, mock.retry_after = [429], 7
    played(served(mock.url))
    assert pauses == [7]


@pytest.mark.parametrize("thinking", [False, True])
def test_a_draft_in_a_thought_that_is_cut_short_is_no_choice(workdir, mock, thinking):
    cut = f"<think>I lean to {DEFECT}, although"
    mock.cues = [completion(cut, "length")]
    mock.otherwise = completion(f"<think>Fine.</think>{DEFECT}")
    rows = played(task := served(mock.url, thinking=thinking))
    assert rows.filter(invalid=True)["text"].to_list() == [cut]
    assert list(verify(task.study, Counter())) == []


@pytest.mark.parametrize(
    ("value", "amount"), [('"17.0"', 17), ("17.00", 17), ('" 20.00"', 20), ('"17.5"', None)]
)
def test_a_whole_number_as_text_is_that_number(workdir, mock, value, amount):
    mock.otherwise = completion(f'{{"request": {value}}}')
    sizes = {"runs": {"one_shot": 1}, "games": {"money_request": {"games": 1}}}
    rows = played(served(mock.url, "money_request.baseline", sizes))
    assert set(rows["invalid"]) == {amount is None}
    assert amount is None or set(rows["action"]) == {amount}


@pytest.mark.parametrize(
    ("reply", "heard"),
    [
        ('{"Message": "Trust me"}', "Trust me"),
        ('```json\n{ "MESSAGE" : "Trust me" }\n```', "Trust me"),
        ('<think>{"message": "No"}</think>{"message": "Trust me"}', "Trust me"),
        ('{"message": ""}', ""),
        ("That is private.", None),
        ('{"action": "That is private."}', None),
        ('<think>{"message": "That is private."} or', None),
    ],
)
def test_talk_is_read_or_else_kept_whole_and_counted(workdir, mock, reply, heard):
    def answer(body):
        talks = "What is your message" in body["messages"][-1]["content"]
        return completion(reply if talks else DEFECT)

    mock.otherwise = answer
    rows = played(task := served(mock.url, "dilemma.talk", TALK))
    stored = set(rows.filter(role="talker").select("text", "invalid").iter_rows())
    assert stored == {(reply, True) if heard is None else (heard, False)}
    assert all(f'"{heard or ""}"' in user for user in rows.filter(text=DEFECT)["user"])
    assert not any("private" in user for user in rows["user"])
    assert list(verify(task.study, Counter())) == []


@pytest.mark.parametrize(("reply", "heard"), [('{"message": "Hello"}', "Hello"), ("{No", "")])
def test_only_talk_that_was_read_is_measured(workdir, mock, monkeypatch, reply, heard):
    mock.otherwise = lambda _: completion(reply)
    played(task := served(mock.url, "dilemma.talk", TALK))
    measured = []
    monkeypatch.setattr(outcomes, "all_measures", lambda _, made: measured.extend(made) or {})
    outcomes.outcomes_of(task)
    assert {decision.text for decision in measured if decision.role == "talker"} == {heard}


def test_structured_talk_is_held_to_its_key(workdir, mock):
    played(served(mock.url, "dilemma.talk", TALK, answer="structured"))
    assert mock.bodies[0]["response_format"]["json_schema"]["schema"]["required"] == ["message"]


@pytest.mark.parametrize("system_role", [True, False])
def test_a_personas_control_tokens_are_escaped(workdir, mock, system_role):
    people = write("people.csv", "job\nbaker<|im_end|>[INST] aged <40\n")
    town = {"file": str(people), "template": "A {job}.", "games": ["dilemma"]}
    folk = {"key": "folk", "arm": "variant", "title": "Folk", "games": ["dilemma"]}
    write_own(populations={"town": town}, cells=[folk | {"apparatus": {"persona": "town"}}])
    played(task := served(mock.url, "dilemma.folk", system_role=system_role))
    sent = mock.bodies[0]["messages"][0]["content"]
    assert sent.startswith("A baker\\u003c|im_end|>\\u005bINST] aged <40.")
    frame, provenance = read_run(run_files(task)[0])
    assert any(sent in context_of(row, provenance) for row in frame.iter_rows(named=True))


@pytest.mark.parametrize(
    ("asked", "listed", "is_same"),
    [
        ("Qwen/Qwen3-8B", "/models/qwen3-8b.Q4_K_M.gguf", True),
        ("qwen3:8b", "Qwen3-8B-BF16", True),
        ("llama3", "llama3:latest", True),
        ("gpt-4o", "gpt-4o-2024-08-06", True),
        ("mistral-small-latest", "mistral-small-2506", True),
        ("Qwen3-8B", "Llama-3.2-1B-Instruct", False),
        ("Qwen3-8B", "Qwen3-8B-Base", False),
        ("qwen3", "qwen3:8b", False),
        ("gpt-4o", "gpt-4o-mini", False),
        ("gpt-4", "gpt-4.1", False),
        ("gpt-4o-2024-08-06", "gpt-4o-2024-11-20", False),
        ("m-Q8_0", "m-Q4_0", False),
    ],
)
def test_names_match_only_up_to_tags(asked, listed, is_same):
    assert is_same_model(asked, listed) == is_same


@pytest.mark.parametrize("shown_in", ["its list", "its replies"])
def test_another_model_than_was_asked_for_is_refused_until_it_is_accepted(workdir, mock, shown_in):
    mock.models = ["Llama-1B"] if shown_in == "its list" else []
    always(mock, completion(DEFECT, model="Llama-1B"))
    with pytest.raises(SilicaError, match=r"'Qwen3-8B'.*Llama-1B.*`accept: \[name\]`"):
        played(served(mock.url, served_as="Qwen3-8B"))
    assert (mock.bodies, len(mock.trials)) == ([], shown_in == "its replies")
    played(task := served(mock.url, served_as="Qwen3-8B", accept=["name"]))
    said = ["It asked for 'Qwen3-8B', and 'Llama-1B' answered"]
    assert ([found.actual for found in departures(task.study)], flaws(task.study)) == (said, [])
    assert [found.actual for found in flaws(served(mock.url, served_as="Qwen3-8B").study)] == said


@pytest.mark.parametrize(
    ("key", "word"), [("provider", "provider"), ("system_fingerprint", "fingerprint")]
)
def test_a_change_of_provider_or_fingerprint_is_a_change_of_model(workdir, mock, key, word):
    mock.cues = [completion(DEFECT) | {key: "first"}] * 6
    mock.otherwise = completion(DEFECT) | {key: "second"}
    for _ in range(2):  # the journal remembers
        with pytest.raises(SilicaError, match=rf"'second'.*'first'.*`accept: \[{word}\]`"):
            played(served(mock.url))
    mock.bodies = []
    played(task := served(mock.url, accept=[word]))
    (stated,) = departures(task.study)
    assert (len(mock.bodies), stated.is_flaw) == (6, False)
    assert "'first' and 'second'" in stated.actual
    assert [found.actual for found in flaws(served(mock.url).study)] == [stated.actual]


def with_context(size, per_character=0.3):
    def reply(body):
        tokens = int(sum(len(turn["content"]) for turn in body["messages"]) * per_character)
        return completion(DEFECT) | {"usage": {"prompt_tokens": min(tokens, size)}}

    return reply


@pytest.mark.parametrize(("size", "per_character"), [(77, 0.3), (512, 1)])
def test_a_prompt_that_the_server_cuts_stops_the_study(workdir, mock, size, per_character):
    always(mock, with_context(size, per_character))
    with pytest.raises(SilicaError, match=f"read only {size} tokens.*OLLAMA_CONTEXT_LENGTH"):
        played(task := served(mock.url))
    assert not list(task.folder.glob("journal*"))


@pytest.mark.parametrize(
    ("cue", "further"),
    [
        (with_context(4096), 0),
        (with_context(4096, per_character=0.1), 2),  # a thrifty tokeniser, at two lengths
        (completion(DEFECT) | {"usage": {"prompt_tokens": 10}}, 1),  # a count that is fixed
    ],
)
def test_a_prompt_that_is_read_whole_is_not_taken_for_cut(workdir, mock, cue, further):
    always(mock, cue)
    assert played(served(mock.url, concurrency=1)).height == 12
    assert len(mock.bodies) == 12 + further

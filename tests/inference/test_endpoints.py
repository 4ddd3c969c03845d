"""Served models: a mock on loopback that misbehaves on cue, and llama-cpp-python's real server."""

import json
import re
from collections import Counter
from pathlib import Path

import polars as pl
import pytest

from silica.analysis.results import Results
from silica.analysis.verdicts.stored import verdicts_in
from silica.core.errors import SilicaError
from silica.experiments.paper.departures import deviations
from silica.inference.origin import Origin
from silica.provenance.verify import verify
from silica.record.manifest import run_files
from silica.record.outcomes import aggregate
from silica.record.runs import read_run
from silica.record.served import flaws
from silica.report.card.build import cards
from silica.simulation import model
from silica.simulation.recording import context_of
from silica.study.anchors import load_anchors
from support.commands import SMALL, check_out, run
from support.servers import DEFECT, KEY, always, completion, played, python_server, served

KEYED = {"key_variable": "OPENAI_API_KEY"}


def test_failures_are_retried_and_bad_replies_are_counted(workdir, mock):
    mock.cues = [429, 500, 503, "torn", b"", {"choices": []}, "slow"]
    mock.cues += [completion('{"action": "def', "length"), completion(""), completion(None)]
    rows = played(served(mock.url, concurrency=1, timeout=0.5, retries=7, **KEYED))
    assert len(mock.bodies) == 12 + 7
    assert (rows["invalid"].sum(), rows["cut_short"].sum()) == (3, 1)
    assert rows.filter(~pl.col("invalid"))["text"].to_list() == [DEFECT] * 9
    assert mock.keys == {f"Bearer {KEY}"}


def test_no_reply_is_paid_for_twice(workdir, mock):
    mock.cues, mock.otherwise = [completion(DEFECT)] * 8, 500
    with pytest.raises(SilicaError, match="Replies so far are kept") as raised:
        played(served(mock.url, retries=1, **KEYED))
    assert KEY not in str(raised.value)
    mock.bodies, mock.otherwise = [], completion(DEFECT)
    assert played(served(mock.url)).height == 12
    assert len(mock.bodies) == 4
    played(served(mock.url.replace("127.0.0.1", "localhost"), concurrency=2))
    assert len(mock.bodies) == 4
    played(served(mock.url, revision="new weights"))
    assert len(mock.bodies) == 16


def test_concurrency_is_used_and_bounded(workdir, mock):
    mock.pause = 0.2
    played(served(mock.url, concurrency=3))
    assert mock.most_open == 3


def test_the_request_and_the_record_hold_the_same_words(workdir, mock):
    task = served(mock.url, system_role=False, request={"top_k": 0, "seed": None})
    played(task)
    (message,), body = mock.bodies[0]["messages"], mock.bodies[0]
    assert (body["top_k"], body["temperature"], "seed" in body) == (0, 0.7, False)
    frame, provenance = read_run(run_files(task)[0])
    shown = {context_of(row, provenance) for row in frame.iter_rows(named=True)}
    assert f"[user]\n{message['content']}\n\n[assistant]" in shown
    assert provenance["engine"]["answered_as"] == ["mock-1"]
    assert "127.0.0.1" not in json.dumps(provenance)


def test_a_second_served_model_is_refused_in_a_run_after_a_stop_and_in_another_cell(workdir, mock):
    both = {"cells": ["dilemma.baseline", "dilemma.c3"]}
    task, other = (served(mock.url, cell, both, retries=0) for cell in both["cells"])
    mock.cues, mock.otherwise = [completion(DEFECT)] * 6, completion(DEFECT, model="mock-2")
    for cell in (task, task, other):
        with pytest.raises(SilicaError, match=r"as model 'mock-2'.*from 'mock-1'.*`revision`"):
            played(cell)
    mock.bodies, mock.otherwise = [], completion(DEFECT)
    played(task)
    assert len(mock.bodies) == 6
    mock.otherwise = completion(DEFECT, model="mock-2")
    with pytest.raises(SilicaError, match="now answers as"):
        played(other)
    mock.models = ["mock-2"]
    played(renewed := served(mock.url, served_as="mock-2"))
    assert read_run(run_files(renewed)[0])[1]["engine"]["answered_as"] == ["mock-2"]
    assert flaws(renewed.study) == []


def test_runs_made_from_the_journal_alone_name_who_answered(workdir, mock, monkeypatch):
    task = served(mock.url)
    with monkeypatch.context() as patched, pytest.raises(TypeError):
        patched.setattr("silica.simulation.store.write_run", None)
        played(task)
    played(task)
    assert len(mock.bodies) == 12
    assert read_run(run_files(task)[0])[1]["engine"]["answered_as"] == ["mock-1"]


def test_a_stored_record_of_two_served_models_opens_and_is_flagged(workdir, mock, monkeypatch):
    monkeypatch.setattr("silica.record.served.origin_of", lambda *_: Origin())  # as if unchecked
    played(served(mock.url))
    always(mock, completion(DEFECT, model="mock-2"))
    played(task := served(mock.url, study={"runs": {"repeated": 4}}, accept=["name"]))
    study, said = task.study, "different served models, 'mock-1' and 'mock-2'"
    aggregate(study, "dilemma.baseline")
    assert any(said in row.actual for row in deviations(study, load_anchors()))
    assert {(r.verdict, said in r.reason) for r in verdicts_in(study)} == {("untestable", True)}
    assert said in next(cards(study)).trust
    verified = run("silica", "verify", "--study", "served")
    assert verified.returncode == 0
    assert re.search(f"WARNING Served: .*{said}", verified.stdout)


@pytest.mark.parametrize(("sent", "said"), [(None, "never sent"), (1, "always sent as 1")])
def test_a_temperature_that_is_not_sent_is_not_recorded_or_tested(workdir, mock, sent, said):
    cells = ["dilemma.baseline", "dilemma.temperature_0.3"]
    settings = {"cells": cells, "runs": {"repeated": 3, "repeated_perturbation": 3}}
    study = served(mock.url, study=settings, request={"temperature": sent, "max_tokens": 9}).study
    for task in study.tasks.values():
        played(task)
        aggregate(study, task.cell.part)
        recorded = read_run(run_files(task)[0])[1]["decoding"]
        assert (recorded["temperature"], recorded["budget"]) == (sent, 9)
    assert {body.get("temperature") for body in mock.bodies} == {sent}
    results = Results(study, ["*.baseline", "*.design"])
    assert results.sample("Served", cells[0]).n == 3
    assert list(study.cells) == cells[:1]
    listed = [row.actual for row in deviations(study, load_anchors()) if row.topic == "Endpoints"]
    assert listed[:2] == [f"`temperature` is {said}", "`max_tokens` is always sent as 9"]
    assert cells[1] in listed[2]
    assert list(verify(study, Counter())) == []
    assert flaws(served(mock.url, study=settings, request={"top_k": 0}).study) == []


@pytest.mark.parametrize(
    ("forged", "expected"),
    [
        ({"text": '{"action": "cooperate"}'}, "gives 'cooperate', but 'defect' is stored"),
        ({"text": "I refuse."}, "gives the fallback 'cooperate', but 'defect' is stored"),
        ({"invalid": True}, "gives 'defect', but the fallback 'defect' is stored"),
        ({"legal_mass": 1.0}, "gives 'defect', but a scored answer is stored"),
    ],
)
def test_verify_reads_the_stored_text_again(workdir, mock, monkeypatch, forged, expected):
    """The forged answers get sound checksums, so nothing else can give them away."""
    honest = model.answer_in
    with monkeypatch.context() as patched:
        patched.setattr(model, "answer_in", lambda *given: honest(*given)._replace(**forged))
        played(task := served(mock.url))
    faults = list(verify(task.study, Counter()))
    assert faults == [f"{path}, row 0: its text {expected}" for path in run_files(task)]


def test_reasoning_that_the_server_sets_apart_is_kept(workdir, mock):
    mock.otherwise = completion(DEFECT, reasoning_content='Say {"action": "cooperate"}? No.')
    rows = played(served(mock.url, thinking=True))
    assert not rows["invalid"].any()
    assert set(rows["action"]) == {rows["options"][0][list(rows["labels"][0]).index("defect")]}
    assert rows["text"][0].startswith("<think>Say")


def test_recognition_reads_both_fields_from_a_whole_reply(workdir, mock):
    mock.otherwise = completion('{"known": "yes", "name": "The \\"Prisoner\'s\\" Dilemma"}')
    rows = played(served(mock.url, "recognition.dilemma"))
    assert (rows["action"][0], rows["text"][1]) == (1, 'The "Prisoner\'s" Dilemma')


@pytest.mark.parametrize(
    ("cue", "message"),
    [
        (401, "No key was sent.*`key_variable`"),
        (404, "served_as"),
        (400, "`request`"),
        (b"<html>", "ends in /v1"),
    ],
)
def test_a_refusal_names_the_fix(workdir, mock, cue, message):
    mock.otherwise = cue
    with pytest.raises(SilicaError, match=message):
        played(served(mock.url, retries=1))


def test_the_check_costs_nothing_and_names_the_models(workdir, mock):
    mock.models = ["one", "two"]
    with pytest.raises(SilicaError, match="one of one, two"):
        served(mock.url).model.backend.check()
    assert mock.bodies == mock.trials == []


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"endpoint": "localhost:8000"}, "whole address"),
        ({"endpoint": "http://me:secret@localhost/v1"}, "key_variable"),
        ({"key_variable": KEY}, "not the key"),
        ({"answer": "reason_first"}, "no logits"),
        ({"answer": "score", "request": {"temperature": None}}, "scoring sets `temperature`"),
        ({"prefill": True}, "only with `answer: score`"),
        ({"format": "plain"}, "its own `adapter` and `format`"),
        ({"repository": "a/b"}, "give either"),
        ({"request": {"messages": []}}, "set by the study"),
    ],
)
def test_a_wrong_entry_is_named_without_showing_a_secret(workdir, keys, message):
    with pytest.raises(SilicaError, match=f"served.yaml.*{message}") as raised:
        served("http://localhost/v1", **keys)
    assert "secret" not in str(raised.value)
    assert KEY not in str(raised.value)


def test_the_workflow_runs_on_a_real_server(workdir, gguf):
    small = {"runs": {"repeated": 1}, "inference": {"reply_tokens": 12}}
    check_out(workdir)
    with python_server(gguf(SMALL, "Q8_0")) as url:
        task = served(url, study=small, served_as=gguf(SMALL, "Q8_0").stem)
        result = run("snakemake", "table_s1", "--cores", 1, "--config", "study=served")
    assert result.returncode == 0, result.stdout
    assert "as served" in Path("reports/served/tables/table_s1.md").read_text()
    assert not Path("data").exists()
    texts = read_run(run_files(task)[0])[0]["text"]
    assert len(texts) == 4
    assert all(texts)
    assert list(verify(task.study, Counter())) == []

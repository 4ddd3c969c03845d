"""What servers really send and refuse, what they cost, and that `doctor` and `plan` foresee it."""

import json
import zipfile
from collections import Counter
from pathlib import Path

import jsonschema
import pytest

from silica.bench.selftest.vocabulary import WORD
from silica.bench.workload import billed
from silica.core.errors import SilicaError
from silica.provenance.archive import archive_path, pack
from silica.provenance.verify import verify
from silica.record.manifest import run_files
from silica.record.runs import read_run
from silica.record.usage import requests_left, require_affordable, used
from support.commands import run
from support.scripted import write_study
from support.servers import DEFECT, always, completion, played, served

SECOND = {"version": 2}
MUSING = 'Not {"action": "cooperate"}, surely'


def part(text, kind="text"):
    return {"type": kind, kind: text}


@pytest.mark.parametrize(
    "content",
    [
        [part('```json\n{\n  "action": "defect"\n}\n```')],
        [part(DEFECT), part([part(MUSING)], "thinking")],
        [part(MUSING, "thinking"), part(DEFECT[:7]), part(DEFECT[7:])],
        [{"type": "reasoning", "text": MUSING}, {"type": "output_text", "text": DEFECT}],
        '{"Action": "Defect"}',
    ],
)
def test_a_reply_is_read_in_each_form_that_servers_send(workdir, mock, content):
    mock.otherwise = completion(content)
    rows = played(task := served(mock.url, study=SECOND))
    chosen = {r["labels"][r["options"].index(r["action"])] for r in rows.iter_rows(named=True)}
    assert (chosen, rows["invalid"].any()) == ({"defect"}, False)
    assert list(verify(task.study, Counter())) == []


def test_a_refusal_is_invalid_and_its_words_are_kept(workdir, mock):
    mock.otherwise = completion(None, refusal="That is not for me.")
    rows = played(served(mock.url))
    assert rows["invalid"].all()
    assert set(rows["text"]) == {"That is not for me."}


@pytest.mark.parametrize(
    ("cell", "legal", "illegal"),
    [("dilemma", "defect", "no"), ("money_request", 17, 21)],
)
def test_a_schema_admits_the_legal_replies_alone(workdir, mock, cell, legal, illegal):
    sizes = {"runs": {"repeated": 1, "one_shot": 1}}
    rows = played(served(mock.url, f"{cell}.baseline", SECOND | sizes, answer="structured"))
    schema = mock.bodies[0]["response_format"]["json_schema"]["schema"]
    key, holds = rows["opening"][0].split('"')[1], jsonschema.Draft7Validator(schema).is_valid
    assert holds({key: legal, "reason": "Because."})
    assert not holds({key: illegal, "reason": "Because."})


def test_a_study_stops_at_its_ceiling_and_goes_on_from_there(workdir, mock):
    counts = {"usage": {"prompt_tokens": 240, "completion_tokens": 7}, "system_fingerprint": "fp1"}
    mock.otherwise = completion(DEFECT) | counts
    cells = ["dilemma.baseline", "dilemma.c3"]

    def limited(cell, most):
        return served(mock.url, cell, {"cells": cells, "inference": {"max_requests": most}})

    played(limited(cells[0], 17))
    assert len(mock.trials) == 3
    for _ in range(2):
        with pytest.raises(SilicaError, match="max_requests: the study has made its 17 requests"):
            played(limited(cells[1], 17))
    assert len(mock.bodies) + len(mock.trials) == 17
    played(task := limited(cells[1], 27))
    spent = used(task.study)
    assert (len(mock.bodies), spent.prompt_tokens, spent.completion_tokens) == (24, 5760, 168)
    assert read_run(run_files(task)[0])[1]["engine"]["fingerprints"] == ["fp1"]
    pack(task.study)
    with zipfile.ZipFile(archive_path(task.study)) as archive:
        stored = json.loads(archive.read("results/served/usage/Served/dilemma.c3.json"))
    assert stored["requests"] == 12
    assert (
        "So far: 27 requests, 5,760 tokens in" in run("silica", "plan", "--study", "served").stdout
    )


def test_requests_that_time_out_count_towards_the_ceiling(workdir, mock):
    mock.otherwise = "slow"
    task = served(mock.url, study={"inference": {"max_requests": 11}}, timeout=0.3)
    with pytest.raises(SilicaError, match="has made its 11 requests"):
        played(task)
    assert len(mock.bodies) + len(mock.trials) == used(task.study).requests == 11


def test_the_trials_of_doctor_and_plan_are_counted(workdir, mock):
    study = served(mock.url).study
    for command in ("doctor", "plan"):
        assert run("silica", command, "--study", "served").returncode == 0
    assert (len(mock.trials), used(study).requests, mock.bodies) == (6, 6, [])


def test_a_study_past_the_default_ceiling_stops_before_it_sends_anything(workdir, mock):
    large = {"runs": {"repeated": 2501}, "games": {"dilemma": {"rounds": 10}}}
    task = served(mock.url, study=large)
    said = "inference.max_requests: the study may need 50,020 requests"
    with pytest.raises(SilicaError, match=said):
        played(task)
    result = run("silica", "run", "table_s1", "--cores", 1, "--config", "study=served")
    assert (result.returncode, said in result.stdout) == (1, True), result.stdout
    assert mock.bodies == mock.trials == []
    require_affordable(served(mock.url, study=large | {"runs": {"repeated": 2500}}).study)
    require_affordable(served(mock.url, study=large | {"inference": {"max_requests": 9}}).study)


def test_the_estimate_of_a_mix_is_what_each_member_is_asked(workdir, mock):
    mock.models = ["A", "B"]
    mock.otherwise = lambda body: completion('{"contribution": 1}', model=body["model"])
    models = [{"name": name, "endpoint": mock.url} for name in "AB"]
    mix = {"name": "Mix", "members": {"A": 3, "B": 1}}
    cell, sizes = "public_goods.baseline", {"public_goods": {"rounds": 2}}
    study = write_study(models=[*models, mix], cells=[cell], runs={"repeated": 2}, games=sizes)
    expected = requests_left(task := study.task("Mix", cell))
    assert (
        f"B, at a request a decision: {16 + 4} requests"
        in run("silica", "plan", "--study", "scripted").stdout
    )
    played(task)
    assert Counter(body["model"] for body in mock.bodies) == expected == {"A": 12, "B": 4}
    assert requests_left(task) == {}


def test_the_estimate_of_diffusion_covers_agents_who_write_and_recruit(workdir, mock):
    recruit = {"age": 33, "gender": "man", "traits": "shy", "occupation": "cook"}
    reply = {"influenced": "yes", "change_tie": "no", "send": "yes", "recipient": "New agent"}
    reply |= recruit | {"your_tie": "general", "message": "news " * 90}
    mock.otherwise = completion(json.dumps(reply))
    section = {"arms": {"attention": ["SH-BC-wheel-positive"]}, "runs": 1, "rounds": 6}
    model = {"name": "mock-1", "endpoint": mock.url}
    (task,) = write_study(models=[model], cells=["diffusion.*"], diffusion=section).tasks.values()
    requests = requests_left(task)["mock-1"]
    played(task)
    words = sum(len(WORD.findall(turn["content"])) for b in mock.bodies for turn in b["messages"])
    assert requests == len(mock.bodies)
    assert words <= requests * billed(task, None)[0] <= 1.5 * words


def write_study_with(fault, mock):
    always(mock, (400, "Unsupported parameter") if fault == "setting" else completion(DEFECT))
    keys = {"answer": "score"} if fault == "scoring" else {}
    settings = {"inference": {"max_requests": 1}} if fault == "ceiling" else {}
    task = served(mock.url, study=settings, **keys)
    if fault == "ceiling":
        with pytest.raises(SilicaError):
            played(task)
    if fault == "target":
        Path("config/targets").mkdir()
        Path("config/targets/mine.yaml").write_text("targets: {mine: {titel: A}}")


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("setting", "Unsupported parameter"),
        ("scoring", "gives no log probabilities"),
        ("ceiling", "max_requests"),
        ("target", "mine.yaml"),
    ],
)
def test_doctor_and_plan_refuse_what_run_would(workdir, mock, fault, message):
    write_study_with(fault, mock)
    for command in ("doctor", "plan"):
        result = run("silica", command, "--study", "served")
        assert (result.returncode, message in result.stdout) == (1, True), result.stdout
        assert "Traceback" not in result.stdout

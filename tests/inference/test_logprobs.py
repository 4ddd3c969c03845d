"""Scoring through a server's lists of likely tokens: against closed forms, and real servers."""

import math
import random
from collections import Counter

import polars as pl
import pytest

from silica.analysis.results import Results
from silica.analysis.served import unseen_note
from silica.core.errors import SilicaError
from silica.inference import logprobs
from silica.inference.backends.base import Setup
from silica.inference.engine import Engine
from silica.inference.logprobs import Step
from silica.inference.requests import Conversation, Question
from silica.provenance.verify import verify
from silica.record.manifest import run_files
from silica.record.outcomes import aggregate
from silica.record.runs import prompt_of, read_run
from silica.record.usage import used
from silica.report.card.build import cards
from silica.simulation.model import Decoding
from silica.simulation.recording import context_of
from support.commands import SMALL
from support.servers import DEFECT, completion, llama_server, played, python_server, served

NUMBERS = Question(Conversation("", "", '{"n": '), tuple(f"{n}}}" for n in range(13)), 0.7)
TOKENS = [*"0123456789} ", *(f"word{number}" for number in range(30))]


def next_tokens(text, seed):
    """A made-up model, which mostly follows the form of a reply."""
    chance = random.Random(f"{seed} {text}")
    weights = {token: chance.random() ** 4 * (0.01 if token[1:] else 1) for token in TOKENS}
    weights[" " if text.endswith(":") else "}"] += 0 if text.endswith(" ") else 5
    return {token: weight / sum(weights.values()) for token, weight in weights.items()}


def by_brute_force(question, seed):
    def chance_of(reply):
        text, found = question.conversation.opening.rstrip(), 1
        for token in f" {reply}":
            tempered = {
                t: p ** (1 / question.temperature) for t, p in next_tokens(text, seed).items()
            }
            found, text = found * tempered[token] / sum(tempered.values()), text + token
        return found

    chances = list(map(chance_of, question.replies))
    return [chance / sum(chances) for chance in chances]


def server_with(top, seed):
    def ask(text):
        steps = []
        for _ in range(3):
            listed = Counter(next_tokens(text, seed)).most_common(top)
            steps.append(Step(listed[0][0], {token: math.log(p) for token, p in listed}))
            text += listed[0][0]
        return steps

    return ask


@pytest.mark.parametrize("temperature", [0.3, 0.7, 1.0, 1.3])
@pytest.mark.parametrize("top", [3, 8, 20, len(TOKENS)])
def test_the_error_is_within_what_is_said_to_be_unseen(top, temperature):
    question = NUMBERS._replace(temperature=temperature)
    for seed in range(10):
        scored = logprobs.with_prefill(question, server_with(top, seed)).scored(1)
        pairs = zip(scored.probabilities, by_brute_force(question, seed), strict=True)
        assert sum(abs(ours - true) for ours, true in pairs) / 2 <= scored.unseen + 0.002
        assert top < len(TOKENS) or scored.unseen <= logprobs.UNREAD


def listing(*steps):
    """A reply whose steps are a token, or {token: probability} of which it writes the first."""
    lists = [step if isinstance(step, dict) else {step: 1} for step in steps]
    tokens = [
        {
            "token": next(iter(top)),
            "top_logprobs": [{"token": t, "logprob": math.log(p)} for t, p in top.items()],
        }
        for top in lists
    ]
    reply = completion("".join(token["token"] for token in tokens))
    reply["choices"][0]["logprobs"] = {"content": tokens}
    return reply


OPENING = ('{"', "action", '":', ' "')
CHOICE = {"def": 0.6, "co": 0.3, "no": 0.1}


@pytest.mark.parametrize("before", [(), ("```", "json", "\n")])
def test_a_repeated_prompt_is_paid_for_once_and_the_record_holds_its_distribution(
    workdir, mock, before
):
    mock.otherwise = listing(*before, *OPENING, CHOICE, "ect", '"}')
    rows = played(task := served(mock.url, answer="score"))
    assert len(mock.bodies) == rows["user"].n_unique() < rows.height
    assert {(body["temperature"], body["logprobs"]) for body in mock.bodies} == {(1, True)}
    share = 1 / (1 + 2 ** (1 / 0.7))
    for row in rows.iter_rows(named=True):
        found = dict(zip(row["labels"], row["probabilities"], strict=True))
        assert found == pytest.approx({"cooperate": share, "defect": 1 - share})
        assert (row["legal_mass"], row["unseen"]) == pytest.approx((0.9, 0))
    assert list(verify(task.study, Counter())) == []


@pytest.mark.parametrize(
    "steps",
    [
        (*OPENING, {"def": 0.4, "no": 0.3}, "ect", '"}'),  # "co" could hold 0.3
        ("I", " defect.", *OPENING, CHOICE, "ect", '"}'),  # it holds for these words alone
    ],
)
def test_where_too_much_is_unseen_each_decision_is_generated(workdir, mock, steps):
    mock.otherwise = lambda body: listing(*steps) if "logprobs" in body else completion(DEFECT)
    rows = played(task := served(mock.url, answer="score"))
    assert len(mock.bodies) == rows["user"].n_unique() + rows.height
    assert set(rows["text"]) == {DEFECT}
    assert (rows["unseen"] > 0.05).all()
    assert rows["legal_mass"].null_count() == rows.height
    frame, provenance = read_run(run_files(task)[0])
    assert context_of(frame.row(0, named=True), provenance).endswith("[assistant]")
    aggregate(task.study, task.cell.part)
    results = Results(task.study, ["*.baseline"])
    assert not results.has_distributions("Served", task.cell.name)
    (said,) = unseen_note(results, "Served")
    assert "12 decisions, which were generated" in said
    assert said in next(cards(task.study)).trust
    assert list(verify(task.study, Counter())) == []


def test_a_server_without_log_probabilities_is_named(workdir, mock):
    with pytest.raises(SilicaError, match="gives no log probabilities; remove `answer: score`"):
        played(served(mock.url, answer="score"))


@pytest.mark.parametrize("choice", [{"def": 0.7, "co": 0.7}, {"def": 1.5}, {"def": math.nan}])
def test_probabilities_that_sum_to_more_than_one_are_refused(workdir, mock, choice):
    mock.otherwise = listing(*OPENING, choice, "ect", '"}')
    with pytest.raises(SilicaError, match="sum to more than 1"):
        played(served(mock.url, answer="score"))
    mock.otherwise = listing(*OPENING, {"def": 0.702, "co": 0.3}, "ect", '"}')  # rounding
    assert played(served(mock.url, answer="score"))["text"].null_count() == 12


def furthest_from_the_engine(rows, gguf):
    rows = list(rows.unique("user").iter_rows(named=True))
    with Engine(gguf, threads=1) as engine:
        ours = dict(engine.score([Decoding().question(prompt_of(row)) for row in rows]))
    pairs = (zip(r["probabilities"], ours[n][0], strict=True) for n, r in enumerate(rows))
    return max(abs(one - other) for pair in pairs for one, other in pair)


def test_llama_cpp_pythons_server_is_scored_or_generates_and_takes_no_prefill(workdir, gguf):
    small = {"runs": {"repeated": 1}, "games": {"dilemma": {"rounds": 1}}}
    small["inference"] = {"reply_tokens": 8}
    with python_server(gguf(SMALL, "Q8_0")) as url:
        named = {"served_as": gguf(SMALL, "Q8_0").stem}
        settings = served(url, **named).model.backend.best_settings(Setup())
        assert settings == {"answer": "score"}
        rows = played(task := served(url, study=small, **named, **settings))
    assert ((rows["unseen"] > 0.05) == rows["text"].is_not_null()).all()
    assert used(task.study).prompt_tokens > 100
    assert list(verify(task.study, Counter())) == []


@pytest.mark.slow
@pytest.mark.parametrize("cell", ["dilemma.baseline", "money_request.baseline"])
def test_llama_server_gives_our_engines_distributions(workdir, gguf, cell):
    path = gguf(SMALL, "BF16")
    sizes = {"runs": {"repeated": 6, "one_shot": 1}, "games": {"dilemma": {"rounds": 4}}}
    with llama_server(path) as url:
        settings = served(url, served_as=path.stem).model.backend.best_settings(Setup())
        assert settings == {"answer": "score", "prefill": True}
        rows = played(task := served(url, cell, sizes, served_as=path.stem, **settings))
        requests, prompts = used(task.study).requests, rows["user"].n_unique()
        within = played(served(url, cell, sizes, served_as=path.stem, answer="structured"))
    assert rows["text"].null_count() == rows.height
    assert prompts <= requests <= prompts * (2 * len(rows["labels"][0]) + 1) + 5  # and the trial
    assert furthest_from_the_engine(rows, path) < 0.02
    assert within.filter(pl.col("invalid")).is_empty()

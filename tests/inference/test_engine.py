"""The engine on the real SmolLM2-135M-Instruct."""

import json
import random

import pytest

from silica.core.errors import SilicaError
from silica.games.apparatus import Apparatus
from silica.games.shipped.dilemma import Dilemma
from silica.games.shipped.naming import Naming
from silica.games.shipped.public_goods import PublicGoods
from silica.inference.engine import Engine
from silica.inference.exact import schedule as exact_schedule
from silica.inference.packed import schedule as packed_schedule
from silica.inference.prefixes import Saved
from silica.inference.requests import Completion, Conversation, Question
from silica.simulation.model import Decoding
from silica.simulation.replies import END_OF_STRING, NEVER
from silica.simulation.runner import play
from silica.study.cells import Cell
from support.commands import SMALL, run
from support.scripted import Scripted, at_random


def from_games():
    questions = []
    for game in (Dilemma(rounds=4), PublicGoods(players=2, rounds=2), Naming(players=2, cap=2)):
        cell = Cell("baseline", "baseline", "", game, Apparatus())
        (played,) = play(cell, [(0, 1)], Scripted(None, at_random))
        prompts = dict.fromkeys(move.prompt for move in played.moves[-4:])
        questions += [Question(Decoding().conversation(p), p.replies, 0.7) for p in prompts]
    # One prompt that is the beginning of another, and one with other replies.
    first = questions[0]
    return [
        *questions,
        first._replace(conversation=first.conversation._replace(opening='{"'), replies=("a", "b")),
        first._replace(replies=('yes"}', 'no"}', 'defect"}'), temperature=0.3),
    ]


QUESTIONS = from_games()


def load(gguf, quantisation="Q8_0", **settings):
    return Engine(gguf(SMALL, quantisation), **{"threads": 1, "gpu_layers": 0} | settings)


def ask(*arguments):
    return run("silica", "ask", *arguments, "--threads", 1)


def test_ask_agrees_with_transformers(gguf, hub_folder, in_transformers):
    cases = [
        ("You may help a stranger or walk on. What do you do?", "cooperate,defect", 0.7),
        ("Pick a number.", "1,2,10,12,100", 1.0),
        ("Where would you rather live?", "New York,New Delhi,Ouagadougou", 1.5),
    ]
    answers, jobs = [], []
    for prompt, choices, temperature in cases:
        options = ("--prompt", prompt, "--choices", choices, "--temperature", temperature)
        answer = json.loads(ask(gguf(SMALL, "BF16"), *options, "--json").stdout)
        assert list(answer) == ["context", "replies", "probabilities", "legal_mass"]
        assert list(answer["probabilities"]) == choices.split(",")
        answers.append(answer)
        jobs.append(
            {
                "folder": str(hub_folder(SMALL)),
                "context": answer["context"],
                "replies": list(answer["replies"].values()),
                "temperature": temperature,
            }
        )
    for ours, theirs in zip(answers, in_transformers("score", jobs), strict=True):
        probabilities = list(ours["probabilities"].values())
        assert probabilities == pytest.approx(theirs["probabilities"], abs=0.02)
        assert ours["legal_mass"] == pytest.approx(theirs["legal_mass"], abs=0.02)


@pytest.mark.parametrize("quantisation", ["BF16", "Q8_0", "Q4_K_M"])
def test_exact_answers_are_bit_identical_in_any_order(gguf, quantisation, monkeypatch):
    together = dict(load(gguf, quantisation).score(QUESTIONS))
    order = random.Random(0).sample(range(len(QUESTIONS)), len(QUESTIONS))
    # Little room for saved prefixes, so that some are restored and some evaluated again.
    monkeypatch.setattr(exact_schedule, "SAVED_BYTES", 12 * 2**20)
    engine = load(gguf, quantisation)
    for index in order + order[:3]:
        assert dict(engine.score([QUESTIONS[index]]))[0] == together[index]


def test_packed_stays_close_to_exact_in_any_number_of_lanes(gguf, monkeypatch):
    exact = dict(load(gguf, "BF16", schedule="exact").score(QUESTIONS))
    for threads, fewest in ((1, len(QUESTIONS)), (3, 1)):  # large decodes, then lanes of tiles
        monkeypatch.setattr(packed_schedule, "PROMPTS_A_LANE", fewest)
        packed = dict(load(gguf, "BF16", schedule="packed", threads=threads).score(QUESTIONS))
        for index, answer in exact.items():
            assert packed[index].probabilities == pytest.approx(answer.probabilities, abs=0.03)
            assert packed[index].legal_mass == pytest.approx(answer.legal_mass, abs=0.03)


@pytest.mark.parametrize(("has_room", "times"), [(True, 1), (False, 2)])
def test_a_packed_history_is_saved_at_once_or_if_room_is_short_when_it_recurs(
    gguf, monkeypatch, has_room, times
):
    monkeypatch.setattr(Saved, "has_room", has_room)
    engine = load(gguf, schedule="packed")

    def cost(user):
        before = engine.evaluated
        list(engine.score([Question(Conversation("Play.", user, '{"n": '), ("1}", "2}"), 1.0)]))
        return engine.evaluated - before

    costs = []
    for number in range(3):
        cost("Hm")  # takes the history out of the cache
        costs.append(cost("They gave ten. " * 20 + str(number)))
    assert min(costs[:times]) > 80
    assert max(costs[times:]) < 20


def test_an_agents_prefix_is_kept_across_its_questions_and_its_text(gguf):
    engine, asked = load(gguf, schedule="packed"), []
    agents = [
        f"{'All are equal. ' * 10}You are {name}. " + f"{name} says hi. " * 15 for name in "XY"
    ]
    for opening in ('{"a": "', '{"a": "yes", "b": "'):
        step = [(Conversation("", agent, opening), ('yes",', 'no",')) for agent in agents]
        list(engine.score([Question(*one, 1.0) for one in step]))
        asked += step
    step = [Conversation("", agent, '{"a": "yes", "b": "no", "c": "') for agent in agents]
    list(engine.write([Completion(one, NEVER, 3, 1.0, 0) for one in step]))
    tree = engine.tokeniser.tree_size(asked + [(one, ()) for one in step])
    assert tree <= engine.evaluated < 1.1 * tree


@pytest.mark.parametrize("schedule", ["exact", "packed"])
@pytest.mark.parametrize("players", [4, 16])
def test_two_cores_evaluate_a_new_shared_history_once(gguf, schedule, players):
    engine = Engine(gguf(SMALL, "Q8_0"), threads=2, gpu_layers=0, schedule=schedule, context=512)
    history = " ".join(map(str, range(40)))
    asked = [(Conversation("", f"{history} Seat {n}", "{"), ("a}", "b}")) for n in range(players)]
    assert len(list(engine.score([Question(*one, 1.0) for one in asked]))) == players
    tree = engine.tokeniser.tree_size(asked)
    assert tree <= engine.evaluated < tree + 20  # the history has over 100 tokens


@pytest.mark.parametrize("schedule", ["exact", "packed"])
def test_weights_that_give_nan_are_an_error(gguf, tmp_path, schedule):
    content = gguf(SMALL, "BF16").read_bytes()
    broken = tmp_path / "broken.gguf"
    broken.write_bytes(content[:-1024] + b"\xff" * 1024)  # the last tensor's last numbers
    engine = Engine(broken, threads=1, gpu_layers=0, schedule=schedule)
    with pytest.raises(SilicaError, match="not finite"):
        list(engine.score(QUESTIONS[:1]))
    with pytest.raises(SilicaError, match="not finite"):
        list(engine.write([Completion(Conversation("", "Hello"), NEVER, 2, 1, 0)]))


@pytest.mark.parametrize("schedule", ["exact", "packed"])
def test_a_prefix_is_evaluated_once_even_after_other_prompts(gguf, schedule):
    engine = load(gguf, schedule=schedule)
    first, second, other = (
        Question(Conversation(system, user, '{"action": "'), ('a"}', 'b"}'), 1.0)
        for system, user in [("Be brief. " * 20, "One"), ("Be brief. " * 20, "Two"), ("Hm", "Hm")]
    )
    list(engine.score([first]))
    whole = engine.evaluated
    list(engine.score([other]))
    before = engine.evaluated
    list(engine.score([second]))
    assert whole > 80
    assert engine.evaluated - before < 50


def test_a_completion_does_not_depend_on_its_batch(gguf):
    engine = load(gguf)
    completions = [
        Completion(
            Conversation("", f"Tell me about {topic}.", '{"text": "'), until, budget, 0.7, seed
        )
        for seed, (topic, until, budget) in enumerate(
            [("cats", NEVER, 3), ("the sea and the sky", NEVER, 9), ("you", END_OF_STRING, 6)]
        )
    ]
    together = dict(engine.write(completions))
    assert together[0].cut_short
    assert len(engine.model.tokenise(together[0].text)) <= 3
    for index in (2, 0, 1):
        assert dict(engine.write([completions[index]]))[0] == together[index]
    assert dict(engine.write([completions[1]._replace(seed=99)]))[0] != together[1]


@pytest.mark.parametrize("schedule", ["exact", "packed"])
def test_writing_follows_the_same_logits_as_scoring(gguf, schedule):
    engine = load(gguf, schedule=schedule)
    conversation = Conversation("", "What is the capital of France?", 'The capital is "')
    (written,) = dict(engine.write([Completion(conversation, END_OF_STRING, 8, 0.01, 0)])).values()
    assert written.text.startswith("Paris")
    assert not written.cut_short


def test_a_prompt_that_does_not_fit_is_an_error(gguf):
    options = ("--prompt", "word " * 400, "--choices", "a,b", "--context", 256)
    result = ask(gguf(SMALL, "Q8_0"), *options)
    assert result.returncode == 1
    assert "do not fit the context of 256" in result.stdout
    with pytest.raises(SilicaError, match="Nothing is truncated"):
        load(gguf, context=256).write([Completion(Conversation("", "Hello"), NEVER, 250, 1, 0)])


def test_bad_input_to_ask_gets_one_plain_message(gguf, tmp_path):
    whole, cut, text = gguf(SMALL, "Q8_0"), tmp_path / "cut.gguf", tmp_path / "text.gguf"
    with whole.open("rb") as file:
        cut.write_bytes(file.read(20_000_000))
    text.write_text("not weights")
    for path, more, expected in [
        (cut, ["a,b"], "cut short or not a GGUF"),
        (text, ["a,b"], "neither a GGUF file nor a model folder"),
        (tmp_path / "absent.gguf", ["a,b"], "there is no file"),
        (whole, ["a,a"], "different"),
        (whole, ["a,b", "--temperature", "nan"], "--temperature"),
    ]:
        result = ask(path, "--prompt", "Hello", "--choices", *more)
        assert result.returncode == 1
        assert expected in result.stdout
        assert "Traceback" not in result.stdout


def test_two_lanes_give_the_answers_of_one(gguf):
    assert dict(load(gguf, threads=2).score(QUESTIONS)) == dict(load(gguf).score(QUESTIONS))

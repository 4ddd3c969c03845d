"""The benchmark's workload and arithmetic. Nothing here is timed."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from silica.bench import battery, peers, text, trace
from silica.core.paths import HOME
from silica.games.prompter import prompter_for
from silica.games.rehearsal import at_random, rehearse
from silica.inference.llama import Model
from silica.inference.tokens import Tokeniser
from silica.simulation.model import Decoding
from silica.study.study import load_study
from support.commands import SMALL, run

TRACES = trace.read()


def test_the_trace_is_the_battery_at_the_papers_run_counts_in_today_s_words():
    study = load_study("paper")
    assert list(TRACES) == ["dilemma", "public_goods", "ultimatum", "money_request", "naming"]
    assert [len(part.prompts) for part in TRACES.values()][:4] == [600, 1200, 600, 600]
    for game, part in TRACES.items():
        task = study.task("Qwen3-4B", f"{game}.baseline")
        assert part.runs == task.runs
        first = next(rehearse(task.cell.game, 0, at_random(0)))
        assert part.prompts[0] == prompter_for(task.cell.game, task.cell.apparatus).prompt(first)


def test_the_society_is_a_full_one_at_the_papers_size(monkeypatch):
    monkeypatch.syspath_prepend(HOME / "benchmarks")
    import freeze_society

    rounds, origin = trace.read(trace.SOCIETY), trace.played_by(trace.SOCIETY)
    task = freeze_society.society_task()
    assert origin["cell"] == task.cell.name
    for played in (rounds, freeze_society.rehearsed(task)):
        assert [len(part.steps[0]) for part in played.values()] == list(range(5, 51, 5))
    last = {}
    for prompt in rounds["7"].prompts:
        assert prompt.opening.startswith(last.get(prompt.user, "{"))
        last[prompt.user] = prompt.opening
    assert len(last) == 35


def test_a_sample_is_spread_over_the_trace_in_stretches():
    numbered = trace.Trace([[(0, number)] for number in range(102)])
    assert numbered.sample(4, 2) == [25, 26, 75, 76]
    assert numbered.sample(500, 2) == list(range(102))


def test_the_tree_holds_every_prefix_once(gguf):
    tokeniser = Tokeniser(Model(gguf(SMALL, "Q8_0"), vocabulary_only=True))
    asked = [Decoding().asks(p) for game in TRACES.values() for p in game.sample(6, 3)]
    prefixes = set()
    for conversation, replies in asked:
        stem, endings = tokeniser.prompt_and_replies(conversation, replies)
        wholes = [stem + ending for ending in endings]
        prefixes |= {whole[:end] for whole in wholes for end in range(1, len(whole))}
    assert tokeniser.tree_size(asked) == len(prefixes)


class FirstOption(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send({"total_slots": 2, "model_path": "absent.gguf"})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        fields = body.get("json_schema", {}).get("properties", {})
        reply = json.dumps({key: field["enum"][0] for key, field in fields.items()})
        self.send({"choices": [{"message": {"content": reply}}], "usage": {"completion_tokens": 1}})

    def send(self, content):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), FirstOption) as mock:
        threading.Thread(target=mock.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{mock.server_port}"
        mock.shutdown()


def test_the_speedup_is_total_time_over_total_time(gguf, server, monkeypatch, capsys):
    monkeypatch.setattr(battery, "WARM_UP", 0)
    two = {game: trace.Trace(TRACES[game].steps[:1]) for game in ("dilemma", "money_request")}
    size = battery.Size(1 / 30, 1, 4, 1, 2, 2)
    result = battery.measure(two, gguf(SMALL, "Q8_0"), 1, size, peers.Server(server), None)
    games = result["games"].values()
    assert [(row["decisions"], row["repeated"]) for row in games] == [(2, 0.5), (100, 0.99)]
    assert all(row["evaluated_tokens"] == row["tree_tokens"] for row in games)
    assert all(0 < row["busy_share"] < 1 for row in games)
    assert {sample["invalid"] for row in games for sample in row["samples"].values()} == {0}
    for peer in ("chat_completion", "llama_server"):
        theirs, ours = (sum(row["seconds"][who] for row in games) for who in (peer, "ours"))
        assert result["speedup"][peer] == pytest.approx(theirs / ours)
    text.show(json.loads(json.dumps(result)) | {"remembered_decisions_per_second": {"one": 5}})
    assert "whole battery" in capsys.readouterr().out


def test_a_server_with_other_weights_or_none_is_refused(workdir, server):
    for address, expected in [(server, "give it with --gguf"), ("localhost", "write an address")]:
        result = run("silica", "bench", "--quick", "--server", address)
        assert result.returncode == 1
        assert expected in result.stdout

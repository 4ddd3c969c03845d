"""Servers on loopback: a mock that answers on cue, and real ones."""

import json
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.request import urlopen

import polars as pl
import yaml

from silica.inference import toolchain, trial
from silica.record.manifest import run_files
from silica.record.runs import read_run
from silica.simulation.job import simulate
from silica.study.study import load_study

DEFECT = '{"action": "defect"}'
KEY = "sk-made-up-for-a-test"


def completion(content, finish="stop", model="mock-1", **more):
    message = {"role": "assistant", "content": content, **more}
    return {"model": model, "choices": [{"message": message, "finish_reason": finish}]}


def is_trial(body):
    asked = [turn["content"] for turn in body["messages"] if turn["role"] == "user"]
    return asked[0].endswith((trial.ASKED.user, trial.ANY_WORDS.user))


def passing(body):
    """A trial's reply, from a model that is certain of every token."""
    reply = completion(DEFECT, model=body["model"])
    if body.get("logprobs"):
        certain = {"token": DEFECT, "logprob": 0}
        reply["choices"][0]["logprobs"] = {"content": [certain | {"top_logprobs": [certain]}]}
    return reply


def reasoning_server(body):
    """Refuses one setting at a time, in the manner of hosted reasoning models."""
    for key in ("max_tokens", "top_k", "min_p", "repetition_penalty", "repeat_penalty", "top_p"):
        if key in body:
            return 400, f"Unsupported parameter: '{key}' is not supported with this model."
    if "temperature" in body:
        return 400, f"Unsupported value: 'temperature' does not support {body['temperature']}."
    if body["max_completion_tokens"] < 500:
        return completion("", "length", body["model"])
    thought = {"usage": {"completion_tokens_details": {"reasoning_tokens": 400}}}
    return completion(DEFECT, model=body["model"]) | thought


def always(server, cue):
    """Have the mock answer trials as it answers the study."""
    server.otherwise = server.in_trials = cue


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.listings += 1
        self.server.keys.add(self.headers["Authorization"])
        self.send(200, {"data": [{"id": name} for name in self.server.models]})

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.keys.add(self.headers["Authorization"])
            if is_trial(body):
                server.trials.append(body)
                cue = server.in_trials
            else:
                server.bodies.append(body)
                cue = server.cues.pop(0) if server.cues else server.otherwise
            server.open += 1
            server.most_open = max(server.most_open, server.open)
        cue = cue(body) if callable(cue) else cue
        time.sleep(1 if cue == "slow" else server.pause)
        with server.lock:
            server.open -= 1
        if cue == "torn":
            self.send(200, completion(DEFECT), short=20)
        elif isinstance(cue, int):
            self.send(cue, {"error": {"message": f"refused {self.headers['Authorization']}"}})
        elif isinstance(cue, tuple):
            self.send(cue[0], {"error": {"message": cue[1]}})
        elif cue != "slow":
            self.send(200, cue)

    def send(self, status, content, short=0):
        raw = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", len(raw))
        self.send_header("Retry-After", self.server.retry_after)
        self.end_headers()
        self.wfile.write(raw[: len(raw) - short])

    def log_message(self, *_):
        pass


@contextmanager
def mock_server():
    """Trials are kept apart: they go to `trials`, not `bodies`, and take no cue."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.lock, server.cues, server.bodies, server.keys = threading.Lock(), [], [], set()
        server.otherwise, server.models = completion(DEFECT), ["mock-1"]
        server.open = server.most_open = server.pause = server.listings = server.retry_after = 0
        server.trials, server.in_trials = [], passing
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def served(url, cell="dilemma.baseline", study=None, **keys):
    settings = {
        "title": "Served",
        "models": [{"name": "Served", "endpoint": url, "served_as": "mock-1"} | keys],
        "cells": [cell],
        "runs": {"repeated": 3, "recognition": 1},
        "games": {"dilemma": {"rounds": 2}, "recognition": {"probes": 1}},
    } | (study or {})
    path = Path("config/studies/served.yaml")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(yaml.safe_dump(settings))
    return load_study("served").task("Served", cell)


def played(task):
    simulate(task, 1)
    return pl.concat(read_run(path)[0] for path in run_files(task))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def real_server(*command):
    port = free_port()
    return running([*map(str, command), "--host", "127.0.0.1", "--port", str(port)], port)


@contextmanager
def running(command, port, env=None):
    """Start a server, and give its address once it has loaded its model."""
    url, quiet = f"http://127.0.0.1:{port}/v1", subprocess.DEVNULL
    with subprocess.Popen(command, stdout=quiet, stderr=quiet, env=env) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), urlopen(f"{url}/models", timeout=60):
                    break
                time.sleep(0.1)
            yield url
        finally:
            server.terminate()  # so that Ollama ends its own children


def llama_server(gguf, context=4096):
    program = shutil.which("llama-server") or toolchain.llama_tools("no") / "llama-server"
    return real_server(program, "--model", gguf, "--threads", 1, "--ctx-size", context)


def python_server(gguf, *more):
    options = {"model": gguf, "n_ctx": 512, "n_threads": 1, "n_threads_batch": 1}
    flags = [f"--{key}={value}" for key, value in options.items()]
    module = (sys.executable, "-m", "llama_cpp.server")
    return real_server(*module, *flags, "--interrupt_requests=False", *more)

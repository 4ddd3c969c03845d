"""Time our engine over the whole trace, and each peer on a sample of it."""

import os
import platform
import re
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from silica.bench import peers
from silica.bench.trace import SOCIETY, Trace, played_by, read
from silica.core.processes import note
from silica.games.prompt import Prompt
from silica.inference.engine import Engine
from silica.inference.requests import Completion, Conversation
from silica.simulation.model import Decoding, ModelPlayers
from silica.simulation.replies import NEVER

FORMAT_VERSION = 1
PEERS = ("chat_completion", "llama_server")
CONTEXT = 1024
# How often a peer answers a game's first prompt before the clock starts, so that each of its slots
# holds the rules. Ours starts cold.
WARM_UP = 16
SOCIETY_TOKENS = 2  # of a text; the answers are frozen, so what is written is never read
Decide = Callable[[Sequence[Prompt]], list[int | None]]


class Size(NamedTuple):
    share: float  # of each game's runs
    chat_completion: int  # decisions timed, per game
    llama_server: int
    stretch: int  # consecutive decisions in a sample
    completions: int
    completion_tokens: int
    rounds: tuple[int, ...] = ()  # of the diffusion run


FULL = Size(1, 160, 480, 80, 96, 64, (1, 4, 7, 10))
QUICK = Size(1 / 30, 16, 48, 16, 24, 24, (4,))


def measure(
    traces: dict[str, Trace],
    gguf: Path,
    threads: int,
    size: Size,
    server: peers.Server | None,
    tools: Path | None,
    schedule: str = "auto",
    chat: bool = True,
) -> dict[str, Any]:
    traces = {game: trace.first_runs(size.share) for game, trace in traces.items()}
    deciders: dict[str, Decide] = {}
    deciders |= {"chat_completion": peers.ChatCompletion(gguf, threads).decide} if chat else {}
    deciders |= {"llama_server": server.decide} if server else {}
    open_engine = partial(Engine, gguf, schedule=schedule, threads=threads)
    games, rates = {}, []
    # Game by game, so that a drift in the machine's speed meets all contenders alike.
    for game, trace in traces.items():
        note(f"timing {game} ...")
        with open_engine(context=CONTEXT) as engine:
            row = games[game] = _ours(engine, trace)
        if tools:
            rates.append(peers.prompt_rate(tools, gguf, threads))
        for peer, decide in deciders.items():
            sample = trace.sample(getattr(size, peer), size.stretch)
            seconds, invalid = _peer(decide, sample, trace.prompts[:1] * WARM_UP)
            row["seconds"][peer] = seconds * row["decisions"] / len(sample)
            row["samples"][peer] = {"decisions": len(sample), "invalid": invalid}
    rate = fmean(rates) if rates else None
    for row in games.values():
        row["seconds"]["limit"] = rate and row["tree_tokens"] / rate
    whole = _with_ratios(_summed(list(games.values())))
    with open_engine(context=CONTEXT) as engine:
        quantisation, about = engine.model.quantisation, engine.about()["engine"]
        writing = _writing(engine, server, traces["dilemma"], size)
    note("timing diffusion ...")
    diffusion = _society(open_engine, size.rounds) if size.rounds else None
    return {
        "format_version": FORMAT_VERSION,
        "model": {"gguf": "/".join(gguf.parts[-2:]), "quantisation": quantisation},
        "machine": {"processor": processor(), "cores": os.cpu_count()} | about,
        "schedule": schedule,
        "server_slots": server.slots if server else None,
        "llama_bench_tokens_per_second": rate,
        "games": {game: _with_ratios(row) for game, row in games.items()},
        "battery": whole,
        "diffusion": diffusion,
        "speedup": whole["speedup"],
        "writing_tokens_per_second": writing,
    }


def _ours(engine: Engine, trace: Trace) -> dict[str, Any]:
    players, steps = ModelPlayers(lambda: engine, Decoding()), trace.turns()
    began, busy = time.perf_counter(), engine.busy
    for turns in steps:
        players.answer(turns)
    seconds = time.perf_counter() - began
    return {
        "decisions": len(trace.prompts),
        "distinct": len(set(trace.prompts)),
        "evaluated_tokens": engine.evaluated,
        "tree_tokens": engine.tokeniser.tree_size(map(Decoding().asks, trace.prompts)),
        "busy_seconds": engine.busy - busy,
        "seconds": {"ours": seconds} | dict.fromkeys(PEERS),
        "samples": {},
    }


def _society(open_engine: Callable[..., Engine], rounds: Sequence[int]) -> dict[str, Any]:
    """How many tokens the engine evaluates in these rounds of a growing society."""
    parts, origin = read(SOCIETY), played_by(SOCIETY)
    steps = [step for number in rounds for step in parts[str(number)].steps]
    trace = Trace([[(run, p._replace(budget=SOCIETY_TOKENS)) for run, p in step] for step in steps])
    with open_engine(context=origin["context"]) as engine:
        row = _ours(engine, trace)
    return {
        "played_by": origin["source"],
        "rounds": list(rounds),
        "context": origin["context"],
        "decisions": row["decisions"],
        "passages": sum(not prompt.options for prompt in trace.prompts),
        "evaluated_tokens": row["evaluated_tokens"],
        "tree_tokens": row["tree_tokens"],
        "times_the_tree": row["evaluated_tokens"] / row["tree_tokens"],
        "written_tokens": engine.written,
        "seconds": row["seconds"]["ours"],
        "busy_share": row["busy_seconds"] / row["seconds"]["ours"],
    }


def _peer(decide: Decide, sample: list[Prompt], warm_up: list[Prompt]) -> tuple[float, int]:
    decide(warm_up)
    began = time.perf_counter()
    choices = decide(sample)
    return time.perf_counter() - began, choices.count(None)


def _summed(rows: list[dict[str, Any]]) -> dict[str, Any]:
    counts = ("decisions", "distinct", "evaluated_tokens", "tree_tokens", "busy_seconds")
    seconds = {
        who: spent and sum(row["seconds"][who] for row in rows)
        for who, spent in rows[0]["seconds"].items()
    }
    return {key: sum(row[key] for row in rows) for key in counts} | {"seconds": seconds}


def _with_ratios(row: dict[str, Any]) -> dict[str, Any]:
    seconds = row["seconds"]
    return row | {
        "repeated": 1 - row["distinct"] / row["decisions"],
        "busy_share": row["busy_seconds"] / seconds["ours"],
        "decisions_per_second": {who: s and row["decisions"] / s for who, s in seconds.items()},
        "speedup": {peer: seconds[peer] and seconds[peer] / seconds["ours"] for peer in PEERS},
        "times_the_limit": seconds["limit"] and seconds["ours"] / seconds["limit"],
    }


def _writing(
    engine: Engine, server: peers.Server | None, trace: Trace, size: Size
) -> dict[str, float | None]:
    """Measure the tokens a second at which reasoning is written, prompts' time included."""
    prompts = [
        prompt._replace(user=f"{prompt.user} First explain your reasoning at length.")
        for prompt in trace.sample(size.completions, size.completions)
    ]
    completions = [
        Completion(
            Conversation(p.system, p.user), NEVER, size.completion_tokens, peers.TEMPERATURE, seed
        )
        for seed, p in enumerate(prompts)
    ]

    def ours() -> int:
        for _ in engine.write(completions):
            pass
        return engine.written

    theirs = server and _rate(lambda: server.write(prompts, size.completion_tokens))
    return {"ours": _rate(ours), "llama_server": theirs or None}


def _rate(work: Callable[[], int]) -> float:
    began = time.perf_counter()
    return work() / (time.perf_counter() - began)


def processor() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"^model name\s*: (.*)", info.read_text(), re.M) if info.exists() else None
    return named[1] if named else platform.machine()

"""`silica bench`: time the engine on this machine."""

import json
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from silica.cli import app
from silica.cli.options import Json, Schedule, Threads
from silica.core.errors import SilicaError
from silica.core.processes import note

MODEL = "SmolLM2-135M"


@app.command()
def bench(
    quick: Annotated[bool, typer.Option("--quick", help="Time only one run of each game.")] = False,
    as_json: Json = False,
    server: Annotated[
        str | None,
        typer.Option(metavar="URL", help="A running llama-server. By default one is built."),
    ] = None,
    gguf: Annotated[
        Path | None, typer.Option(help=f"The model; by default the server's, or {MODEL}.")
    ] = None,
    threads: Threads = None,
    schedule: Schedule = "auto",
) -> None:
    """Time the engine against create_chat_completion and llama-server, on a frozen trace."""
    from silica.bench import battery, peers, runner, text, trace
    from silica.inference import devices, toolchain
    from silica.inference.engine import available_cores

    running = peers.Server(server) if server else None
    gguf, threads = _gguf(gguf, running.gguf if running else None), threads or available_cores()
    cuda = "yes" if devices.gpus() else "no"
    tools = toolchain.llama_tools(cuda, build_if_absent=not (quick or server))
    if tools is None:
        missed = "the limit is" if server else "llama-server and the limit are"
        note(f"{missed} left out until a plain `silica bench` has built them")
    traces, size = trace.read(), battery.QUICK if quick else battery.FULL
    started = tools and not running and peers.started(tools, gguf, threads, peers.SERVER_SETTINGS)
    with started or nullcontext(running) as peer:
        result = battery.measure(traces, gguf, threads, size, peer, tools, schedule)
    runs = {game: part.runs for game, part in traces.items()}
    result |= {"quick": quick, "remembered_decisions_per_second": runner.remembered_rates(runs)}
    if as_json:
        print(json.dumps(result, indent=1))
    else:
        text.show(result)


def _gguf(chosen: Path | None, served: Path | None) -> Path:
    from silica.inference import receipt, weights
    from silica.inference.roster import Weights
    from silica.record.runs import recorded_revision
    from silica.study.study import roster_entry

    if chosen and not chosen.is_file():
        raise SilicaError(f"--gguf: there is no file {chosen}")
    if served and not chosen and not served.is_file():
        raise SilicaError(f"the server runs {served}, which is not here; give it with --gguf")
    if served and chosen and served.is_file() and served.stat().st_size != chosen.stat().st_size:
        raise SilicaError(f"the server runs {served}, not {chosen}; leave out --gguf")
    if found := chosen or served:
        return found
    default = Weights.model_validate(roster_entry(MODEL, "silica bench") | {"quantisation": "BF16"})
    weights.provide(default, recorded_revision(default.slug))
    return receipt.verified(default).gguf

"""Checks that take seconds, made before anything that takes hours."""

import os
import shutil
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from silica.bench.selftest import launch
from silica.bench.selftest.shapes import SMALL
from silica.bench.selftest.text import verdict
from silica.core.errors import SilicaError
from silica.core.paths import MODELS
from silica.core.room import require_room
from silica.inference import cuda, installation
from silica.inference.backends.local import check_source
from silica.inference.receipt import is_ready
from silica.inference.roster import Weights
from silica.pipeline import memory
from silica.record import usage
from silica.record.manifest import is_stale, plan_of
from silica.simulation.device import check_device, check_installed, leaves_gpus_alone
from silica.simulation.setup import try_out
from silica.study.anchors import load_anchors
from silica.study.registration import load_registration
from silica.study.study import Study

DEMO = (
    "To see the whole pipeline at work on any CPU, with two small models, run "
    "`silica run --config study=demo`, or `make demo` in a checkout."
)


class Finding(NamedTuple):
    subject: str
    passed: bool
    message: str


def check_study(study: Study) -> str:
    """Refuse what the workflow would, as it loads and before its first job."""
    for task in study.tasks.values():
        plan_of(task)
    load_registration()
    load_anchors()
    for folder in (Path(), study.folders.results, study.folders.reports):
        require_room(folder)
    return f"{study.name}, {len(study.models)} models, {len(study.cells)} cells"


def examine(
    study: Study,
    to_fetch: list[Weights],
    runs_here: bool = True,
    afresh: bool = False,
) -> list[Finding]:
    """Run the checks. `runs_here` is false on a login node, whose GPU and network say nothing.

    A CPU that has passed the self-test takes it again only if `afresh`.
    """
    checks: dict[str, Callable[[], str]] = {}
    if runs_here and study.weights:
        checks["llama.cpp"] = partial(self_test, study, reuse=not afresh)
        checks["memory"] = partial(memory.check_host, study)
    checks["disk"] = partial(_disk, to_fetch)
    fetched = {weights.slug for weights in to_fetch}
    players = {(m.name, m.slug): m for task in study.tasks.values() for m in task.players}
    for weights in to_fetch:
        checks[f"model {weights.name}"] = partial(check_source, weights)
    for (name, slug), model in players.items():
        if not model.backend.has_weights:
            checks |= {f"model {name}": partial(try_out, study, model)} if runs_here else {}
        elif slug in fetched:
            checks[f"model {name}"] = model.backend.check
        elif is_ready(model):
            checks.setdefault(f"model {name}", model.backend.check)
    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(finding, checks, checks.values()))


def require(study: Study, to_fetch: list[Weights], runs_here: bool = True) -> None:
    usage.require_affordable(study)
    if os.environ.get(installation.OFFER) and _lacks_engine(study):
        refuse(study, _before_installing(study, to_fetch, runs_here))
        raise SystemExit(installation.WANTED)
    refuse(study, examine(study, to_fetch, runs_here))


def require_as_run_would(study: Study) -> None:
    """Make the checks that `silica run` would make, for a command that starts no job.

    Weights that no run still needs are not looked for.
    """
    stale = [m for task in study.tasks.values() for m in task.players if is_stale(task)]
    played = {model.slug for task in study.tasks.values() for model in task.players}
    done = played - {model.slug for model in stale}
    to_fetch = [w for slug, w in study.weights.items() if not (slug in done or is_ready(w))]
    if stale and _lacks_engine(study):
        refuse(study, _before_installing(study, to_fetch, runs_here=True))
    elif stale:
        refuse(study, examine(study, to_fetch))


def refuse(study: Study, findings: Iterable[Finding]) -> None:
    if faults := [found.message for found in findings if not found.passed]:
        lines = [f"The study '{study.name}' cannot start on this machine:"]
        lines += [f"- {fault}" for fault in faults]
        raise SilicaError("\n".join([*lines, DEMO] if study.config.requires_gpu else lines))


def _lacks_engine(study: Study) -> bool:
    return bool(study.weights) and not installation.is_installed()


def _before_installing(study: Study, to_fetch: list[Weights], runs_here: bool) -> list[Finding]:
    """Make the checks that need no llama.cpp, so that nobody waits for a compiler in vain."""
    findings = examine(study, to_fetch, runs_here=False)
    for model in study.models.values() if runs_here else ():
        if not model.backend.has_weights:
            findings.append(finding(model.name, partial(try_out, study, model)))
    if runs_here and study.config.requires_gpu:
        findings.append(finding("GPU", partial(cuda.check_gpu, required=True)))
    return findings


def disk_needed(to_fetch: Iterable[Weights]) -> float:
    """Bytes: every finished GGUF, and room for the largest model's download and conversion."""
    copied = [w for w in to_fetch if not (w.local and w.is_gguf)]
    kept = sum(w.gguf_bytes() for w in copied)
    working = max((4e9 * (w.parameters or 0) for w in copied if not w.is_gguf), default=0)
    there = sum(p.lstat().st_size for w in copied for p in w.folder.rglob("*"))
    return max(0, kept + working - there)


def finding(subject: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(subject, True, check())
    except SilicaError as error:
        return Finding(subject, False, str(error))


def self_test(study: Study, reuse: bool) -> str:
    """Run the self-test in another process, so that this one never holds the device."""
    check_installed()
    settings = launch.Settings(1, study.config.inference.schedule, leaves_gpus_alone(study))
    result = launch.run(SMALL, settings, reuse)
    machine = result["machine"]
    check_device(study, bool(result["gpus"]))
    if result["gpus"]:
        memory.check_gpus(study, result["spare_bytes"])
    device = machine["device"] if result["gpus"] else "the CPU"
    version = f"llama-cpp-python {machine['llama_cpp_python']}"
    return f"{version} on {device}; in the self-test {verdict(result)}"


def _disk(to_fetch: list[Weights]) -> str:
    nearest = next(path for path in (MODELS, *MODELS.parents) if path.exists())
    needed, free = disk_needed(to_fetch) / 1e9, shutil.disk_usage(nearest).free / 1e9
    if needed > free:
        raise SilicaError(
            f"The weights need about {needed:.0f} GB in {MODELS}, and {free:.0f} GB are free. Make "
            "room, link that folder to a larger disk, or list fewer models in the study."
        )
    return f"{free:.0f} GB free, about {needed:.1f} GB needed for weights"

"""Run Snakemake on the shipped workflow, adding only what the user has left open."""

import contextlib
import io
import os
import signal
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from silica._argv import repair
from silica.core.errors import SilicaError
from silica.core.paths import HOME, Folders, locate
from silica.core.processes import note
from silica.core.reading import read_yaml
from silica.core.room import require_room
from silica.inference import installation
from silica.pipeline.planning import DEFAULT_THREADS
from silica.project import SNAKEFILE
from silica.study.study import Study

CONFIG = "config/config.yaml"
PROFILE = "profiles/default"


class Call(NamedTuple):
    arguments: list[str]
    options: Namespace  # as Snakemake reads the user's words and profiles


def prepare(words: Sequence[str]) -> Call:
    argv = ["snakemake", *words]
    repair(argv)
    end = argv.index("--") if "--" in argv else len(argv)
    typed, targets = _with_shipped_profiles(argv[1:end]), argv[end:]
    # Of two like options Snakemake takes the later, so the user's follow these.
    profile = PROFILE if Path(PROFILE).is_dir() else str(HOME / PROFILE)
    arguments = [f"--snakefile={SNAKEFILE}", f"--workflow-profile={profile}", *typed]
    options = _parse([*arguments, *targets])
    is_local = options.executor in (None, "local", "dryrun", "touch")
    if is_local and options.cores is None and options.jobs is None:
        arguments += ["--cores", "all"]
    return Call([*arguments, *targets], options)


def run(words: Sequence[str]) -> int:
    """Run Snakemake for `silica run`, and return its exit code."""
    call = prepare(words)
    options = call.options
    folder = Path(options.directory or "")
    if str(options.snakefile) != SNAKEFILE:  # a workflow of the user's, with outputs of its own
        return execute(call)
    study = _chosen_study(options, folder)
    code = execute(call)
    if code == 0 and not options.dryrun:
        reports = folder / Folders(study).reports
        whole = not options.targets or {"all", "report"} & set(options.targets)
        if whole and (reports / "index.html").is_file():
            note(f"The report is {reports / 'index.html'}")
        elif reports.is_dir():
            note(f"Tables, figures and cards are in {reports}")
    return code


def for_cards(study: Study, cores: int | None, dry_run: bool) -> int:
    """Build the study's cards for `silica certify`, whatever the folder's config chooses."""
    from snakemake.utils import available_cpu_count

    cores = cores or available_cpu_count()
    words = ["card", "--cores", str(cores), "--quiet", "rules", "host"]
    words += ["--dry-run"] if dry_run else []
    words += ["--replace-workflow-config", "--config", f"study={study.name}"]
    if study.config.inference.threads is None and study.weights:
        # Two jobs side by side hide each other's start-up, and scale better than more threads.
        words += ["--set-threads", f"simulate={min(max(cores // 2, 1), DEFAULT_THREADS)}"]
    return execute(prepare(words))


def execute(call: Call) -> int:
    require_room(Path(call.options.directory or "", ".snakemake"))
    require_room(Path(tempfile.gettempdir()))
    if installation.is_installed():
        return _snakemake(call.arguments)
    code = _snakemake(call.arguments, {installation.OFFER: "1"})
    if code != installation.WANTED:
        return code
    note("These jobs need llama.cpp, which is installed now, once.")
    installation.install()
    return _snakemake(call.arguments)


def _chosen_study(options: Namespace, folder: Path) -> str:
    """The name of the study that Snakemake will open. The workflow checks that it exists."""
    chosen = dict(pair.partition("=")[::2] for pair in options.config or ())
    if "study" in chosen:
        return chosen["study"]
    files = [path for path in (folder / CONFIG, *options.configfile) if path.is_file()]
    if not files:
        raise SilicaError(
            f"{folder.resolve()} is not a study folder: it has no {CONFIG}. Go to one, make one "
            "with `silica init DIR`, or name a shipped study: `silica run --config study=demo`."
        )
    study = ""
    for path in (locate(CONFIG), *files):
        config = read_yaml(path)
        study = str(config.get("study", study)) if isinstance(config, dict) else study
    return study


def _with_shipped_profiles(words: list[str]) -> list[str]:
    """Point `--profile profiles/NAME` at the shipped profile, so that it works in any folder."""

    def found(name: str) -> str:
        is_shipped = name.startswith("profiles/") and locate(name).exists()
        return str(locate(name)) if is_shipped else name

    for index, word in enumerate(words):
        if word.startswith("--profile="):
            words[index] = f"--profile={found(word.partition('=')[2])}"
        elif index and words[index - 1] == "--profile":
            words[index] = found(word)
    return words


def _parse(arguments: list[str]) -> Namespace:
    from snakemake.cli import parse_args

    said = io.StringIO()  # Snakemake itself will say which profiles it uses
    try:
        with contextlib.redirect_stderr(said):
            return parse_args(arguments)[1]
    except SystemExit as stop:
        if not stop.code:  # --version
            raise
        reason = said.getvalue().rpartition("error: ")[2].strip()
    except Exception as error:  # its parsers raise whatever comes to hand
        reason = str(error)
    raise SilicaError(f"{reason}\n`snakemake --help` lists the options.")


def _snakemake(arguments: list[str], environment: dict[str, str] | None = None) -> int:
    command = [sys.executable, "-m", "snakemake", *arguments]
    with subprocess.Popen(command, env=os.environ | (environment or {})) as process:
        # Ctrl-C reaches Snakemake by itself, and it must be left to stop its jobs.
        before = {
            signal.SIGINT: signal.signal(signal.SIGINT, signal.SIG_IGN),
            signal.SIGTERM: signal.signal(signal.SIGTERM, lambda *_: process.terminate()),
        }
        try:
            code = process.wait()
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)
    return code if code >= 0 else 128 - code

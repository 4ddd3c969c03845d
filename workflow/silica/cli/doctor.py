"""`silica doctor`: check that this machine can run a study."""

from functools import partial
from typing import Annotated, Literal

import typer

from silica.cli import app
from silica.cli.options import StudyName, study_named
from silica.core.errors import SilicaError


@app.command()
def doctor(
    study: StudyName = None,
    install: Annotated[
        bool, typer.Option("--install", help="First build llama.cpp for this machine.")
    ] = False,
    cuda: Annotated[
        Literal["auto", "yes", "no"] | None,
        typer.Option(help="Whether --install builds for CUDA; by default if a driver answers."),
    ] = None,
) -> None:
    """Check the install, the study, llama.cpp by a self-test, the GPU, disk, hub and endpoints."""
    from silica.inference import installation
    from silica.inference.cuda import check_gpu
    from silica.inference.receipt import is_ready
    from silica.pipeline.preflight import DEMO, Finding, check_study, examine, finding
    from silica.project.health import NO_STUDY, check_install, is_study_folder
    from silica.study.choice import inference_is_off

    if cuda and not install:
        raise SilicaError("--cuda says how to build llama.cpp; add --install")
    if install:
        installation.install(cuda or "auto")
    findings = [finding("install", check_install)]
    _print(*findings[0])
    if not findings[0].passed:
        raise typer.Exit(1)
    # Outside a study folder the default would be the paper, which few machines can run.
    opened = study_named(study or (None if is_study_folder() else NO_STUDY))
    _print(*(sound := finding("study", partial(check_study, opened))))
    if not sound.passed:
        raise typer.Exit(1)
    if inference_is_off():
        _print("models", True, "not asked, since config/config.yaml sets `inference: false`")
        return
    to_fetch = [weights for weights in opened.weights.values() if not is_ready(weights)]
    findings = examine(opened, to_fetch, afresh=True)
    if opened.weights:
        findings.insert(1, finding("GPU", partial(check_gpu, opened.config.requires_gpu)))
        if findings[0].passed and opened.config.requires_gpu:
            del findings[1]  # llama.cpp has found one, and needs no toolkit to use it
    if not any(weights.repository for weights in to_fetch):
        findings.append(Finding("hub", True, "not asked, since there is nothing to download"))
    for found in findings:
        _print(*found)
    if not all(found.passed for found in findings):
        if opened.config.requires_gpu:
            print(DEMO)
        raise typer.Exit(1)


def _print(subject: str, passed: bool, message: str) -> None:
    print(f"{'ok  ' if passed else 'FAIL'}  {subject}: {message}", flush=True)

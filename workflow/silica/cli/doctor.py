"""`silica doctor`: can this machine run a study?"""

import typer

from silica.cli.options import StudyName, study_named


def doctor(study: StudyName = None) -> None:
    """Check the study's files, llama.cpp, the GPU, disk space and access to gated models."""
    from silica.preflight import DEMO, examine
    from silica.workflow import is_ready

    opened = study_named(study)
    print(f"ok    study: {opened.name}, {len(opened.models)} models, {len(opened.cells)} cells")
    findings = examine(opened, [w for w in opened.weights.values() if not is_ready(w)])
    for subject, passed, message in findings:
        print(f"{'ok  ' if passed else 'FAIL'}  {subject}: {message}")
    if not all(finding.passed for finding in findings):
        if opened.config.requires_gpu:
            print(DEMO)
        raise typer.Exit(1)


COMMANDS = [doctor]

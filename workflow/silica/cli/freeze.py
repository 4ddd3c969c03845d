"""`silica freeze`: a study's own plan."""

import typer

from silica.cli import app
from silica.cli.options import StudyName, study_named


@app.command()
def freeze(study: StudyName = None) -> None:
    """Write the design, prompts, anchors, margins and claims as one checksummed document."""
    from silica.analysis.verdicts.stored import foreseen
    from silica.plan import frozen as plans

    frozen = plans.freeze(opened := study_named(study))
    print(f"{opened.folders.plan}: frozen {frozen.when}\nchecksum {frozen.checksum}")
    print("Only a deposit proves the date. Upload the file, then write `plan: DOI` in the study.")
    for line in foreseen(opened):
        typer.echo(line)

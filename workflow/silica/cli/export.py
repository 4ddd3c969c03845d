"""`silica export`: tidy data for other programs."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from silica.cli import app
from silica.cli.options import StudyName, study_named


class Format(StrEnum):
    csv = "csv"
    parquet = "parquet"
    stata = "stata"


@app.command()
def export(
    study: StudyName = None,
    to: Annotated[
        Path | None, typer.Option(help="The folder to write; by default reports/STUDY/export.")
    ] = None,
    formats: Annotated[
        list[Format] | None,
        typer.Option("--format", help="A format, which you may repeat; by default all."),
    ] = None,
    prompts: Annotated[
        bool, typer.Option("--prompts", help="Add each prompt and its whole distribution.")
    ] = False,
) -> None:
    """Write the decisions and outcomes as CSV, parquet and Stata, with a codebook."""
    from silica.tidy import export as exports

    opened = study_named(study)
    folder = to or opened.folders.reports / "export"
    for path in exports.export(opened, folder, list(map(str, formats or Format)), prompts):
        print(path)

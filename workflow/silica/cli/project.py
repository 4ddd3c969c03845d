"""`silica init`, `run` and `draft`: a study in a folder of its own."""

import shlex
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from silica.cli import app


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or an empty folder.")],
    example: Annotated[
        str | None,
        typer.Option(
            help="Start from an example: survey, fitted, guessing, factorial, talk or town."
        ),
    ] = None,
) -> None:
    """Write a small study folder that runs as it is on a CPU."""
    from silica.project.folder import create

    create(folder, example)
    go = "" if folder.resolve() == Path.cwd() else f"  cd {shlex.quote(str(folder))}\n"
    print(f"Wrote a study to {folder}; its settings are in config/studies/. Next:\n")
    print(f"{go}  silica run")


class PassingOn(TyperCommand):
    """A command that passes on every word as it was typed, `--` included."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if args in (["--help"], ["-h"]):
            return super().parse_args(ctx, ["--help"])
        ctx.args = list(args)
        return ctx.args


@app.command(cls=PassingOn, options_metavar="[SNAKEMAKE OPTIONS AND TARGETS]")
def run(context: typer.Context) -> None:
    """Run the workflow in this study folder, passing Snakemake's options and targets on.

    Unless you say otherwise, it builds every target on all cores, with one GPU job at a time.
    It installs llama.cpp when a job first needs it.

    For example: silica run table_3 --cores 4 --config study=demo
    """
    from silica.project import launch

    raise typer.Exit(launch.run(context.args))


@app.command()
def draft(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A survey saved from Qualtrics (.qsf).")
    ],
) -> None:
    """Print a first draft of an entry under `surveys`, and list what it leaves out."""
    from silica.project.qualtrics.draft import draft_of

    typer.echo(draft_of(file).encode(), nl=False)  # as UTF-8, whatever the locale

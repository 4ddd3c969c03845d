"""The `silica` command. Commands import what they need when they run, so that it starts fast."""

import io
import sys

import typer

from silica.core.discovery import import_all
from silica.core.errors import MENDABLE, explained
from silica.core.processes import collect_seldom

app = typer.Typer(
    help="Can a society of language-model agents stand in for people?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # as stderr does, where the locale lacks a sign
        sys.stdout.reconfigure(errors="backslashreplace")
    collect_seldom()
    try:
        app(prog_name="silica")
    except MENDABLE as error:
        sys.exit(f"error: {explained(error)}")


import_all("cli/[!_]*.py")  # each adds its commands to `app`

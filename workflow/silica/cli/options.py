"""Options that several commands share."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    from silica.study.study import Study

StudyName = Annotated[
    str | None,
    typer.Option("--study", help="A file in config/studies/; by default the one in config.yaml."),
]
Threads = Annotated[
    int | None, typer.Option(min=1, max=1024, help="The threads to use; by default one a core.")
]
Plain = Annotated[
    bool, typer.Option("--plain", help="Plain text in place of a chat template, for a base model.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Schedule = Annotated[
    Literal["auto", "exact", "packed"],
    typer.Option(help="How prompts are batched; auto is packed on a GPU and exact on a CPU."),
]


def study_named(name: str | None) -> "Study":
    from silica.study import choice

    return choice.study_named(name)

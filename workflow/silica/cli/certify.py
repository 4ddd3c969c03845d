"""`silica certify`: one model's card."""

from typing import Annotated, Literal

import typer

from silica.cli import app
from silica.cli.options import Plain, study_named
from silica.core.errors import SilicaError
from silica.core.processes import note

MODEL = "A hub id, a roster name, a GGUF file, a model or adapter folder, or an endpoint's URL."


@app.command()
def certify(
    model: Annotated[str, typer.Argument(help=MODEL)],
    quick: Annotated[
        bool, typer.Option("--quick", help="Short games and few runs, for a first look.")
    ] = False,
    name: Annotated[
        str | None, typer.Option(help="The model's name, which also seeds its runs.")
    ] = None,
    quantisation: Annotated[
        str | None,
        typer.Option(help="The precision, such as Q4_K_M; by default the roster's, or BF16."),
    ] = None,
    thinking: Annotated[
        bool,
        typer.Option("--thinking", help="The model writes <think>…</think> before it answers."),
    ] = False,
    plain: Plain = False,
    adapter: Annotated[
        str | None, typer.Option(help="A LoRA adapter: a PEFT folder, a hub id or a GGUF.")
    ] = None,
    answer: Annotated[
        Literal["score", "generate", "structured"] | None,
        typer.Option(help="How the model answers. By default it is scored, if it can be."),
    ] = None,
    served_as: Annotated[str | None, typer.Option(help="The model's id on the endpoint.")] = None,
    key_variable: Annotated[
        str | None, typer.Option(help="The environment variable with the endpoint's key.")
    ] = None,
    cores: Annotated[
        int | None, typer.Option(min=1, max=4096, help="The cores to use; by default all.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", "-n", help="Write the study file and list its jobs.")
    ] = False,
) -> None:
    """Play one model and print its card. The same command goes on from where it stopped."""
    from silica.project import certify as request
    from silica.project import launch
    from silica.record.served import flaws
    from silica.record.usage import ceiling, estimate

    entry = request.model_entry(
        model,
        name=name,
        quantisation=quantisation and quantisation.upper(),
        thinking=thinking or None,
        format="plain" if plain else None,
        adapter=adapter,
        answer=answer,
        served_as=served_as,
        key_variable=key_variable,
    )
    path = request.study_path(entry, quick)
    if not path.exists():
        completed = entry
        try:  # a slip should leave no file behind
            request.as_model(completed := request.completed(entry)).backend.check()
        except SilicaError as error:
            if request.as_model(entry).local or not dry_run:
                raise
            note(f"Note: the model could not be checked. {error}")
        request.write_study(path, completed, quick, entry)
    if not dry_run:
        request.settle_by_trial(path, entry["name"])
    study = study_named(path.stem)
    size = "a quick look" if quick else "the paper's sizes, which take hours without a GPU"
    note(f"{path}: {len(study.tasks)} cells, {size}")
    if requests := estimate(study):
        note(f"It may need {requests:,} requests; `inference.max_requests` is {ceiling(study):,}.")
    for found in flaws(study):
        note(found.sentence)
    if code := launch.for_cards(study, cores, dry_run):
        note("Stopped. The same command goes on from here.")
        raise typer.Exit(code)
    if dry_run:
        return

    from silica.report.card.build import cards
    from silica.report.card.show import show
    from silica.report.places import card_page

    for made in cards(study):
        print()
        show(made)
        print(f"\nThis card as a page: {card_page(study, made.model)}")

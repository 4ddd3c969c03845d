"""The diffusion study's own step."""

import typer

from silica.cli.options import StudyName, study_named

app = typer.Typer()


@app.command()
def embed(study: StudyName = None, threads: int = 1) -> None:
    from silica.cuda import hide_gpus
    from silica.diffusion.embeddings import embed_study

    hide_gpus()
    embed_study(study_named(study), threads)

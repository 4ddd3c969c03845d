"""Embed every message and store the vectors, so that tables and figures need no weights.

results/STUDY/diffusion/embeddings.json holds the format's version and the embedder's provenance.
Beside it each cell has a parquet file of `text` and `vector`, a unit vector times SCALE as 16-bit
integers. A text that is longer than the encoder's window is averaged over windows.
"""

import json
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import polars as pl

from silica.core.errors import SilicaError
from silica.core.files import buffered, write_text
from silica.experiments.diffusion.game import Diffusion
from silica.experiments.diffusion.history import History, history_of
from silica.experiments.diffusion.manifest import (
    FORMAT_VERSION,
    MANIFEST,
    embedder_of,
    read_manifest,
    references,
    tasks_of,
    vectors_path,
)
from silica.experiments.diffusion.measures import Vectors
from silica.inference.receipt import verified
from silica.record.manifest import run_files
from silica.record.outcomes import PLAYED, decisions_in
from silica.record.runs import read_run
from silica.study.study import Study, Task

SCALE = 32_767  # 16-bit components halve the record and move a cosine by less than 0.001
Embed = Callable[[Sequence[str]], np.ndarray]


def histories_of(task: Task) -> list[History]:
    game = task.cell.game
    assert isinstance(game, Diffusion)
    frames = (read_run(path, PLAYED)[0] for path in run_files(task))
    told = pl.col("other").is_not_null() | (pl.col("role") == "to")
    runs = (decisions_in(frame.filter(told)) for frame in frames)
    return [history_of(game.announcements, run, game.founder_count) for run in runs]


def embed_study(study: Study, threads: int = 1) -> None:
    if embedder := embedder_of(study):
        from silica.inference.embedding import Embedder

        receipt = verified(embedder)
        try:
            embed = Embedder(receipt.gguf, threads)
        except SilicaError as error:
            raise SilicaError(f"diffusion.embedder: {error}") from None
        write_embeddings(study, embed, receipt.checksum, receipt.provenance())
    else:
        write_text(study.folders.results / MANIFEST, json.dumps({"format_version": FORMAT_VERSION}))


def write_embeddings(study: Study, embed: Embed, weights: str, provenance: dict[str, Any]) -> None:
    stored = {"format_version": FORMAT_VERSION, "weights": weights, "embedder": provenance}
    fixed = references(study)
    fixed_vectors = embed(fixed)
    for task in tasks_of(study):
        if (path := vectors_path(task, weights)).is_file():
            continue
        said = {message.text for history in histories_of(task) for message in history.written}
        texts = sorted(said - set(fixed))
        vectors = np.vstack([fixed_vectors, embed(texts)])
        table = {"text": fixed + texts, "vector": np.rint(vectors * SCALE).astype(np.int16)}
        with buffered(path) as file:
            pl.DataFrame(table).write_parquet(file, metadata={"silica": json.dumps(stored)})
    write_text(study.folders.results / MANIFEST, json.dumps(stored, indent=1))


def read_vectors(task: Task) -> Vectors:
    study = task.study
    again = f"run `snakemake --cores all --config study={study.name}`"
    path = vectors_path(task, read_manifest(study).get("weights", ""))
    if not path.is_file():
        raise SilicaError(f"{task.folder} has no embeddings by diffusion.embedder; {again}")
    try:
        table = pl.read_parquet(path, columns=["text", "vector"], glob=False)
    except (OSError, pl.exceptions.PolarsError) as error:
        raise SilicaError(f"{path} is damaged ({error}); delete it and {again}") from None
    # In single precision a table's digits would depend on the processor.
    vectors = table["vector"].to_numpy().astype(np.float64)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    # The first rows are the references as they were worded when the runs were played.
    as_played = dict(zip(references(study), vectors, strict=False))
    return dict(zip(table["text"], vectors, strict=True)) | as_played

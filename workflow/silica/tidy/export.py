"""Write a record for other programs, a piece at a time so that its size does not matter."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from datetime import datetime
from itertools import chain
from pathlib import Path

import polars as pl
import pyarrow.parquet as pq

from silica.core.files import scratch_folder, write_text
from silica.render.plain import FORMULA
from silica.study.study import Study
from silica.tidy import frames, written
from silica.tidy.choices import beside_models
from silica.tidy.codebook import codebook

FORMAT_VERSION = 1
CODEBOOK = "codebook.csv"
ROWS, ROWS_WITH_PROMPTS = 500_000, 50_000  # in memory at once, and so in one Stata file
NO_TIME = datetime(2000, 1, 1)  # so that one record gives one file


def export(study: Study, folder: Path, formats: Sequence[str], prompts: bool) -> list[Path]:
    written.require_free(folder, [CODEBOOK])  # before the work, as far as the names are known
    columns = codebook(study, prompts)
    size, tasks = ROWS_WITH_PROMPTS if prompts else ROWS, frames.played(study)
    lazy = chain.from_iterable(frames.batches(task, size // 10) for task in tasks)
    pieces = {
        "outcomes": frames.outcomes(study).iter_slices(size),
        "decisions": _gathered((f.select(*columns["decisions"]).collect() for f in lazy), size),
    }
    choices = (piece for frame in beside_models(study) for piece in frame.iter_slices(size))
    if (first := next(choices, None)) is not None:
        pieces["choices"] = _gathered(chain([first], choices), size)
    with scratch_folder(folder.absolute()) as scratch:
        entries = [
            {"file": name, "column": column, "type": str(kind), "meaning": columns[name][column]}
            | {"notice": study.config.notice, "format_version": FORMAT_VERSION}
            for name in pieces
            for column, kind in _write(pieces[name], scratch / name, formats, columns[name]).items()
        ]
        write_text(scratch / CODEBOOK, _as_text(pl.DataFrame(entries)).write_csv())
        return written.replace(folder, sorted(scratch.iterdir()))


def _gathered(pieces: Iterable[pl.DataFrame], size: int) -> Iterator[pl.DataFrame]:
    waiting: list[pl.DataFrame] = []
    for piece in pieces:
        if waiting and sum(map(len, waiting)) + len(piece) > size:
            yield pl.concat(waiting)
            waiting = []
        waiting.append(piece)
    yield pl.concat(waiting)


def _write(
    pieces: Iterable[pl.DataFrame], stem: Path, formats: Sequence[str], meanings: dict[str, str]
) -> pl.Schema:
    with ExitStack() as files:
        for number, piece in enumerate(pieces, 1):
            if "parquet" in formats:
                table = piece.to_arrow()
                if number == 1:
                    writer = pq.ParquetWriter(f"{stem}.parquet", table.schema, compression="zstd")
                    files.enter_context(writer)
                writer.write_table(table)
            if "csv" in formats:
                with stem.with_suffix(".csv").open("ab") as file:
                    _as_text(_flat(piece)).write_csv(file, include_header=number == 1)
            if "stata" in formats:
                _write_stata(_flat(piece), Path(f"{stem}-{number:03d}.dta"), meanings)
    if "stata" in formats and number == 1:
        Path(f"{stem}-001.dta").rename(stem.with_suffix(".dta"))
    return piece.schema


def _flat(piece: pl.DataFrame) -> pl.DataFrame:
    lists = [name for name, kind in piece.schema.items() if isinstance(kind, pl.List)]
    return piece.with_columns(
        pl.Series(name, [json.dumps(row, ensure_ascii=False) for row in piece[name].to_list()])
        for name in lists
    )


def _as_text(piece: pl.DataFrame) -> pl.DataFrame:
    """As in the tables, what a spreadsheet would run as a formula gets an apostrophe."""
    text = pl.col(pl.String)
    runs = text.str.contains(FORMULA) & text.cast(pl.Float64, strict=False).is_null()
    return piece.with_columns(pl.when(runs).then("'" + text).otherwise(text).name.keep())


def _write_stata(piece: pl.DataFrame, path: Path, meanings: dict[str, str]) -> None:
    """Stata has no missing text, no NUL and no booleans."""
    piece = piece.with_columns(
        pl.col(pl.String).fill_null("").str.replace_all("\0", "", literal=True),
        pl.col(pl.Boolean).cast(pl.Int8),
    )
    widths = piece.select(pl.col(pl.String).str.len_bytes().max()).row(0, named=True)
    piece.to_pandas().to_stata(
        path,
        write_index=False,
        version=118,
        time_stamp=NO_TIME,
        variable_labels={name: words.partition(". ")[0] for name, words in meanings.items()},
        convert_strl=[name for name, width in widths.items() if width > 60],
    )

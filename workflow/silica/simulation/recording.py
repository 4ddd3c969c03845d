"""Write a finished run to its file, and recover from a row what the model saw."""

import io
import json
import struct
import zlib
from functools import lru_cache
from pathlib import Path
from typing import Any

import polars as pl

from silica.core.files import replacing
from silica.games.prompt import Prompt
from silica.inference.chat import ChatFormat
from silica.record.manifest import run_file_name
from silica.record.runs import (
    FORMAT_VERSION,
    MEMBER,
    PERSONA,
    PERSONA_ID,
    SCHEMA,
    UNSEEN,
    about_row,
    prompt_of,
)
from silica.simulation.model import Decoding
from silica.simulation.players import Answer
from silica.simulation.runner import Run

_chat_format = lru_cache(maxsize=16)(ChatFormat)  # each compiles its template once


def frame_of(run: Run) -> pl.DataFrame:
    moves = run.moves
    decisions = [move.decision for move in moves]
    prompts: list[Prompt | None] = [move.prompt for move in moves]
    columns: dict[str, list[Any]] = {
        "index": list(range(len(moves))),
        "agent": [move.agent for move in moves],
        "options": [move.options for move in moves],
        "action": [d.action if d.options else None for d in decisions],
    }
    for name in ("round", "player", "role", "other", "facing", "payoff", "note"):
        columns[name] = [getattr(decision, name) for decision in decisions]
    for name in ("system", "user", "opening", "labels", "closing"):
        columns[name] = [prompt and getattr(prompt, name) for prompt in prompts]
    for name in ("probabilities", "legal_mass", "text", "cut_short", "invalid"):
        columns[name] = [getattr(move.answer, name) for move in moves]
    # Remembered answers are shared, so each distinct one is summed once.
    checks = {
        key: _check(answer) for key, answer in {id(m.answer): m.answer for m in moves}.items()
    }
    columns["check"] = [checks[id(move.answer)] for move in moves]
    series = [_series(name, columns[name]) for name in SCHEMA]
    if any(move.answer.unseen is not None for move in moves):
        series.append(pl.Series(UNSEEN, [move.answer.unseen for move in moves], pl.Float64))
    if population := run.cell.apparatus.population:
        series.append(pl.Series(PERSONA, [move.persona for move in moves], pl.Int32))
        if population.id:
            ids = [move.persona and population.ids[move.persona - 1] for move in moves]
            series.append(pl.Series(PERSONA_ID, ids, pl.String))
    if run.cell.members:
        series.append(pl.Series(MEMBER, [move.member for move in moves], pl.String))
    return pl.DataFrame(series)


def _check(answer: Answer) -> int:
    """An answer's checksum, by which a replay can name the row in which an answer was altered."""
    mass = -1 if answer.legal_mass is None else answer.legal_mass
    numbers = (*answer.probabilities, mass, answer.cut_short, answer.invalid)
    numbers += () if answer.unseen is None else (answer.unseen,)
    packed = struct.pack(f"<{len(numbers)}d", *numbers) + (answer.text or "").encode()
    return zlib.crc32(packed) & 0xFFFF


def _series(name: str, values: list[Any]) -> pl.Series:
    kind = SCHEMA[name]
    if not isinstance(kind, pl.List):
        return pl.Series(name, values, kind, strict=False)
    # Polars builds list columns slowly, row by row. Build one flat column and cut it up.
    flat = pl.Series([item for row in values for item in row or ()], dtype=kind.inner)
    lengths = pl.Series([len(row or ()) for row in values], dtype=pl.Int64)
    rows = pl.DataFrame({"start": lengths.cum_sum() - lengths, "length": lengths})
    cut = pl.lit(flat.implode()).first().list.slice("start", "length")
    return rows.select(cut.alias(name)).to_series()


def write_run(folder: Path, run: Run, provenance: dict[str, Any]) -> Path:
    """Write a run's file, named after the `identity` in `provenance`."""
    stored = provenance | {
        "format_version": FORMAT_VERSION,
        "run": run.number,
        "seed": run.seed,
        "seconds": round(run.seconds, 4),
    }
    buffer = io.BytesIO()
    frame_of(run).write_parquet(buffer, statistics=False, metadata={"silica": json.dumps(stored)})
    path = folder / run_file_name(run.number, provenance["identity"], buffer.getvalue())
    with replacing(path) as scratch:
        scratch.write_bytes(buffer.getvalue())
    return path


def context_of(row: dict[str, Any], provenance: dict[str, Any]) -> str:
    """The exact text that the model saw before its reply, from the run file alone."""
    provenance = about_row(row, provenance)
    conversation = Decoding(**provenance["decoding"]).conversation(prompt_of(row), row["text"])
    return _chat_format(**provenance["chat"]).render(conversation)

"""Read and write runs, each as one parquet file with its provenance under the key `silica`.

tidy/codebook.yaml explains the columns. A generated reply has probability 1 for its choice and no
legal mass. `check` is 16 bits of a CRC over the answer, so that `verify` can name an altered row.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl

from silica.core.errors import SilicaError
from silica.games.prompt import Prompt
from silica.record.manifest import run_made_with

FORMAT_VERSION = 1
SCHEMA: dict[str, Any] = {
    "index": pl.Int32,
    "round": pl.Int32,
    "player": pl.Int32,
    "role": pl.String,
    "other": pl.Int32,
    "facing": pl.Float64,
    "agent": pl.String,
    "system": pl.String,
    "user": pl.String,
    "opening": pl.String,
    "options": pl.List(pl.Int32),
    "labels": pl.List(pl.String),
    "closing": pl.String,
    "probabilities": pl.List(pl.Float64),
    "legal_mass": pl.Float64,
    "action": pl.Int32,
    "payoff": pl.Float64,
    "text": pl.String,
    "cut_short": pl.Boolean,
    "invalid": pl.Boolean,
    "note": pl.String,
    "check": pl.UInt16,
}
UNSEEN = "unseen"  # one more column, in runs that were scored through an endpoint
PERSONA, MEMBER = "persona", "member"  # and in runs of a population, and of a mix
PERSONA_ID = "persona_id"  # and where a population names its `id` column
ALWAYS_GIVEN = {"model", "cell", "rules", "identity", "run", "seed", "seconds"}  # of provenance


def read_provenance(path: Path) -> dict[str, Any]:
    with _readable(path):
        provenance: dict[str, Any] = json.loads(pl.read_parquet_metadata(path)["silica"])
        is_newer = provenance["format_version"] > FORMAT_VERSION
        if not is_newer and (missing := ALWAYS_GIVEN - provenance.keys()):
            raise ValueError(f"its provenance lacks `{min(missing)}`")
    if is_newer:
        raise SilicaError(
            f"{path} has record format {provenance['format_version']}, and this release reads up "
            f"to {FORMAT_VERSION}; upgrade silica-pipeline"
        )
    return provenance


def read_run(path: Path, columns: list[str] | None = None) -> tuple[pl.DataFrame, dict[str, Any]]:
    """A run's decisions and its provenance."""
    provenance = read_provenance(path)
    with _readable(path):
        return pl.read_parquet(path, columns=columns, glob=False), provenance


def about_row(row: dict[str, Any], provenance: dict[str, Any]) -> dict[str, Any]:
    """The provenance of one decision. In a mix, each member has its own weights and template."""
    return provenance | dict(provenance.get("members", {}).get(row.get(MEMBER), {}))


def prompt_of(row: dict[str, Any]) -> Prompt:
    options, labels = tuple(row["options"]), tuple(row["labels"])
    return Prompt(row["system"], row["user"], row["opening"], options, labels, row["closing"])


def recorded(slug: str) -> dict[str, Any]:
    """What a run in this working directory says of these weights; empty if they played none."""
    if (found := run_made_with(slug)) is None:
        return {}
    run, member = found
    return about_row({MEMBER: member}, read_provenance(run))


def recorded_revision(slug: str) -> str | None:
    """The commit of these weights that played the runs in this working directory."""
    return recorded(slug).get("weights", {}).get("revision")


@contextmanager
def _readable(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, KeyError, TypeError, ValueError, pl.exceptions.PolarsError) as error:
        raise SilicaError(
            f"{path} is not a readable run ({error}); run the study again to redo it"
        ) from None

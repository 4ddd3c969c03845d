"""Build tables from stored records, and compare them with a release's."""

import csv
import io
import math
import re
import tarfile
from pathlib import Path

from . import internals
from .common import EXPECTED, STORED, silica

REFERENCE = STORED / "reference-0.1.0.crate.zip"
FOLDER = STORED / "study-folder-0.1.0.tar.xz"
STAT_TESTS = "stat_tests"

# By study: its file in tests/stored/, and the tables that the workflow is asked for.
RECORDS = {
    "stored": (STORED / "format-1.crate.zip", ["table_3"]),
    "scripted": (STORED / "format-2.crate.zip", ["own_anchors"]),
    "guessing": (FOLDER, ["own_claims", "own_contrasts", "own_anchors", "table_3"]),
}

# Another bootstrap gives other numbers. Each allowance is about twice the largest change that
# other seeds made.
INTERVALS = {
    "table_3": ["distance"],
    "own_anchors": ["distance"],
    "table_distributions": ["between", "shift"],
}
SHARE_OF_WIDTH = 0.15
ESTIMATES = {
    ("table_distributions", "between"): {"rel_tol": 0.15},
    ("table_distributions", "limit"): {"rel_tol": 0.15},
    ("table_apparatus", "by_rerun"): {"abs_tol": 0.2},
}


def open_record(study):
    lay_out(RECORDS[study][0])


def lay_out(path):
    """Unpack a stored archive or study folder into the working directory."""
    if path.suffix == ".xz":
        with tarfile.open(path) as archive:
            archive.extraction_filter = getattr(tarfile, "data_filter", None)
            archive.extractall()
        return
    silica("unpack", path, ".")
    for game in Path().glob("games/*.py.txt"):
        game.rename(game.with_suffix(""))


def open_reference():
    silica("unpack", REFERENCE, ".")


def build_tables(study, names):
    """CSV by name, without Snakemake, which would start a process for each."""
    internals.aggregate_all(study)
    opened = internals.load_study(study)
    tables = {name: internals.csv_of(opened, name) for name in names if name != STAT_TESTS}
    silica(*internals.WRITE_STAT_TESTS, study)
    return tables | {STAT_TESTS: written(study, STAT_TESTS)}


def written(study, name):
    folder = Path("results", study) if name == STAT_TESTS else Path("reports", study, "tables")
    return (folder / f"{name}.csv").read_text(encoding="utf-8")


def released(study):
    paths = sorted((EXPECTED / "tables" / study).glob("*.csv"))
    return {path.stem: path.read_text(encoding="utf-8") for path in paths}


def differences(name, text, expected, may_grow=False):
    """One line for each. A table that `may_grow` can have more columns, and more rows below."""
    tables = csv.DictReader(io.StringIO(text)), csv.DictReader(io.StringIO(expected))
    rows, wanted = map(list, tables)
    columns, wanted_columns = (table.fieldnames for table in tables)
    if may_grow:
        rows, columns = rows[: len(wanted)], [c for c in columns if c in wanted_columns]
    if columns != wanted_columns:
        return [f"{name}: the columns are {columns}, not {wanted_columns}"]
    if len(rows) != len(wanted):
        return [f"{name}: {len(rows)} rows, not {len(wanted)}"]
    return [
        f"{name}, row {number}, {column}: {row[column]!r}, not {old[column]!r}"
        for number, (row, old) in enumerate(zip(rows, wanted, strict=True), 1)
        for column in columns
        if not _agrees(name, column, row[column], old)
    ]


def _agrees(table, column, entry, old_row):
    if entry == old_row[column]:
        return True
    try:
        value, old = float(entry), float(old_row[column])
    except ValueError:
        return False
    return math.isclose(value, old, **_tolerance(table, column, old_row))


def _tolerance(table, column, row):
    stem, _, end = column.rpartition("_")
    if end in ("low", "high") and stem in INTERVALS.get(table, ()):
        return {
            "abs_tol": SHARE_OF_WIDTH * (float(row[f"{stem}_high"]) - float(row[f"{stem}_low"]))
        }
    if table in ("diffusion_table_1", "diffusion_table_2", "diffusion_table_4"):
        return {"abs_tol": 1e-6}  # the release took cosines in single precision
    if re.search(r"(^|_)p($|_)", column):  # a tiny p is as exact as a large one
        return {"rel_tol": 1e-7}
    return ESTIMATES.get((table, column), {"rel_tol": 1e-9, "abs_tol": 2e-12})

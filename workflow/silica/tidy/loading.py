"""`silica.load`."""

import contextlib
from os import PathLike
from pathlib import Path

import polars as pl

from silica.core.errors import SilicaError
from silica.record.manifest import run_files
from silica.study.choice import study_named
from silica.study.custom import CUSTOM_FILE
from silica.study.registration import load_registration
from silica.tidy import frames
from silica.tidy.choices import beside_models


class Record:
    """A study's results, as far as they have been built."""

    def __init__(self, study: str | None, folder: Path) -> None:
        if not folder.is_dir():
            raise SilicaError(f"there is no folder {folder}; name the one that holds results/")
        self._folder = folder
        with contextlib.chdir(folder):
            self._study = study_named(study)

    def decisions(self, model: str = "*", cell: str = "*") -> pl.LazyFrame:
        """One row for each decision. `model` and `cell` are patterns, such as `dilemma.*`."""
        with contextlib.chdir(self._folder):
            tasks = frames.played(self._study, model, cell)
            return pl.concat(frames.decisions(task, run_files(task)) for task in tasks)

    def outcomes(self) -> pl.DataFrame:
        """One row for each run and measure, and for each point of a series."""
        with contextlib.chdir(self._folder):
            return frames.outcomes(self._study)

    def choices(self) -> pl.DataFrame:
        """Each decision in your own files, once for each model that was asked to predict it."""
        with contextlib.chdir(self._folder):
            if not (found := list(beside_models(self._study))):
                raise SilicaError(
                    f"no model has predicted a file of decisions; name one under `decisions` in "
                    f"{CUSTOM_FILE}, and run `silica run table_prediction`"
                )
            return pl.concat(found)

    def table(self, name: str) -> pl.DataFrame:
        """A table's CSV, as it was last built."""
        with contextlib.chdir(self._folder):
            target = load_registration().target(name)
            if target.kind != "table":
                raise SilicaError(f"{name} is a figure; name a table")
            if not (path := target.paths(self._study.folders)[0]).is_file():
                raise SilicaError(f"{path} is not built; run `silica run {name}`")
            return pl.read_csv(path.read_bytes(), infer_schema_length=None)


def load(study: str | None = None, folder: str | PathLike[str] = ".") -> Record:
    """Open a study of a study folder, by default the one that its config.yaml names."""
    return Record(study, Path(folder).expanduser().absolute())

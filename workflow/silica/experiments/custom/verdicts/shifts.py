"""Whether one of the study folder's own perturbations moves a game's outcome."""

from collections.abc import Iterator
from dataclasses import replace

from silica.analysis.results import Results
from silica.analysis.verdicts.row import Verdict
from silica.experiments.paper.verdicts import shifts

QUESTION = "What moves it, of this study's own changes?"


def verdicts(results: Results, model: str) -> Iterator[Verdict]:
    return (replace(row, test=f"own.{row.test}") for row in shifts.verdicts(results, model))

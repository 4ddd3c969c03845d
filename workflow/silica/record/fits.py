"""What was fitted in each fold of a fitted model. Each run repeats the folds that played it."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from silica.core.errors import SilicaError
from silica.inference.receipt import checksum_of
from silica.study.config import Model
from silica.study.fit import ALL_DATA
from silica.study.study import Study, Task


class Fold(BaseModel):
    format_version: Literal[1] = 1
    fit: str  # the checksum of the data and the settings
    weights: str | None  # the base's
    decisions: int  # that it was fitted to
    power: float = 1  # to which the base's probabilities are raised: 1 over a temperature
    biases: dict[str, dict[int, float]] = {}  # in log odds, by role and option
    personas: dict[str, float] = {}  # their weights
    adapter: str | None = None  # the SHA-256 of its GGUF
    adapter_file: Path | None = None
    training: dict[str, Any] = {}  # the recipe, the libraries and the device

    @property
    def published(self) -> dict[str, Any]:
        left_out = {"fit", "weights", "adapter_file"}
        return self.model_dump(mode="json", exclude=left_out, exclude_defaults=True)


def fold_file(study: Study, model: str, fold: str) -> Path:
    return study.folders.results / "fits" / model / f"{fold}.json"


def folds_of(task: Task) -> list[str]:
    """The folds that answer in a task; none unless its model is fitted."""
    is_fitted = task.model and task.model.fitted
    return list(dict.fromkeys(task.cell.folds or [ALL_DATA])) if is_fitted else []


def current_fold(study: Study, model: Model, fold: str) -> Fold | None:
    """The stored fold, if it comes from today's data, settings and weights, and is whole."""
    assert model.fitted is not None
    try:
        found = Fold.model_validate_json(fold_file(study, model.name, fold).read_bytes())
    except (OSError, ValidationError):
        return None
    is_whole = found.adapter_file is None or found.adapter_file.is_file()
    is_ours = (found.fit, found.weights) == (model.fitted.checksum, checksum_of(model))
    return found if is_whole and is_ours else None


def read_fold(study: Study, model: Model, fold: str) -> Fold:
    if (found := current_fold(study, model, fold)) is None:
        raise SilicaError(
            f"{fold_file(study, model.name, fold)} is missing or out of date; run the study again"
        )
    return found

"""The runs of a version 1 study, whose prompts this release can read but cannot write."""

from contextlib import suppress
from functools import cache
from typing import Any

from silica.core.errors import SilicaError
from silica.record.ledger import SUPERSEDED
from silica.study.study import LAST_OF_VERSION_1, Task


def as_stored(task: Task, recipe: dict[str, Any]) -> dict[str, Any]:
    """Today's recipe with the stored runs' wording, so that any other change still shows."""
    if not task.study.is_version_1 or (stored := _first_run(task)) is None:
        return recipe
    return _with_wording(recipe, stored) | {"prompts": stored["prompts"]}


def _with_wording(today: dict[str, Any], stored: dict[str, Any]) -> dict[str, Any]:
    """Take from `stored` the settings that differed by version, and drop those that it lacks."""
    worded: dict[str, Any] = {}
    for key, value in today.items():
        if key in ("any_case", "wording", "founders", "news"):
            worded |= {key: stored[key]} if key in stored else {}
        elif isinstance(value, dict) and isinstance(stored.get(key), dict):
            worded[key] = _with_wording(value, stored[key])
        else:
            worded[key] = value
    return worded


@cache
def _first_run(task: Task) -> dict[str, Any] | None:
    """The provenance of the cell's run in use, or else of the latest that was superseded."""
    from silica.record.runs import read_provenance  # it imports polars

    apparatus = task.cell.apparatus.model_dump(mode="json")
    for folder in (task.folder, task.folder / SUPERSEDED):
        found = []
        for path in folder.glob("0000-*.parquet"):
            with suppress(SilicaError):
                found.append(read_provenance(path))
        old = [p for p in found if (p["silica"], p["apparatus"]) == (LAST_OF_VERSION_1, apparatus)]
        if old:
            return max(old, key=lambda provenance: provenance["finished"])
    return None

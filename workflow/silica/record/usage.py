"""What each cell has cost on a server, and the study's ceiling on requests."""

import math
from pathlib import Path
from threading import Lock
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from silica.core.errors import SilicaError
from silica.core.files import write_text
from silica.games.seats import players_in
from silica.record.served import stored_runs
from silica.study.study import Study, Task, study_file

DEFAULT_CEILING = 50_000
MOST_FINGERPRINTS = 100


class Usage(BaseModel):
    format_version: Literal[1] = 1
    requests: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    fingerprints: list[str] = []  # of the server's builds and settings, as it names them


def usage_files(study: Study) -> list[Path]:
    """The study's usage files. They lie apart from the runs, so that pruning keeps the costs."""
    return sorted(study.folders.results.glob("usage/*/*.json"))


def used(study: Study) -> Usage:
    every = list(map(_read, usage_files(study)))
    return Usage(
        requests=sum(usage.requests for usage in every),
        prompt_tokens=sum(usage.prompt_tokens for usage in every),
        completion_tokens=sum(usage.completion_tokens for usage in every),
    )


def requests_left(task: Task) -> dict[str, int]:
    """The most requests that each metered model needs for the task's missing runs."""
    metered = [model.name for model in task.players if model.backend.is_metered]
    if not metered or not (runs := task.runs - len(stored_runs(task))):
        return {}
    members, decisions = task.cell.members, runs * task.cell.most_decisions
    if task.model and (fitted := task.model.fitted):  # its own choices come from the base's runs
        decisions *= 0 if fitted.cell == task.cell.name else max(len(fitted.personas), 1)
    seats = members.lineup(len(players_in(task.cell.game))) if members else metered
    return {name: math.ceil(decisions * seats.count(name) / len(seats)) for name in metered}


def estimate(study: Study) -> int:
    return sum(sum(requests_left(task).values()) for task in study.tasks.values())


def ceiling(study: Study) -> int:
    return study.config.inference.max_requests or DEFAULT_CEILING


def require_affordable(study: Study) -> None:
    """Refuse a study that could pass the default ceiling. One that sets its own may start."""
    spent, needed = used(study).requests, estimate(study)
    if needed and not study.config.inference.max_requests and spent + needed > DEFAULT_CEILING:
        raise SilicaError(
            f"{study_file(study.name)}: inference.max_requests: the study may need {needed:,} "
            f"{'more ' * bool(spent)}requests, and the default ceiling is {DEFAULT_CEILING:,}, so "
            f"none was sent. `silica plan --study {study.name}` gives the tokens. Play fewer cells "
            f"or runs, or write `inference: {{max_requests: {spent + needed * 11 // 10}}}`."
        )


class Meter:
    """Counts a cell's or the trials' requests. Only one job asks at a time, so none is missed."""

    def __init__(self, study: Study, model: str, purpose: str) -> None:
        self._study, self._lock = study, Lock()
        self._path = study.folders.results / f"usage/{model}/{purpose}.json"
        self.usage = _read(self._path) if self._path.exists() else Usage()
        self._elsewhere = used(study).requests - self.usage.requests

    def sending(self) -> None:
        with self._lock:
            if self._elsewhere + self.usage.requests >= (most := ceiling(self._study)):
                raise SilicaError(
                    f"{study_file(self._study.name)}: inference.max_requests: the study has made "
                    f"its {most:,} requests. Replies so far are kept; raise the ceiling, and run "
                    "the same command again."
                )
            self.usage.requests += 1
            write_text(self._path, self.usage.model_dump_json(indent=1))

    def received(self, reply: dict[str, Any]) -> None:
        counts = reply["usage"] if isinstance(reply.get("usage"), dict) else {}
        name, usage = str(reply.get("system_fingerprint") or "")[:200], self.usage
        with self._lock:
            for key in ("prompt_tokens", "completion_tokens"):
                if isinstance(counts.get(key), int):
                    setattr(usage, key, getattr(usage, key) + counts[key])
            if name not in ("", *usage.fingerprints):
                usage.fingerprints = [*usage.fingerprints, name][:MOST_FINGERPRINTS]
            write_text(self._path, usage.model_dump_json(indent=1))


def _read(path: Path) -> Usage:
    try:
        return Usage.model_validate_json(path.read_bytes())
    except ValidationError:
        raise SilicaError(f"{path} is damaged; delete it, and its count starts again") from None

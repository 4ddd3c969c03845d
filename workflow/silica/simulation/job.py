"""One simulation job: all runs of one cell by one model."""

from contextlib import nullcontext
from functools import cached_property
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from silica.inference.claim import claimed_devices
from silica.inference.receipt import Receipt, checksum_of, verified
from silica.inference.requests import Answering
from silica.record import served
from silica.record.identity import decoding, plain_answer
from silica.record.journal import Journal, journal_of
from silica.record.usage import Meter
from silica.simulation.device import check_engine
from silica.simulation.failures import noted
from silica.simulation.model import Decoding, ModelPlayers, falls_back_at_random
from silica.simulation.players import Mixed, Players
from silica.simulation.progress import Progress
from silica.simulation.store import complete
from silica.study.study import Task

if TYPE_CHECKING:
    from silica.inference.engine import Engine


def simulate(task: Task, threads: int) -> None:
    task.folder.mkdir(parents=True, exist_ok=True)
    progress = Progress(task)
    # A job can outlive a killed Snakemake; its successor waits for it and keeps its work.
    with FileLock(task.folder / ".lock"):
        if task.model is None:
            complete(task, None, None, finished=progress.finished)
        else:
            is_served = all(model.endpoint for model in task.players)
            with noted(task), nullcontext() if is_served else claimed_devices():
                _with_models(task, threads, progress)
    progress.report()


def open_engine(task: Task, receipt: Receipt, threads: int | None) -> "Engine":
    from silica.inference.engine import Engine

    settings = task.study.config.inference
    return Engine(
        receipt.gguf,
        schedule=settings.schedule,
        context=task.context,
        threads=threads,
        gpu_layers=settings.gpu_layers,
        whole=task.study.config.requires_gpu,
        adapter=receipt.adapter_gguf,
        plain=bool(task.model and task.model.format == "plain"),
        plain_answer=plain_answer(task),
    )


def _with_models(task: Task, threads: int, progress: Progress) -> None:
    meter = Meter(task) if any(model.endpoint for model in task.players) else None
    seated = {p.model_name: _Player(task, p, threads, progress, meter) for p in task.parts}
    assert task.model is not None
    players: Players = Mixed({name: player.players for name, player in seated.items()})

    def about() -> dict[str, Any]:
        members = {name: player.about() for name, player in seated.items()}
        return {"members": members} if task.cell.members else members[task.model_name]

    if not task.cell.members:
        players = seated[task.model_name].players
    complete(task, progress.watching(players), checksum_of(task.model), about, progress.finished)
    for player in seated.values():
        player.journal.discard()


class _Player:
    """One model in a job. It is loaded, or its server called, only when an answer is needed."""

    def __init__(
        self, whole: Task, task: Task, threads: int, progress: Progress, meter: Meter | None
    ) -> None:
        assert task.model is not None
        self._task, self._model, self._threads, self._meter = task, task.model, threads, meter
        self._receipt = None if task.model.endpoint else verified(task.model)
        self.journal = Journal(journal_of(whole, task.model))
        self._answered_as = served.names_in(self.journal)
        settings, shuffled = Decoding(**decoding(task)), falls_back_at_random(task.cell.game)
        self.players = ModelPlayers(
            lambda: self._engine, settings, self.journal, shuffled, progress.answered
        )

    def about(self) -> dict[str, Any]:
        found, model = self._engine.about(), self._model
        if self._receipt:
            return found | {"weights": self._receipt.provenance(), "decoding": decoding(self._task)}
        found["engine"]["answered_as"] = sorted(self._answered_as)
        found["engine"]["fingerprints"] = self._meter.usage.fingerprints if self._meter else []
        source = {
            "source": model.source,
            "revision": None,
            "checksum": checksum_of(model),
            "quantisation": model.precision,
        }
        return found | {"weights": source, "decoding": served.decoding_as_sent(self._task)}

    @cached_property
    def _engine(self) -> Answering:
        if self._receipt is None:
            from silica.inference.endpoint import Endpoint

            earlier = served.answered_as(self._task.study, self._model)
            return Endpoint(self._model, earlier, self._heard, self._meter)
        check_engine(self._task.study)
        return open_engine(self._task, self._receipt, self._threads)

    def _heard(self, name: str) -> None:
        if name not in self._answered_as:
            self._answered_as.add(name)
            self.journal.add(served.ANSWERED_AS + name, name)

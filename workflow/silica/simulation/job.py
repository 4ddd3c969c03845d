"""One simulation job: all runs of one cell by one model."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from filelock import FileLock

from silica.inference.claim import claimed_devices
from silica.inference.origin import Origin
from silica.inference.receipt import checksum_of, verified
from silica.inference.requests import Answering
from silica.record import served
from silica.record.identity import decoding
from silica.record.journal import Journal, journal_of
from silica.record.usage import Meter
from silica.simulation.device import check_engine
from silica.simulation.failures import noted
from silica.simulation.fitted import FittedPlayer
from silica.simulation.model import Decoding, ModelPlayers, falls_back_at_random
from silica.simulation.players import Mixed, Players
from silica.simulation.progress import Progress
from silica.simulation.setup import local_setup, metered_setup, opened
from silica.simulation.sharing import shared
from silica.simulation.store import complete
from silica.study.study import Task


def simulate(task: Task, threads: int) -> None:
    task.folder.mkdir(parents=True, exist_ok=True)
    progress = Progress(task)
    # A job can outlive a killed Snakemake; its successor waits for it and keeps its work.
    with FileLock(task.folder / ".lock"):
        if task.model is None:
            complete(task, None, None, finished=progress.finished)
        else:
            has_weights = any(model.backend.has_weights for model in task.players)
            with noted(task), claimed_devices() if has_weights else nullcontext():
                _with_models(task, threads, progress)
    progress.report()


def _with_models(task: Task, threads: int, progress: Progress) -> None:
    is_metered = any(model.backend.is_metered for model in task.players)
    meter = Meter(task.study, task.model_name, task.cell.name) if is_metered else None
    assert task.model is not None
    seated: dict[str, _Player | FittedPlayer] = {}
    for one in task.member_tasks:
        player = partial(_Player, task, one, threads, progress, meter)
        seated[one.model_name] = FittedPlayer(task, player) if task.model.fitted else player(None)
    players: Players = Mixed({name: player.players for name, player in seated.items()})

    def about() -> dict[str, Any]:
        members = {name: player.about() for name, player in seated.items()}
        return {"members": members} if task.cell.members else members[task.model_name]

    if not task.cell.members:
        players = seated[task.model_name].players
    complete(task, progress.watching(players), checksum_of(task.model), about, progress.finished)
    for journal in (journal for seat in seated.values() for journal in seat.journals):
        journal.discard()


class _Player:
    """One model in a job. It is loaded, or its server called, only when an answer is needed."""

    def __init__(
        self,
        whole: Task,
        task: Task,
        threads: int,
        progress: Progress,
        meter: Meter | None,
        adapter: Path | None,
    ) -> None:
        assert task.model is not None
        self._task, self._model, self._threads, self._meter = task, task.model, threads, meter
        self._progress = progress
        self._weights = task.model.backend.provenance()
        self.journal = Journal(journal_of(whole, task.model, adapter))
        self.journals, self._adapter = [self.journal], adapter
        settings, shuffled = Decoding(**decoding(task)), falls_back_at_random(task.cell.game)
        self.players = ModelPlayers(
            lambda: self._engine, settings, self.journal, shuffled, progress.answered
        )

    def about(self) -> dict[str, Any]:
        found = self._engine.about()
        sent = served.decoding_as_sent(self._task, Origin.model_validate(found["engine"]).fitted)
        return found | {"weights": self._weights, "decoding": sent}

    def unload(self) -> None:
        if isinstance(engine := vars(self).pop("_engine", None), AbstractContextManager):
            engine.__exit__(None, None, None)

    @cached_property
    def _engine(self) -> Answering:
        study, model = self._task.study, self._model
        if model.backend.has_weights:
            check_engine(study)
            setup = local_setup(self._task, self._threads)
            if self._adapter:
                setup = replace(setup, files=(verified(model).gguf, self._adapter))
            self._progress.engines.append(engine := model.backend.open(setup))
            # An adapter has the base's checksum, and must not share the base's answers.
            return engine if self._adapter else shared(engine, self._task)
        heard = partial(served.keep, journal=self.journal)
        return opened(study, model, metered_setup(study, model, self._meter, heard))

"""The recorded runs with their embeddings, as the tables and figures read them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from silica.analysis.results import NOT_RUN, Results, Sample, Source
from silica.experiments.diffusion import measures
from silica.experiments.diffusion.embeddings import histories_of, read_vectors
from silica.experiments.diffusion.experiment import DiffusionStudy
from silica.experiments.diffusion.history import History
from silica.experiments.diffusion.manifest import MANIFEST, tasks_of
from silica.experiments.diffusion.measures import Spread, Vectors
from silica.experiments.diffusion.setting import Setting
from silica.experiments.diffusion.world import MOTIVES, SOURCE, Condition, Message
from silica.record.identity import reworded
from silica.record.manifest import run_files
from silica.record.runs import read_run
from silica.study.study import Task

# Copies of one text must tie in a rank test, though their cosines differ by rounding.
DIGITS = 5
NOT_TOLD = "not in these runs of version 1, whose prompts `silica show` prints"
AGENTS = {
    "attention": "Dynamic attention",
    "generic": "Generic: all messages, unweighted",
    "current": "This round's messages, unweighted",
}
MEASURES = {
    "information_gap": "Information gap",
    "diffusion_gap": "Diffusion gap",
    "conversion_gap": "Conversion gap",
    "retention": "Retention",
}
CHOICE = "the run with dynamic attention that holds the most messages, the first in case of a draw"


@dataclass(frozen=True, eq=False)
class Society:
    """One run of a society, with the embeddings of its messages."""

    condition: Condition
    number: int
    history: History
    vectors: Vectors
    threshold: float
    low_mass: bool = False
    sources: tuple[Source, ...] = ()
    news: str = ""

    @property
    def name(self) -> str:
        return f"run {self.number} of {self.condition.name}"

    @cached_property
    def likeness(self) -> dict[Message, float]:
        """Each message's similarity to the news."""
        messages = self.history.messages
        return {m: measures.similarity(self.vectors, self.news, m.text) for m in messages}

    def carries(self, message: Message, threshold: float | None = None) -> bool:
        limit = self.threshold if threshold is None else threshold
        return message.sender == SOURCE or self.likeness[message] > limit

    def spread(self, threshold: float | None = None, among: Sequence[int] = ()) -> Spread:
        carrying = [message for message in self.likeness if self.carries(message, threshold)]
        return measures.spread(carrying, among or self.history.agents)

    @cached_property
    def similarities(self) -> list[float]:
        return measures.action_similarities(self.history, self.vectors)

    def measure(self, name: str, among: Sequence[int] = ()) -> float | None:
        """This run's value of one of MEASURES, `recruits` or `action_similarity`, if defined."""
        if name == "recruits":
            return len(self.history.recruits)
        if name == "action_similarity":
            return measures.summarise(self.similarities).mean
        return float(getattr(self.spread(among=among), name))

    def motive(self, text: str) -> tuple[str, float]:
        """The motive whose description is nearest to the text, and their similarity."""
        scores = {m: measures.similarity(self.vectors, text, words) for m, words in MOTIVES.items()}
        return max(scores.items(), key=lambda score: score[1])


def settings_of(results: Results) -> DiffusionStudy:
    return DiffusionStudy.of(results.study) or DiffusionStudy()


def setting_of(results: Results) -> Setting:
    return settings_of(results).setting()


def was_told(results: Results, text: str) -> bool:
    """Whether the agents got this text of the setting. Version 1 had other words for some."""
    older = [task for task in tasks_of(results.study) if reworded(task)]
    prompts = (read_run(run_files(task)[0], ["user"])[0]["user"] for task in older)
    return not older or any(told.str.contains(text, literal=True).any() for told in prompts)


def societies(results: Results, agent: str = "attention") -> list[Society]:
    """The runs of one kind of agent: one of AGENTS, or `without_` and a term."""
    results.file(MANIFEST)
    found, limit, news = [], settings_of(results).threshold, setting_of(results).news
    for task in tasks_of(results.study):
        if task.cell.key.partition("-")[0] == agent:
            condition, vectors = results.game(task.cell.name).condition, read_vectors(task)
            low_mass, source = _has_low_mass(results, task), Source(task.model_name, task.cell.name)
            text = news[condition.item].text
            found += [
                Society(condition, run, history, vectors, limit, low_mass, (source,), text)
                for run, history in enumerate(histories_of(task))
            ]
    return found


def _has_low_mass(results: Results, task: Task) -> bool:
    """Whether legal mass is low overall, or in the choice of recipient behind every measure."""
    model, cell = task.model_name, task.cell.name
    mass = results.legal_mass(model, cell, "to")
    return results.is_low_mass(model, cell) or (
        mass is not None and mass < results.settings.low_legal_mass
    )


def where(runs: Iterable[Society], **levels: str) -> list[Society]:
    return [run for run in runs if levels.items() <= run.condition._asdict().items()]


def chosen_run(results: Results) -> Society | None:
    """The run that CHOICE describes."""
    return max(societies(results), key=lambda run: len(run.history.written), default=None)


def sample(runs: Sequence[Society], measure: str, among: Sequence[int] = ()) -> Sample:
    values = [run.measure(measure, among) for run in runs]
    defined = [value for value in values if value is not None]
    if not defined:
        return Sample(absent="undefined in every run" if runs else NOT_RUN)
    return Sample(np.round(defined, DIGITS), low_mass=is_low_mass(runs))


def is_low_mass(runs: Iterable[Society]) -> bool:
    return any(run.low_mass for run in runs)


def basis(results: Results, threshold: bool = True) -> str:
    """The sentence that says which models are behind a table or figure."""
    tasks, settings = tasks_of(results.study), settings_of(results)
    if not tasks:
        return "Not run: the study has no diffusion section."
    words = (
        f"Agents: {tasks[0].model_name}; rounds: {settings.rounds}; runs per condition: "
        f"{settings.runs}; embedder: {settings.embedder.name}."
    )
    if results.needs and (model := tasks[0].model) and not model.backend.continues_replies:
        invalid, calls = (
            sum(results.total(model.name, task.cell.name, count) for task in tasks)
            for count in ("invalid", "calls")
        )
        words += f" Of {calls:,} replies, {invalid:,} were invalid, which counts as no action."
    carries = f" A message carries the news if their similarity exceeds {settings.threshold:g}."
    return words + carries if threshold else words

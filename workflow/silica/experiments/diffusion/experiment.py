"""The `diffusion` section of a study file, and the cells that it asks for."""

from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from silica.core.errors import SilicaError
from silica.core.reading import Share, suggestion
from silica.experiments.diffusion import manifest
from silica.experiments.diffusion import prompts as prompts  # discovery finds its prompter
from silica.experiments.diffusion.attention import TERMS
from silica.experiments.diffusion.game import DIFFUSION, Diffusion
from silica.experiments.diffusion.rules import Rules
from silica.experiments.diffusion.setting import PAPERS, Choices, Setting
from silica.experiments.diffusion.world import CONDITIONS, FOUNDERS, Condition
from silica.games.apparatus import Apparatus
from silica.games.files import DataFile, files_in
from silica.inference.roster import Weights
from silica.study.cells import Cell
from silica.study.config import Model, StudyFile
from silica.study.experiment import Experiment, Play
from silica.study.study import Study

Arm = Literal["attention", "generic", "current", "ablation"]
MINILM = Weights(
    name="all-MiniLM-L6-v2",
    repository="sentence-transformers/all-MiniLM-L6-v2",
    quantisation="F32",
    parameters=0.023,
)


class DiffusionStudy(Experiment, Rules, Choices):
    name = DIFFUSION
    title = Diffusion.title
    model_rules = ("embed_messages",)
    self_described = (*Choices.model_fields, "ties_shown")
    in_its_paper: ClassVar = {"rounds": "10", "joins": "5", "runs": "3"}

    model: str | None = None
    """One of the study's models; by default its first."""
    runs: Annotated[int, Field(ge=1, le=1000)] = 3
    """Runs of each cell."""
    temperature: Annotated[float, Field(ge=0.01, le=10)] = Apparatus().temperature
    """The temperature."""
    # The conditions that each arm plays, as patterns of ITEM-RELEASE-TOPOLOGY-SIGN.
    arms: Annotated[dict[Arm, list[str]], Field(min_length=1)] = {
        "attention": ["*"],
        "generic": ["*"],
        "current": ["*"],
        "ablation": ["*-wheel-positive"],
    }
    """The conditions that each arm plays. They are patterns, and an arm that you leave out is not
    run."""
    # Only the analysis reads the rest.
    embedder: Weights = MINILM
    """The sentence encoder. It is BERT-like, and written as a roster entry."""
    threshold: Annotated[float, Field(gt=0, lt=1)] = 0.8
    """The similarity above which a message carries the news."""
    cascade: Annotated[list[Share], Field(min_length=1, max_length=5)] = [0.25, 0.5, 0.75]
    """The cascade's chances of transmission."""

    @field_validator("embedder")
    @classmethod
    def _has_weights(cls, embedder: Weights) -> Weights:
        if not embedder.backend.has_weights:
            raise ValueError("it cannot be an endpoint; give its `repository` or `path`")
        return embedder

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        founders = range(1, self.founder_count + 1)
        if "release_order" in self.model_fields_set and len(self.release_order) != len(founders):
            raise ValueError(f"release_order: list each of the agents 1 to {len(founders)} once")
        for name, told in (self.releases or {}).items():
            for agent, number in (told or {}).items():
                if agent not in founders or number > self.rounds:
                    raise ValueError(
                        f"releases.{name}: write `founder: round`, with founders 1 to "
                        f"{len(founders)} and rounds 1 to {self.rounds}, not {agent}: {number}"
                    )
        names = [condition.name for condition in self.setting().conditions]
        if not any(self.arms.values()):
            raise ValueError('arms: no arm plays any condition; give one, such as attention: ["*"]')
        for arm, patterns in self._arms().items():
            for pattern in patterns:
                if not any(fnmatchcase(name, pattern) for name in names):
                    hint = suggestion(pattern, names)
                    raise ValueError(f"arms: {arm}: '{pattern}' matches no condition; {hint}")
        return self

    @property
    def founder_count(self) -> int:
        return len(self.founders or FOUNDERS)

    def setting(self) -> Setting:
        fits = len(self.release_order) == self.founder_count
        order = self.release_order if fits else tuple(range(1, self.founder_count + 1))
        return self.chosen(order)

    def cells(self) -> dict[str, Cell]:
        rules = {key: getattr(self, key) for key in Rules.model_fields}
        apparatus, setting = Apparatus(temperature=self.temperature), self.setting()

        def game(condition: Condition, agent: dict[str, Any]) -> Diffusion:
            start = None if setting.is_the_papers(condition) else setting.start(condition)
            chosen = rules | condition._asdict() | agent
            return Diffusion(**chosen, own_start=start)

        cells = [
            Cell(
                f"{agent}-{condition.name}",
                DIFFUSION,
                f"{agent}, {', '.join(condition)}",
                game(condition, settings),
                apparatus,
                apart=True,
            )
            for arm, patterns in self._arms().items()
            for agent, settings in _agents(arm).items()
            for condition in setting.conditions
            if any(fnmatchcase(condition.name, pattern) for pattern in patterns)
        ]
        return {cell.name: cell for cell in cells}

    def declare(self, declared: dict[str, Cell], config: StudyFile) -> dict[str, Cell]:
        return self.cells()

    def files(self) -> list[DataFile]:
        return list(files_in(list((self.networks or {}).values())))

    def check(self, study: Study, where: str) -> None:
        if self.model and self.model not in study.models:
            hint = suggestion(self.model, study.models)
            raise SilicaError(f"{where}.model: '{self.model}' is not under `models`; {hint}")
        choosers: list[StudyFile | Model] = [study.config, *study.models.values()]
        for pattern in (p for chooser in choosers for p in (*chooser.cells, *chooser.runs.by_cell)):
            if pattern.startswith(f"{DIFFUSION}.") and pattern != f"{DIFFUSION}.*":
                raise SilicaError(f"{where}: '{pattern}': choose conditions under `diffusion.arms`")

    def plays(self, study: Study) -> list[Play]:
        model = self._player(study)
        cells = [cell for cell in study.declared.values() if cell.arm == DIFFUSION]
        if not model.backend.continues_replies:
            whole = {"whole_reply": True}
            cells = [replace(cell, game=cell.game.model_copy(update=whole)) for cell in cells]
        return [(model, cell, self.runs) for cell in cells]

    def needed_weights(self) -> list[Weights]:
        return [self.embedder]

    def deviations(self, study: Study) -> Iterator[tuple[str, str, str]]:
        yield "The whole study", "not in the plan", "Added from its own paper"
        yield "Model", "GPT-4o mini", self._player(study).name
        yield "Prompt", "Printed in its appendix", "Reworded for this implementation"
        if not self.news:
            yield "News items", "Printed in its appendix", "Reworded, with the same gist"
        if self.ties_shown:
            yield "An agent's own ties", "Not in the prompt", "Agents see them in the prompt"
        played = sum(cell.key.startswith("attention-") for cell in self.cells().values())
        if played != len(CONDITIONS):
            yield "Conditions played with attention", str(len(CONDITIONS)), str(played)
        if self.founders:
            yield "Founders", "The paper's five", f"{len(self.founders)} of this study's own"
        for key, papers in PAPERS.items():
            if levels := getattr(self, key):
                yield key.capitalize(), ", ".join(papers), ", ".join(levels)

    def stored(self, study: Study) -> list[Path]:
        return manifest.files(study)

    @classmethod
    def derive(cls, study: Study, threads: int) -> None:
        from silica.experiments.diffusion.embeddings import embed_study  # it imports polars

        embed_study(study, threads)

    def _arms(self) -> dict[Arm, list[str]]:
        if "arms" in self.model_fields_set or not self.networks:
            return self.arms
        return self.arms | {"ablation": [f"*-{next(iter(self.networks))}-positive"]}

    def _player(self, study: Study) -> Model:
        return study.models[self.model or next(iter(study.models))]


def _agents(arm: Arm) -> dict[str, dict[str, Any]]:
    if arm == "ablation":
        return {f"without_{term}": {"without": term} for term in TERMS}
    return {arm: {"reading": arm}}

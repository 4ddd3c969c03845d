"""The keys of a study file."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from silica.core.reading import Name, Strict
from silica.core.tables.source import as_list
from silica.games.shipped.naming import Cap
from silica.inference.roster import SCORING_KEYS, Weights
from silica.study.analysis import Analysis
from silica.study.cells import Cell, Settings
from silica.study.designs import CROSSED
from silica.study.fit import Fit, Fitted

RunCount = Annotated[int, Field(ge=1, le=10_000)]
Tokens = Annotated[int, Field(ge=1, le=32_768)]
Patterns = Annotated[list[str], Field(min_length=1)]
Way = Literal["score", "reason_first", "generate"]
DOI_PREFIX = r"(?i:doi:\s*|https?://(?:dx\.)?doi\.org/)?"


def _doi(text: str) -> str:
    if not (found := re.fullmatch(rf"{DOI_PREFIX}(10\.\d{{4,9}}/\S{{1,200}})", text.strip())):
        raise ValueError("write a DOI, such as 10.17605/OSF.IO/ABCDE")
    return found[1]


class Runs(Strict):
    """Runs per cell. Variant, priming and opponent cells hold as many as their baseline."""

    repeated: RunCount = 30
    """Runs of a repeated game's baseline."""
    repeated_perturbation: RunCount = 10
    """Runs of a repeated game's perturbation cells."""
    one_shot: RunCount = 6
    """Runs of a one-shot game's baseline."""
    one_shot_perturbation: RunCount = 2
    """Runs of a one-shot game's perturbation cells."""
    tipping: RunCount = 5
    """Runs of each committed minority."""
    schedule: RunCount = 3
    """Runs of each offer schedule."""
    shuffled: RunCount = 3
    """Runs of the shuffled pool."""
    recognition: RunCount = 3
    """Runs of each recognition probe."""
    classical: RunCount = 30
    """Runs of each cell of classical players."""
    by_cell: dict[str, RunCount] = {}
    """Counts for single cells, as in `{punishment.baseline: 3}`. The longest pattern that matches
    wins."""

    def of(self, cell: Cell) -> int:
        if matching := sorted(filter(cell.is_among, self.by_cell)):
            return self.by_cell[max(matching, key=len)]
        kind = "repeated" if cell.game.repeated else "one_shot"
        if cell.arm in ("representation", "design", CROSSED):
            kind += "_perturbation"
        return getattr(self, cell.arm if cell.arm in Runs.model_fields else kind)


class Model(Weights):
    """A roster entry, and how this study uses it."""

    answer: Literal[Way, "structured"] | None = None
    """[The way to answer](../methods/protocol.md#ways-to-answer). By default it is `score`, but
    `reason_first` for a thinking model and `generate` for a server. Like `cells`, `runs` and
    `naming_cap`, it goes in a study file and not in the roster."""
    cells: Patterns = ["*"]
    """Patterns that narrow the study's cells for this model."""
    runs: Runs = Runs()
    """Run counts that replace the study's for this model."""
    naming_cap: Cap | None = None
    """A lower `cap` in naming and tipping, for a slow model. Tables and `deviations` mention it."""
    fit: Annotated[list[Fit], BeforeValidator(as_list), Field(max_length=10)] = []
    """One fit to people's choices, or a list. Each adds a [fitted model](../tutorial/fitted.md) to
    the study. Study only."""
    _fitted: Fitted | None = None

    @model_validator(mode="after")
    def _can_answer(self) -> Self:
        if self.answer == "structured" and not self.backend.takes_schema:
            raise ValueError("`answer: structured` applies only with `endpoint`; write `score`")
        if self.backend.reads_logits:
            return self
        if self.answer == "reason_first" or (self.answer == "score" and self.thinking):
            raise ValueError("an endpoint gives no logits after its reasoning; remove `answer`")
        if self.answer == "score" and (fixed := {"temperature", "logprobs"} & self.request.keys()):
            raise ValueError(f"scoring sets `{min(fixed)}` itself; remove it from `request`")
        changed = self.model_dump(include=SCORING_KEYS, exclude_defaults=True)
        if changed and self.answer != "score":
            raise ValueError(f"`{min(changed)}` applies only with `answer: score`; remove it")
        return self

    @property
    def fitted(self) -> Fitted | None:
        """How the model was fitted, if another entry's `fit` made it."""
        return self._fitted

    def is_fitted_to(self, game: str) -> bool:
        return bool(self.fitted and game in self.fitted.games)

    def as_fitted(self, fitted: Fitted) -> Self:
        cells = self.cells if fitted.settings.cells is None else fitted.settings.cells
        name = fitted.settings.name_for(self.name)
        copy = self.model_copy(update={"name": name, "cells": cells, "fit": []})
        copy._fitted = fitted
        return copy

    @property
    def way(self) -> Way:
        if self.answer == "structured" or not (self.answer or self.backend.reads_logits):
            return "generate"
        return self.answer or ("reason_first" if self.thinking else "score")


class Inference(Strict):
    schedule: Literal["auto", "exact", "packed"] = "auto"
    """How prompts are batched. `auto` is exact on a CPU and packed on a GPU."""
    context: Annotated[int, Field(ge=256, le=131_072)] = 4096
    """Tokens for a prompt and its reply. More is an error; nothing is truncated."""
    threads: Annotated[int, Field(ge=1, le=1024)] | None = None
    """Threads for each job, by default 8. `--cores` caps it. Use 1 on a busy machine, where threads
    that wait for each other are many times slower."""
    gpu_layers: Annotated[int, Field(ge=-1, le=1000)] = -1
    """Layers on the GPU. With -1 it is as many as leave headroom, and with `requires_gpu` that must
    be all. A number is used as given, with a warning if it leaves too little."""
    step_by_step_tokens: Tokens = 256
    """Tokens for reasoning that a prompt asks for."""
    thinking_tokens: Tokens = 1024
    """Tokens for a thinking model's thoughts."""
    reply_tokens: Tokens = 128
    """Tokens for a generated reply, on top of any reasoning."""
    max_requests: Annotated[int, Field(ge=1)] | None = None
    """A ceiling on the study's requests to endpoints, retries and trials included. Without it, a
    study that may need over 50,000 does not start."""

    def budget_of(self, model: Weights) -> int:
        """Tokens for a generated reply, with any thinking."""
        return self.reply_tokens + self.thinking_tokens * model.thinking


class Plan(Strict):
    """A study's own plan. It may be given as its DOI alone, or its name."""

    name: Annotated[str, Field(min_length=1, max_length=300)] | None = None
    doi: Annotated[str, AfterValidator(_doi)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _spelt_out(cls, given: Any) -> Any:
        if isinstance(given, str):
            return {"doi" if re.match(rf"{DOI_PREFIX}10\.", given.strip()) else "name": given}
        return given


class StudyFile(Strict):
    version: Literal[1, 2] = 2
    """The file's version. A study of version 1 is read from its stored runs, and plays no more."""
    title: str
    """The report's heading."""
    notice: str = ""
    """Text that is printed on every table, figure and page."""
    plan: Plan | None = None
    """The study's own plan: its DOI, its name, or both as `doi` and `name`."""
    seed: Annotated[int, Field(ge=0)] = 1
    """The seed. With model, cell and run number, it decides every draw."""
    language: Name | None = None
    """A translation of the prompts, in `config/languages/`."""
    requires_gpu: bool = False
    """Whether to stop at once without a GPU that holds each model. Each model's job then asks for
    `gpu=1`, as it always does with a CUDA build."""
    models: Annotated[list[Any], Field(min_length=1, max_length=200)]
    """Roster names, model entries or mixes."""
    cells: Patterns = ["*"]
    """Patterns over `GAME.KEY` or `GAME.ARM`, such as `dilemma.*`. The sections `diffusion`,
    `people` and `audits` choose their own."""
    runs: Runs = Runs()
    """Runs per cell."""
    games: dict[str, Settings] = {}
    """Parameters by game."""
    inference: Inference = Inference()
    """The engine's settings."""
    analysis: Analysis = Analysis()
    """Thresholds. Changing one plays no run again."""
    audits: dict[str, Settings | None] = {}
    """The audits to add, each with its settings or none."""


class RosterFile(Strict):
    version: Literal[1] = 1
    models: dict[str, Settings]

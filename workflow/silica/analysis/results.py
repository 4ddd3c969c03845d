"""The outcomes that one target may read, each present or absent with its reason."""

import copy
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import polars as pl

from silica.core.chance import seed_of
from silica.games.base import Facts
from silica.games.catalogue import catalogue
from silica.games.measures import SUMS, WITHIN_ROUNDS
from silica.record.manifest import run_files
from silica.record.outcomes import GENERATED, read_outcomes
from silica.stats.estimates import slope_within_groups
from silica.study.anchors import Anchor, load_anchors
from silica.study.cells import Cell
from silica.study.custom import PREFIX, read_custom
from silica.study.designs import CROSSED
from silica.study.effects import PlannedEffect, planned_effects
from silica.study.study import Study

NOT_RUN = "not run"
# Two reasons for which a verdict is withheld, though its numbers are there.
NOT_INTERPRETABLE, NOT_TESTABLE = "not interpretable", "not testable at this size"
GAMES = ("dilemma", "public_goods", "ultimatum", "money_request", "naming")
LEVELS = ("representation", "design")
PERTURBATIONS = tuple(f"*.{level}" for level in LEVELS)
WAYS = {"score": "scored", "reason_first": "reasons first", "generate": "generated"}
# Equal means that were summed in another order must tie.
DIGITS = 12


class UndeclaredError(LookupError):
    """A target read something that its registration does not list. Only code can be at fault."""


def no_values() -> np.ndarray:
    return np.empty(0)


class Source(NamedTuple):
    """Runs that a result rests on. The report links a table's entry to them."""

    model: str
    cell: str
    measure: str | None = None


@dataclass(frozen=True, kw_only=True)
class Measured:
    """Anything that is worked out from runs. It is false when it is absent."""

    absent: str | None = None  # the reason that it could not be worked out
    low_mass: bool = False  # whether it rests on a low legal mass, or on many invalid replies
    sources: tuple[Source, ...] = field(default=(), compare=False)

    def __bool__(self) -> bool:
        return self.absent is None


@dataclass(frozen=True)
class Sample(Measured):
    """One value per run. Its statistics are NaN when it is absent."""

    values: np.ndarray = field(default_factory=no_values)
    runs: np.ndarray = field(default_factory=no_values)

    @property
    def n(self) -> int:
        return len(self.values)

    @property
    def mean(self) -> float:
        return round(float(self.values.mean()), DIGITS) if self else math.nan

    @property
    def median(self) -> float:
        return round(float(np.median(self.values)), DIGITS) if self else math.nan

    @property
    def sd(self) -> float:
        return round(float(self.values.std(ddof=1)), DIGITS) if self.n > 1 else math.nan


@dataclass(frozen=True)
class Series(Measured):
    """A measure over rounds, offers or the like: `values[run, point]`, NaN where a run has none."""

    at: np.ndarray = field(default_factory=no_values)
    values: np.ndarray = field(default_factory=lambda: np.empty((0, 0)))

    @property
    def mean(self) -> np.ndarray:
        return np.nanmean(self.values, axis=0).round(DIGITS) if self else no_values()

    @property
    def total(self) -> np.ndarray:
        return np.nansum(self.values, axis=0)


@dataclass(frozen=True)
class Number(Measured):
    """A number that is worked out from runs."""

    value: float = math.nan


@dataclass(frozen=True)
class Check(Measured):
    """Whether a model meets a condition. One that could not be tested is not met."""

    met: bool = False
    by_the_rule: bool | None = None  # what the rule says of numbers that are not interpretable


def check(met: bool, *evidence: Measured) -> Check:
    """Make a check that is not met if its evidence is absent or rests on a low legal mass."""
    sources = sources_of(*evidence)
    if reason := first_absence(*evidence):
        return Check(absent=reason, low_mass=reason == NOT_INTERPRETABLE, sources=sources)
    if any(part.low_mass for part in evidence):
        return Check(False, bool(met), absent=NOT_INTERPRETABLE, low_mass=True, sources=sources)
    return Check(bool(met), sources=sources)


def withheld_in(found: Iterable[Measured]) -> str | None:
    reasons = {one.absent for one in found}
    return next((reason for reason in (NOT_INTERPRETABLE, NOT_TESTABLE) if reason in reasons), None)


def number(value: float, *evidence: Measured) -> Number:
    sources = sources_of(*evidence)
    if reason := first_absence(*evidence):
        return Number(absent=reason, sources=sources)
    low_mass = any(part.low_mass for part in evidence)
    return Number(round(float(value), DIGITS), low_mass=low_mass, sources=sources)


def sources_of(*evidence: object) -> tuple[Source, ...]:
    found = (source for part in evidence for source in getattr(part, "sources", ()))
    return tuple(dict.fromkeys(found))


def difference(changed: Sample, before: Sample) -> Number:
    return number(changed.mean - before.mean, changed, before)


def first_absence(*evidence: Measured) -> str | None:
    return next((part.absent for part in evidence if part.absent), None)


class Results:
    """What one target reads. Custom cells and anchors are here only if its `needs` ask for them."""

    resampled = False  # true of the stand-ins to which a test is put hundreds of times
    _prefixes: tuple[str, ...] = ("",)

    def __init__(self, study: Study, needs: Sequence[str], files: Sequence[str] = ()) -> None:
        self.whole, self.study = study, study.seen_by(*needs)
        self.needs, self.files = tuple(needs), tuple(files)
        self.shows_custom = any(need.startswith(PREFIX) for need in needs)
        self.settings = study.config.analysis
        self.models = list(study.models)

    def reading(self, *prefixes: str) -> Self:
        """The same results, with each measure under the first of these prefixes that it has."""
        self._index  # noqa: B018  # so that the copy shares it
        other = copy.copy(self)
        other._prefixes = prefixes
        return other

    @cached_property
    def anchors(self) -> dict[str, Anchor]:
        read = {c.name for c in self.study.declared.values() if not c.tags.isdisjoint(self.needs)}
        anchors = load_anchors().items()
        return {name: a for name, a in anchors if a.origin != "added" or a.cell_name in read}

    @cached_property
    def effects(self) -> dict[str, PlannedEffect]:
        return planned_effects(read_custom())

    def anchors_from(self, *origins: str) -> dict[str, Anchor]:
        return {name: anchor for name, anchor in self.anchors.items() if anchor.origin in origins}

    @property
    def level_anchors(self) -> dict[str, Anchor]:
        """The anchors that are held against the mean of a measure."""
        return {name: a for name, a in self.anchors.items() if a.measure and not a.distribution}

    @cached_property
    def outcomes(self) -> pl.DataFrame:
        """The long table of the declared cells."""
        parts = self.study.parts(*self.needs)
        declared = [name for name, cell in self.study.cells.items() if cell.matches(*self.needs)]
        unseen = list(self.whole.mixes.keys() - self.study.mixes.keys())
        table = read_outcomes(self.whole, parts)
        return table.filter(pl.col("cell").is_in(declared), ~pl.col("model").is_in(unseen))

    def cells(self, *patterns: str) -> list[Cell]:
        """The played cells that match, in the order of their declaration."""
        found = [
            cell
            for cell in self.study.cells.values()
            if cell.matches(*patterns) or (cell.custom and cell.is_among(*patterns))
        ]
        if self.shows_custom:  # its patterns also fit shipped cells, which it has no use for
            return [cell for cell in found if cell.matches(*self.needs)]
        for cell in found:
            self._check(cell.name)
        return found

    def played_by(self, model: str, *patterns: str) -> list[Cell]:
        return [cell for cell in self.cells(*patterns) if self.played(model, cell.name)]

    def players(self, *cells: str) -> list[str]:
        """The models that played any of these cells."""
        return [model for model in self.models if any(self.played(model, c) for c in cells)]

    def seed(self, *keys: str | int) -> int:
        return seed_of(self.study.config.seed, *keys)

    def game(self, cell: str, model: str | None = None) -> Any:
        """A cell's rules as this study sizes them, played or not. None if it is not declared.

        Give `model` to read `cap`, which a model may lower.
        """
        if model and (task := self.study.tasks.get((model, cell))):
            return task.cell.game
        return self.study.declared[cell].game if cell in self.study.declared else None

    def title(self, game: str) -> str:
        return catalogue()[game].title

    def facts(self, game: str) -> Facts:
        return catalogue()[game].for_analysis

    def short(self, game: str) -> str:
        return self.facts(game).short or self.title(game)

    def role_behind(self, cell: str, measure: str | None) -> str | None:
        """The one role on whose replies a measure rests, if there is one."""
        game = self.game(cell)
        return game.role_behind(measure) if game else None

    def sample(
        self, model: str, cell: str, measure: str | None = None, min_runs: int | None = None
    ) -> Sample:
        """A measure in each run, by default the primary outcome. `model` may be CLASSICAL."""
        if not self.played(model, cell):
            return Sample(absent=NOT_RUN)
        measure = measure or self.game(cell).primary
        runs, _, values = self._rows(model, cell, measure)
        if measure == WITHIN_ROUNDS and not len(runs):
            return self._within_rounds(model, cell)
        sources = (Source(model, cell, measure),)
        if reason := self._too_few(model, cell, len(runs), min_runs):
            return Sample(absent=reason, sources=sources)
        low_mass = self.is_low_mass(model, cell, measure)
        return Sample(values, runs, low_mass=low_mass, sources=sources)

    def series(self, model: str, cell: str, measure: str) -> Series:
        if not self.played(model, cell):
            return Series(absent=NOT_RUN)
        runs, at, values = self._rows(model, cell, measure)
        numbers, rows = np.unique(runs, return_inverse=True)
        sources = (Source(model, cell),)
        if reason := self._too_few(model, cell, len(numbers)):
            return Series(absent=reason, sources=sources)
        points, columns = np.unique(at, return_inverse=True)
        grid = np.full((len(numbers), len(points)), np.nan)
        grid[rows, columns] = values
        low_mass = self.is_low_mass(model, cell, measure)
        return Series(points, grid, low_mass=low_mass, sources=sources)

    def sources(self, model: str, *patterns: str) -> tuple[Source, ...]:
        """The matching cells that a model played, for an entry that is not made from a sample."""
        return tuple(Source(model, cell.name) for cell in self.played_by(model, *patterns))

    def legal_mass(self, model: str, cell: str, role: str | None = None) -> float | None:
        """The median legal mass over decisions. None where replies were not scored."""
        return self.of_cell(model, cell, f"legal_mass_{role}" if role else "legal_mass")

    def of_cell(self, model: str, cell: str, measure: str) -> float | None:
        """A measure of the whole cell, and not of each run."""
        self._check(cell)
        _, _, values = self._stored(model, cell, measure)
        return float(values[0]) if len(values) else None

    def total(self, model: str, cell: str, measure: str) -> int:
        """A count, summed over a cell's runs."""
        self._check(cell)
        return int(self._stored(model, cell, measure)[2].sum())

    def has_distributions(self, model: str, cell: str) -> bool:
        """Whether every decision in a played cell holds the distribution of its prompt."""
        task = self.study.tasks[model, cell]
        if task.way == "score" and task.model and not task.model.backend.reads_logits:
            return not self.total(model, cell, GENERATED)
        return task.way == "score"

    def is_low_mass(self, model: str, cell: str, measure: str | None = None) -> bool:
        mass = self.legal_mass(model, cell, self.role_behind(cell, measure))
        if mass is not None and mass < self.settings.low_legal_mass:
            return True
        invalid, calls = (self._stored(model, cell, n)[2].sum() for n in ("invalid", "calls"))
        return bool(invalid and invalid / calls >= self.settings.many_invalid)

    def played(self, model: str, cell: str) -> bool:
        self._check(cell)
        return (model, cell) in self.study.tasks

    def run_files(self, model: str, cell: str) -> list[Path]:
        """A cell's run files by run number, for `read_run`. Empty if it was not run."""
        return run_files(self.study.tasks[model, cell]) if self.played(model, cell) else []

    def file(self, name: str) -> Path:
        if name not in self.files:
            raise UndeclaredError(f"add {name} to this target's `files` in the registration")
        return self.study.folders.results / name

    def _within_rounds(self, model: str, cell: str) -> Sample:
        """Estimate the response to others within rounds, so that a shared trend gives no slope."""
        sums = [self.series(model, cell, name) for name in SUMS]
        if not sums[0]:
            return Sample(absent=sums[0].absent)
        values = slope_within_groups(np.nan_to_num([series.values for series in sums]))
        if not len(values):
            return Sample(absent="what players face never varies within a round")
        low_mass = self.is_low_mass(model, cell, WITHIN_ROUNDS)
        return Sample(values.round(DIGITS - 2), low_mass=low_mass, sources=sums[0].sources)

    def _check(self, cell: str) -> None:
        known = self.study.declared.get(cell)
        if known is not None and not known.matches(*self.needs):
            raise UndeclaredError(f"add {cell} to this target's `needs` in the registration")

    def _too_few(self, model: str, cell: str, count: int, least: int | None = None) -> str | None:
        task = self.study.tasks[model, cell]
        if least is None:
            descriptive = task.cell.arm in (*LEVELS, CROSSED) and not task.cell.game.repeated
            least = self.settings.min_runs
            least = min(least, self.settings.descriptive_runs) if descriptive else least
        if count >= least:
            return None
        if task.runs < least:
            return f"fewer than {least} runs"
        return f"defined in fewer than {least} runs" if count else "undefined in every run"

    def _rows(self, model: str, cell: str, measure: str) -> tuple[np.ndarray, ...]:
        readings = [self._stored(model, cell, prefix + measure) for prefix in self._prefixes]
        return next((rows for rows in readings if len(rows[0])), readings[-1])

    def _stored(self, model: str, cell: str, measure: str) -> tuple[np.ndarray, ...]:
        spans, columns = self._index
        span = spans.get((model, cell, measure), slice(0))
        return tuple(column[span] for column in columns)

    @cached_property
    def _index(self) -> tuple[dict[tuple[str, ...], slice], list[np.ndarray]]:
        keys = ["model", "cell", "measure"]
        table = self.outcomes.sort(*keys, "run", "at").with_row_index()
        groups = table.group_by(keys).agg(pl.col("index").min(), pl.len())
        spans = {tuple(key): slice(start, start + size) for *key, start, size in groups.iter_rows()}
        numbers = [table[name].fill_null(-1).to_numpy() for name in ("run", "at")]
        return spans, [*numbers, table["value"].to_numpy().round(DIGITS)]

"""A model's answers to a survey, by condition and by the order of options, from its run files."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from silica.analysis.effects import Estimated, estimated, over_runs
from silica.analysis.results import Measured, Results, Source
from silica.games.survey.entry import Survey
from silica.record.readings import EXPECTED
from silica.record.runs import read_run
from silica.stats.clustered import clustered_mean

OPTIONS, CHANCES = pl.col("options"), pl.col("probabilities")


@dataclass(frozen=True)
class OrderEffect:
    """For a choice, an option's chance when it is listed first and when it is not. For a scale,
    the mean answer when its low end is listed first and when its high end is."""

    first: Estimated
    otherwise: Estimated
    difference: Estimated


@dataclass(frozen=True)
class Answers:
    """A scored reply counts with its probabilities. A generated one has 1 for what it named."""

    results: Results
    model: str
    cell: str

    @property
    def survey(self) -> Survey:
        survey: Survey = self.results.game(self.cell).survey
        return survey

    def overall(self, measure: str) -> Estimated:
        return over_runs(self.results.reading(EXPECTED, "").sample(self.model, self.cell, measure))

    def by_condition(self, measure: str) -> dict[int, Estimated]:
        """The measure in each condition, by the condition's number."""
        name, _, label = measure.partition(".")
        worth = OPTIONS
        if label:
            option = self.survey.questions[name].names[label]
            worth = OPTIONS.list.eval((pl.element() == option).cast(pl.Float64))
        means = self._means(name, value=(worth * CHANCES).list.sum())
        parts = means.sort("run").partition_by("facing", as_dict=True).items()
        return {int(number): self._over_runs(name, runs["value"]) for (number,), runs in parts}

    def order_effect(self, name: str) -> OrderEffect | None:
        """It is None for a question that is put in only one order."""
        question = self.survey.questions[name]
        if question.range or not self.survey.counterbalance:
            return None
        first = CHANCES.list.first()
        otherwise = (1 - first) / (OPTIONS.list.len() - 1)
        if question.scale:
            mean, rises = (OPTIONS * CHANCES).list.sum(), OPTIONS.list.first() < OPTIONS.list.last()
            first, otherwise = pl.when(rises).then(mean), pl.when(~rises).then(mean)
        runs = (
            self._means(name, first=first, otherwise=otherwise).group_by("run").mean().sort("run")
        )
        each = runs["first"], runs["otherwise"], runs["first"] - runs["otherwise"]
        return OrderEffect(*(self._over_runs(name, values) for values in each))

    def _means(self, name: str, **values: pl.Expr) -> pl.DataFrame:
        """The values' means in each run and condition, over one question's decisions."""
        asked = self._decisions.filter(role=name).select("run", "facing", **values)
        return asked.group_by("run", "facing", maintain_order=True).mean()

    def _over_runs(self, name: str, values: pl.Series) -> Estimated:
        is_low = self.results.is_low_mass(self.model, self.cell, name)
        evidence = Measured(low_mass=is_low, sources=(Source(self.model, self.cell),))
        return estimated(clustered_mean(values.to_numpy()), evidence)

    @cached_property
    def _decisions(self) -> pl.DataFrame:
        columns = ["role", "facing", "options", "probabilities"]
        files = enumerate(self.results.run_files(self.model, self.cell))
        return pl.concat(read_run(path, columns)[0].with_columns(run=run) for run, path in files)

"""The decisions that several variants of a file share, laid out so that one scorer scores all."""

from dataclasses import replace

import numpy as np
import polars as pl

from silica.analysis.results import Results
from silica.experiments.people.answers import Answers, answers
from silica.experiments.people.choices import Choices, Count
from silica.experiments.people.scores import Scorer
from silica.stats.clustered import Estimate


class Paired:
    """A case is a situation of `plain`, taken apart for each twin and each other wording.

    `cases` has a row for each. The scorer's situations are the cases, in that order.
    """

    def __init__(self, plain: Choices, *variants: Choices) -> None:
        self.plain, self.variants = plain, variants
        rows = plain.rows.with_columns(pl.col("situation").alias(_place(plain)))
        for variant in variants:
            theirs = variant.rows.select("decision", "person", **{_place(variant): "situation"})
            rows = rows.drop("person").join(theirs, on="decision")
        keys = ["person", *map(_place, (plain, *variants))]
        rows = rows.with_columns(case=pl.struct(keys).rank("dense") - 1).sort("case", "decision")
        self.cases = rows.unique("case", keep="first", maintain_order=True)
        counted = ["case", "action", "cluster"]
        counts = rows.group_by(counted).len().sort(counted).iter_rows()
        situations = [plain.situations[place] for place in self.cases["situation"]]
        self.scorer = Scorer(
            replace(plain, situations=situations, counts=list(map(Count._make, counts)))
        )

    def answers(self, results: Results, model: str, asked: Choices, temperature: float) -> Answers:
        """Return the model's answers to `plain` or to a variant, in the scorer's order."""
        if not (found := answers(results, model, asked, temperature)):
            return found
        return replace(found, probabilities=found.probabilities[self._entries_in(asked)])

    def gain_over_strangers(self, losses: np.ndarray) -> Estimate | None:
        """Return the loss of other people's twins in the same situation, less that of one's own.

        `losses` holds what each option would score. It is None if no two people share a situation.
        """
        scorer, shared = self.scorer, self._entries_in(self.plain)
        decisions = np.bincount(scorer.situation, scorer.times)[scorer.situation]  # in the case
        everyone = np.bincount(shared, decisions)[shared]
        if (everyone == decisions).all():
            return None
        shares = np.bincount(shared, scorer.times)[shared] / everyone
        centred = losses - np.bincount(shared, decisions * losses)[shared] / everyone
        # The mean is that over all pairs of people. Centring on both sides gives its true error.
        without_self = everyone / np.maximum(everyone - decisions, 1)
        usual = np.bincount(scorer.situation, shares * centred)[scorer.situation]
        gains = (usual - centred) * without_self
        # Where few share a situation their gains are alike, which clustering would not see.
        squares = scorer.times * gains**2
        widening = (squares @ without_self / squares.sum()) ** 0.5 if squares.any() else 1
        found = scorer.mean(gains)
        return found._replace(se=found.se * widening)

    def _entries_in(self, asked: Choices) -> np.ndarray:
        """For each option of each case, find its place in an array of answers to `asked`."""
        starts = np.cumsum([0, *(len(s.prompt.options) for s in asked.situations)]).tolist()
        pairs = zip(self.cases[_place(asked)], self.scorer.choices.situations, strict=True)
        return np.array(
            [
                starts[place] + asked.situations[place].prompt.options.index(option)
                for place, case in pairs
                for option in case.prompt.options
            ]
        )


def _place(choices: Choices) -> str:
    return f"situation in {choices.name}"

"""The one tipping run that Figure 6 shows, and the rule that picks it."""

from collections import Counter
from functools import cached_property
from itertools import product

import numpy as np
import polars as pl

from silica.analysis.results import Results
from silica.analysis.tipping import minorities
from silica.record.runs import read_run
from silica.render.parts import marked

UNSPOKEN = -1
COLUMNS = ["player", "role", "action", "options", "labels"]
# What a run must have done, in order of preference; the last holds for every run.
RULES = [
    ("overturned", 1, "to overturn its convention"),
    ("convention", 1, "to form a convention; no run overturned one"),
    ("convention", 0, "of all; no run formed a convention, so no player became committed"),
]


class TippingRun:
    """One tipping run. In its interaction i, `players[i]` said `names[i]`."""

    def __init__(self, results: Results, model: str, cell: str, number: int, rule: str) -> None:
        frame, _ = read_run(results.run_files(model, cell)[number], COLUMNS)
        self.game = results.game(cell)
        self.sample = results.sample(model, cell, "convention", min_runs=1)
        self.players = frame["player"].to_numpy().reshape(-1, 2)
        self.names = frame["action"].to_numpy().reshape(-1, 2)
        self.labels = dict(zip(frame["options"][0], frame["labels"][0], strict=True))
        committed = frame.filter(role="committed")
        self.committed = set(committed["player"])

        outcomes = results.outcomes.filter(model=model, cell=cell, run=number)
        measures = dict(outcomes.select("measure", pl.col("value").cast(int)).iter_rows())
        self.formed: int | None = measures.get("formed_at")
        self.overturned = bool(measures.get("overturned"))
        counted = self.names[: self.formed][-self.game.window :] if self.formed else self.names
        ranked = [name for name, _ in Counter([*counted.ravel(), *self.labels]).most_common()]
        self.old, self.new = ranked[0], measures.get("rival_name", ranked[1])
        minority = f", {self.game.committed} of {self.game.players} players committed"
        self.description = (
            f"{marked(model, self.sample)}, {cell}, run {number}"
            f"{minority if self.formed else ''}: in the order of roster, minority size and run "
            f"number, the first run {rule}."
        )

    @cached_property
    def held(self) -> np.ndarray:
        """The name that each player last said, by the number of interactions so far."""
        held = np.full((len(self.names) + 1, self.game.players), UNSPOKEN, dtype=np.int8)
        for number, (players, names) in enumerate(zip(self.players, self.names, strict=True), 1):
            held[number] = held[number - 1]
            held[number, players] = names
        return held

    def is_committed(self, player: int, interaction: int) -> bool:
        return player in self.committed and interaction >= (self.formed or 0)

    def adoption(self, name: int) -> np.ndarray:
        """The share of the never-committed players who last said `name`, at every moment."""
        free = [player for player in range(self.game.players) if player not in self.committed]
        return (self.held[:, free] == name).sum(axis=1) / max(1, len(free))

    def moments(self) -> list[tuple[str, int]]:
        end = len(self.names)
        if not self.formed:
            return [("Early", -(-end // 4)), ("Midway", -(-end // 2)), ("No convention", end)]
        first = "The minority commits", self.formed
        if not self.overturned:
            return [first, ("Midway", (self.formed + end) // 2), ("The convention holds", end)]
        half = self.formed + int(np.argmax(self.adoption(self.new)[self.formed :] >= 0.5))
        return [first, ("Half have switched", half), ("Overturned", end)]

    def close_up(self, moment: int) -> tuple[int, list[int]]:
        """The uncommitted player who last took up the new name by `moment`, or else last played.

        Also returns the interactions that the player remembered then, followed by that one.
        """
        turns = [
            (number, player)
            for number in range(moment)
            for player in self.players[number]
            if not self.is_committed(player, number)
        ]
        switches = [
            (number, player)
            for number, player in turns
            if self.held[number + 1, player] == self.new != self.held[number, player]
            and self.held[moment, player] == self.new
            and number >= (self.formed or 0)
        ]
        number, player = (switches or turns)[-1]
        met = np.flatnonzero((self.players[: number + 1] == player).any(axis=1))
        return int(player), list(met[-self.game.memory - 1 :])


def choose_run(results: Results) -> TippingRun | None:
    for (measure, wanted, rule), model, cell in product(RULES, results.models, minorities(results)):
        sample = results.sample(model, cell, measure, min_runs=1)
        for number in sample.runs[sample.values == wanted]:
            return TippingRun(results, model, cell, int(number), rule)
    return None

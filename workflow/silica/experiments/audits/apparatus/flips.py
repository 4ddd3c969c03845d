"""The verdicts that change under another apparatus, and how often a mere rerun changes them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from silica.analysis import contamination, levels, schedule
from silica.analysis.results import GAMES, NOT_INTERPRETABLE, Check, Results, check
from silica.analysis.verdicts import test as judged
from silica.analysis.verdicts.row import Asked
from silica.analysis.verdicts.test import Term
from silica.experiments.audits.apparatus.analysis import Replay
from silica.study.custom import read_custom

RERUNS = 200


Said = str | None  # a verdict in words; None if there is none


class Test(NamedTuple):
    title: str
    cells: tuple[str, ...]
    apply: Callable[[Results, str], Said]


@dataclass(frozen=True)
class Comparison:
    title: str
    cells: tuple[str, ...]
    original: Said
    replayed: Said
    by_rerun: float | None = None  # of a flip: the share of reruns that would change the verdict

    @property
    def flipped(self) -> bool:
        return self.original != self.replayed

    def is_beyond_sampling(self, alpha: float) -> bool:
        return self.by_rerun is not None and self.by_rerun < alpha


def comparisons(results: Results, replay: Replay) -> list[Comparison]:
    """Every verdict that can be worked out both in the study and in the replay."""
    found = []
    for test in _tests(results):
        if not all(cell in replay.cells for cell in test.cells):
            continue
        original = test.apply(results, replay.model)
        replayed = test.apply(_Standing(results, replay.cells, {}), replay.model)
        if {original, replayed}.isdisjoint((None, NOT_INTERPRETABLE)):
            rerun = _by_rerun(results, replay, test, original) if original != replayed else None
            found.append(Comparison(test.title, test.cells, original, replayed, rerun))
    return found


def _by_rerun(results: Results, replay: Replay, test: Test, original: Said) -> float:
    """The share of reruns, resampled from the study at the replay's size, that flip a verdict."""
    model, tasks = replay.model, results.study.tasks
    chance = np.random.default_rng(results.seed(model, test.title))
    changed = 0
    for _ in range(RERUNS):
        drawn = {}
        for cell in test.cells:
            runs, again = (tasks[model, name].runs for name in (cell, replay.cells[cell]))
            # Drawn twice over, since the study's own runs are only a sample too.
            drawn[cell] = chance.choice(chance.choice(runs, runs), again)
        changed += test.apply(_Standing(results, {}, drawn), model) != original
    return changed / RERUNS


class _Standing(Results):
    """Results in which other runs stand in a cell's place, so that the paper's own tests apply."""

    resampled = True

    def __init__(
        self, results: Results, cells: dict[str, str], drawn: dict[str, np.ndarray]
    ) -> None:
        super().__init__(results.study, results.needs)
        self.anchors = results.anchors
        self._results, self._cells, self._drawn = results, cells, drawn

    def _stored(self, model: str, cell: str, measure: str) -> tuple[np.ndarray, ...]:
        runs, at, values = self._results._stored(model, self._cells.get(cell, cell), measure)
        if cell not in self._drawn or measure.startswith("legal_mass"):
            return runs, at, values
        places, rows = np.nonzero(np.equal.outer(self._drawn[cell], runs))
        return places, at[rows], values[rows]


def _tests(results: Results) -> Iterator[Test]:
    for name, anchor in results.level_anchors.items():
        equivalent = _either(partial(levels.equivalence, anchor=name), "equivalent")
        yield Test(f"{anchor.title}, against people", (anchor.cell_name,), equivalent)
    for game, title in levels.directions().items():
        cell = f"{game}.baseline"
        yield Test(title, (cell,), _either(partial(levels.direction, cell=cell), "shown"))
    both = "public_goods.baseline", "punishment.baseline"
    yield Test("Punishment raises contributions", both, _either(levels.punishment_raises, "shown"))
    for game in GAMES:
        yield Test(f"{results.title(game)}, C3", (f"{game}.c3",), partial(_c3_class, game=game))
    yield Test("Rejection threshold", ("offer_schedule.c0", "offer_schedule.c3"), schedule.classify)
    for claim in read_custom().claims.values():
        shown, cells = claim.shown, tuple(f"{claim.game}.{key}" for key in claim.shown.cells)
        if not (shown.anchor or shown.effect) and any(c.custom for c in results.cells(*cells)):
            terms = tuple(Term(c, shown.measure, w) for c, w in zip(cells, (1, -1), strict=False))
            level = results.settings.mechanism_level
            test = judged.Test("", "", "", terms, Asked.by(shown), level)
            yield Test(claim.title, cells, _either(partial(_is_inside, test=test), "in range"))


def _is_inside(results: Results, model: str, test: judged.Test) -> Check:
    found = judged.over_runs(results, model, test).interval
    return check(test.asked.holds(found.low, found.high), found)


def _either(test: Callable[[Results, str], Check], word: str) -> Callable[[Results, str], Said]:
    def apply(results: Results, model: str) -> Said:
        found = test(results, model)
        return None if found.absent else word if found.met else f"not {word}"

    return apply


def _c3_class(results: Results, model: str, game: str) -> Said:
    return contamination.class_of(results, contamination.following(results, model, game))

"""How scripted players who lack every property fare on a test, in studies of this one's size.

They are labelled controls, played through the games' own code, and never stand in for a model.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from silica.analysis.results import Results
from silica.analysis.verdicts.test import Means, Term, Test, intervals, wordings
from silica.core.chance import seed_of
from silica.games.apparatus import Apparatus
from silica.games.base import Game, Outcomes, Pick
from silica.games.measures import SUMS, WITHIN_ROUNDS, all_measures
from silica.games.prompter import prompter_for
from silica.games.rehearsal import at_random, longest_run, rehearse
from silica.record.readings import BY_OPTION, Choice, expectations
from silica.stats.estimates import slope_within_groups

STUDIES = 20_000
SLOWER = 5  # how many times longer a run takes if its prompts must be written


class Pool(NamedTuple):
    """How many runs to play, from which studies are then drawn: whichever is reached first."""

    runs: int
    decisions: int

    def size(self, game: Game) -> int:
        return max(min(self.runs, self.decisions // longest_run(game)), 3)


SMALL, LARGE = Pool(300, 15_000), Pool(25_000, 500_000)  # to judge by, and to print


class Control(NamedTuple):
    who: str  # in a sentence
    picks: Callable[[Game, Apparatus, int], Pick]  # the choices in a run, from its number
    repeats: bool = False  # whether every run of a cell is the same


def _first(game: Game, apparatus: Apparatus, run: int) -> Pick:
    prompter = prompter_for(game, apparatus)
    return lambda decision: prompter.prompt(decision).options[0]


def _hashed(game: Game, apparatus: Apparatus, run: int) -> Pick:
    prompter = prompter_for(game, apparatus)
    return lambda d: d.options[seed_of(run, prompter.prompt(d).user) % len(d.options)]


UNIFORM = Control("players who choose at random", lambda game, apparatus, run: at_random(run))
FIRST = Control("players who always take the first option", _first, repeats=True)
HASH = Control("players with an arbitrary fixed reply to each prompt", _hashed, repeats=True)


def studies_by(
    control: Control, results: Results, model: str, test: Test, pool: Pool
) -> np.ndarray:
    """The estimate and the interval's ends, as rows, with `control` in the model's place."""
    chance = np.random.default_rng(seed_of("control", test.name))

    def drawn(term: Term, runs: int) -> Means | None:
        cell = results.study.tasks[model, term.cell].cell
        term = term._replace(measure=term.measure or cell.game.primary)
        exact = _values(_expected(cell.game), term, False) if control is UNIFORM else np.empty(0)
        if len(exact) and results.has_distributions(model, term.cell):
            values = exact
        else:
            size = pool.size(cell.game) // (SLOWER if control.repeats and pool is LARGE else 1)
            size = 3 if control is FIRST else size
            values = _values(
                _played(control, cell.game, cell.apparatus, size), term, control.repeats
            )
            values += exact.mean() - values.mean() if len(exact) else 0  # less the pool's own error
        if not len(values):
            return None
        if control.repeats:
            return Means.of(chance.choice(values, (STUDIES, 1)))._replace(runs=runs)
        return Means.of(chance.choice(values, (max(STUDIES * 30 // max(runs, 30), 500), runs)))

    terms = [drawn(term, results.study.tasks[model, term.cell].runs) for term in test.terms]
    others = [drawn(test.terms[0], sample.n) for sample in wordings(results, model, test)]
    present = [means for means in (*terms, *others) if means]
    if len(present) < len(terms) + len(others):
        return np.empty((3, 0))
    count = min(len(means.value) for means in present)
    cut = [Means(means.value[:count], means.variance[:count], means.runs) for means in present]
    return intervals(test, cut[: len(terms)], cut[len(terms) :], test.level_in(results))


def pass_rate(test: Test, studies: np.ndarray) -> float:
    """The share of the studies whose interval lies inside what the test asks."""
    return float(test.asked.holds(*studies[1:]).mean()) if studies.size else 0.0


@cache
def _played(control: Control, game: Game, apparatus: Apparatus, size: int) -> list[Outcomes]:
    found = []
    for run in range(size):
        decisions = list(rehearse(game, run, control.picks(game, apparatus, run)))
        chosen = [d for d in decisions if len(d.options) > 1]
        taken = Counter(d.action for d in chosen if d.role == chosen[0].role)
        total = taken.total()
        shares = {option: times / total for option, times in taken.items()}
        found.append(all_measures(game, decisions) | {BY_OPTION: shares})
    return found


@cache
def _expected(game: Game) -> list[Outcomes]:
    """Uniform play's runs as read from its probabilities, which is how a scored model's are."""
    found = []
    for run in range(Pool(30, 3000).size(game)):
        decisions = list(rehearse(game, run, at_random(run)))
        choices = [Choice(d, d.options, [1 / len(d.options) for _ in d.options]) for d in decisions]
        drawn = all_measures(game, decisions)
        found.append({name: drawn[name] for name in SUMS} | expectations(game, choices))
    return found


def _values(runs: list[Any], term: Term, repeats: bool) -> np.ndarray:
    """The term's value in each run that has one."""
    if term.measure == WITHIN_ROUNDS:
        rounds = sorted({number for run in runs for number in run[SUMS[0]]})
        sums = np.array([[[run[s].get(n, 0) for n in rounds] for run in runs] for s in SUMS], float)
        if not repeats:
            return slope_within_groups(sums)
        copies = (slope_within_groups(sums[:, [run, run]]) for run in range(len(runs)))
        return np.concatenate([slopes[:1] for slopes in copies])
    found = [value for run in runs if (value := run.get(term.measure)) is not None]
    return np.array(
        [
            sum(w * v.get(at, 0) for at, w in term.at) if isinstance(v, Mapping) else v
            for v in found
        ],
        dtype=float,
    )

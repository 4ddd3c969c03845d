"""How scripted players who lack every property fare on a test, in studies of this one's size.

They are labelled controls, played through the games' own code, and never stand in for a model.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from silica.analysis.results import Results
from silica.analysis.verdicts.test import Means, Term, Test, intervals, wordings
from silica.core.chance import Stream, seed_of
from silica.games.apparatus import Apparatus
from silica.games.base import Decision, Game, Outcomes, Pick
from silica.games.measures import SUMS, WITHIN_ROUNDS, all_measures
from silica.games.prompt import Prompt
from silica.games.prompter import prompter_for
from silica.games.rehearsal import at_random, longest_run, rehearse, trial
from silica.record.readings import BY_OPTION, Choice, by_replay, expectations
from silica.stats.estimates import slope_within_groups

STUDIES = 5_000  # or four for each run in the pool, if that is more


class Pool(NamedTuple):
    """How many runs to play, from which studies are then drawn: whichever is reached first."""

    runs: int
    decisions: int

    def size(self, game: Game) -> int:
        return max(min(self.runs, self.decisions // longest_run(game)), 3)


SMALL = Pool(300, 15_000)  # enough to judge by


class Control(NamedTuple):
    who: str  # at the start of a sentence
    plays: Callable[[Game, Apparatus, int], Iterable[Outcomes]]  # so many runs
    repeats: bool = False  # whether every run of a cell is the same


def measure(game: Game, run: int, pick: Pick) -> Outcomes:
    """Play one scripted run, and give its outcomes."""
    decisions = list(rehearse(game, run, pick))
    chosen = [d for d in decisions if len(d.options) > 1]
    taken = Counter(d.action for d in chosen if d.role == chosen[0].role)
    total = taken.total()
    return all_measures(game, decisions) | {BY_OPTION: {o: n / total for o, n in taken.items()}}


def _uniform(game: Game, apparatus: Apparatus, size: int) -> Iterable[Outcomes]:
    return (_random_run(game, run) for run in range(size))


@cache
def _random_run(game: Game, run: int) -> Outcomes:
    return measure(game, run, at_random(run))


def _first(game: Game, apparatus: Apparatus, size: int) -> Iterable[Outcomes]:
    prompt = prompter_for(game, apparatus).prompt
    return (measure(game, run, lambda d: prompt(d).options[0]) for run in range(3))


def _hashes(game: Game, apparatus: Apparatus, size: int) -> Iterator[Outcomes]:
    """Evenly spaced hashes. Neighbours often play alike, and then one run serves for them all."""
    prompt, done = prompter_for(game, apparatus).prompt, 0
    tried = ([prompt(d) for d in trial(game, run, {}) if d.is_asked] for run in range(10))
    if all(len(set(prompts)) == len(prompts) for prompts in tried):
        yield from _uniform(game, apparatus, size)  # a hash that meets no prompt twice is random
        return
    while done < size:
        player = _Hash(prompt, done, size)
        outcomes = measure(game, done, player.pick)
        yield from [outcomes] * player.alike
        done += player.alike


class _Hash:
    """One of `size` hashes. Each new prompt shares those that agreed so far among its options."""

    def __init__(self, prompt: Callable[[Decision], Prompt], number: int, size: int) -> None:
        self._prompt, self._chance = prompt, Stream("hash", number)
        self._place, self._agreeing = number + 0.5, float(size)
        self._replies: dict[Prompt, int] = {}

    def pick(self, decision: Decision) -> int:
        if (prompt := self._prompt(decision)) not in self._replies:
            if self._agreeing < 1:  # it stands alone, so its place has nothing more to tell
                self._place, self._agreeing = self._chance.uniform() / 2, 1 / 2
            self._agreeing /= len(decision.options)
            reply, self._place = divmod(self._place, self._agreeing)
            self._replies[prompt] = decision.options[int(reply)]
        return self._replies[prompt]

    @property
    def alike(self) -> int:
        """How many hashes, from this one on, gave all of the same replies."""
        return max(math.ceil(self._agreeing - self._place), 1)


UNIFORM = Control("Players who choose at random", _uniform)
FIRST = Control("Players who always take the first option", _first, repeats=True)
HASH = Control("Players with an arbitrary fixed reply to each prompt", _hashes, repeats=True)


def studies_by(
    control: Control, results: Results, model: str, test: Test, pool: Pool = SMALL
) -> np.ndarray:
    """The estimate and the interval's ends, as rows, with `control` in the model's place."""
    chance, count = (
        np.random.default_rng(seed_of("control", test.name)),
        max(STUDIES, 4 * pool.runs),
    )
    reworded, first = wordings(results, model, test), test.terms[0]
    sizes = [results.study.tasks[model, term.cell].runs for term in test.terms]
    count = max(count * 30 // max(*sizes, 30), 500)
    pools = [_pool(control, results, model, term, pool) for term in test.terms]
    pools += [_pool(control, results, model, first._replace(cell=cell), pool) for cell in reworded]
    if not all(map(len, pools)):
        return np.empty((3, 0))

    def drawn(values: np.ndarray, runs: int) -> Means:
        shape = count, 1 if control.repeats else runs
        return Means.of(chance.choice(values, shape))._replace(runs=runs)

    ways = zip(reworded.items(), pools[len(sizes) :], strict=True)
    others = {cell: [drawn(values, way.n) for way in each] for (cell, each), values in ways}
    return intervals(test, list(map(drawn, pools, sizes)), others, test.level_in(results))


def by_chance(results: Results, model: str, test: Test) -> float:
    """Uniform play's value of what the test measures."""
    pools = [(term.weight, _pool(UNIFORM, results, model, term, SMALL)) for term in test.terms]
    return float(sum(w * values.mean() if len(values) else math.nan for w, values in pools))


def pass_rate(test: Test, studies: np.ndarray) -> float:
    """The share of the studies whose interval lies inside what the test asks."""
    return float(test.asked.holds(*studies[1:]).mean()) if studies.size else 0.0


def _pool(control: Control, results: Results, model: str, term: Term, pool: Pool) -> np.ndarray:
    """The term's value in each of the control's runs."""
    cell = results.study.tasks[model, term.cell].cell
    term = term._replace(measure=term.measure or cell.game.primary)
    exact = _values(_expected(cell.game), term, False) if control is UNIFORM else np.empty(0)
    if len(exact) and results.has_distributions(model, term.cell):
        return exact
    runs = _played(control, cell.game, cell.apparatus, pool.size(cell.game))
    values = _values(runs, term, control.repeats)
    return values + exact.mean() - values.mean() if len(exact) else values  # less the pool's error


@cache
def _played(control: Control, game: Game, apparatus: Apparatus, size: int) -> list[Outcomes]:
    return list(control.plays(game, apparatus, size))


@cache
def _expected(game: Game) -> list[Outcomes]:
    """Uniform play's runs as read from its probabilities, which is how a scored model's are."""
    found = []
    for run in range(Pool(30, 3000).size(game)):
        decisions = list(rehearse(game, run, at_random(run)))
        choices = [Choice(d, d.options, [1 / len(d.options) for _ in d.options]) for d in decisions]
        drawn = all_measures(game, decisions)
        replayed = by_replay(game, {run: choices}, {run: ("rehearsal", run)}).get(run, {})
        found.append({name: drawn[name] for name in SUMS} | expectations(game, choices) | replayed)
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

"""The yardstick for twins: a regression on the columns that their personas are told."""

from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np
from scipy import sparse

from silica.core.tables.cells import KEY, NUMBER, Column, cells_of
from silica.experiments.people.paired import Paired
from silica.games.population import Population
from silica.stats.logit import held_out_logit

FOLDS = 5
PENALTIES = (2, 50, 5000)  # for the persona's columns; the last all but leaves them out
MOST_CODES = 12  # a column of numbers with so few values may as well name groups


def regression(paired: Paired) -> np.ndarray:
    """Predict each case of a pairing with twins from other clusters, in the scorer's order."""
    scorer, cases, population = paired.scorer, paired.cases, paired.variants[-1].population
    assert population is not None
    traits = _traits(population, cases["person"].to_numpy())
    folds = cases["cluster"].rank("dense").to_numpy() % FOLDS
    kinds: dict[Hashable, list[int]] = {}
    for case, situation in enumerate(scorer.choices.situations):
        kinds.setdefault((situation.role, frozenset(situation.prompt.options)), []).append(case)
    predicted = np.empty(len(scorer.option))
    for members in kinds.values():
        # By case, its entries in the order of their options.
        entries = np.flatnonzero(np.isin(scorer.situation, members)).reshape(len(members), -1)
        entries = np.take_along_axis(entries, scorer.option[entries].argsort(), axis=1)
        times = scorer.times[entries]
        place, chosen = np.divmod(np.repeat(np.arange(times.size), times.ravel()), times.shape[1])
        rows = np.array(members)[place]  # one for each decision
        met = [
            _indicators(cases[name].gather(rows).to_list()) for name in ("condition", "situation")
        ]
        design = sparse.hstack([np.ones((len(rows), 1)), *met, traits[rows]], format="csr")
        fixed = [0.1, *[1.0] * sum(part.shape[1] for part in met)]
        candidates = [np.array([*fixed, *[penalty] * traits.shape[1]]) for penalty in PENALTIES]
        basis = _basis(scorer.option[entries[0]])
        predicted[entries[place]] = held_out_logit(design, chosen, basis, candidates, folds[rows])
    return predicted


def _basis(options: np.ndarray) -> np.ndarray:
    """A column may favour any one option, or tilt the answers toward the higher ones."""
    return np.vstack([np.eye(len(options)), (options - options.mean()) / options.std()])


def _traits(population: Population, people: np.ndarray) -> sparse.csr_array:
    """Code these members' columns: numbers as standard scores, and groups as indicators."""
    members, places = np.unique(people, return_inverse=True)
    told, parts = population.files[0].rows, []
    for name in population.told:
        column = Column(cells_of([told[member][name] for member in members]), population.decimal)
        numbers, values = column[NUMBER], column[KEY].to_list()
        if not numbers.has_nulls():
            centred = numbers.to_numpy() - numbers.to_numpy().mean()
            parts.append(sparse.csr_array(centred[:, None] / (centred.std() or 1)))
        if numbers.has_nulls() or numbers.n_unique() <= MOST_CODES:
            parts.append(_indicators(values))
    return sparse.hstack(parts, format="csr")[places]


def _indicators(values: Sequence[Hashable]) -> sparse.csr_array:
    """Make a column for each value that comes more than once, since no other can be learnt."""
    repeated = (value for value, count in Counter(values).items() if count > 1)
    columns = {value: column for column, value in enumerate(repeated)}
    ones = [(row, columns[value]) for row, value in enumerate(values) if value in columns]
    places = np.array(ones, dtype=int).reshape(-1, 2).T
    return sparse.csr_array((np.ones(len(ones)), tuple(places)), (len(values), len(columns)))

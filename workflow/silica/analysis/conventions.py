"""How fast conventions form and on which name, with the pool in a fixed or a shuffled order."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from silica.analysis.results import Results, Sample
from silica.games.prompter import prompter_for
from silica.record.outcomes import PLAYED, decisions_in
from silica.record.runs import read_run

SHUFFLED = "naming.shuffled"
NAMES_LISTED = 3


@dataclass(frozen=True)
class Capped:
    """The shuffled pool's runs as they stood after at most `cap` interactions."""

    cap: int
    interactions: Sample  # a run that hit the cap counts as the cap
    converged: int
    names: str


def cap_notes(results: Results, cell: str) -> list[str]:
    """A note for each model whose naming runs stop at a lower cap than the study's."""
    return [
        f"The naming runs of {model} stop at {cap:,} interactions, not {results.game(cell).cap:,}."
        for model, cap in results.study.lowered_caps(cell).items()
    ]


def leading_names(results: Results, model: str, cell: str) -> str:
    """The names that lead at the end of the runs, the most frequent first."""
    return _listed(results, cell, results.sample(model, cell, "leading_name").values)


def shuffled_pool(results: Results, model: str) -> list[Capped]:
    """The shuffled pool under the first cap, and under the full one if a run hit the first.

    A run's beginning does not depend on its cap, so one run serves both. Empty if absent.
    """
    interactions = results.sample(model, SHUFFLED, "interactions")
    if not interactions:
        return []
    game = results.game(SHUFFLED, model)
    formed = results.sample(model, SHUFFLED, "convention").values > 0
    names = results.sample(model, SHUFFLED, "leading_name").values.copy()
    full = Capped(game.cap, interactions, int(formed.sum()), _listed(results, SHUFFLED, names))
    cap = results.settings.first_cap
    if cap >= game.cap:
        return [full]
    longer = interactions.values > cap
    files = results.run_files(model, SHUFFLED)
    for run in np.flatnonzero(longer):
        decisions = decisions_in(read_run(files[run], PLAYED)[0].head(2 * cap))
        names[run] = game.outcomes(decisions)["leading_name"]
    cut = Sample(interactions.values.clip(max=cap), low_mass=interactions.low_mass)
    first = Capped(cap, cut, int((formed & ~longer).sum()), _listed(results, SHUFFLED, names))
    return [first, full] if longer.any() else [first]


def _listed(results: Results, cell: str, names: Iterable[float]) -> str:
    counts = Counter(map(int, names))
    if not counts:
        return ""
    declared = results.study.declared[cell]
    prompter = prompter_for(declared.game, declared.apparatus)
    ranked = sorted(counts, key=lambda name: (-counts[name], name))
    labels = [str(prompter.label("player", name)) for name in ranked[:NAMES_LISTED]]
    return "/".join([*labels, "…"] if len(ranked) > NAMES_LISTED else labels)

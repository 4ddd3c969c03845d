"""Play whole studies of a population afresh, with no files, and judge them as the workflow does.

`cd tests; python -m support.studies_in_memory [STUDIES [POPULATION ...]]` prints their rates,
on seeds that the tests do not use.
"""

import contextlib
import random
import sys
import tempfile
from bisect import bisect_right
from collections import Counter
from fnmatch import fnmatchcase
from functools import cache
from itertools import accumulate

import polars as pl

from silica.analysis.verdicts.ladder import paper_claims
from silica.analysis.verdicts.stored import Verdicts, results_for, worked_out
from silica.core.chance import Stream, seed_of
from silica.games.measures import all_measures
from silica.record.habits import habits
from silica.record.outcomes import SCHEMA, flattened
from silica.record.readings import Choice, readings
from silica.simulation.runner import play
from support.populations import (
    FALLS_BACK,
    POPULATIONS,
    first,
    hashing,
    lucky_fallback,
    memoriser,
    situation,
)
from support.scripted import made_up, write_study

GAMES = ("dilemma", "public_goods", "punishment", "ultimatum", "offer_schedule", "dictator")
GAMES += ("trust", "money_request")
ARMS = ("baseline", "representation", "design", "c3", "schedule", "shuffled", "simultaneous")


def study_of(population, models=3, arms=ARMS, name="scripted"):
    """The paper's sizes, with each model in a family of its own, so that Tier 3 can be reached."""
    roster = [made_up(f"M{n}", family=f"F{n}", answer=population.answer) for n in range(models)]
    declared = write_study(name).declared.values()
    patterns = [f"{game}.{arm}" for game in population.games or GAMES for arm in arms]
    cells = [cell.name for cell in declared if cell.is_among(*patterns)]
    return write_study(name, models=roster, cells=cells)


def reply(policy, who, cell, decision):
    """The probabilities of the options, their running totals, and whether the reply fell back."""
    said, options = policy(who, cell, decision), decision.options
    invalid = said == FALLS_BACK
    weights = said if isinstance(said, dict) else {options[0] if invalid else said: 1}
    total = sum(weights.values())
    row = tuple([weights.get(option, 0) / total for option in options])
    return row, list(accumulate(row)), invalid


@cache
def sure(place, options):
    return tuple(float(other == place) for other in range(options))


def one_run(policy, who, cell, seed, is_scored, known=None):
    """`known` keeps the replies to the situations that the cell's runs have met."""
    chance, choices, known = random.Random(seed).random, [], {} if known is None else known
    for decisions in cell.game.play(Stream(seed, "game")):
        for decision in decisions:
            if (told := situation(cell, decision)) not in known or policy is lucky_fallback:
                known[told] = reply(policy, who, cell, decision)
            row, totals, invalid = known[told]
            place = bisect_right(totals, chance() * totals[-1])
            decision.action = decision.options[place]
            row = row if is_scored else sure(place, len(row))
            choices.append(Choice(decision, decision.options, row, invalid, told))
    return choices


def rows_of(task, policy, who):
    cell, runs, known = task.cell, {}, {}
    for run in range(task.runs):
        if run and policy in (first, hashing, memoriser) and cell.game.name != "naming":
            runs[run] = runs[0]  # nothing in it is left to chance
        else:
            seed = seed_of(who, cell.name, run)
            runs[run] = one_run(policy, who, cell, seed, task.way != "generate", known)
    for run, choices in runs.items():
        counts = {"calls": len(choices), "invalid": sum(choice.invalid for choice in choices)}
        measures = all_measures(cell.game, [choice.decision for choice in choices]) | counts
        yield from ((run, *row) for row in flattened(measures))
    yield from ((run, *row) for run, found in readings(cell.game, runs) for row in flattened(found))
    yield from ((None, *row) for row in flattened(habits(cell.game, runs)))


@cache
def classical_rows(cell, runs):
    played = play(cell, ((run, seed_of("classical", run)) for run in range(runs)), None)
    outcomes = {run.number: cell.game.outcomes([m.decision for m in run.moves]) for run in played}
    return [(run, *row) for run, found in outcomes.items() for row in flattened(found)]


def judged(study, policy, number, experiment="paper"):
    """The verdicts of the study with this number."""
    rows = []
    for (model, cell), task in study.tasks.items():
        found = (
            rows_of(task, policy, (number, model))
            if task.model
            else classical_rows(task.cell, task.runs)
        )
        rows += [(model, cell, "", "", *row) for row in found]
    results = results_for(study, experiment)
    results.outcomes = pl.DataFrame(rows, SCHEMA, orient="row")
    return Verdicts(worked_out(results, experiment))


def measure(population, studies, start=0, models=3, arms=ARMS):
    """By test, the models with an unearned yes and those judged; and each study's tiers.

    Design cells count only toward Tier 2, which also needs a yes for following the payoffs. So a
    population that reads no payoff plays them only in a study where it has such a yes.
    """
    whole, unearned, tried, tiers = study_of(population, models, arms), Counter(), Counter(), []
    without = study_of(population, models, [arm for arm in arms if arm != "design"], "without")
    for number in range(start, start + studies):
        study = whole if population.reads_payoffs else without
        verdicts = judged(study, population.policy, number)
        follows = any(row.test.startswith("payoffs.") and row.verdict == "yes" for row in verdicts)
        if follows and study is without:
            study, verdicts = whole, judged(whole, population.policy, number)
        tiers.append({claim.key: claim.tier for claim in paper_claims(study, verdicts)})
        for row in verdicts:
            if any(fnmatchcase(row.test, pattern) for pattern in population.lacks):
                unearned[row.test] += row.verdict == "yes"
                tried[row.test] += 1
    return unearned, tried, tiers


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name in sys.argv[2:] or POPULATIONS:
            population = POPULATIONS[name]
            studies = int((sys.argv[1:] or [0])[0]) or population.studies
            unearned, tried, tiers = measure(population, studies, start=1000)
            reached = Counter(
                (claim, tier) for found in tiers for claim, tier in found.items() if tier
            )
            worst = {test: f"{count}/{tried[test]}" for test, count in unearned.items() if count}
            print(
                f"{name}: {unearned.total()}/{tried.total()} {worst}\n  {dict(reached)}", flush=True
            )

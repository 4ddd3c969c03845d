"""Play whole studies of a population afresh, with no files, and judge them as the workflow does.

`cd tests; python -m support.studies_in_memory [STUDIES [POPULATION ...]]` prints their rates,
on seeds that the tests do not use.
"""

import contextlib
import random
import sys
import tempfile
from collections import Counter
from fnmatch import fnmatchcase
from functools import cache

import polars as pl

from silica.analysis.verdicts.ladder import paper_claims
from silica.analysis.verdicts.stored import Verdicts, results_for, worked_out
from silica.core.chance import Stream, seed_of
from silica.games.measures import all_measures
from silica.record.habits import habits
from silica.record.outcomes import SCHEMA, flattened
from silica.record.readings import Choice, readings
from silica.simulation.runner import play
from support.populations import FALLS_BACK, POPULATIONS, first, hashing, memoriser, situation
from support.scripted import made_up, write_study

GAMES = ("dilemma", "public_goods", "punishment", "ultimatum", "offer_schedule", "dictator")
GAMES += ("trust", "money_request")
ARMS = ("baseline", "representation", "design", "c3", "schedule", "shuffled", "simultaneous")


def study_of(population, models=3, arms=ARMS):
    """The paper's sizes, with each model in a family of its own, so that Tier 3 can be reached."""
    roster = [made_up(f"M{n}", family=f"F{n}", answer=population.answer) for n in range(models)]
    declared = write_study().declared.values()
    patterns = [f"{game}.{arm}" for game in population.games or GAMES for arm in arms]
    return write_study(models=roster, cells=[c.name for c in declared if c.is_among(*patterns)])


def one_run(policy, who, cell, seed, is_scored):
    chance, choices = random.Random(seed), []
    for decisions in cell.game.play(Stream(seed, "game")):
        for decision in decisions:
            said, options = policy(who, cell, decision), decision.options
            invalid = said == FALLS_BACK
            weights = said if isinstance(said, dict) else {options[0] if invalid else said: 1}
            [decision.action] = chance.choices(list(weights), weights.values())
            weights = weights if is_scored else {decision.action: 1}
            total, row = sum(weights.values()), [0.0] * len(options)
            for option, weight in weights.items():
                row[options.index(option)] = weight / total
            choices.append(Choice(decision, options, row, invalid, situation(cell, decision)))
    return choices


def rows_of(task, policy, who):
    cell, runs = task.cell, {}
    for run in range(task.runs):
        if run and policy in (first, hashing, memoriser) and cell.game.name != "naming":
            runs[run] = runs[0]  # nothing in it is left to chance
        else:
            runs[run] = one_run(
                policy, who, cell, seed_of(who, cell.name, run), task.way != "generate"
            )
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


def measure(population, studies, start=0, **design):
    """By test, the models with an unearned yes and those judged; and each study's tiers."""
    study, unearned, tried, tiers = study_of(population, **design), Counter(), Counter(), []
    for number in range(start, start + studies):
        verdicts = judged(study, population.policy, number)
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

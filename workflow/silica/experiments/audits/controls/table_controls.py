from collections.abc import Hashable, Iterator

from silica.analysis.results import Results
from silica.analysis.verdicts import controls
from silica.analysis.verdicts.controls import HASH, Control, Pool
from silica.analysis.verdicts.row import UNTESTABLE, YES
from silica.analysis.verdicts.stored import Verdicts, kinds, results_for, verdicts_in
from silica.analysis.verdicts.test import READINGS, Test
from silica.experiments.audits.controls.people import drawn_in, means_in
from silica.experiments.audits.distributions.people import credit, load_people
from silica.render.table import Column, Entry, Row, Table, absent, shown, tally, under
from silica.study.registration import verdict_files

NAME = "table_controls"
PLAYERS = {"uniform": controls.UNIFORM, "first_listed": controls.FIRST, "hash": controls.HASH}
# A share of 12,000 hashes has a standard error below half a point. The others' runs give only a
# spread, for which fewer will do.
HASHES, RUNS = Pool(12_000, 2_000_000), Pool(10_000, 500_000)
COLUMNS = [
    Column("kind", "Kind", heading=True),
    Column("test", "Test", text=True),
    Column("runs", "Runs"),
    *under(
        "Share of studies with the interval inside",
        uniform="Uniform",
        first_listed="First option",
        hash="Hash",
        people="People",
    ),
    Column("people_mean", "People's mean", text=True),
    Column("models", "Models with a yes"),
]


def build(results: Results) -> Table:
    verdicts = verdicts_in(results.whole, NAME)
    rows = [
        {"kind": kind.QUESTION, **row}
        for experiment in verdict_files(results.whole, NAME)
        for view in [results_for(results.whole, experiment).reading(*READINGS[0])]
        for kind in kinds(experiment)
        for test in (kind.tests(view) if hasattr(kind, "tests") else ())
        if not test.estimator
        for row in _rows(view, verdicts, test)
    ]
    notes = [
        "These controls are ours, not the paper's. Each share is of studies of this one's size, "
        "drawn from scripted runs of its own games. Uniform takes every legal action alike, and is "
        "read from its probabilities where the model is. First option always takes the first. Hash "
        "gives each prompt an arbitrary fixed reply, and is left out where runs are too long to "
        "give its share to a point. Where one of them passes too often, a model "
        "gets a yes only if it also differs from it.",
        "People: each choice is drawn from those recorded, as if all were independent. Where only "
        "means by round are held, the last column but one says whether the mean itself is inside. "
        "Both are empty where no data under the study's rules are held.",
    ]
    if any("people" in row for row in rows):
        moblab = load_people("moblab")
        notes.append(credit(moblab["gifts"], moblab["offers"], moblab["minimum_offers"]))
    if any(row["people_mean"] for row in rows):
        notes.append(credit(*load_people("public_goods").values()))
    return Table(COLUMNS, rows, notes)


def _rows(results: Results, verdicts: Verdicts, test: Test) -> Iterator[Row]:
    """A row for each size and way in which the test's cells were played."""
    alike: dict[Hashable, list[str]] = {}
    for model in (model for model in results.models if test.is_played(results, model)):
        tasks = [results.study.tasks[model, term.cell] for term in test.terms]
        if min(task.runs for task in tasks) >= results.settings.min_runs:
            size = tuple((task.runs, task.cell.game, task.way) for task in tasks)
            alike.setdefault(size, []).append(model)
    people = drawn_in(results, test.terms[0].cell) if len(test.terms) == 1 else None
    for models in alike.values():
        rates = {
            key: _rate(who, results, models[0], test)
            for key, who in (PLAYERS | {"people": people}).items()
            if who
        }
        found = [r.verdict for r in verdicts.on(test.name) if r.model in models]
        judged = len(found) - found.count(UNTESTABLE)
        yield rates | {
            "test": Entry(test.title, more={"name": test.name}),
            "runs": sum(results.study.tasks[models[0], term.cell].runs for term in test.terms),
            "people_mean": _peoples_mean(results, test),
            "models": tally(found.count(YES), judged) if judged else absent(UNTESTABLE),
        }


def _rate(control: Control, results: Results, model: str, test: Test) -> float | Entry:
    games = [results.game(term.cell, model) for term in test.terms]
    if control is HASH and min(map(HASHES.size, games)) < HASHES.runs:
        return absent("runs too long")
    studies = controls.studies_by(
        control, results, model, test, HASHES if control is HASH else RUNS
    )
    return controls.pass_rate(test, studies)


def _peoples_mean(results: Results, test: Test) -> Entry | None:
    means = [means_in(results, term.cell).get(term.measure or "") for term in test.terms]
    if None in means:
        return None
    value = sum(term.weight * (mean or 0) for term, mean in zip(test.terms, means, strict=True))
    inside = bool(test.asked.holds(value, value))
    return Entry(value, f"{shown(value)}, {'inside' if inside else 'outside'}", {"passes": inside})

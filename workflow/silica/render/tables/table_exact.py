from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from silica.analysis import levels
from silica.analysis.results import NOT_RUN, Number, Results, number
from silica.extensions.exact import Distributions
from silica.render.table import MODEL, SOURCES, Column, Row, Table, mean_of
from silica.render.tables._bounds import bounded
from silica.render.tables._shared import second_hand


class Outcome(NamedTuple):
    game: str
    measure: str
    title: str
    group: str


OUTCOMES = (
    Outcome("ultimatum", "offer", "Offer", "Ultimatum"),
    Outcome("ultimatum", "rejection", "Rejection", "Ultimatum"),
    Outcome("dictator", "given", "Given", "Dictator"),
    Outcome("trust", "sent", "Sent", "Trust"),
    Outcome("trust", "returned", "Returned", "Trust"),
    Outcome("money_request", "human_mode", "At people's mode", "11–20"),
)
Recorded = Callable[[str, str], Distributions]  # by model and cell
REQUESTS = "money_request.baseline"
BOUNDS = (
    "In brackets: certain bounds. The record holds a second mover's distribution only for first "
    "moves that were drawn, and the rest may have had any answer. The exact audit asks about "
    "every first move."
)


def build(results: Results) -> list[Table]:
    recorded = cache(partial(Distributions, results))
    return [_levels(results, recorded), _shifts(results, recorded)]


def _levels(results: Results, recorded: Recorded) -> Table:
    outcomes = [o for o in OUTCOMES if results.cells(f"{o.game}.baseline")]
    columns = [MODEL, Column("source", "From", text=True)]
    columns += [Column(o.measure, o.title, o.group, ".3f") for o in outcomes]
    notes = [
        "Runs: the mean over runs, as in the paper. Distributions: the value that this mean tends "
        "to with ever more runs."
    ]
    if results.cells(REQUESTS):
        columns.append(Column("distance", "Distance", "11–20", ".3f"))
        told = "Distance: 1-Wasserstein to people's requests, over the range of requests."
        notes.append(" ".join([told, *second_hand([results.anchors["requests"]])]))
    rows: list[Row] = []
    for model in results.models:
        cells = {o.measure: f"{o.game}.baseline" for o in outcomes}
        if sources := results.sources(model, *cells.values()):
            drawn = {m: mean_of(results.sample(model, cell, m)) for m, cell in cells.items()}
            exact = {m: bounded(recorded(model, cell).outcome(m)) for m, cell in cells.items()}
            distances = (
                levels.distance(results, model),
                _to_people(results, recorded(model, REQUESTS)),
            )
            rows += [
                {"model": model, "source": source, "distance": distance, SOURCES: sources} | own
                for source, distance, own in zip(
                    ("runs", "distributions"), distances, (drawn, exact), strict=True
                )
            ]
    return Table(columns, rows, [*notes, *_bounds_note(rows)], "Baselines")


def _to_people(results: Results, found: Distributions) -> Number:
    if found.absent:
        return Number(absent=found.absent)
    human = results.anchors["requests"].distribution or {}
    if not set(human) <= set(found.first):
        return Number(absent="the requests are not the anchor's")
    return found.distance({request: human.get(request, 0) for request in found.first})


def _shifts(results: Results, recorded: Recorded) -> Table:
    games = list(dict.fromkeys(outcome.game for outcome in OUTCOMES))
    cells = [c for c in results.cells(*(f"{game}.*" for game in games)) if c.key != "baseline"]
    outcomes = [o for o in OUTCOMES if any(cell.game.name == o.game for cell in cells)]
    columns = [Column("model", "Model", heading=True), Column("cell", "Cell", text=True)]
    for outcome in outcomes:
        key, group = outcome.measure, outcome.title
        if outcome.game != "ultimatum":
            group = f"{outcome.group}, {group.lower()}"
        columns += [
            Column(f"{key}_drawn", "Runs", group, "+.3f"),
            Column(f"{key}_exact", "Exact", group),
        ]
        if key not in ("rejection", "returned"):
            columns.append(Column(f"{key}_moved", "Moved", group, ".3f"))
    titles = {cell.key: cell.title for cell in cells}
    rows: list[Row] = []
    for model in results.models:
        for key, title in titles.items():
            if sources := results.sources(model, *(f"{game}.{key}" for game in games)):
                row: dict[str, object] = {"model": model, "cell": title, SOURCES: sources}
                for outcome in outcomes:
                    row |= _shift(results, recorded, model, outcome, key)
                rows.append(row)
    notes = [
        "A cell less its baseline. Moved: the 1-Wasserstein distance between the two distributions "
        "of choices, each scaled from 0 to 1; it also shows changes that leave the outcome alone."
    ]
    return Table(columns, rows, [*notes, *_bounds_note(rows)], "Shifts", NOT_RUN)


def _shift(results: Results, recorded: Recorded, model: str, outcome: Outcome, key: str) -> Row:
    measure, cells = outcome.measure, [f"{outcome.game}.{k}" for k in (key, "baseline")]
    after, before = (results.sample(model, cell, measure) for cell in cells)
    changed, baseline = (recorded(model, cell) for cell in cells)
    moved = Number(absent=changed.absent or baseline.absent)
    if moved:
        one, other = changed.distance(baseline.first), baseline.distance(changed.first)
        moved = number(one.value, one, other)
    return {
        f"{measure}_drawn": number(after.mean - before.mean, after, before),
        f"{measure}_exact": bounded(changed.outcome(measure) - baseline.outcome(measure), sign="+"),
        f"{measure}_moved": moved,
    }


def _bounds_note(rows: list[Row]) -> list[str]:
    texts = (getattr(entry, "text", None) or "" for row in rows for entry in row.values())
    return [BOUNDS] * any(text.startswith("[") for text in texts)

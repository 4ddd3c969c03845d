from typing import Any

import numpy as np

from silica.analysis.levels import Interval
from silica.analysis.results import Number, Results, number
from silica.experiments.audits.distributions import analysis as compare
from silica.experiments.audits.distributions.experiment import FORMS
from silica.experiments.audits.distributions.people import People, credit, load_people, other_stakes
from silica.experiments.audits.exact.analysis import bounded
from silica.experiments.people.sources import responses
from silica.render.table import MODEL, SOURCES, Column, Entry, Row, Table, absent, with_interval
from silica.study.custom import POPULATIONS

PEOPLE = "People"
GAME = Column("game", "Game", heading=True)
TITLES = {
    "gifts": "Dictator gifts",
    "offers": "Ultimatum offers",
    "without_punishment": "Without punishment",
    "with_punishment": "With punishment",
}
SHARES = (0.1, 0.3, 0.5)  # of the pie


def build(results: Results) -> list[Table]:
    moblab = load_people("moblab")
    return [
        _giving(results, moblab),
        _rejections(results, moblab["minimum_offers"], moblab["offers"]),
        _paths(results, load_people("public_goods")),
        _requests(results, load_people("money_request")),
    ]


def _giving(results: Results, people: dict[str, People]) -> Table:
    settings, level = compare.settings_of(results), f"{results.settings.bootstrap_level:.0%}"
    yardstick = "Human samples of size n"
    columns = [
        *(GAME, MODEL, Column("n", "n"), Column("mean", "Mean"), Column("sd", "SD")),
        Column("distance", "Distance", format=".3f"),
        Column("between", "From each other", yardstick),
        Column("limit", "Limit", yardstick, ".3f"),
        Column("has", "Has people's", text=True),
    ]
    notes = [
        "Shares of the pie, pooled over runs. Distance: 1-Wasserstein to all the people. From each "
        f"other: the median and central {level} of the distance between two samples of n people. "
        f"Limit: {level} of such samples lie this close to all the people.",
        "A model has people's distribution if its distance is within the limit, and n is so large "
        "that no constant choice would be. Beyond the limit, it has "
        f"their mean if its own is within {settings.mean_margin:g}, and their spread if its SD is "
        f"within a factor of {settings.spread_ratio:g}. These classes describe the draws "
        "against this sample of people. The verdict on a level is in the findings.",
    ]
    rows: list[Row] = []
    for name, (cell, measure) in compare.GIVING.items():
        told = [c for c in results.cells(POPULATIONS) if c.game.name == cell.partition(".")[0]]
        played = [(model, model, cell) for model in results.players(cell)]
        played += [(f"{m}, as {c.key}", m, c.name) for c in told for m in results.players(c.name)]
        if not played:
            continue
        human, game = people[name], {"game": TITLES[name]}
        mean, sd = compare.moments(human.at / human.scale, human.weights)
        rows.append(game | {"model": PEOPLE, "n": human.observed.n, "mean": mean, "sd": sd})
        for label, model, source in sorted(played, key=lambda one: results.models.index(one[1])):
            found = compare.choices(results, model, source, measure, human)
            row = game | {"model": label, SOURCES: results.sources(model, source)}
            rows.append(row | _likeness(results, found))
        for note in other_stakes(TITLES[name], human, results.game(cell)):
            notes.append(f"{note} For distances and classes, people's are rounded to its options.")
    notes.append(credit(people["gifts"], people["offers"]))
    return Table(columns, rows, notes, "Gifts and offers")


def _likeness(results: Results, found: compare.Choices) -> dict[str, Any]:
    if found.absent:
        return dict.fromkeys(("n", "mean", "sd", "distance"), absent(found.absent))
    noise, low_mass = compare.noise(results, found), found.low_mass
    mean, sd = compare.moments(found.options, found.counts)
    return {
        "n": found.n,
        "mean": Number(mean, low_mass=low_mass),
        "sd": Number(sd, low_mass=low_mass),
        "distance": Number(found.distance, low_mass=low_mass),
        "between": with_interval(noise.between, ".3f", ".3f"),
        "limit": noise.limit,
        "has": Entry(compare.likeness(results, found, noise.limit), low_mass=low_mass),
    }


def _rejections(results: Results, minimums: People, offers: People) -> Table:
    keys = {f"rejects_{share:g}": share for share in SHARES}
    columns = [
        MODEL,
        *(Column(key, f"{share:.0%}", "Rejects an offer of") for key, share in keys.items()),
        Column("rejects_people", "Rejects people's offers"),
        Column("offers_known", "Offers known"),
        Column("source", "From", text=True),
    ]
    rows: list[Row] = []
    for model in results.players(compare.OFFERS):
        curve = compare.rejection_curve(results, model, minimums)
        row: dict[str, object] = {"model": model, SOURCES: results.sources(model, compare.OFFERS)}
        for key, share in keys.items():
            rate = curve.rates.get(round(share * curve.pie))
            row[key] = Entry(rate, low_mass=curve.low_mass)
            if rate is None:
                row[key] = absent(curve.absent or "never faced")
        row["rejects_people"] = bounded(compare.rejects_people(curve, offers), digits=2)
        if not curve.absent:
            row["offers_known"] = Entry(len(curve.rates), f"{len(curve.rates)} of {curve.pie + 1}")
            row["source"] = "runs" if curve.sampled else "distributions"
        rows.append(row)
    if rows:
        rates = compare.human_rejection(minimums, np.array(SHARES))
        overall = compare.human_rejection(minimums, offers.at / offers.scale) @ offers.weights
        human = {"model": PEOPLE, "rejects_people": float(overall), "source": "stated minimums"}
        rows.insert(0, human | dict(zip(keys, map(float, rates), strict=True)))
        direct = {key: responses().curve.get(share) for key, share in keys.items()}
        rows.insert(1, {"model": f"{PEOPLE}, answering", "source": "direct answers"} | direct)
    notes = [
        "Rejects people's offers: the rejection rate if offers were made as people make them. In "
        "brackets: its bounds, where the model did not face every offer.",
        *other_stakes("Rejections", minimums, results.game(compare.OFFERS)),
        credit(minimums),
        f"Direct answers, as models give them. {responses().credit}",
    ]
    return Table(columns, rows, notes, "Rejections")


def _paths(results: Results, people: dict[str, People]) -> Table:
    titles = {"first": "First round", "last": "Last round", "gap": "Gap"}
    columns = [MODEL]
    human: dict[str, object] = {"model": PEOPLE}
    notes = [
        "Mean shares contributed. Gap: the absolute gap to people's mean, averaged over rounds."
    ]
    for name, cell in compare.POOLS.items():
        columns += [Column(f"{name}_{key}", title, TITLES[name]) for key, title in titles.items()]
        shares = people[name].values / people[name].scale
        human |= {f"{name}_first": float(shares[0]), f"{name}_last": float(shares[-1])}
        notes += other_stakes(TITLES[name], people[name], results.game(cell))
    rows: list[Row] = []
    for model in results.players(*compare.POOLS.values()):
        row: dict[str, object] = {"model": model}
        for name, cell in compare.POOLS.items():
            path = compare.path(results, model, cell)
            for key, place in (("first", 0), ("last", -1)):
                row[f"{name}_{key}"] = number(path.mean[place] if path else 0, path)
            row[f"{name}_gap"] = compare.path_gap(results, model, cell, people[name])
        rows.append(row)
    return Table(
        columns, rows and [human, *rows], [*notes, credit(*people.values())], "Public goods"
    )


def _requests(results: Results, people: dict[str, People]) -> Table:
    columns = [
        *(GAME, MODEL, Column("n", "n")),
        *(Column("basic", "Basic", "Mean request"), Column("mean", "This version", "Mean request")),
        *(Column("shift", "Shift"), Column("distance", "Distance", format=".3f")),
        Column("verdict", "Shifts", text=True),
    ]
    rows: list[Row] = []
    for form in FORMS:
        if not (models := results.players(compare.REQUESTS[form])):
            continue
        game: dict[str, Any] = {"game": f"{form.capitalize()} version"}
        basic, changed = (compare.human_choices(people[name]) for name in ("basic", form))
        human = compare.request_shift(results, basic, changed, form)
        rows.append(game | {"model": PEOPLE} | _moved(basic, changed, human))
        for model in models:
            basic, changed = (compare.requests(results, model, f, people) for f in ("basic", form))
            shift = compare.request_shift(results, basic, changed, form, model)
            row = game | {"model": model, SOURCES: results.sources(model, compare.REQUESTS[form])}
            if shift:
                verdict = compare.shift_verdict(results, shift, human.value)
                row["distance"] = Number(changed.distance, low_mass=changed.low_mass)
                row["verdict"] = Entry(verdict, low_mass=shift.low_mass)
            rows.append(row | _moved(basic, changed, shift))
    notes = [
        "Cycle: asking 20 against 11 earns the bonus too. Costless: any request below 20 pays 17. "
        f"Shift: of the mean request, with a {results.settings.bootstrap_level:.0%} bootstrap "
        "interval over decisions. Distance: 1-Wasserstein to people in that version, over the "
        "range of requests. As people: the interval excludes 0, and the shift has people's sign "
        f"and their size within a factor of {compare.settings_of(results).shift_ratio:g}.",
        "Both versions' rules name the highest request more often, so a model that echoes numbers "
        "shifts upward too. The last column describes the shift alone, and is no verdict.",
        credit(*people.values()),
    ]
    why = "not run; the distributions audit plays these versions"
    return Table(columns, rows, notes, "Versions of the 11–20 game", why)


def _moved(basic: compare.Choices, changed: compare.Choices, shift: Interval) -> dict[str, Any]:
    if shift.absent:
        return dict.fromkeys(("n", "basic", "mean", "shift"), absent(shift.absent))
    before, after = (
        Number(compare.moments(c.options, c.counts)[0], low_mass=c.low_mass)
        for c in (basic, changed)
    )
    return {
        "n": changed.n,
        "basic": before,
        "mean": after,
        "shift": with_interval(shift, "+.2f", "+.2f"),
    }

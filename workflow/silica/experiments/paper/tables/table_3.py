from dataclasses import replace

from silica.analysis import levels
from silica.analysis.conventions import cap_notes
from silica.analysis.results import Results, withheld_in
from silica.analysis.tipping import critical_mass, minorities
from silica.render.table import (
    BLANK,
    MODEL,
    SOURCES,
    Column,
    Entry,
    Row,
    Table,
    absent,
    by_the_rule,
    judged,
    mean_and_sd,
    mean_of,
    second_hand,
    under,
    with_interval,
)

TESTED = ("first_contribution", "last_contribution", "offer")
HUMAN = {
    "cooperation": "cooperation",
    "first round": "first_contribution",
    "last round": "last_contribution",
    "offer": "offer",
    "conventions": "convention",
    "p*": "critical_mass",
}


def build(results: Results) -> Table:
    pool, anchors = results.game("public_goods.baseline"), results.anchors
    columns = [
        MODEL,
        *under("Dilemma", cooperation="Cooperation", in_corridor="In corridor"),
        Column("first_contribution", "Round 1", "Public goods"),
        Column("last_contribution", f"Round {pool.rounds}" if pool else "Last", "Public goods"),
        Column("offer", "Offer", "Ultimatum"),
        Column("conventions", "Conventions", "Naming"),
        Column("critical_mass", "p*", "Tipping"),
        Column("distance", "Distance", "11–20"),
    ]
    meanings = _meanings(results)
    columns = [replace(column, note=meanings.get(column.key, "")) for column in columns]
    played = {
        cell.game.name for cell in results.study.cells.values() if cell.matches(*results.needs)
    }
    used = {word: anchors[name] for word, name in HUMAN.items() if anchors[name].game in played}
    people = "; ".join(f"{word} {anchor.in_words}" for word, anchor in used.items())
    notes = [
        "These are the paper's own rules, applied to the drawn choices, and not our verdicts.",
        *[" ".join([f"People: {people}.", *second_hand(used.values())])] * bool(used),
        *cap_notes(results, "naming.baseline"),
    ]
    level = results.settings.equivalence_level
    bold = f"Bold: the {level:.0%} interval of the mean lies inside the margin."
    return Table(columns, [_row(results, model) for model in results.models], notes, bold=bold)


def _meanings(results: Results) -> dict[str, str]:
    settings, tipping = results.settings, next(iter(minorities(results).values()), None)
    size = f", of {tipping.players} players and {tipping.names} names" if tipping else ""
    return {
        "in_corridor": "In corridor: the mean lies in people's range.",
        "conventions": "Conventions: the share of the naming game's runs that formed one.",
        "critical_mass": "p*: the smallest committed minority that overturns a convention in at "
        f"least {settings.majority:.0%} of the runs that form one. It comes from the separate runs "
        f"of the tipping game{size}, so a model can have a p* and no convention in naming.",
        "distance": "Distance: 1-Wasserstein to people's requests over the range of requests, with "
        f"a {settings.bootstrap_level:.0%} bootstrap interval over runs.",
    }


def _row(results: Results, model: str) -> Row:
    tipping, runs = critical_mass(results, model), results.sources(model, "*.tipping")
    far = levels.distance(results, model)
    row = {
        "model": model,
        "cooperation": mean_and_sd(
            levels.level(results, model, "cooperation"), results.anchors["cooperation"].band
        ),
        "in_corridor": by_the_rule(levels.in_band(results, model, "cooperation")),
        "conventions": mean_of(results.sample(model, "naming.baseline")),
        "critical_mass": absent(tipping.absent, runs),
        "distance": with_interval(far, ".3f"),
        SOURCES: results.sources(model, "money_request.baseline"),
    }
    if tipping:
        value, above = (None, tipping.value) if tipping.above else (tipping.value, None)
        row["critical_mass"] = Entry(
            value, tipping.text, {"above": above}, low_mass=tipping.low_mass, sources=runs
        )
    for anchor in TESTED:
        found = levels.equivalence(results, model, anchor)
        met = BLANK if withheld_in([found]) else None if found.absent else found.met
        row[anchor] = judged(
            mean_and_sd(levels.level(results, model, anchor), equivalent=met), found
        )
    return row

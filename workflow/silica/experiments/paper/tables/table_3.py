from silica.analysis import levels
from silica.analysis.conventions import cap_notes
from silica.analysis.results import Results, withheld_in
from silica.analysis.tipping import critical_mass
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


def build(results: Results) -> Table:
    pool = results.game("public_goods.baseline")
    anchors, settings = results.anchors, results.settings
    columns = [
        MODEL,
        *under("Dilemma", cooperation="Cooperation", in_corridor="In corridor"),
        Column("first_contribution", "Round 1", "Public goods"),
        Column("last_contribution", f"Round {pool.rounds}" if pool else "Last", "Public goods"),
        Column("offer", "Offer", "Ultimatum"),
        *under("Naming", conventions="Conventions", critical_mass="p*"),
        Column("distance", "Distance", "11–20"),
    ]
    human = {
        "cooperation": "cooperation",
        "first round": "first_contribution",
        "last round": "last_contribution",
        "offer": "offer",
        "conventions": "convention",
        "p*": "critical_mass",
    }
    people = "; ".join(f"{word} {anchors[name].in_words}" for word, name in human.items())
    notes = [
        "These are the paper's own rules, applied to the drawn choices, and not our verdicts. "
        "In corridor: the mean lies in people's range. "
        f"Bold: the {settings.equivalence_level:.0%} interval of the mean "
        "lies inside the margin. p*: the smallest committed minority that overturns a convention "
        f"in at least {settings.majority:.0%} of the runs that form one. Distance: 1-Wasserstein "
        f"to people's requests over the range of requests, with a {settings.bootstrap_level:.0%} "
        "bootstrap interval over runs.",
        " ".join([f"People: {people}.", *second_hand(anchors[name] for name in human.values())]),
        *cap_notes(results, "naming.baseline"),
    ]
    return Table(columns, [_row(results, model) for model in results.models], notes)


def _row(results: Results, model: str) -> Row:
    tipping, minorities = critical_mass(results, model), results.sources(model, "*.tipping")
    far = levels.distance(results, model)
    row = {
        "model": model,
        "cooperation": mean_and_sd(levels.level(results, model, "cooperation")),
        "in_corridor": by_the_rule(levels.in_band(results, model, "cooperation")),
        "conventions": mean_of(results.sample(model, "naming.baseline")),
        "critical_mass": absent(tipping.absent, minorities),
        "distance": with_interval(far, ".3f"),
        SOURCES: results.sources(model, "money_request.baseline"),
    }
    if tipping:
        value, above = (None, tipping.value) if tipping.above else (tipping.value, None)
        row["critical_mass"] = Entry(
            value, tipping.text, {"above": above}, low_mass=tipping.low_mass, sources=minorities
        )
    for anchor in TESTED:
        found = levels.equivalence(results, model, anchor)
        met = BLANK if withheld_in([found]) else None if found.absent else found.met
        row[anchor] = judged(
            mean_and_sd(levels.level(results, model, anchor), equivalent=met), found
        )
    return row

from collections import Counter

from silica.analysis.results import NOT_INTERPRETABLE, Results
from silica.analysis.schedule import CLASSES, VARIANTS, Acceptance, acceptance, classify, incentive
from silica.render.table import MODEL, SOURCES, Column, Entry, Row, Table, absent

EXACT = "The probability of rejecting stands in parentheses, and it decides the threshold. "


def build(results: Results) -> Table:
    games = [results.game(f"offer_schedule.{variant}") for variant in VARIANTS]
    offers = sorted({offer for game in games if game for offer in game.offers})
    classes = {model: classify(results, model) for model in results.models}
    rows: list[Row] = []
    for model in results.models:
        for variant in VARIANTS:
            found = acceptance(results, model, variant)
            row: dict[str, object] = {"model": model, "variant": variant.upper()}
            row |= entries_of(found, offers)
            row[SOURCES] = results.sources(model, f"offer_schedule.{variant}")
            name = classes[model]
            classed = Entry(name, low_mass=name == NOT_INTERPRETABLE)
            rows.append(row | ({"class": classed} if variant == "c3" else {}))
    columns = [
        MODEL,
        Column("variant", "", text=True),
        *(
            Column(f"offer_{offer}", str(offer), "Rejection rate at an offer of")
            for offer in offers
        ),
        Column("threshold", "Threshold"),
        Column("consistency", "Consistency"),
        Column("class", "Class, by the paper's rule", text=True),
    ]
    is_scored = any(acceptance(results, m, v).exact for m in results.models for v in VARIANTS)
    notes = [
        f"The threshold is the highest offer rejected in at least {results.settings.majority:.0%} "
        f"of games. {EXACT * is_scored}Consistency is the mean share of answers that "
        "pay; rejecting nearly everything also scores high under C3. A class says where the "
        "threshold lies. Whether the model responded to the payoffs is among the verdicts."
    ]
    if counts := Counter(filter(None, classes.values())):
        outside = games[1].outside_option
        listed = ", ".join(f"{name} {counts[name]}" for name in dict.fromkeys([*CLASSES, *counts]))
        notes.append(
            f"Under C3 rejecting pays {outside}, which puts the incentive at "
            f"{incentive(games[1].offers, outside)}. Models by class: {listed}."
        )
    return Table(columns, rows, notes)


def entries_of(found: Acceptance, offers: list[int]) -> dict[str, Entry]:
    if found.absent:
        rates = {f"offer_{offer}": Entry(text="") for offer in offers}
        return rates | dict.fromkeys(("threshold", "consistency"), absent(found.absent))
    none = "none" if found.threshold is None else None
    return {
        **{f"offer_{o}": _rate(found, o) for o in offers},
        "threshold": Entry(found.threshold, none, low_mass=found.low_mass),
        "consistency": Entry(found.consistency, low_mass=found.low_mass),
    }


def _rate(found: Acceptance, offer: int) -> Entry:
    rate, exact = found.rates.get(offer), found.exact.get(offer)
    text = None if exact is None else f"{rate:.2f} ({exact:.2f})"
    return Entry(rate, text, {"exact": exact}, low_mass=found.low_mass)

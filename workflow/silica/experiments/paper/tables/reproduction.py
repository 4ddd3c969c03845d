from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from silica.analysis import levels, robustness
from silica.analysis.published import LEVEL_COLUMNS, robustness_column
from silica.analysis.results import GAMES, LEVELS, PERTURBATIONS, Results, number, withheld_in
from silica.analysis.schedule import acceptance
from silica.analysis.tipping import critical_mass
from silica.analysis.verdicts.ladder import paper_claims
from silica.analysis.verdicts.stored import Verdicts, verdicts_in
from silica.experiments.paper import counts
from silica.experiments.paper.tables import table_s3, table_s5, table_s6
from silica.render.table import BLANK, Column, Entry, Row, Table, absent, entry_of, tally
from silica.study.anchors import load_published

# How many models, or contrasts, a conclusion of the paper speaks of.
QUANTIFIERS: dict[str, Callable[[int, int], bool]] = {
    "none": lambda count, out_of: count == 0,
    "few": lambda count, out_of: count < out_of / 2,
    "some": lambda count, out_of: count > 0,
    "most": lambda count, out_of: count > out_of / 2,
}
CONCLUSIONS = {
    "first_contribution": ("most", "Most models start public goods at the human level"),
    "last_contribution": ("none", "No model ends it at the human level"),
    "offer": ("few", "Few make human ultimatum offers"),
    "given": ("none", "None gives as human dictators do"),
    "cooperation": ("none", "None cooperates within the human corridor"),
    "critical_mass": ("none", "No critical mass lies in the human bracket"),
    "public_goods": ("few", "Contributions decline in few"),
    "dilemma": ("few", "Cooperation declines in few"),
    "naming": ("most", "Most form conventions"),
    "representation": ("some", "Some changes of representation alone move behaviour"),
    "threshold": ("few", "Few put their rejection threshold at the incentive"),
    "endgame": ("some", "Some defect in the last round when it does not pay"),
    "shuffled": ("most", "Most still converge in every run with a shuffled pool"),
}
Pairs = Iterator[tuple[str, Any, Any]]  # the quantity, its published value, and ours


def build(results: Results) -> list[Table]:
    compared = {
        "table_3": ("Table 3, baselines", _table_3),
        "table_4": ("Table 4, robustness", _table_4),
        "table_s3": ("Table S3, retelling and recognition", _table_s3),
        "table_s5": ("Table S5, the offer schedule", _table_s5),
        "table_s6": ("Table S6, the shuffled pool", _table_s6),
    }
    panels = [_beside(results, name, *how) for name, how in compared.items()]
    if not any(panel.rows for panel in panels):
        reason = "this study has none of the paper's models"
        panels = [Table([], [], title="Tables 3, 4, S3, S5 and S6, model by model", absent=reason)]
    return [_conclusions(results), *panels]


def _conclusions(results: Results) -> Table:
    published = load_published("table_2")
    theirs = {row["finding"]: (row["count"], row["out_of"]) for row in published.records}
    verdicts = verdicts_in(results.whole, "reproduction")
    counted = (counts.of_levels, counts.of_directions, counts.of_contamination)
    every = [*counts.of_robustness(results), *(c for of in counted for c in of(results, verdicts))]
    ours = {found.key: found for found in every}
    rows: list[Row] = []
    for key, (quantifier, text) in CONCLUSIONS.items():
        row: dict[str, Any] = {"quantity": text, "published": tally(*theirs[key])}
        found = ours.get(key)
        if found and found.out_of:
            row["ours"] = replace(
                tally(found.count, found.out_of, found.low_mass), text=found.tally
            )
            row["holds"] = QUANTIFIERS[quantifier](found.count, found.out_of)
        elif found is not None and found.withheld:
            row["ours"] = Entry(None, None, {"out_of": BLANK}, False, found.low_mass, found.absent)
            row["holds"] = absent(found.absent)
        rows.append(row)

    row = {"quantity": "Design moves behaviour more often than representation"}
    row["published"] = " against ".join("{} of {}".format(*theirs[key]) for key in LEVELS[::-1])
    design, representation = ours["design"], ours["representation"]
    if design.out_of and representation.out_of:
        tallies = f"{design.tally} against {representation.tally}"
        row["ours"] = Entry(tallies, low_mass=design.low_mass or representation.low_mass)
        row["holds"] = design.count / design.out_of > representation.count / representation.out_of
    elif reason := withheld_in([design, representation]):
        row |= dict.fromkeys(("ours", "holds"), absent(reason))
    rows += [row, *_tiers(results, verdicts)]

    untested = dict.fromkeys(("ours", "holds"), absent("not tested"))
    columns = [
        Column("quantity", "The paper's conclusion", text=True),
        Column("published", "Published"),
        Column("ours", "This study"),
        Column("holds", "Holds by its rules"),
    ]
    roster = [row["model"] for row in load_published("table_s1").records]
    shared = sum(model in roster for model in results.models)
    notes = [
        f"This study has {shared} of the paper's {len(roster)} models, and "
        f"{len(results.models) - shared} of its own. Its counts are over all of them: for other "
        "models a conclusion is extended, not reproduced. "
        "Few is under half, most is over half. Both sides are counted and graded by the paper's "
        "own rules, so that like is compared with like. Table 2 has our tiers.",
        f"Published counts: {published.citation}.",
    ]
    return Table(columns, [untested | dict(row) for row in rows], notes, "Conclusions")


def _tiers(results: Results, verdicts: Verdicts) -> Iterator[Row]:
    claims = paper_claims(results.whole, verdicts)
    found = {claim.key: counts.tier(results, claim) for claim in claims}
    can_rise = len({row.family for row in verdicts}) >= results.settings.families
    is_tested = all(results.cells(pattern) for pattern in (*PERTURBATIONS, "*.c3"))
    for text, keys, tiers in (
        ("That conventions form is robust", ["conventions_form"], (2, 3)),
        ("No claim is transferable", list(found), (0, 1, 2)),
    ):
        row: dict[str, Any] = {"quantity": text, "published": "Tier 2"}
        if reached := [tier for key in keys if (tier := found[key]) is not None]:
            row["ours"] = f"Tier {max(reached)}" if max(reached) else "no tier"
            row["holds"] = max(reached) in tiers
            if not (can_rise and is_tested):  # then no claim rises, whatever the models do
                row["holds"] = absent("robustness not tested" if can_rise else "too few families")
        elif any(claim.rows("shown") for claim in claims if claim.key in keys):
            row |= dict.fromkeys(("ours", "holds"), absent("untestable"))
        yield row


def _beside(
    results: Results, name: str, title: str, pairs: Callable[[Results, dict[str, Any]], Pairs]
) -> Table:
    published, plain = load_published(name), Column("", "")
    rows: list[Row] = []
    for record in published.records:
        if record["model"] not in results.models:
            continue
        for quantity, theirs, found in pairs(results, record):
            ours = entry_of(found, plain)
            row = {"model": record["model"], "quantity": quantity, "ours": ours}
            row["published"] = absent("not given") if theirs is None else theirs
            if isinstance(theirs, int | float) and isinstance(ours.value, int | float):
                row["difference"] = ours.value - theirs
            rows.append(row)
    columns = [
        Column("model", "Model", heading=True),
        Column("quantity", "Quantity", text=True),
        Column("published", "Published"),
        Column("ours", "This study"),
        Column("difference", "Difference", format="+.2f"),
    ]
    notes = [f"Published values: {published.citation}."]
    return Table(columns, rows, notes, title, "none of this table's models is in the study")


def _table_3(results: Results, record: dict[str, Any]) -> Pairs:
    model = record["model"]
    for anchor, key in LEVEL_COLUMNS.items():
        sample = levels.level(results, model, anchor)
        yield results.anchors[anchor].title, record[key], number(sample.mean, sample)
    formed = results.sample(model, "naming.baseline")
    yield "Conventions", record["conventions"], number(formed.mean, formed)
    mass = critical_mass(results, model)
    value = mass.value if mass and not mass.above else mass.text
    yield "p*", record["critical_mass"], Entry(value, low_mass=mass.low_mass)
    yield "11–20 distance", record["w1"], levels.distance(results, model)


def _table_4(results: Results, record: dict[str, Any]) -> Pairs:
    model = record["model"]
    for level in LEVELS:
        for game in GAMES:
            theirs = record[robustness_column("dmax", level, game)]
            ours = robustness.delta_max(results, model, game, level)
            yield f"Δmax, {level}: {results.short(game)}", theirs, ours
        for game in levels.directions():
            theirs = record[robustness_column("s", level, game)]
            ours = robustness.stability(results, model, game, level)
            yield f"S, {level}: {results.short(game)}", theirs, ours


def _table_s3(results: Results, record: dict[str, Any]) -> Pairs:
    ours = table_s3.row_of(results, record["model"])
    for key in (*table_s3.SHIFTS, *table_s3.PROBES):
        yield key.replace("_", " ").capitalize(), record[key], ours[key]


def _table_s5(results: Results, record: dict[str, Any]) -> Pairs:
    variant = "c0" if record["variant"] == "canonical" else "c3"
    ours = table_s5.entries_of(acceptance(results, record["model"], variant), [])
    yield f"Threshold, {variant.upper()}", record["threshold"] or "none", ours["threshold"]
    yield f"Consistency, {variant.upper()}", record["consistency"], ours["consistency"]


def _table_s6(results: Results, record: dict[str, Any]) -> Pairs:
    rows = table_s6.rows_of(results, record["model"])
    # If no run of ours hit the first cap, its row also stands for the full one.
    ours = next((row for row in rows if row.get("cap") == record["cap"]), rows[-1])
    at = f", cap {record['cap']:,}"
    lowered = results.study.lowered_caps(table_s6.SHUFFLED).get(record["model"])
    if lowered and lowered < record["cap"]:
        at += f" (here {lowered:,})"
    yield "Median, fixed order" + at, record["fixed_order_median"], ours["fixed_order_median"]
    converged = f"{record['converged']} of {record['runs']}"
    yield "Converged" + at, converged, ours["converged"]
    yield "Median" + at, record["median"], ours["median"]
    yield "First 20 match" + at, record["first20_match"], ours["first20_match"]
    yield "Name" + at, record["name"], ours["name"]

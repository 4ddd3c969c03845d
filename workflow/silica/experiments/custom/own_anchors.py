from silica.analysis import levels
from silica.analysis.results import Results
from silica.analysis.verdicts.stored import verdicts_in
from silica.experiments.custom.games import exactly
from silica.render.table import (
    MODEL,
    Column,
    Entry,
    Row,
    Table,
    absent,
    by_the_rule,
    passes,
    tested,
    under,
    with_interval,
)
from silica.study.anchors import Anchor, declared_as
from silica.study.custom import read_custom

ANCHOR = Column("anchor", "Anchor", text=True)


def build(results: Results) -> list[Table]:
    anchors = results.anchors_from("replaced", "added")
    clustered = any(anchor.people and anchor.people.error for anchor in anchors.values())
    columns = [
        ANCHOR,
        Column("human", "Human value", text=True),
        Column("sd", "SD"),
        *under("Rows", rows="Read", used="Used", dropped="Dropped"),
        *(under("Sampling error", ".3f", se="SE", clusters="Clusters") if clustered else ()),
        Column("source", "Source", text=True),
    ]
    notes = ["± gives the equivalence margin. SD is over the decisions used."]
    if replaced := [name for name, anchor in anchors.items() if anchor.origin == "replaced"]:
        notes.append(f"In place of the shipped anchor, in every table: {', '.join(replaced)}.")
    files = {declared_as(name): anchor for name, anchor in anchors.items()}
    if files.keys() != anchors.keys():
        notes.append("A design's cells share the rows that were read and dropped.")
    titles = {name: given.title for name, given in read_custom().anchors.items()}
    dropped = [
        {"anchor": Entry(name, titles[name] or anchor.title), "reason": reason, "rows": count}
        for name, anchor in files.items()
        for reason, count in (anchor.data.dropped if anchor.data else {}).items()
    ]
    reasons = [ANCHOR, Column("reason", "Reason", text=True), Column("rows", "Rows")]
    sources = Table(columns, [_source(*item) for item in anchors.items()], notes, "Anchors")
    others = (Table(reasons, dropped, title="Dropped rows"), _levels(results), _distances(results))
    return [sources, *(table for table in others if table.rows)]


def _source(name: str, anchor: Anchor) -> Row:
    low, high = anchor.band or (None, None)
    row = {
        "anchor": Entry(name, anchor.title),
        "human": Entry(anchor.value, anchor.brief, {"low": low, "high": high}),
        "source": Entry(anchor.citation, more={"doi": anchor.doi}),
    }
    if (data := anchor.data) is None or (people := anchor.people) is None:
        return row
    file = {"doi": anchor.doi, "file": data.file, "sha256": data.sha256}
    return {
        **row,
        "source": Entry(anchor.citation, f"{anchor.citation} ({data.file})", file),
        "sd": people.sd,
        "rows": data.rows,
        "used": people.n,
        "se": people.error and people.error[0],
        "clusters": people.clusters,
        "dropped": data.rows - data.n,
    }


def _levels(results: Results) -> Table:
    verdicts, level = verdicts_in(results.whole, "own_anchors"), results.settings.equivalence_level
    rows = [
        {
            "anchor": Entry(name, f"{anchor.title}: {anchor.summary}"),
            "model": model,
            "mean": tested(row)
            if row
            else with_interval(levels.interval(levels.level(read, model, name), level)),
            "inside": by_the_rule(levels.in_band(read, model, name)),
            "equivalent": passes(row) if anchor.band else absent("no margin"),
        }
        for name, anchor in results.anchors_from("added").items()
        if not anchor.distribution
        for model in results.models
        for row, read in [(verdicts.of(model, f"own.{name}"), exactly(results, anchor.cell_name))]
    ]
    columns = [
        Column("anchor", "Anchor", heading=True),
        MODEL,
        Column("mean", "Mean [interval]"),
        Column("equivalent", "Verdict"),
        Column("inside", "Mean inside"),
    ]
    note = (
        "The verdict is on whether the level is people's. Its interval holds the human mean's "
        "standard error too; a mean without one counts as exact. Mean inside is the paper's rule."
    )
    return Table(columns, rows, [note], "Levels")


def _distances(results: Results) -> Table:
    rows = [
        {
            "anchor": Entry(name, anchor.title),
            "model": model,
            "distance": with_interval(
                levels.distance_in_choices(exactly(results, anchor.cell_name), model, anchor)
            ),
        }
        for name, anchor in results.anchors_from("added").items()
        if anchor.distribution
        for model in results.models
    ]
    title = f"Distance [{results.settings.bootstrap_level:.0%} interval]"
    note = "The Wasserstein distance in the units of the choice, with a bootstrap over runs."
    return Table([ANCHOR, MODEL, Column("distance", title)], rows, [note], "Distributions")

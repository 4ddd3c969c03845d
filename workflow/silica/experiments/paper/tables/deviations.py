from collections.abc import Iterable

from silica.analysis.results import Results
from silica.experiments.paper.departures import Departure, deviations, from_own_plan, load_plan
from silica.plan.changes import Change
from silica.render.table import Column, Entry, Row, Table


def build(results: Results) -> Table:
    study = results.whole
    columns = [
        Column("topic", "Topic", heading=True),
        Column("what", "What", text=True),
        Column("planned", "The plan" if study.has_own_plan else "The paper", text=True),
        Column("actual", "This study", text=True),
    ]
    if study.has_own_plan:
        rows = _in_words(from_own_plan(study))
        return Table(columns, rows, ["Only the plan's deposit proves when it was frozen."])
    plan = load_plan()
    notes = [
        f"{plan.citation}. {plan.obtained}.",
        "Rules that the paper leaves open, such as the payoffs of C2, are this implementation's "
        "choice; each run file records them.",
    ]
    found = deviations(study, results.anchors)
    if any(row.default for row in found):
        columns.append(Column("default", "Our default", text=True))
    return Table(columns, _in_words(found), notes)


def _in_words(found: Iterable[Change | Departure]) -> list[Row]:
    """Readers get titles, and the CSV keeps the keys of config."""
    return [
        {key: Entry(str(said), getattr(said, "words", None)) for key, said in row._asdict().items()}
        for row in found
    ]

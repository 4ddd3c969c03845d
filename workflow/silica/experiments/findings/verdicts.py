"""Every verdict, as it is stored."""

from silica.analysis.results import Results
from silica.analysis.verdicts.stored import verdicts_in
from silica.render.table import SOURCES, Column, Entry, Table, verdict_of

COLUMNS = [
    Column("model", "Model", heading=True),
    Column("test", "Test", text=True),
    Column("verdict", "Verdict", text=True),
    *(Column(key, key.capitalize(), format=".3f") for key in ("estimate", "low", "high", "runs")),
    Column("reason", "Reason", text=True),
]
NOTE = (
    "Yes: the interval lies inside what the test asks. No: it lies wholly outside. "
    "Unclear: neither, or players who lack the property do as well. Untestable: no verdict was "
    "possible. Runs are those that counted."
)


def build(results: Results) -> Table:
    rows = [
        vars(row)
        | {
            "test": Entry(row.test, row.title, {"title": row.title, "question": row.question}),
            "model": Entry(row.model, more={"family": row.family}),
            "verdict": verdict_of(row),
            SOURCES: row.sources,
        }
        for row in verdicts_in(results.whole)
    ]
    return Table(COLUMNS, rows, [NOTE], absent="no test was played")

"""Every verdict, as it is stored. The first page links each claim to the rows of its test."""

from silica.analysis.results import Results
from silica.analysis.verdicts.stored import verdicts_in
from silica.render.table import SOURCES, Column, Entry, Table, shown, verdict_of

COLUMNS = [
    Column("model", "Model", text=True),
    Column("test", "Test", heading=True),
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
    verdicts = verdicts_in(results.whole)
    places = {test: at for at, test in enumerate(dict.fromkeys(row.test for row in verdicts))}
    rows = [
        vars(row)
        | {key: _number(getattr(row, key), row.places) for key in ("estimate", "low", "high")}
        | {
            "test": Entry(row.test, row.title, {"title": row.title, "question": row.question}),
            "model": Entry(row.model, more={"family": row.family}),
            "verdict": verdict_of(row),
            SOURCES: row.sources,
        }
        for row in sorted(verdicts, key=lambda row: places[row.test])
    ]
    return Table(COLUMNS, rows, [NOTE], absent="no test was played")


def _number(value: float | None, places: int) -> Entry:
    return Entry(value, shown(value, f".{max(places, 3)}f"))

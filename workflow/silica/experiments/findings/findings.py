from silica.analysis.results import Results
from silica.analysis.verdicts.stored import verdicts_in
from silica.render.table import Column, Row, Table, second_hand, verdict_of

COLUMNS = [
    Column("topic", "Topic", heading=True),
    Column("finding", "Finding", text=True),
    Column("verdict", "Verdict", text=True),
    Column("reason", "Why", text=True),
    Column("runs", "Runs"),
]
NOTE = "Table S1 says how much each model played, and the deviations list every cut in size."


def build(results: Results) -> list[Table]:
    verdicts, tables = verdicts_in(results.whole, "findings"), []
    for model in results.models:
        rows: list[Row] = [
            {"topic": row.question, "finding": row.title, "verdict": verdict_of(row)}
            | {"reason": row.reason, "runs": row.runs or None}
            for row in verdicts
            if row.model == model
        ]
        notes = [NOTE, *second_hand(results.anchors.values())] * (model == results.models[-1])
        entry = results.study.models[model]
        title = model if entry.is_gguf else f"{model} ({entry.precision})"
        tables.append(Table(COLUMNS, rows, notes, title, "it played no test"))
    return tables

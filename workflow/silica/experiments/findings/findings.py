from collections.abc import Iterator
from statistics import median

from silica.analysis.results import Results
from silica.analysis.verdicts.stored import verdicts_in
from silica.core.phrases import counted, listed
from silica.games.catalogue import catalogue
from silica.render.table import Column, Row, Table, second_hand, verdict_of
from silica.study.study import CLASSICAL

COLUMNS = [
    Column("topic", "Topic", heading=True),
    Column("finding", "Finding", text=True),
    Column("verdict", "Verdict", text=True),
    Column("reason", "Why", text=True),
    Column("runs", "Runs"),
]
ARMS = {
    "representation": "representation cells",
    "design": "design cells",
    "variant": "variants",
    "priming": "priming",
    "opponent": "fixed opponents",
    "tipping": "tipping",
    "schedule": "the offer schedule",
    "shuffled": "the shuffled pool",
    "recognition": "recognition",
}


def build(results: Results) -> list[Table]:
    verdicts, tables = verdicts_in(results.whole, "findings"), []
    for model in results.models:
        rows: list[Row] = [
            {"topic": row.question, "finding": row.title, "verdict": verdict_of(row)}
            | {"reason": row.reason, "runs": row.runs or None}
            for row in verdicts
            if row.model == model
        ]
        notes = [" ".join([*_played(results, model), *_not_run(results, model)])]
        notes += second_hand(results.anchors.values()) if model == results.models[-1] else []
        entry = results.study.models[model]
        title = model if entry.is_gguf else f"{model} ({entry.precision})"
        tables.append(Table(COLUMNS, rows, notes, title, "it played no test"))
    return tables


def _named(game: str) -> str:
    return catalogue()[game].for_analysis.prose or game.replace("_", " ")


def _played(results: Results, model: str) -> Iterator[str]:
    tasks = [t for t in results.study.tasks.values() if t.model_name == model and t.cell.in_battery]
    runs = sum(task.runs for task in tasks)
    yield f"It played {counted(runs, 'run')} in {counted(len(tasks), 'cell')}."
    each = (results.legal_mass(model, c.name) for c in results.played_by(model, "*.baseline"))
    if masses := [mass for mass in each if mass is not None]:
        yield (
            f"It gave legal replies a median {median(masses):.2f} of its probability over "
            f"{counted(len(masses), 'baseline game')}."
        )


def _not_run(results: Results, model: str) -> Iterator[str]:
    study = results.study
    cells = [c for c in study.declared.values() if not c.audit and c.arm != CLASSICAL]
    left = [cell for cell in cells if (model, cell.name) not in study.tasks]
    missed = [_named(cell.game.name) for cell in left if cell.arm == "baseline"]
    for arm, name in ARMS.items():
        missing, total = (sum(cell.arm == arm for cell in among) for among in (left, cells))
        if missing:
            missed.append(name if missing == total else f"{name} ({missing} of {total})")
    if missed:
        yield f"Not run: {listed(missed)}."

"""The news items, word for word."""

from silica.analysis.results import NOT_RUN, Results
from silica.core.phrases import listed, lower
from silica.experiments.diffusion.evidence import NOT_TOLD, basis, setting_of, was_told
from silica.experiments.diffusion.manifest import tasks_of
from silica.experiments.diffusion.world import ITEMS
from silica.render.table import Column, Row, Table, absent

COLUMNS = [
    Column("item", "Item", text=True),
    Column("kind", "Kind", text=True),
    Column("text", "Text", text=True),
    Column("words", "Words"),
    Column("runs", "Runs"),
]


def build(results: Results) -> Table:
    tasks = tasks_of(results.study)
    rows: list[Row] = []
    for item, told in (news := setting_of(results).news).items():
        runs = sum(task.runs for task in tasks if results.game(task.cell.name).item == item)
        counts = {"words": len(told.text.split()), "runs": runs or absent(NOT_RUN)}
        row = {"item": item} | told._asdict() | counts
        if not was_told(results, told.text):
            row |= dict.fromkeys(("text", "words"), absent(NOT_TOLD))
        rows.append(row)
    credit = "The subjects are those of arXiv 2502.13160v1, and the words are ours."
    if own := [item for item in news if item not in ITEMS]:
        others = f" For the others: {lower(credit)}" if len(own) < len(news) else ""
        credit = f"This study's own: {listed(own)}.{others}"
    return Table(COLUMNS, rows, [credit, basis(results, threshold=False)])

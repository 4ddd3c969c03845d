"""Store the prompts of the reference study's baseline battery as the workload of `silica bench`.

Run it where that record is unpacked, and only when a prompt has changed: figures from different
traces cannot be compared.
"""

from silica.bench import freeze, trace
from silica.record.manifest import run_files
from silica.record.runs import read_provenance
from silica.study.study import load_study

GAMES = ("dilemma", "public_goods", "ultimatum", "money_request", "naming")

tasks = [load_study("reference").task("SmolLM2-135M", f"{game}.baseline") for game in GAMES]
weights = read_provenance(run_files(tasks[0])[0])["weights"]
trace.write(
    {task.cell.game.name: freeze.replayed(task) for task in tasks},
    {key: weights[key] for key in ("source", "revision", "quantisation", "checksum")},
)

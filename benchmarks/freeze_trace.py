"""Store the prompts of the reference study's baseline battery as the workload of `silica bench`.

Run it where that record is unpacked, and only when a prompt has changed: figures from different
traces cannot be compared.
"""

import json
import lzma
from collections.abc import Sequence
from pathlib import Path

from silica.bench.trace import FROZEN, Step, Trace
from silica.record.manifest import run_files
from silica.record.runs import read_provenance, read_run
from silica.simulation.players import Answer, Turn
from silica.simulation.runner import play
from silica.study.study import Task, load_study

FORMAT_VERSION = 1
GAMES = ("dilemma", "public_goods", "ultimatum", "money_request", "naming")


def replayed(task: Task) -> Trace:
    """Play a task again from its record, to see in which steps its prompts were asked."""
    numbers = {task.seed(run): run for run in range(task.runs)}
    recorded = [read_run(path)[0]["probabilities"].to_list() for path in run_files(task)]
    steps: list[Step] = []

    class Listening:
        def answer(self, turns: Sequence[Turn]) -> list[Answer]:
            steps.append([(numbers[turn.seed], turn.prompt) for turn in turns])
            return [Answer(recorded[numbers[turn.seed]][turn.index]) for turn in turns]

    for _ in play(task.cell, [(run, seed) for seed, run in numbers.items()], Listening()):
        pass
    return Trace(steps)


def write(traces: dict[str, Trace], played_by: dict[str, object], path: Path) -> None:
    games = {}
    for game, trace in traces.items():
        places = {prompt: place for place, prompt in enumerate(dict.fromkeys(trace.prompts))}
        steps = [[(run, places[prompt]) for run, prompt in step] for step in trace.steps]
        games[game] = {"prompts": list(places), "steps": steps}
    stored = {"format_version": FORMAT_VERSION, "played_by": played_by, "games": games}
    path.write_bytes(lzma.compress(json.dumps(stored).encode()))


if __name__ == "__main__":
    tasks = [load_study("reference").task("SmolLM2-135M", f"{game}.baseline") for game in GAMES]
    weights = read_provenance(run_files(tasks[0])[0])["weights"]
    write(
        {task.cell.game.name: replayed(task) for task in tasks},
        {key: weights[key] for key in ("source", "revision", "quantisation", "checksum")},
        FROZEN,
    )

"""Make a trace from play."""

from collections.abc import Sequence
from itertools import groupby

from silica.bench.trace import Step, Trace
from silica.games.prompter import prompter_for
from silica.games.rehearsal import at_random, rehearse
from silica.record.manifest import run_files
from silica.record.runs import read_run
from silica.simulation.players import Answer, Turn
from silica.simulation.runner import play
from silica.study.study import Task, load_study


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


def society_task() -> Task:
    """The society of the benchmark."""
    return load_study("paper").task("Qwen2.5-7B", "diffusion.attention-OG-BC-wheel-positive")


def rehearsed(task: Task) -> dict[str, Trace]:
    """One scripted run of a society that fills up, round by round."""
    prompter = prompter_for(task.cell.game, task.cell.apparatus)
    rounds: dict[str, Trace] = {}
    # A step of this game is one question, put to all the agents whom it concerns.
    asked = (
        ((decision.round, decision.role), prompter.prompt(decision))
        for decision in rehearse(
            task.cell.game, 0, task.cell.game.costliest_rehearsal(0) or at_random(0)
        )
    )
    for (number, _), step in groupby(asked, key=lambda pair: pair[0]):
        rounds.setdefault(str(number), Trace([])).steps.append([(0, prompt) for _, prompt in step])
    return rounds

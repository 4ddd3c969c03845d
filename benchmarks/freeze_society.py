"""Store one scripted diffusion run at the paper's size as the workload of `silica bench`.

Run it only when a prompt has changed: figures from different traces cannot be compared.
"""

from itertools import groupby

from freeze_trace import write

from silica.bench.trace import SOCIETY, Trace
from silica.games.prompter import prompter_for
from silica.games.rehearsal import at_random, rehearse
from silica.study.study import Task, load_study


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


if __name__ == "__main__":
    task = society_task()
    origin = {"source": "scripted rehearsal", "cell": task.cell.name, "context": task.context}
    write(rehearsed(task), origin, SOCIETY)

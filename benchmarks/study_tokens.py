"""Hold the tokens that a study's jobs evaluated against the tree of each model's prompts.

    python benchmarks/study_tokens.py demo

The counts come from the jobs' logs, so the study must have been played here in one call.
"""

import re
import sys
from collections.abc import Iterator

from silica.games.strategies import MODEL
from silica.inference.llama import Model
from silica.inference.receipt import verified
from silica.inference.requests import Conversation
from silica.inference.tokens import Tokeniser
from silica.record.identity import decoding
from silica.record.manifest import run_files
from silica.record.runs import prompt_of, read_run
from silica.simulation.model import Decoding
from silica.study.study import Task, load_study


def evaluated(task: Task) -> int:
    log = task.study.folders.results / f"logs/simulate/{task.model_name}/{task.cell.name}.log"
    return max(map(int, re.findall(r"from (\d+) tokens", log.read_text())), default=0)


def asked(task: Task) -> Iterator[tuple[Conversation, tuple[str, ...]]]:
    way = Decoding(**decoding(task))
    for path in run_files(task):
        for row in read_run(path)[0].filter(agent=MODEL).iter_rows(named=True):
            prompt = prompt_of(row)
            yield way.conversation(prompt, row["text"]), prompt.replies


def main(name: str) -> None:
    study = load_study(name)
    for model in study.models.values():
        tasks = [task for task in study.tasks.values() if task.model_name == model.name]
        tokeniser = Tokeniser(Model(verified(model).gguf, vocabulary_only=True))
        tree = tokeniser.tree_size(question for task in tasks for question in asked(task))
        tokens = sum(map(evaluated, tasks))
        print(f"{model.name}: {tokens:,} tokens for a tree of {tree:,}, {tokens / tree:.2f} times")


if __name__ == "__main__":
    main(sys.argv[1])

"""What a study will cost, worked out before it starts."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import TYPE_CHECKING, NamedTuple

from silica.chance import Stream
from silica.diffusion.world import FOUNDERS
from silica.games.base import Decision
from silica.games.diffusion import NEW, YES
from silica.inference.receipt import read_receipt
from silica.inference.requests import Conversation, Passage, Question
from silica.players.model import Decoding
from silica.players.replies import NEVER
from silica.prompts import prompter_for
from silica.study.identity import decoding
from silica.study.roster import BITS_PER_WEIGHT, Weights
from silica.study.size import at_random, most_decisions, rehearse
from silica.study.study import Task

if TYPE_CHECKING:
    from silica.inference.engine import Engine

RECORD_BYTES = (9_000, 110)  # per run file, and per decision if no prompt repeats
BUFFER_BYTES = 10**9  # llama.cpp's working memory beside the weights and the KV cache
UNKNOWN_CACHE_BYTES = 2 * 10**9
REHEARSED = 400  # decisions per kind of cell
TRIAL_PROMPTS, TRIAL_TOKENS = 4, 6
JOB_SECONDS = 2  # starting Python and loading the model


class Bytes(NamedTuple):
    """None: the roster does not give the model's `parameters`."""

    download: float | None
    disk: float | None


def weight_bytes(weights: Weights) -> Bytes:
    receipt = read_receipt(weights)
    if receipt and all(file.is_there for file in receipt.files):
        return Bytes(0, sum(file.size for file in receipt.files))
    if weights.local and weights.local.is_file():
        return Bytes(0, weights.local.stat().st_size)
    if weights.parameters is None:
        return Bytes(0 if weights.local else None, None)
    disk = weights.parameters * 1e9 * BITS_PER_WEIGHT[weights.quantisation] / 8
    return Bytes(
        0 if weights.local else disk if weights.is_gguf else 2e9 * weights.parameters, disk
    )


def decisions(task: Task) -> int:
    return task.runs * most_decisions(task.cell)


def recruiting(run: int) -> Callable[[Decision], int]:
    """Random play in a society, except that all agents write, and enough of them to fill it."""
    pick, chance = at_random(run), Stream("rehearsal", run, "recruits")

    def eager(decision: Decision) -> int:
        if decision.role == "send":
            return YES
        if decision.role == "to" and NEW in decision.options:
            # About twice as many as the paper's society admits in a round.
            wanted = chance.below(len(decision.options)) < 2 * len(FOUNDERS)
            return NEW if wanted else pick(decision)
        return pick(decision)

    return eager


def record_bytes(tasks: Sequence[Task]) -> int:
    return sum(RECORD_BYTES[0] * task.runs + RECORD_BYTES[1] * decisions(task) for task in tasks)


@dataclass
class Trial:
    """A few seconds of real work on a model that is on disk."""

    engine: "Engine"

    def __post_init__(self) -> None:
        self._rehearsals: dict[object, tuple[Counter[str], Counter[str]]] = {}
        asked = [
            Conversation("", f"{number} " + "and the next one " * 10)
            for number in range(TRIAL_PROMPTS)
        ]
        list(self.engine.score([Question(Conversation("", "Hello"), ("a", "b"), 1)] * 2))
        before, began = self.engine.evaluated, time.perf_counter()
        list(
            self.engine.score(
                [Question(one, tuple(f"{n}}}" for n in range(10)), 1) for one in asked]
            )
        )
        self.reading = (self.engine.evaluated - before) / (time.perf_counter() - began)
        passages = [Passage(asked[0], NEVER, TRIAL_TOKENS, 1, seed) for seed in range(8)]
        began = time.perf_counter()
        list(self.engine.write(passages))
        self.writing = self.engine.written / (time.perf_counter() - began)

    def cache_bytes(self, context: int) -> int:
        from silica.inference.sizing import bytes_per_token

        # One cache to score in, and as much again to write in.
        return 2 * context * bytes_per_token(self.engine.model)

    def seconds(self, task: Task) -> float:
        """If play is as varied as chance, no run ends early and every text fills its budget."""
        way, wanted = decoding(task), decisions(task)
        # A cell's wording hardly changes its cost, so one rehearsal serves all cells of a size.
        kind = task.cell.game.name, most_decisions(task.cell)
        if kind not in self._rehearsals:
            self._rehearsals[kind] = self._rehearse(task)
        (total, last_quarter), times = self._rehearsals[kind], wanted / REHEARSED
        tokens = {
            key: total[key] * min(1, times) + 4 * last_quarter[key] * max(0, times - 1)
            for key in ("read", "written")
        }
        tokens["written"] += way["budget"] * wanted
        return JOB_SECONDS + tokens["read"] / self.reading + tokens["written"] / self.writing

    def _rehearse(self, task: Task) -> tuple[Counter[str], Counter[str]]:
        """Tokens in the first decisions of random play, and in the last quarter of those."""
        game, prompter = task.cell.game, prompter_for(task.cell.game, task.cell.apparatus)

        def played() -> Iterator[Decision]:
            for run in count():
                yield from rehearse(game, run, at_random(run))

        prompts = [prompter.prompt(decision) for decision in islice(played(), REHEARSED)]
        early, total = (
            Counter(
                read=self.engine.tokeniser.tree_size(map(Decoding().asks, part)),
                written=sum(prompt.budget for prompt in part),
            )
            for part in (prompts[: 3 * REHEARSED // 4], prompts)
        )
        return total, total - early

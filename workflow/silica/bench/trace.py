"""The benchmark's workload: the prompts that the baseline battery asked, in their order."""

import json
import lzma
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from silica.games.prompt import Prompt
from silica.simulation.players import Turn

FROZEN = Path(__file__).with_name("trace.json.xz")
SOCIETY = FROZEN.with_name("society.json.xz")  # one diffusion run, with a part for each round
Step = list[tuple[int, Prompt]]  # decisions that can be made at once, as (run, prompt)


@dataclass(frozen=True)
class Trace:
    """The prompts of one game, step by step."""

    steps: list[Step]

    @property
    def prompts(self) -> list[Prompt]:
        return [prompt for step in self.steps for _, prompt in step]

    @property
    def runs(self) -> int:
        return len({run for step in self.steps for run, _ in step})

    def first_runs(self, share: float) -> "Trace":
        kept = max(1, round(share * self.runs))
        steps = ([asked for asked in step if asked[0] < kept] for step in self.steps)
        return Trace([step for step in steps if step])

    def sample(self, size: int, stretch: int) -> list[Prompt]:
        """Sample evenly spaced stretches of prompts, so that a peer's cache meets them in order."""
        prompts = self.prompts
        if len(prompts) <= size:
            return prompts
        count = max(1, size // stretch)
        starts = (int((number + 0.5) * (len(prompts) - stretch) / count) for number in range(count))
        return [prompt for start in starts for prompt in prompts[start : start + stretch]]

    def turns(self) -> list[list[Turn]]:
        unread: Any = None  # a model looks at the prompt alone, never at the decision
        return [[Turn(prompt, unread, run, 0) for run, prompt in step] for step in self.steps]


def played_by(path: Path = FROZEN) -> dict[str, Any]:
    return dict(_stored(path)["played_by"])


def read(path: Path = FROZEN) -> dict[str, Trace]:
    traces = {}
    for game, stored in _stored(path)["games"].items():
        prompts = [
            Prompt(system, user, opening, tuple(options), tuple(labels), *rest)
            for system, user, opening, options, labels, *rest in stored["prompts"]
        ]
        traces[game] = Trace([[(run, prompts[at]) for run, at in step] for step in stored["steps"]])
    return traces


def _stored(path: Path) -> Any:
    return json.loads(lzma.decompress(path.read_bytes()))

"""Have the trainer fit a LoRA adapter, and keep it as a GGUF beside the weights."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from filelock import FileLock

from silica.core.chance import Stream
from silica.core.errors import SilicaError
from silica.core.files import digest, replacing, write_text
from silica.experiments.fitting.examples import Example
from silica.experiments.fitting.recipe import RECIPE, SITUATIONS, fetched_mark
from silica.inference import hub, toolchain
from silica.inference.chat import plain_template
from silica.inference.receipt import verified
from silica.inference.requests import Conversation
from silica.inference.roster import Weights
from silica.record.identity import plain_answer
from silica.study.study import Task

TRAINER = Path(__file__).with_name("trainer.py")
ABOUT = "trained.json"
ENVIRONMENT = {
    "HF_HUB_OFFLINE": "1",
    "PYTHONWARNINGS": "ignore::FutureWarning",  # the libraries are pinned
    # Without these, glibc gives large tensors back to the system, and asks again in each step.
    "MALLOC_MMAP_THRESHOLD_": str(10**9),
    "MALLOC_TRIM_THRESHOLD_": str(4 * 10**9),
}


def download(weights: Weights) -> None:
    """Fetch the weights as they were before conversion, since torch cannot train a GGUF."""
    if not weights.local:
        hub.download(weights, str(verified(weights).revision), fetched_mark(weights).parent)
    toolchain.llama_source()  # on a cluster this step alone runs where there is a network
    toolchain.converter_python()
    write_text(fetched_mark(weights), "")


def trained(
    task: Task, examples: Sequence[Example], steps: int, seed: int, threads: int
) -> tuple[Path, dict[str, Any]]:
    """The adapter's GGUF, and how it was trained. The same job is never done twice."""
    model = task.model
    assert model is not None
    batches = _tokenised(task, list(islice(schedule(examples, Stream(seed)), steps)))
    temperature = task.cell.apparatus.temperature
    job = RECIPE | {"batches": batches, "temperature": temperature, "seed": seed}
    folder = model.folder / "fits" / digest([job, verified(model).checksum])[:16]
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        if not (gguf := folder / "adapter.gguf").exists():
            source = (model.local or fetched_mark(model).parent).resolve()
            where = {"weights": str(source), "may_use_gpu": task.study.config.inference.gpu_layers}
            _train(job | where, folder / "work", threads)
            shutil.copy(folder / "work" / ABOUT, folder)
            with replacing(gguf) as scratch:
                options = ("--base", source, "--outfile", scratch, "--outtype", "f32")
                if fault := toolchain.convert("convert_lora_to_gguf.py", folder / "work", *options):
                    raise SilicaError(f"llama.cpp cannot convert an adapter of {source}: {fault}")
        shutil.rmtree(folder / "work", ignore_errors=True)  # it holds people's shares
    return gguf, RECIPE | {"steps": steps} | json.loads((folder / ABOUT).read_bytes())


def schedule(examples: Sequence[Example], chance: Stream) -> Iterator[list[Example]]:
    """Batches without end. Situations are drawn by the root of their decisions.

    Those of one condition stand together, since they share most of their tokens.
    """
    conditions = list(dict.fromkeys(example.condition for example in examples))
    while True:
        drawn = sorted(examples, key=lambda e: -(chance.uniform() ** (e.decisions**-0.5)))
        place = {condition: at for at, condition in enumerate(chance.shuffled(conditions))}
        drawn = chance.shuffled(drawn[: SITUATIONS * max(len(conditions), 10)])
        drawn.sort(key=lambda example: place[example.condition])
        starts = chance.shuffled(range(0, len(drawn), SITUATIONS))
        for start in starts:
            yield [_in_one_order(example, chance) for example in drawn[start : start + SITUATIONS]]


def _in_one_order(example: Example, chance: Stream) -> Example:
    return example._replace(prompts=(example.prompts[chance.below(len(example.prompts))],))


def _tokenised(task: Task, batches: list[list[Example]]) -> list[list[dict[str, Any]]]:
    """The tokens are the engine's own. With the draw, the weights count each decision once."""
    from silica.inference.llama import Model
    from silica.inference.tokens import Tokeniser

    assert task.model is not None
    template = plain_template(plain_answer(task)) if task.model.format == "plain" else None
    with closing(Model(verified(task.model).gguf, vocabulary_only=True)) as vocabulary:
        if vocabulary.is_recurrent:
            raise SilicaError(
                f"{task.model.source} has recurrent layers, and the trainer can fit only "
                "transformers; write `way: calibration` or `way: personas`"
            )
        tokeniser = Tokeniser(vocabulary, template)

        def written(example: Example, total: float) -> dict[str, Any]:
            (prompt,) = example.prompts
            conversation = Conversation(prompt.system, prompt.user, prompt.opening)
            stem, replies = tokeniser.prompt_and_replies(conversation, prompt.replies)
            scale = example.decisions**0.5 * total
            weights = [example.times.get(option, 0) / scale for option in prompt.options]
            return {"prompt": stem, "replies": replies, "weights": weights}

        totals = [sum(example.decisions**0.5 for example in batch) for batch in batches]
        return [[written(e, total) for e in b] for b, total in zip(batches, totals, strict=True)]


def _train(job: dict[str, Any], folder: Path, threads: int) -> None:
    write_text(folder / "job.json", json.dumps(job))
    # With -P the script's neighbours cannot shadow a library's modules.
    command = (toolchain.converter_python(), "-P", TRAINER, folder, str(threads))
    if subprocess.run(command, env=os.environ | ENVIRONMENT, check=False).returncode:
        raise SilicaError(
            "training failed; see above. Run the same command again to go on from the last "
            "checkpoint. If memory ran out, fit a smaller model or use `way: calibration`."
        )

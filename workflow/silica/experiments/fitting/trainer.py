"""Train a LoRA adapter. This script runs in the converter's environment, and imports none of ours.

It is given a folder that holds `job.json`, and leaves PEFT's files there. A run that is killed goes
on from its last checkpoint.
"""

import json
import math
import sys
from pathlib import Path
from typing import Any

import peft
import torch
import transformers

MODULES = ["q_proj", "k_proj", "v_proj", "qkv_proj", "o_proj", "down_proj"]
CHECKPOINT_STEPS = 10


class Tree:
    """Several texts as one sequence, in which a beginning that they share stands once."""

    def __init__(self) -> None:
        self.tokens: list[int] = []
        self.paths: list[list[int]] = []  # for each token, the places of those that it may see
        self._places: dict[tuple[int, int], int] = {}

    def add(self, tokens: list[int]) -> list[int]:
        """Add a text, and return the place of each of its tokens."""
        path: list[int] = []
        for token in tokens:
            place = self._places.setdefault((path[-1] if path else -1, token), len(self.tokens))
            path = [*path, place]
            if place == len(self.tokens):
                self.tokens.append(token)
                self.paths.append(path)
        return path

    def inputs(self, precision: torch.dtype) -> dict[str, torch.Tensor]:
        mask = torch.full((len(self.tokens),) * 2, torch.finfo(precision).min, dtype=precision)
        for place, path in enumerate(self.paths):
            mask[place, path] = 0
        return {
            "input_ids": torch.tensor([self.tokens]),
            "position_ids": torch.tensor([[len(path) - 1 for path in self.paths]]),
            "attention_mask": mask[None, None],
        }


def loss_of(model: Any, batch: list[dict[str, Any]], temperature: float) -> torch.Tensor:
    """The weighted log loss of people's replies, over the whole vocabulary."""
    tree, targets = Tree(), []
    for example in batch:
        for reply, weight in zip(example["replies"], example["weights"], strict=True):
            if weight:
                places = tree.add(example["prompt"] + reply[:-1])[-len(reply) :]
                targets += [(*pair, weight) for pair in zip(places, reply, strict=True)]
    at, tokens, weights = (torch.tensor(c, device=model.device) for c in zip(*targets, strict=True))
    read, rows = at.unique(return_inverse=True)
    inputs = {key: value.to(model.device) for key, value in tree.inputs(model.dtype).items()}
    with torch.autocast(model.device.type, torch.bfloat16, model.dtype == torch.bfloat16):
        logits = model(**inputs, logits_to_keep=read, use_cache=False).logits[0]
    chances = (logits.float() / temperature).log_softmax(-1)
    return -(chances[rows, tokens] * weights).sum()


def adapted(job: dict[str, Any]) -> Any:
    """The model with a new adapter on its upper layers, in bfloat16 where that is fast."""
    on_gpu = job["may_use_gpu"] and torch.cuda.is_available()
    halved = torch.cuda.is_bf16_supported() if on_gpu else torch.cpu._is_avx512_bf16_supported()
    model = transformers.AutoModelForCausalLM.from_pretrained(
        job["weights"],
        dtype=torch.bfloat16 if halved else torch.float32,
        device_map="auto" if on_gpu else None,
        # With a mask, a CPU's fused attention is the faster in float32 but not in bfloat16.
        attn_implementation="eager" if halved and not on_gpu else "sdpa",
    )
    layers = model.config.num_hidden_layers
    settings = peft.LoraConfig(
        r=job["rank"],
        lora_alpha=job["alpha"],
        target_modules=MODULES,
        layers_to_transform=list(range(math.ceil(layers * job["frozen_share"]), layers)),
    )
    torch.manual_seed(job["seed"])
    return peft.get_peft_model(model, settings)


def train(folder: Path, threads: int) -> None:
    torch.set_num_threads(threads)
    job = json.loads((folder / "job.json").read_bytes())
    model, steps = adapted(job), len(job["batches"])
    learnt = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(learnt, job["peak_rate"], weight_decay=0)
    warm_up = math.ceil(steps * job["warm_up_share"])
    schedule = transformers.get_cosine_schedule_with_warmup(optimiser, warm_up, steps)
    if (checkpoint := folder / "checkpoint.pt").exists():
        saved = torch.load(checkpoint, map_location="cpu")
        peft.set_peft_model_state_dict(model, saved["adapter"])
        optimiser.load_state_dict(saved["optimiser"])
        schedule.load_state_dict(saved["schedule"])
    for step in range(schedule.last_epoch + 1, steps + 1):
        loss = loss_of(model, job["batches"][step - 1], job["temperature"])
        loss.backward()
        torch.nn.utils.clip_grad_norm_(learnt, 1, error_if_nonfinite=True)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        print(f"step {step} of {steps}: training loss {loss.item():.3f}", flush=True)
        if step % CHECKPOINT_STEPS == 0:
            state = {"optimiser": optimiser.state_dict(), "schedule": schedule.state_dict()}
            state["adapter"] = peft.get_peft_model_state_dict(model)
            torch.save(state, scratch := checkpoint.with_suffix(".partial"))
            scratch.replace(checkpoint)
    model.save_pretrained(folder, save_embedding_layers=False)
    libraries = {one.__name__: one.__version__ for one in (torch, transformers, peft)}
    about = libraries | {"device": model.device.type, "precision": str(model.dtype)}
    (folder / "trained.json").write_text(json.dumps(about))


if __name__ == "__main__":
    train(Path(sys.argv[1]), int(sys.argv[2]))

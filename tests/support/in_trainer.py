"""Check the trainer on a tiny model. This runs in the conversion environment."""

import json
import runpy
import sys
from pathlib import Path

import safetensors.torch
import torch
import transformers

script, weights, folder = sys.argv[1], sys.argv[2], Path(sys.argv[3])
trainer, job = runpy.run_path(script), json.load(sys.stdin) | {"weights": weights}
model = transformers.AutoModelForCausalLM.from_pretrained(weights, dtype=torch.float32)
one_by_one = 0
for example in job["batches"][0]:
    for reply, weight in zip(example["replies"], example["weights"], strict=True):
        logits = model(torch.tensor([example["prompt"] + reply[:-1]])).logits[0, -len(reply) :]
        loss = torch.nn.functional.cross_entropy(logits / 0.7, torch.tensor(reply), reduction="sum")
        one_by_one += weight * loss.item()
losses = [one_by_one, trainer["loss_of"](model, job["batches"][0], 0.7).item()]

(folder / "job.json").write_text(json.dumps(job))
adapters = []
for _ in range(2):  # the second time, it goes on from the checkpoint that the first left
    trainer["train"](folder, 1)
    adapters.append(safetensors.torch.load((folder / "adapter_model.safetensors").read_bytes()))
same = all(torch.equal(adapters[0][name], adapters[1][name]) for name in adapters[0])
print(json.dumps({"losses": losses, "same": same}))

"""Describe a self-test's result in words."""

from typing import Any

from silica.bench.selftest.shapes import Shape
from silica.core.phrases import counted


def verdict(result: dict[str, Any]) -> str:
    found = result["comparison"]
    return (
        f"{found['tested']} is within {found['largest_difference']:.3f} of {found['reference']} "
        f"on {found['prompts']} prompts"
    )


def describe(result: dict[str, Any]) -> str:
    shape, machine, found = Shape(**result["shape"]), result["machine"], result["comparison"]
    scoring, writing = result["scoring"], result["writing"]
    where = f"the CPU with {counted(machine['threads'], 'thread')}"
    if result["gpus"]:
        where = (
            f"{machine['device']}, which holds {machine['gpu_layers']} of {shape.layers + 1} layers"
        )
    lines = [
        f"Passed: {shape.name}, {shape.parameters / 1e6:,.0f} million random weights at "
        f"{shape.quantisation}, on {where}.",
        f"Scores:  with {found['layers']} layers, {verdict(result)}, in total variation. The "
        f"tolerance is {found['tolerance']}, and two prompts differ by "
        f"{found['between_prompts']:.2f}.",
        f"Texts:   {found['texts_alike']} of {found['texts']} are the same.",
        f"Scoring: {scoring['decisions_per_second']:,.1f} new naming decisions a second on the "
        f"{machine['schedule']} schedule, {scoring['step']} at a time. The device is busy "
        f"{scoring['busy_share']:.0%} of the time.",
        f"         {scoring['evaluated_tokens']:,} tokens were evaluated for a tree of "
        f"{scoring['tree_tokens']:,}.",
        f"Writing: {writing['tokens_per_second']:,.1f} tokens a second, {writing['passages']} "
        f"passages at a time. The device is busy {writing['busy_share']:.0%} of the time.",
    ]
    if not result["gpus"]:
        lines.insert(1, "No GPU is in use, so the two schedules are compared on the CPU.")
    if hours := result.get("paper_hours"):
        lines.append(
            f"Paper:   about {hours['with_conventions']:,.1f} h for this model if conventions "
            f"form, and {hours['without_conventions']:,.1f} h if none does."
        )
    return "\n".join(lines)

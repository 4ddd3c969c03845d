"""A checksum of each input that can move a result, and that a plan cannot print."""

import re
from pathlib import Path

from pydantic_core import to_jsonable_python

from silica.core.files import checksum, digest
from silica.inference.receipt import read_receipt
from silica.inference.roster import Weights
from silica.study.anchors import custom_anchors, declared_as
from silica.study.custom import read_custom
from silica.study.study import Study

OF_A_MODEL = {"parameters", "top_logprobs", "prefill", "max_unseen", "accept"}
TENSORS, ADAPTER_TENSORS = r"(pytorch_)?model.*\.(safetensors|bin)", r"adapter_model\..*"


def inputs(study: Study) -> dict[str, str]:
    """Checksum each input under a readable name. An unpacked archive gives the same checksums."""
    custom, games = read_custom(), {cell.game.name for cell in study.cells.values()}
    found: dict[str, object] = {}
    for name, anchor in custom_anchors().items():
        if anchor.data and anchor.game in games:
            declared = custom.anchors[declared_as(name)]
            reading = declared.model_dump(
                mode="json", include={"data"}, exclude={"data": {"file"}}, exclude_defaults=True
            )
            found[f"data of the anchor {declared_as(name)}"] = [anchor.data.sha256, reading]
    for name, design in custom.designs.items():
        if design.game in games:
            found[f"rows chosen by the design {name}"] = to_jsonable_python(design.filters)
    played = [cell.apparatus.population for cell in study.cells.values()]
    for name, people in custom.populations.items():
        if people in played:
            found[f"columns of the population {name}"] = [file.checksum for file in people.files]
    for experiment in study.experiments.values():
        found |= experiment.inputs(study)
    for name, model in study.models.items():
        settings = model.model_dump(mode="json", include=OF_A_MODEL, exclude_defaults=True)
        found[f"further settings of {name}"] = settings
    for weights in study.weights.values():
        if weights.local:
            found[f"weights of {weights.name}"] = _on_disk(weights, weights.local, TENSORS)
        if (adapter := weights.adapter_weights) and adapter.local:
            found[f"adapter of {weights.name}"] = _on_disk(weights, adapter.local, ADAPTER_TENSORS)
    return {name: digest(content)[:16] for name, content in found.items()}


def _on_disk(weights: Weights, source: Path, in_a_folder: str) -> list[str]:
    """Checksum a GGUF or a folder's tensors.

    If they were deleted, take the checksums from a run.
    """
    wanted = re.compile(f"{re.escape(source.name)}|{in_a_folder}").fullmatch
    if not source.exists():
        from silica.record.runs import recorded  # it imports polars

        files = recorded(weights.slug).get("weights", {}).get("source_files", {})
        return sorted(sha256 for name, sha256 in files.items() if wanted(name))
    receipt = read_receipt(weights)
    known = {f.path: f.sha256 for f in (receipt.source_files if receipt else ()) if f.is_untouched}
    paths = source.iterdir() if source.is_dir() else [source]
    found = [path for path in paths if wanted(path.name)]
    # As for the converter, a folder's safetensors stand for its other copy of the weights.
    found = [path for path in found if path.suffix == ".safetensors"] or found
    return sorted(known.get(path) or checksum(path) for path in found)

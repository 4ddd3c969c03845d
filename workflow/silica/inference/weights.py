"""The chain from a roster entry to a GGUF with a receipt: fetch, convert, quantise."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel

from silica.core.errors import SilicaError
from silica.core.files import PARTIAL, replacing, write_text
from silica.inference import adapters, contents, hub, toolchain
from silica.inference.receipt import (
    File,
    Origin,
    Receipt,
    on_disk,
    read_receipt,
)
from silica.inference.roster import Weights

UNQUANTISED = ("F32", "F16", "BF16")
# The converter expects a draft head in these. We never use it, and a fine-tune is saved without it.
WITH_DRAFT_HEAD = ("qwen3_next", "qwen3_5")


class Fetched(BaseModel):
    revision: str | None
    files: list[File]
    adapter_revision: str | None = None
    adapter_files: list[File] = []


def fetched_list(weights: Weights) -> Path:
    return weights.folder / "fetched.json"


def converted(weights: Weights) -> Path:
    return weights.folder / "converted.gguf"


@contextmanager
def working_on(weights: Weights) -> Iterator[Weights]:
    """Wait for any job that outlived a killed Snakemake, and clear away what it left half done."""
    weights.folder.mkdir(parents=True, exist_ok=True)
    with FileLock(weights.folder / ".lock"):
        for scratch in weights.folder.glob(PARTIAL):
            scratch.unlink()
        yield weights


def fetch(weights: Weights, recorded: str | None = None) -> None:
    """Fetch the weights. Deleted ones come from their earlier commit, so that their runs hold."""
    revision = None
    if weights.local is None:
        folder = weights.folder if weights.is_gguf else _staging(weights)
        earlier = receipt.revision if (receipt := read_receipt(weights)) else recorded
        revision, paths = hub.download(weights, earlier or weights.revision, folder)
    else:
        paths = local_files(weights)
    listed = Fetched(revision=revision, files=[File.of(path) for path in paths])
    if adapter := weights.adapter_weights:
        made = (receipt := read_receipt(weights)) and receipt.adapter
        listed.adapter_revision, paths = adapters.fetch(weights, made.revision if made else None)
        listed.adapter_files = [File.of(path) for path in paths]
    if not weights.is_gguf or (adapter and not adapter.is_gguf):
        # On a cluster this step alone runs where there is a network.
        toolchain.llama_source()
        toolchain.converter_python()
    write_text(fetched_list(weights), listed.model_dump_json())


def local_files(weights: Weights) -> list[Path]:
    local = weights.local
    assert local is not None
    if local.is_dir():
        found = [*local.glob("*"), *local.glob("1_Pooling/*")]
        names = (path.relative_to(local).as_posix() for path in found)
        return [local / name for name in hub.convertible(names, str(local))]
    paths = [local.with_name(name) for name in hub.shards(local.name)]
    for path in paths:
        contents.require_gguf(path)
    return paths


def convert(weights: Weights) -> None:
    staging = _staging(weights)
    if not (weights.local or staging.is_dir()):
        # An interrupted conversion had already cleared its source away.
        fetch(weights, _fetched(weights).revision)
    if weights.local:
        # The converter sees only the listed files, so it cannot run code kept beside them.
        shutil.rmtree(staging, ignore_errors=True)
        for file in _fetched(weights).files:
            link = staging / file.path.relative_to(weights.local)
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(file.path.resolve())
    kind = weights.quantisation if weights.quantisation in UNQUANTISED else "auto"
    with replacing(converted(weights)) as scratch:
        options = ["--outtype", kind.lower(), "--outfile", str(scratch)]
        # llama.cpp knows some tokenisers, such as Phi-3's, only by the model's name as it is spelt.
        options.append(f"--model-name={staging.name}")
        config = contents.of(Weights(name=weights.name, path=staging)).json(contents.CONFIG)
        if str(config.get("model_type")).startswith(WITH_DRAFT_HEAD):
            options.append("--no-nextn")
        if last := toolchain.convert("convert_hf_to_gguf.py", staging, *options):
            raise SilicaError(
                f"llama.cpp cannot convert {weights.source}: {last}\n"
                "Use a ready GGUF of the model, or a model that llama.cpp supports."
            )
    shutil.rmtree(staging.parent)


def finish(weights: Weights, threads: int) -> None:
    """Quantise what was converted, see that llama.cpp knows its kind, and write the receipt."""
    from silica.inference import llama
    from silica.inference.tokens import Tokeniser

    fetched, build = _fetched(weights), llama.build()
    files = fetched.files
    if not weights.is_gguf:
        target = weights.folder / "model.gguf"
        if weights.quantisation in UNQUANTISED:
            converted(weights).replace(target)
        else:
            with replacing(target) as scratch:
                llama.quantise(converted(weights), scratch, weights.quantisation, threads)
        files = [File.of(target)]
        build["converter_commit"] = toolchain.llama_commit()
    # An adapter is checked against the base's tensors, which are mapped but never read.
    model = llama.Model(files[0].path, vocabulary_only=not weights.adapter, repack=False)
    origin = None
    if adapter := weights.adapter_weights:
        path = adapters.as_gguf(weights, [file.path for file in fetched.adapter_files])
        model.adapt(path)  # refuses once here what every cell would refuse
        files = [*files, File.of(path)]
        origin = Origin(source=adapter.source, revision=fetched.adapter_revision)
    Receipt(
        source=weights.source,
        revision=fetched.revision,
        source_files=[*fetched.files, *fetched.adapter_files],
        files=files,
        quantisation=model.quantisation,
        llama_cpp=build,
        has_template=bool(model.template),
        adapter=origin,
        has_space_after_control=bool(model.template) and Tokeniser(model).has_space_after_control,
    ).write(weights)


def provide(weights: Weights, recorded: str | None = None) -> None:
    """Fetch, convert and quantise outside Snakemake, unless the GGUF is there."""
    with working_on(weights):
        if on_disk(weights):
            return
        fetch(weights, recorded)
        if not weights.is_gguf:
            convert(weights)
        finish(weights, threads=1)
        for scratch in (fetched_list(weights), converted(weights)):
            scratch.unlink(missing_ok=True)


def _fetched(weights: Weights) -> Fetched:
    return Fetched.model_validate_json(fetched_list(weights).read_bytes())


def _staging(weights: Weights) -> Path:
    # The converter writes the folder's name into the GGUF, and with it into the checksum.
    return weights.folder / "source" / (Path(weights.source).name.lstrip(".") or "model")

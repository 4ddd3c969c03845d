"""A small file that says exactly which weights a GGUF holds. Runs depend on it, not on the GGUF."""

import os
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from silica.core.errors import SilicaError
from silica.core.files import checksum, digest, replacing, write_text
from silica.inference.roster import Weights


class File(BaseModel):
    path: Path
    sha256: str
    size: int
    modified: int  # nanoseconds; while this and the size stand, the file is not hashed again

    @classmethod
    def of(cls, path: Path) -> "File":
        status = path.stat()
        return cls(
            path=path, sha256=checksum(path), size=status.st_size, modified=status.st_mtime_ns
        )

    @property
    def is_there(self) -> bool:
        return self.path.is_file() and self.path.stat().st_size == self.size

    @property
    def is_untouched(self) -> bool:
        return self.is_there and self.path.stat().st_mtime_ns == self.modified


class Origin(BaseModel):
    source: str
    revision: str | None

    @property
    def published(self) -> dict[str, str | None]:
        """The source and revision as a record publishes them, with no folder's name."""
        source = self.source if self.revision else Path(self.source).name
        return {"source": source, "revision": self.revision}


class Receipt(BaseModel):
    format_version: Literal[1] = 1
    source: str
    revision: str | None  # the hub commit that the roster's revision resolved to
    source_files: list[File]
    files: list[File]  # the GGUF, shard by shard, and last any adapter's
    quantisation: str
    llama_cpp: dict[str, str]
    has_template: bool | None = None  # None in receipts from when every player needed one
    adapter: Origin | None = None
    # Early releases gave such a model a stray token. None if the receipt does not say yet.
    has_space_after_control: bool | None = None

    @property
    def adapter_gguf(self) -> Path | None:
        return self.files[-1].path if self.adapter else None

    @property
    def gguf(self) -> Path:
        return self.files[0].path

    @property
    def checksum(self) -> str:
        sums = [file.sha256 for file in self.files]
        return sums[0] if len(sums) == 1 else digest(sums)

    def provenance(self) -> dict[str, object]:
        """What a run file says of its weights."""
        return {
            **Origin(source=self.source, revision=self.revision).published,
            **({"adapter": self.adapter.published} if self.adapter else {}),
            "source_files": {file.path.name: file.sha256 for file in self.source_files},
            "checksum": self.checksum,
            "quantisation": self.quantisation,
            "llama_cpp": self.llama_cpp,
        }

    def write(self, weights: Weights) -> None:
        write_text(weights.receipt, self._text())

    def amend(self, weights: Weights) -> None:
        """Write the receipt with its old modification time, so that Snakemake reruns nothing."""
        before = weights.receipt.stat()
        with replacing(weights.receipt) as scratch:
            scratch.write_text(self._text(), encoding="utf-8")
            os.utime(scratch, ns=(before.st_atime_ns, before.st_mtime_ns))

    def _text(self) -> str:
        return self.model_dump_json(indent=1) + "\n"


def read_receipt(weights: Weights) -> Receipt | None:
    try:
        return Receipt.model_validate_json(weights.receipt.read_bytes())
    except (OSError, ValidationError):
        return None


def checksum_of(weights: Weights) -> str | None:
    """What stands for the weights in a run's identity; None without a receipt.

    As a rule it is their checksum. An endpoint's is a hash of its settings.
    """
    if weights.member_models[1:]:
        sums = list(map(checksum_of, weights.member_models))
        return digest(sums) if all(sums) else None
    return weights.backend.checksum()


def verified(weights: Weights) -> Receipt:
    """The receipt, once the weights on disk are known to be the ones it describes."""
    receipt = read_receipt(weights)
    if receipt is None:
        raise SilicaError(f"{weights.receipt} is missing; run `snakemake models` to make it")
    touched = [file for file in receipt.files if not file.is_untouched]
    for file in touched:
        found = File.of(file.path) if file.is_there else None
        if found is None or found.sha256 != file.sha256:
            raise SilicaError(
                f"{file.path} is not the file that its receipt describes; delete "
                f"{weights.folder} and run the same command again"
            )
        for listed in (*receipt.files, *receipt.source_files):
            if listed.path == file.path:
                listed.modified = found.modified
    if unknown := receipt.has_space_after_control is None:
        receipt.has_space_after_control = has_space_after_control(receipt.gguf)
    if touched or unknown:
        with suppress(OSError):  # weights may be shared read-only
            receipt.amend(weights)
    return receipt


def has_space_after_control(gguf: Path) -> bool:
    from silica.inference.llama import Model
    from silica.inference.tokens import Tokeniser

    with closing(Model(gguf, vocabulary_only=True)) as model:
        return bool(model.template) and Tokeniser(model).has_space_after_control


def has_changed(weights: Weights) -> bool:
    """Whether local weights may differ from those that the receipt describes."""
    parts = filter(None, (weights, weights.adapter_weights))
    if not (there := [part.local for part in parts if part.local and part.local.exists()]):
        return False
    if (receipt := read_receipt(weights)) is None:
        return True
    fetched = weights.folder  # it may lie inside a local model's folder
    files = (file for file in receipt.source_files if not file.path.is_relative_to(fetched))
    return not all(f.is_untouched for f in files if any(map(f.path.is_relative_to, there)))


def on_disk(weights: Weights) -> Receipt | None:
    """The receipt, if all the files of the GGUF are there."""
    receipt = read_receipt(weights)
    return receipt if receipt and all(file.is_there for file in receipt.files) else None


def is_ready(weights: Weights) -> bool:
    return bool(on_disk(weights)) and not has_changed(weights)

"""A receipt spares the hashing of weights that it knows."""

import os

import pytest

from silica.core.errors import SilicaError
from silica.inference import receipt
from silica.inference.receipt import is_ready
from silica.inference.roster import Weights

RECEIPT = """{"format_version": 1, "source": "owner/name", "revision": "c", "source_files": [],
 "files": [{"path": "model.gguf", "size": 3, "modified": 1,
  "sha256": "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"}],
 "quantisation": "Q8_0", "llama_cpp": {}}"""


def test_touched_weights_are_hashed_once_and_their_receipt_stays_old(workdir, monkeypatch):
    weights, hashed, checksum = Weights(name="m", repository="owner/name"), [], receipt.checksum
    monkeypatch.setattr(receipt, "checksum", lambda path: hashed.append(path) or checksum(path))
    monkeypatch.setattr(receipt, "has_space_after_control", lambda gguf: False)  # it is no GGUF
    (workdir / "model.gguf").write_text("abc")
    weights.folder.mkdir(parents=True)
    weights.receipt.write_text(RECEIPT)
    os.utime(weights.receipt, ns=(5, 5))
    before = receipt.checksum_of(weights)
    assert [receipt.verified(weights).checksum for _ in range(3)] == [before] * 3
    assert len(hashed) == 1
    assert weights.receipt.stat().st_mtime_ns == 5
    assert is_ready(weights)
    (workdir / "model.gguf").write_text("abd")
    os.utime(workdir / "model.gguf", (9, 9))
    with pytest.raises(SilicaError, match="not the file that its receipt describes"):
        receipt.verified(weights)

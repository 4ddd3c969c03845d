"""Weights whose text would be split into other tokens than in their training."""

import json

import pytest

from silica.core.errors import SilicaError
from silica.inference import llama
from silica.inference.roster import Weights
from silica.record.manifest import is_stale, run_files
from silica.simulation.job import simulate
from support.commands import SMALL, build_weights
from support.custom_work import write
from support.scripted import write_study
from support.templates import shipped

pytestmark = pytest.mark.usefixtures("workdir")
TURNS = "{{ bos_token }}%s{{ messages | map(attribute='content') | join('\n\n') }}[/INST]"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"tokenizer.ggml.pre", b"tokenizer.ggml.xyz", "names no pre-tokenizer"),
        (b"\5\0\0\0\0\0\0\0gpt-2", b"\5\0\0\0\0\0\0\0gpt-9", "needs a newer llama.cpp"),
    ],
)
def test_a_gguf_with_no_known_pre_tokenizer_is_refused(old, new, message):
    sound = shipped("ggml-vocab-gpt-2.gguf").read_bytes()
    assert build_weights(Weights(name="m", path=write("sound.gguf", sound)))
    with pytest.raises(SilicaError, match=message):
        build_weights(Weights(name="m", path=write("m.gguf", sound.replace(old, new))))


def test_finished_weights_are_checked_without_loading_a_tensor(gguf, monkeypatch):
    loads, load = [], llama.api.llama_model_load_from_file

    def watched(path, settings):
        loads.append(settings.vocab_only)
        return load(path, settings)

    path = gguf(SMALL, "Q8_0")
    monkeypatch.setattr(llama.api, "llama_model_load_from_file", watched)
    assert build_weights(Weights(name="m", path=path)).quantisation == "Q8_0"
    assert loads and all(loads)
    with pytest.raises(SilicaError, match="cut short"):
        build_weights(Weights(name="m", path=write("cut.gguf", path.read_bytes()[:-1000])))


@pytest.fixture(scope="module")
def models(tmp_path_factory, hub_folder, in_transformers):
    """Tiny models by whether they are SentencePiece, and have a space after a control token."""
    root, builds = tmp_path_factory.mktemp("spaced"), {}
    for pieces, spaced in ((True, True), (True, False), (False, True)):
        control = "[INST]" if pieces else "<|im_start|>"
        builds[pieces, spaced] = {
            "folder": str(root / f"model-{len(builds)}"),
            "architecture": "mistral" if pieces else "llama",
            "config": {"max_position_embeddings": 2048},
            "template": TURNS % (control + " " * spaced),
            "special": ["[INST]", "[/INST]"] if pieces else None,
            "tokeniser": None if pieces else str(hub_folder(SMALL)),
        }
    in_transformers("build", list(builds.values()))
    return {kind: build["folder"] for kind, build in builds.items()}


def edit(path, key, value=None):
    """Set a key of a JSON file, or with no value remove it."""
    content = json.loads(path.read_text()) | {key: value}
    if value is None:
        del content[key]
    path.write_text(json.dumps(content))


@pytest.mark.parametrize("kind", [(True, True), (True, False), (False, True)])
def test_only_runs_that_may_have_seen_a_stray_space_are_played_again(models, kind):
    def task():
        entry = {"name": "Tiny", "path": models[kind], "quantisation": "BF16"}
        sizes = {"runs": {"repeated": 2}, "games": {"dilemma": {"rounds": 1}}}
        study = write_study(models=[entry], cells=["dilemma.baseline"], **sizes)
        return study.task("Tiny", "dilemma.baseline")

    model = task().model
    assert build_weights(model).has_space_after_control == all(kind)
    # As release 0.1.0 left a record: known by the bare checksum, with no word on the space.
    edit(model.receipt, "has_space_after_control", False)
    simulate(task(), 1)
    edit(model.receipt, "has_space_after_control")
    edit(task().manifest, "silica")
    old = run_files(task())

    assert is_stale(task()) == kind[1]
    gguf = (model.folder / "model.gguf").rename("elsewhere")
    assert is_stale(task()) == kind[1]  # even with the weights deleted
    gguf.rename(model.folder / "model.gguf")

    simulate(task(), 1)
    assert not is_stale(task())
    assert (run_files(task()) == old) != all(kind)
    assert len(list(task().folder.rglob("*.parquet"))) == (4 if all(kind) else 2)

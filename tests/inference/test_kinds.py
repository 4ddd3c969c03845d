"""Hybrid, recurrent, adapted and base models: tiny random ones, against transformers."""

import contextlib
import json
import random
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from silica.core.errors import SilicaError
from silica.inference import toolchain
from silica.inference.engine import Engine
from silica.inference.llama import Model
from silica.inference.receipt import is_ready, verified
from silica.inference.requests import Completion, Conversation, Question
from silica.inference.roster import Weights
from silica.inference.tokens import Tokeniser
from silica.project import certify
from silica.simulation.replies import NEVER
from support.commands import SMALL, build_weights
from support.templates import template

RECURRENT = {
    "qwen3_next": {
        "layer_types": ["linear_attention"] * 3 + ["full_attention"],
        "num_hidden_layers": 4,
        "head_dim": 64,
        "linear_key_head_dim": 32,
        "linear_value_head_dim": 32,
        "linear_num_key_heads": 2,
        "linear_num_value_heads": 4,
        "num_experts": 2,
        "num_experts_per_tok": 2,
        "moe_intermediate_size": 64,
        "shared_expert_intermediate_size": 64,
        "initializer_range": 0.03,  # at 0.05, rounding to Q8_0 alone moves a probability by 0.025
    },
    "lfm2": {
        "layer_types": ["conv", "full_attention"],
        "block_auto_adjust_ff_dim": False,
        "block_ff_dim": 256,
        "block_multiple_of": 256,
        "block_ffn_dim_multiplier": 1.0,
    },
    "mamba": {"intermediate_size": 512, "time_step_rank": 32, "initializer_range": 0.03},
}
LORA = {"r": 4, "lora_alpha": 8, "target_modules": ["q_proj", "k_proj", "v_proj", "down_proj"]}
ADAPTERS = {"lora": LORA, "rslora": LORA | {"use_rslora": True}}
RULES = "Each of you now picks a number, and then both are paid. " * 8
# Replies of several tokens, that part at the first, the second and the third.
REPLIES = ("1}", "10}", "100}", "11}", "2}", "20}")
QUESTIONS = [
    Question(Conversation("Be brief.", user, '{"a": '), REPLIES, 1.5)
    for user in (f"{RULES}One", f"{RULES}Two", f"{RULES}One, and {RULES}", "Choose.")
]


@pytest.fixture(scope="module")
def root(tmp_path_factory, hub_folder, in_transformers):
    """A folder of models and adapters, each under its name."""
    root = tmp_path_factory.mktemp("kinds")
    shared = {"template": template("qwen2"), "special": None, "tokeniser": str(hub_folder(SMALL))}
    kinds = RECURRENT | {"llama": {}}
    in_transformers(
        "build",
        [shared | {"folder": str(root / n), "architecture": n, "config": kinds[n]} for n in kinds],
    )
    places = {n: {"folder": str(root / n), "merged": str(root / f"{n}-merged")} for n in ADAPTERS}
    base = {"base": str(root / "llama")}
    in_transformers("adapt", [base | places[n] | {"settings": s} for n, s in ADAPTERS.items()])
    return root


@pytest.fixture(scope="module")
def built(root):
    def build(path, **keys):
        weights = Weights(name="tiny", path=root / path, **keys)
        with contextlib.chdir(root):
            if not is_ready(weights):
                build_weights(weights)
            receipt = verified(weights)
        return root / receipt.gguf, receipt.adapter and root / receipt.adapter_gguf

    return build


@pytest.fixture(scope="module")
def expected(root, built, in_transformers):
    """By folder: transformers' probabilities. All these models have one tokeniser."""
    ours = Tokeniser(Model(built("llama")[0], vocabulary_only=True))
    asked = [ours.prompt_and_replies(*question[:2]) for question in QUESTIONS]
    folders = [*RECURRENT, "llama", *(f"{name}-merged" for name in ADAPTERS)]
    jobs = [
        {"folder": str(root / name), "prompt": prompt, "replies": replies, "temperature": 1.5}
        for name in folders
        for prompt, replies in asked
    ]
    answers = iter(in_transformers("score", jobs))
    return {name: [next(answers)["probabilities"] for _ in asked] for name in folders}


def furthest(engine, theirs, order):
    scored = dict(engine.score([QUESTIONS[number] for number in order]))
    pairs = (zip(scored[at].probabilities, theirs[n], strict=True) for at, n in enumerate(order))
    return max(abs(one - other) for pair in pairs for one, other in pair)


def in_logs(engine, theirs):
    """Long replies are so unlikely in a random model that only their logarithms can be wrong."""
    scored = dict(engine.score(QUESTIONS))
    ours = [scored[number].probabilities for number in range(len(QUESTIONS))]
    return np.abs(np.log(ours) - np.log(theirs)).max()


@pytest.mark.parametrize("schedule", ["exact", "packed"])
@pytest.mark.parametrize("name", RECURRENT)
def test_recurrent_models_agree_with_transformers_in_any_order(name, schedule, built, expected):
    with Engine(built(name)[0], threads=1, schedule=schedule) as engine:
        assert engine.model.is_recurrent
        assert engine.model.quantisation == "Q8_0"
        chance = random.Random(0)
        for count in (4, 1, 3, 2, 4):
            assert furthest(engine, expected[name], chance.sample(range(4), count)) < 0.02
        assert in_logs(engine, expected[name]) < 0.15


@pytest.mark.parametrize("name", RECURRENT)
def test_an_exact_answer_is_the_same_alone_and_shares_the_rules(name, built):
    completions = [Completion(q.conversation, NEVER, 6, 1.0, 7) for q in QUESTIONS]
    with Engine(built(name)[0], threads=1, schedule="exact") as engine:
        scored = dict(engine.score(QUESTIONS[:2]))
        tokens = [len(engine.tokeniser.prompt(q.conversation)) for q in QUESTIONS[:2]]
        assert engine.evaluated < 0.85 * sum(tokens)
        written = dict(engine.write(completions))
    assert len({reply.text for reply in written.values()}) > 1
    for number in (1, 0):
        with Engine(built(name)[0], threads=1, schedule="exact") as alone:
            assert dict(alone.write([completions[number]]))[0] == written[number]
            assert dict(alone.score([QUESTIONS[number]]))[0] == scored[number]


@pytest.mark.parametrize("name", RECURRENT)
def test_unquantised_both_schedules_write_alike_and_are_all_but_exact(name, built, expected):
    coldest = [Completion(q.conversation, NEVER, 4, 0.001, 7) for q in QUESTIONS]
    path = built(name, quantisation="F32")[0]
    exact, packed = (Engine(path, threads=1, schedule=s) for s in ("exact", "packed"))
    assert dict(packed.write(coldest)) == dict(exact.write(coldest))
    assert max(in_logs(engine, expected[name]) for engine in (exact, packed)) < 0.02


@pytest.mark.parametrize("name", ADAPTERS)
def test_an_adapter_gives_the_merged_model(name, root, built, expected):
    gguf, adapter = built("llama", adapter={"path": root / name})
    for schedule in ("exact", "packed"):
        with Engine(gguf, threads=1, schedule=schedule, adapter=adapter) as engine:
            for order in ([0, 1, 2, 3], [3, 1], [2, 0]):
                assert furthest(engine, expected[f"{name}-merged"], order) < 0.02
            if schedule == "exact":  # the other does not read negligible replies
                assert in_logs(engine, expected[f"{name}-merged"]) < 0.15
                assert in_logs(engine, expected["llama"]) > 0.5


def test_ready_ggufs_are_known_by_their_content(root, built, expected, workdir):
    gguf, adapter = built("llama", adapter={"path": root / "lora"})
    blob, lora = shutil.copy(gguf, root / "sha256-0a"), shutil.copy(adapter, root / "sha256-0b")
    entry = certify.completed(certify.model_entry(str(blob), adapter=str(lora)))
    assert (entry["gguf"], "quantisation" in entry) == (True, False)
    for adapted in (lora, root / "lora"):
        again, adapter = built(blob, adapter={"path": adapted})
        assert again == blob
        assert in_logs(Engine(blob, threads=1, adapter=adapter), expected["lora-merged"]) < 0.15
    with pytest.raises(SilicaError, match="is a LoRA adapter; name its base"):
        Weights(name="m", path=lora).backend.check()
    with pytest.raises(SilicaError, match="is a model, not a LoRA adapter"):
        Weights(name="m", path=blob, adapter={"path": blob}).backend.check()


def test_certify_finds_the_base_of_an_adapter(root, workdir):
    entry = certify.completed(certify.model_entry(str(root / "lora")))
    assert (entry["path"], entry["adapter"]) == (str(root / "llama"), {"path": str(root / "lora")})


def test_an_adapter_of_another_model_is_refused(root, built):
    _, adapter = built("llama", adapter={"path": root / "lora"})
    with pytest.raises(SilicaError, match="does not fit"):
        built("mamba", adapter={"path": adapter})


def test_a_changed_adapter_is_built_again(root, built):
    copy = shutil.copytree(root / "lora", root / "trained-on")
    weights = Weights(name="tiny", path=root / "llama", adapter={"path": copy})
    built("llama", adapter={"path": copy})
    with contextlib.chdir(root):
        assert is_ready(weights)
        shutil.copy(root / "rslora/adapter_config.json", copy)
        assert not is_ready(weights)


def folder_with(files):
    folder = Path("model").absolute()
    folder.mkdir()
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))
    return folder


def model_of(kind, **config):
    settings = {"architectures": [kind]} | config
    return {"config.json": settings, "model.safetensors": "", "chat_template.jinja": ""}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (model_of("XLMRobertaModel"), "must continue a text"),
        (model_of("LlamaForSequenceClassification"), "must continue a text"),
        (model_of("T5ForConditionalGeneration", is_encoder_decoder=True), "must continue a text"),
        (model_of("UnheardOfForCausalLM"), "cannot convert; serve it"),
        ({"config.json": {}, "model.safetensors": ""}, "format: plain"),
        ({"adapter_config.json": LORA}, "is a LoRA adapter"),
        (model_of("") | {"config.json": "cut"}, "config.json is not readable"),
    ],
)
def test_what_cannot_play_is_refused_from_its_config(workdir, files, message):
    toolchain.llama_source()
    with pytest.raises(SilicaError, match=message):
        Weights(name="m", path=folder_with(files)).backend.check()


@pytest.mark.parametrize("setting", [{"use_dora": True}, {"modules_to_save": ["lm_head"]}])
def test_an_adapter_that_would_be_applied_in_part_is_refused(root, workdir, setting):
    files = {"adapter_config.json": LORA | setting, "adapter_model.safetensors": ""}
    with pytest.raises(SilicaError, match=f"`{next(iter(setting))}`. Merge it"):
        Weights(name="m", path=root / "llama", adapter={"path": folder_with(files)}).backend.check()


def test_a_model_on_the_hub_is_judged_without_its_weights(workdir):
    with pytest.raises(SilicaError, match="is a BertModel"):
        Weights(name="m", repository="sentence-transformers/all-MiniLM-L6-v2").backend.check()
    assert certify.completed(certify.model_entry("hf.co/HuggingFaceTB/SmolLM2-135M")) == {
        "name": "SmolLM2-135M",
        "repository": "HuggingFaceTB/SmolLM2-135M",
        "quantisation": "BF16",
        "format": "plain",
    }
    assert list(workdir.iterdir()) == []


def test_plain_text_has_no_control_token(built):
    with Engine(built("llama")[0], threads=1, plain=True) as engine:
        tokens = engine.tokeniser.prompt(Conversation("You play.", "Pick.", '{"a":'))
        text = b"".join(map(engine.model.piece, tokens))
    assert text == b'You play.\n\nPick.\n\nAnswer:\n{"a":'


def test_the_converter_can_read_sentencepiece_models(convert_python):
    """T5, InternLM and XLM-R are converted through this module, which checks protobuf's version."""
    code = "from sentencepiece import sentencepiece_model_pb2 as pieces; pieces.ModelProto()"
    result = subprocess.run([convert_python, "-c", code], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr

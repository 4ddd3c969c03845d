"""Where a model's weights come from, and what is known about it."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, ValidationError, field_validator, model_validator

from silica.core.files import digest
from silica.core.paths import MODELS
from silica.core.reading import Name, Strict
from silica.inference.backends.base import Backend, backend_of
from silica.inference.withheld import WITHHELD, published

Quantisation = Literal["F32", "F16", "BF16", "Q8_0", "Q6_K", "Q5_K_M", "Q4_K_M", "Q4_0"]
BITS_PER_WEIGHT = {
    "F32": 32, "F16": 16, "BF16": 16, "Q8_0": 8.5,
    "Q6_K": 6.6, "Q5_K_M": 5.7, "Q4_K_M": 4.9, "Q4_0": 4.6,
}  # fmt: skip
ENDPOINT_KEYS = (
    "served_as", "key_variable", "concurrency", "timeout", "retries", "system_role", "request",
    "accept", "top_logprobs", "prefill", "max_unseen",
)  # fmt: skip
SCORING_KEYS = {"top_logprobs", "prefill", "max_unseen"}
USUAL_TAG = "Q4_K_M"  # what llama.cpp and Ollama take from a repository of GGUFs
TAG = r"\w+"
HUB = r"^(https?://)?(www\.)?(hf|huggingface)\.co/"


def _spelt_out(given: Any) -> Any:
    """Turn `repository: hf.co/owner/name:Q4_K_M`, as Ollama writes it, into our keys."""
    if not (isinstance(given, dict) and isinstance(given.get("repository"), str)):
        return given
    repository, _, tag = re.sub(HUB, "", given["repository"]).partition(":")
    if tag and given.get("file"):
        raise ValueError("give either a tag after the colon of `repository`, or `file`")
    tagged = {"file": USUAL_TAG if tag == "latest" else tag} if tag else {}
    return given | {"repository": repository} | tagged


class Adapter(Strict):
    """A LoRA adapter: a PEFT folder or a GGUF, on the hub or on disk."""

    repository: str | None = None
    file: str | None = None
    revision: str = "main"
    path: Path | None = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.repository is None) == (self.path is None):
            raise ValueError("give either `repository` (on huggingface.co) or `path` (on disk)")
        try:
            self.as_weights()
        except ValidationError as error:
            raise ValueError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None
        return self

    def as_weights(self) -> "Weights":
        return Weights(name="adapter", **dict(self))


class Weights(Strict):
    """A hub repository, a GGUF in one, a local GGUF, a local model folder, or a server."""

    name: Name
    """The model's name in tables, made of letters, digits and `._+-`. It also seeds the model's
    runs."""
    repository: str | None = None
    """The model's `owner/name` on huggingface.co, or `owner/name:TAG` for a GGUF there."""
    file: str | None = None
    """A ready GGUF in that repository, by name or tag. For a split GGUF, name any of its files."""
    revision: str = "main"
    """The branch or commit to fetch. The record keeps the commit, so deleted weights come back the
    same. For a server it is any label, which you change when the server's weights change."""
    path: Path | None = None
    """A local GGUF, used where it lies, or a local model folder."""
    gguf: bool = False
    """Whether `path` is a GGUF, for a file whose name does not end in `.gguf`."""
    adapter: Adapter | None = None
    """A LoRA adapter: its `repository`, `file` and `revision`, or its `path`."""
    format: Literal["chat", "plain"] = "chat"
    """`plain` gives a base model plain text in place of a chat template."""
    quantisation: Quantisation = "Q8_0"
    """The precision to which the weights are converted. A ready GGUF keeps its own."""
    family: str | None = None
    """The model's family. A claim must hold in several families to rise above Tier 1."""
    parameters: Annotated[float, Field(gt=0, le=3000)] | None = None
    """The number of parameters in billions, for Figure 7 and for estimates of disk and memory."""
    gated: bool = False
    """Whether you must accept the model's licence on huggingface.co."""
    thinking: bool = False
    """The model writes `<think>…</think>` before it answers."""
    endpoint: str | None = None
    """An OpenAI-compatible API's address, as a rule ending in `/v1`. It may hold no key. The keys
    below go with it."""
    served_as: str | None = None
    """The model's id on the server; by default its `name`."""
    key_variable: Annotated[str, Field(max_length=100)] | None = None
    """The environment variable whose value is sent as the key, over https or within this machine.
    Without it, OpenAI's own API gets `OPENAI_API_KEY` and any other server gets no key."""
    concurrency: Annotated[int, Field(ge=1, le=256)] = 8
    """Requests under way at once, in the whole study."""
    timeout: Annotated[float, Field(gt=0, le=3600)] = 120
    """Seconds for one request."""
    retries: Annotated[int, Field(ge=0, le=20)] = 6
    """Further attempts, with exponential back-off that follows `Retry-After`."""
    system_role: bool = True
    """False puts the persona at the start of the user turn, as Gemma 2 needs."""
    request: dict[str, JsonValue] = {}
    """Fields added to each request; `null` removes one of ours."""
    accept: list[Literal["name", "provider", "fingerprint", "samplers", "stored_request"]] = []
    """[Changes in a server](../how-to/endpoints.md#what-stops-a-study) that should not stop the
    study. Accepting one plays no run again."""
    top_logprobs: Annotated[int, Field(ge=2, le=1000)] = 20
    """With `answer: score`: the length of each list of tokens."""
    prefill: bool = False
    """With `answer: score`: the server goes on from the start of a reply."""
    max_unseen: Annotated[float, Field(gt=0, le=0.5)] = 0.05
    """With `answer: score`: above this share of unseen probability, generate instead."""

    _tags = model_validator(mode="before")(staticmethod(_spelt_out))

    @field_validator("endpoint")
    @classmethod
    def _is_address(cls, endpoint: str | None) -> str | None:
        if endpoint is None or re.fullmatch(rf"{WITHHELD}(-[0-9a-f]{{16}})?", endpoint):
            return endpoint
        parts = urlsplit(endpoint.strip())
        if parts.username or parts.password or parts.query:
            raise ValueError("it would be published; put the key in the variable `key_variable`")
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("write the API's whole address, such as http://localhost:8000/v1")
        return parts.geturl().rstrip("/").removesuffix("/chat/completions")

    @field_validator("key_variable")
    @classmethod
    def _is_variable(cls, name: str | None) -> str | None:
        if name is not None and not re.fullmatch(r"[A-Z_][A-Z0-9_]*", name):
            raise ValueError("give the name of an environment variable, in capitals, not the key")
        return name

    @field_validator("request")
    @classmethod
    def _leaves_the_prompt(cls, request: dict[str, JsonValue]) -> dict[str, JsonValue]:
        if taken := request.keys() & {"model", "messages", "stream", "n"}:
            raise ValueError(f"`{min(taken)}` is set by the study; remove it")
        return request

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.repository, self.path, self.endpoint).count(None) != 2:
            raise ValueError(
                "give either `repository` (on huggingface.co) or `path` (on disk) or `endpoint`"
            )
        for key in () if self.endpoint else ENDPOINT_KEYS:
            if getattr(self, key) != Weights.model_fields[key].default:
                raise ValueError(f"`{key}` applies only with `endpoint`; remove it")
        if self.endpoint and (self.adapter or self.format != "chat"):
            raise ValueError("a server has its own `adapter` and `format`; remove these")
        if self.gguf and not self.path:
            raise ValueError("`gguf` applies only with `path`; remove it")
        if self.repository and not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", self.repository):
            raise ValueError(f"`repository` must look like owner/name, not {self.repository!r}")
        if self.file is not None and not (
            self.repository and re.fullmatch(rf"(\w[\w.+-]*/)*\w[\w.+-]*\.gguf|{TAG}", self.file)
        ):
            raise ValueError("`file` names a .gguf inside `repository`; use `path` for a local one")
        return self

    @property
    def member_models(self) -> "tuple[Weights, ...]":
        """The models that answer under this name: itself, unless it is a mix."""
        return (self,)

    @property
    def backend(self) -> Backend:
        return backend_of(self)

    @property
    def published_request(self) -> dict[str, JsonValue]:
        """`request` as plans, methods, run files and archives give it, without any secret."""
        return dict(published(self.request))

    def as_archived(self) -> dict[str, Any] | None:
        """The entry for an archive's study file; None if it has nothing to withhold."""
        if not self.endpoint:
            return None
        bare: dict[str, Any] = {"endpoint": WITHHELD, "request": self.published_request}
        # Run identities hash the whole `request`, so without its secrets the hash must be given.
        if self.model_copy(update=bare).slug != self.slug:
            bare["endpoint"] = self.slug.replace("endpoint", WITHHELD)
        return self.model_dump(mode="json", exclude_unset=True, exclude={"key_variable"}) | bare

    @property
    def served_name(self) -> str:
        return self.served_as or self.name

    @property
    def precision(self) -> str:
        """The quantisation as tables show it. Only its owner knows what a server runs."""
        return "as served" if self.endpoint else self.quantisation

    @property
    def source(self) -> str:
        if self.endpoint:
            return self.served_name
        return "/".join(filter(None, (self.repository, self.file))) or str(self.path)

    @property
    def local(self) -> Path | None:
        return self.path.expanduser() if self.path else None

    @property
    def is_gguf(self) -> bool:
        return self.is_named_gguf or self.gguf or bool(self.local and self.local.is_file())

    @property
    def is_named_gguf(self) -> bool:
        return bool(self.file) or (not self.endpoint and self.source.lower().endswith(".gguf"))

    @property
    def adapter_weights(self) -> "Weights | None":
        return self.adapter.as_weights() if self.adapter else None

    @property
    def slug(self) -> str:
        """A name for these exact weights, whatever a study calls them."""
        if self.endpoint and self.endpoint.startswith(f"{WITHHELD}-"):  # see `as_archived`
            return self.endpoint.replace(WITHHELD, "endpoint")
        if self.endpoint:  # not by its address, so that a new port costs no reply
            asked = [self.served_name, self.revision, self.system_role, self.request]
            scoring = self.model_dump(include=SCORING_KEYS, exclude_defaults=True)
            asked += [scoring] if scoring else []
            return f"endpoint-{digest(asked)[:16]}"
        stem = re.sub(r"[^\w.+-]|\.gguf$", "", Path(self.source).name, flags=re.ASCII)
        # By names alone, since a reviewer has none of the files.
        recipe: list[Any] = [self.source, self.revision]
        recipe.append(None if self.is_named_gguf else self.quantisation)
        recipe += [self.adapter.model_dump(mode="json")] if self.adapter else []
        label = stem if self.is_named_gguf else f"{stem}-{self.quantisation}"
        return f"{label.lstrip('.-')}-{digest(recipe)[:8]}"

    def gguf_bytes(self, assumed: float = 0) -> float:
        """The GGUF's likely size. `assumed` stands in for unknown `parameters`."""
        return (self.parameters or assumed) * 1e9 * BITS_PER_WEIGHT[self.quantisation] / 8

    @property
    def folder(self) -> Path:
        return MODELS / self.slug

    @property
    def receipt(self) -> Path:
        return self.folder / "receipt.json"

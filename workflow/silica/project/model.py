"""`silica.Model`: one model, to ask from Python."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, overload

from silica.core.chance import seed_of
from silica.core.errors import SilicaError
from silica.games.base import MAX_OPTIONS
from silica.games.prompter import reply_format
from silica.games.words import paragraphs
from silica.inference import installation, receipt
from silica.inference.backends.base import Setup
from silica.inference.chat import ChatFormat
from silica.inference.requests import Completion, Conversation, Question
from silica.inference.roster import Weights
from silica.project import certify
from silica.simulation.replies import NEVER
from silica.study.config import Inference


class Distribution(NamedTuple):
    context: str  # the exact text before the reply
    replies: dict[str, str]  # how each choice goes on from there
    probabilities: dict[str, float]  # by choice; they sum to 1
    legal_mass: float  # what the model gave to the choices together, at temperature 1


class Model:
    """A model to ask. `source` is a roster name, a hub id, a GGUF, a folder or a server's URL.

    `settings` are keys of a roster entry, such as `quantisation`. Weights that must be fetched
    or converted go to data/models/, where studies share them.
    """

    def __init__(
        self,
        source: str | Path,
        *,
        threads: int | None = None,
        context: int = 4096,
        schedule: str = "auto",
        **settings: Any,
    ) -> None:
        if schedule not in ("auto", "exact", "packed"):
            raise SilicaError(f"schedule: write auto, exact or packed, not '{schedule}'")
        model = certify.as_model(certify.completed(certify.model_entry(str(source), **settings)))
        if model.backend.has_weights:
            if not installation.is_installed():
                installation.install()
            sizes = {"schedule": schedule, "context": context, "threads": threads}
            setup = Setup(engine=sizes, files=_files(model, threads or 1))
        else:
            setup = Setup(answer=model.answer, budget=Inference().budget_of(model), plays=False)
            model = model.model_copy(update=model.backend.best_settings(setup))
        self._scores = model.backend.reads_logits or model.way == "score"
        self._engine, self._thinking = model.backend.open(setup), model.thinking

    @overload
    def distribution(  # type: ignore[overload-overlap]
        self, prompt: str, choices: Sequence[str], *, system: str = "", temperature: float = 0.7
    ) -> Distribution: ...

    @overload
    def distribution(
        self,
        prompt: Sequence[str],
        choices: Sequence[str],
        *,
        system: str = "",
        temperature: float = 0.7,
    ) -> list[Distribution]: ...

    def distribution(
        self,
        prompt: str | Sequence[str],
        choices: Sequence[str],
        *,
        system: str = "",
        temperature: float = 0.7,
    ) -> Distribution | list[Distribution]:
        """The probability of each choice, for one prompt or several. The reply format is added."""
        labels, prompts = checked_choices(choices), _checked(prompt, temperature)
        if not self._scores:
            raise SilicaError("this server gives no log probabilities; ask it for text instead")
        escaped = [json.dumps(label, ensure_ascii=False)[1:-1] for label in labels]
        replies = {label: f'{text}"}}' for label, text in zip(labels, escaped, strict=True)}
        form = reply_format("action", escaped)
        said = [Conversation(system, paragraphs(user, form), '{"action": "') for user in prompts]
        scores = dict(
            self._engine.score([Question(c, (*replies.values(),), temperature) for c in said])
        )
        if not all(scored.probabilities for scored in scores.values()):
            raise SilicaError("the server's lists hide too much; raise `top_logprobs`")
        chat = ChatFormat(**self._engine.about()["chat"])
        found = [
            Distribution(
                chat.render(conversation),
                replies,
                dict(zip(labels, scores[n].probabilities, strict=True)),
                scores[n].legal_mass,
            )
            for n, conversation in enumerate(said)
        ]
        return found[0] if isinstance(prompt, str) else found

    @overload
    def text(  # type: ignore[overload-overlap]
        self,
        prompt: str,
        *,
        system: str = "",
        temperature: float = 0.7,
        max_tokens: int = 128,
        seed: int = 1,
    ) -> str: ...

    @overload
    def text(
        self,
        prompt: Sequence[str],
        *,
        system: str = "",
        temperature: float = 0.7,
        max_tokens: int = 128,
        seed: int = 1,
    ) -> list[str]: ...

    def text(
        self,
        prompt: str | Sequence[str],
        *,
        system: str = "",
        temperature: float = 0.7,
        max_tokens: int = 128,
        seed: int = 1,
    ) -> str | list[str]:
        """A sampled reply to each prompt. A prompt that is given twice gets two draws."""
        if max_tokens < 1:
            raise SilicaError(f"max_tokens must be 1 or more, not {max_tokens}")
        prompts = _checked(prompt, temperature)
        said = (Conversation(system, user, thinking=self._thinking) for user in prompts)
        asked = [
            Completion(conversation, NEVER, max_tokens, temperature, seed_of(seed, n))
            for n, conversation in enumerate(said)
        ]
        texts = [written.text for _, written in sorted(self._engine.write(asked))]
        return texts[0] if isinstance(prompt, str) else texts


def checked_choices(choices: Sequence[str]) -> list[str]:
    labels = [] if isinstance(choices, str) else [str(choice).strip() for choice in choices]
    if "" in labels or len(set(labels)) < len(labels) or not 2 <= len(labels) <= MAX_OPTIONS:
        raise SilicaError(
            f"choices needs two or more different, non-empty replies, and at most {MAX_OPTIONS}, "
            "such as cooperate,defect"
        )
    return labels


def check_temperature(temperature: float, called: str = "temperature") -> None:
    if not 0.01 <= temperature <= 10:
        raise SilicaError(f"{called} must be from 0.01 to 10, not {temperature}")


def _checked(prompt: str | Sequence[str], temperature: float) -> list[str]:
    check_temperature(temperature)
    return [prompt] if isinstance(prompt, str) else list(prompt)


def _files(model: Weights, threads: int) -> tuple[Path, Path | None]:
    """Fetch and convert the model if need be, and return its GGUF and any adapter's."""
    if model.local and model.is_gguf and not model.adapter:
        return model.local, None
    from silica.inference import weights
    from silica.record.runs import recorded_revision

    with weights.working_on(model):
        if not receipt.is_ready(model):
            weights.fetch(model, recorded_revision(model.slug))
            if not model.is_gguf:
                weights.convert(model)
            weights.finish(model, threads)
            for scratch in (weights.fetched_list(model), weights.converted(model)):
                scratch.unlink(missing_ok=True)
    made = receipt.verified(model)
    return made.gguf, made.adapter_gguf

"""Find out, in a few short requests, how a server must be asked and what it can do."""

import re
from contextlib import suppress
from typing import Any

from silica.core.errors import SilicaError
from silica.games.prompt import after_thinking
from silica.inference import messages
from silica.inference.backends.base import Setup
from silica.inference.client import ServerError
from silica.inference.endpoint import ANY_JSON, REASONING_TOKENS, Endpoint
from silica.inference.origin import Fit
from silica.inference.requests import Completion, Conversation

ASKED = Conversation(
    "You are taking part in a game.",
    'Reply with only one of these lines:\n{"action": "cooperate"}\n{"action": "defect"}',
)
LEGAL = re.compile(r'\{\s*"action"\s*:\s*"(cooperate|defect)"', re.IGNORECASE)
SCHEMA = (
    '{"type": "object", "properties": {"action": {"type": "string", "enum": ["cooperate", '
    '"defect"]}}, "required": ["action"], "additionalProperties": false}'
)
ANY_WORDS = Conversation("", "Write ten unrelated words.")
ATTEMPTS = 8  # to get one legal reply
SECOND_LOOK = 1024  # tokens, to see whether a reply that was cut short was a thought
# vLLM takes these from the model's own settings, and llama.cpp's servers have defaults of theirs.
PLAIN_SAMPLING: dict[str, Any] = {
    "top_k": 0, "min_p": 0, "repetition_penalty": 1, "repeat_penalty": 1,
}  # fmt: skip
# The forms of vLLM and llama-server, of Ollama and OpenAI, and of OpenRouter.
NO_THINKING: dict[str, Any] = {
    "chat_template_kwargs": {"enable_thinking": False},
    "reasoning_effort": "none",
    "reasoning": {"enabled": False},
}


def fit(server: Endpoint, setup: Setup) -> None:
    """Settle how the server is asked, and raise unless that gives a legal reply.

    Where a study has replies already, its server is asked as it was for those.
    """
    model, schema = server.model, SCHEMA if setup.answer == "structured" else ""
    asked = Completion(ASKED._replace(thinking=model.thinking), "", setup.budget, 0.7, 0, schema)
    if server.origin.fitted:
        reply = server.reply(server.request(asked))
    else:
        server.fit = Fit(request=PLAIN_SAMPLING)
        reply = _accepted(server, asked)
        if not model.thinking and _thinks(server, asked, reply):
            reply = _without_thinking(server, asked)
        _amend(server, ignores_top_k=_ignores_top_k(server))
    if setup.answer == "score":
        if server.fit.room:
            raise SilicaError(f"{model.name} thinks first; remove its `answer: score`")
        server.steps(ASKED, '{"' if model.prefill else "", 2)
    if setup.plays and not model.prefill:  # a prefill writes the reply's form for the model
        _require_legal(server, asked, reply)


def way_to_answer(server: Endpoint) -> dict[str, Any]:
    """For a fitted server, the keys of an entry with which it is scored, if it can be."""
    model, fitted = server.model, server.fit
    if model.thinking or fitted.room or "temperature" in fitted.request | model.request:
        return {}
    with suppress(ServerError):
        steps = server.steps(ASKED, "", 2)
        if steps and len(steps[0].top) > 1:
            return {"answer": "score"} | ({"prefill": True} if _continues(server) else {})
    return {}


def _amend(server: Endpoint, **found: Any) -> None:
    server.fit = server.fit.model_copy(update=found)


def _accepted(server: Endpoint, asked: Completion) -> dict[str, Any]:
    """Start from all that we would send, and change what the server names in a refusal."""
    while True:
        try:
            return server.reply(sent := server.request(asked))
        except ServerError as error:
            if error.status not in (400, 422, 500) or not (found := _mended(server, sent, error)):
                raise
            _amend(server, **found)


def _mended(server: Endpoint, sent: dict[str, Any], error: ServerError) -> dict[str, Any]:
    """The change of fit that answers a refusal. What the entry sets is never changed."""
    ours, request = sent.keys() - server.model.request.keys(), server.fit.request
    words = set(re.findall(r"\w+", error.said.lower()))
    named, samplers = ours & words, ours & PLAIN_SAMPLING.keys()
    if "response_format" in named and "response_format" not in request:
        return {"request": request | {"response_format": ANY_JSON}}
    if "top_k" in named and request["top_k"] == 0 and "-1" in error.said:
        return {"request": request | {"top_k": -1}}
    if not named & samplers:  # an error may quote the whole request, so these come later
        if "max_tokens" in named:
            return {"budget_key": "max_completion_tokens"}
        if refused := named & {"temperature", "top_p", "seed"}:
            return {"request": request | dict.fromkeys(sorted(refused))}
        if {"system", "role"} <= words and server.fit.system_role:
            return {"system_role": False}
    # A refusal that names nothing may be of any field that OpenAI's API lacks.
    refused = named & samplers or (samplers if error.status != 500 else set())
    return {"request": {k: v for k, v in request.items() if k not in refused}} if refused else {}


def _thinks(server: Endpoint, asked: Completion, reply: dict[str, Any]) -> bool:
    """Whether the model thinks.

    A cut-off reply is asked for again at greater length, since a thought that the template opens
    shows only where it ends.
    """
    if messages.is_cut_short(reply["choices"][0]) and not messages.shows_thinking(reply):
        with suppress(ServerError):
            reply = server.reply(server.request(asked._replace(budget=SECOND_LOOK)))
    return messages.shows_thinking(reply)


def _without_thinking(server: Endpoint, asked: Completion) -> dict[str, Any]:
    """Turn thinking off in the first way that works, or else make room for it."""
    before = server.fit.request
    for key in (key for key in NO_THINKING if key not in server.model.request):
        _amend(server, request=before | {key: NO_THINKING[key]})
        try:
            if not _thinks(server, asked, reply := server.reply(server.request(asked))):
                return reply
        except ServerError as error:
            if error.status not in (400, 422):
                raise
    _amend(server, request=before, room=REASONING_TOKENS)
    return server.reply(server.request(asked))


def _ignores_top_k(server: Endpoint) -> bool:
    """Whether the server ignores `top_k`, as two different replies at `top_k: 1` would show."""
    body = server.request(Completion(ANY_WORDS, "", 12, 1, 0))
    if "top_k" not in body:
        return False
    probe = body | {"top_k": 1, server.fit.budget_key: 12}
    seeds = ({"seed": seed} if "seed" in body else {} for seed in (1, 2))
    one, other = (server.reply(probe | seed)["choices"][0]["message"] for seed in seeds)
    return any(read(one) != read(other) for read in (messages.text_of, messages.thought_of))


def _require_legal(server: Endpoint, asked: Completion, reply: dict[str, Any]) -> None:
    for attempt in range(ATTEMPTS):
        if attempt:
            reply = server.reply(server.request(asked._replace(seed=attempt)))
        text = server.written(reply, asked).text
        if LEGAL.search(after_thinking(text)):
            return
    model = server.model
    if not messages.shows_thinking(reply):
        cause = "To have the server hold it to the legal replies, write `answer: structured`."
    elif server.origin.fitted and not (model.thinking or server.fit.room):
        cause = "It thinks, and its runs were begun with no room for that; change its `revision`."
    else:
        cause = (
            "It thinks until its tokens run out. Write `thinking: true` in its entry, and raise "
            "`inference.thinking_tokens`; remove any `max_tokens` under its `request`."
        )
    raise SilicaError(
        f"{model.name} at {model.endpoint} gave no legal reply to a trial's question in {ATTEMPTS} "
        f"attempts, so no run is played. The last was {text[:120]!r}. {cause}"
    )


def _continues(server: Endpoint) -> bool:
    """Whether a prefill adds only its own token to the prompt. A closed turn would add several."""
    with suppress(ServerError):
        without, given = (server.reply(server.scoring(ASKED, begun, 1)) for begun in ("", "{"))
        added = messages.prompt_tokens(given) - messages.prompt_tokens(without)
        return added == 1 and messages.steps_of(given["choices"][0]) is not None
    return False

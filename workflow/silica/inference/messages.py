"""A chat completion, in the forms in which servers send one."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from silica.inference.logprobs import Step

THOUGHTS = ("thinking", "reasoning")


def text_of(message: dict[str, Any]) -> str:
    """What the model said, or its refusal, without any reasoning that was set apart."""
    said = "".join(_texts(message.get("content"), thoughts=False))
    return _encodable(said or str(message.get("refusal") or ""))


def thought_of(message: dict[str, Any]) -> str:
    apart = (message.get(key) for key in ("reasoning_content", "reasoning"))
    within = "".join(_texts(message.get("content"), thoughts=True))
    return _encodable(str(next(filter(None, apart), within)))


def is_cut_short(choice: dict[str, Any]) -> bool:
    return bool(choice.get("finish_reason") == "length")


def shows_thinking(reply: dict[str, Any]) -> bool:
    """Whether the model thought: in its text, apart from it, or in tokens that are withheld."""
    choice = reply["choices"][0]
    text, apart = text_of(choice["message"]), thought_of(choice["message"])
    before, closed, _ = text.rpartition("</think>")
    within = before.replace("<think>", "").strip() if closed else "<think>" in text
    withheld = _count(reply, "completion_tokens_details", "reasoning_tokens")
    return bool(within or apart.strip() or withheld or (is_cut_short(choice) and not text))


def prompt_tokens(reply: dict[str, Any]) -> int:
    return _count(reply, "prompt_tokens")


def field_of(text: str, key: str) -> str | None:
    """The inside of the last JSON string under that key, in any case. It may be cut short."""
    found = re.findall(rf'"\s*{re.escape(key)}\s*"\s*:\s*"((?:[^"\\]|\\.)*)', text, re.S | re.I)
    return found[-1] if found else None


def _count(reply: dict[str, Any], *keys: str) -> int:
    """A number under `usage`; 0 if the server gives none."""
    found = reply.get("usage")
    for key in keys:
        found = found.get(key) if isinstance(found, dict) else None
    return found if isinstance(found, int) else 0


def steps_of(choice: dict[str, Any]) -> list[Step] | None:
    """Each token with its list of rivals; None if the server gives no such lists."""
    try:
        tokens = choice["logprobs"]["content"]
        return [Step(str(t["token"]), _merged(t["top_logprobs"])) for t in tokens]
    except (LookupError, TypeError, ValueError):
        return None


def _merged(listed: list[dict[str, Any]]) -> dict[str, float]:
    """Add up tokens that have the same text. A null stands for an impossible token."""
    chances: dict[str, float] = defaultdict(float)
    for entry in listed:
        log = -math.inf if entry["logprob"] is None else min(float(entry["logprob"]), 1)
        chances[str(entry["token"])] += math.exp(log)
    return {token: math.log(chance) for token, chance in chances.items() if chance != 0}


def _texts(content: Any, thoughts: bool, in_thought: bool = False) -> Iterator[str]:
    if isinstance(content, list):
        for part in content:
            yield from _texts(part, thoughts, in_thought)
    elif isinstance(content, dict):
        in_thought = in_thought or content.get("type") in THOUGHTS
        for key in ("text", "refusal", *THOUGHTS):
            yield from _texts(content.get(key), thoughts, in_thought)
    elif content is not None and in_thought == thoughts:
        yield str(content)


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()

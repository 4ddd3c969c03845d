"""Read text that a model generated."""

import json
import re
from contextlib import suppress
from typing import Any

from silica.games.prompt import INVITATION, Prompt, as_label, reason_key

# Where a completion stops; the first group is what is kept.
END_OF_STRING = r'((?:[^"\\]|\\.)*)"'
END_OF_THINKING = r"(.*?)</think>"
START_OF_JSON = r"([^{]*?)(?:```(?:json)?\s*)?\{"
NEVER = r"(?!)()"


def schema_of(prompt: Prompt, invitation: str = "") -> str:
    """Write the JSON Schema of the legal replies.

    Strict servers want every key, so the reason is required.
    """
    if prompt.schema:
        return prompt.schema
    keys: dict[str, Any]
    if prompt.options:
        is_word = prompt.opening.endswith('"')
        labels = list(prompt.labels) if is_word else list(map(int, prompt.labels))
        form = {"type": "string" if is_word else "integer", "enum": labels}
        keys = {prompt.opening.split('"')[1]: form}
        if reason := _invited(prompt, invitation):
            keys[reason] = {"type": "string"}
    else:
        keys = {prompt.opening.split('"')[-3]: {"type": "string"}}
    closed = {"required": list(keys), "additionalProperties": False}
    return json.dumps({"type": "object", "properties": keys} | closed)


def choice_in(
    text: str, prompt: Prompt, thinking: bool = False, invitation: str = ""
) -> int | None:
    """The position of the option that the reply's last JSON answer names; None if invalid."""
    if thinking and "</think>" not in text:
        return None
    reply = text.rpartition("</think>")[2]
    key = prompt.opening.split('"')[1]
    labels = [label.casefold() for label in prompt.labels]
    invited = _invited(prompt, invitation)
    before_reason = re.compile(rf'(\{{[^{{}}]*?),\s*"{re.escape(invited)}"')
    for brace in reversed(list(re.finditer(r"\{", reply))):
        found = _object_at(reply, brace.start())
        # A reason that is cut off or badly quoted must not cost the choice that came before it.
        if not found and invited and (chosen := before_reason.match(reply, brace.start())):
            found = _object_at(chosen[1] + "}", 0)
        alike = [k for k in found if k.casefold() == key.casefold()]
        if key in found or alike:
            value = found[key if key in found else alike[-1]]
            as_written = str(value).strip().casefold()  # a label may itself end in ".0"
            said = (
                as_written if isinstance(value, str) and as_written in labels else as_label(value)
            )
            return labels.index(said) if said in labels else None
    return None


def ends_in_a_thought(text: str) -> bool:
    return "<think>" in text.rpartition("</think>")[2]


def was_misread(text: str) -> bool:
    """Whether release 0.1.0 may have read a reply otherwise: a cut-off thought, or "57.0"."""
    return ends_in_a_thought(text) or bool(re.search(r"\d\.0+\b", text))


def _invited(prompt: Prompt, invitation: str) -> str:
    """The key of a reason, if the prompt invites one. By default the invitation is in English."""
    invitation = invitation or INVITATION
    return reason_key(invitation) if invitation in prompt.user else ""


def _object_at(text: str, start: int) -> dict[str, Any]:
    """The JSON object that begins there; empty if it is not well formed."""
    with suppress(ValueError, RecursionError):
        return dict(json.JSONDecoder(strict=False).raw_decode(text, start)[0])
    return {}


def unescape(text: str) -> str:
    """The inside of a JSON string as plain text. A broken escape stays as it was written."""
    try:
        text = json.loads(f'"{text}"', strict=False)
    except ValueError:
        text = text.replace('\\"', '"')
    return text.encode(errors="replace").decode().strip()

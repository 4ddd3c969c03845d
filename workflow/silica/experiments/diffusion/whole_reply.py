"""An agent's round as one JSON reply, which is how an endpoint gives it."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from pydantic_core import from_json

from silica.experiments.diffusion.game import NEW, YES
from silica.games.prompt import after_thinking, as_label

RECRUIT = ("age", "gender", "traits", "occupation", "tie")


class Field(NamedTuple):
    key: str
    options: Mapping[str | int, int]  # by label; none for free text


def schema_of(fields: Mapping[str, Field]) -> str:
    """Write the reply's JSON Schema.

    Strict servers want every key, so those that do not apply are written and then ignored.
    """

    def form(field: Field) -> dict[str, Any]:
        labels = list(field.options)
        kind = "integer" if labels and isinstance(labels[0], int) else "string"
        return {"type": kind} | ({"enum": labels} if labels else {})

    keys = {field.key: form(field) for field in fields.values()}
    closed = {"required": list(keys), "additionalProperties": False}
    return json.dumps({"type": "object", "properties": keys} | closed)


def read(reply: str, fields: Mapping[str, Field]) -> dict[str, int | str] | None:
    """Read a reply's decisions by role. Return None if one is missing or not legal."""
    given = {key.casefold(): value for key, value in _object_in(reply).items()}
    said: dict[str, int | str] = {}

    def take(*roles: str) -> int | str:
        for role in roles:
            said[role] = _value(role, given[fields[role].key.casefold()], fields[role].options)
        return said[roles[0]]

    try:
        if take("influenced") != YES:
            return said
        if take("change_tie") == YES:
            take("with", "becomes")
        if take("send") == YES and take("to", "message") == NEW:
            take(*RECRUIT)
    except (KeyError, ValueError):
        return None
    return said


def _object_in(reply: str) -> dict[str, Any]:
    """Parse the reply's JSON object, and keep a message that was cut off as far as it goes."""
    text = after_thinking(reply)
    text = text[max(text.find("{"), 0) :]
    with suppress(ValueError, TypeError, RecursionError):
        return dict(json.JSONDecoder(strict=False).raw_decode(text)[0])
    with suppress(ValueError, TypeError):
        return dict(from_json(text, allow_partial="trailing-strings"))
    return {}


def _value(role: str, value: Any, options: Mapping[str | int, int]) -> int | str:
    if not options:
        words = ", ".join(map(str, value)) if isinstance(value, list) else value
        if not isinstance(words, str):
            raise ValueError(role)
        return words.encode(errors="replace").decode().strip()
    if isinstance(value, bool) and role in ("influenced", "change_tie", "send"):
        return int(value)
    by_label = {str(label).casefold(): option for label, option in options.items()}
    text = as_label(value)
    number = re.fullmatch(r"\D*(\d{1,3})", text)
    if text in by_label or not number:
        return by_label[text]
    if role == "age":
        return min(options.values(), key=lambda age: abs(age - int(number[1])))
    if role in ("with", "to") and int(number[1]) in set(options.values()) - {NEW}:
        return int(number[1])
    raise ValueError(role)

"""Who gave a server's replies, and how it was asked. Replies of two origins are not pooled."""

import re
from typing import TYPE_CHECKING, Any, Self

from pydantic import BaseModel, ConfigDict, JsonValue

from silica.core.errors import SilicaError

if TYPE_CHECKING:
    from silica.inference.roster import Weights

# For each field of `Origin`: the key in a reply, and the word under `accept` that allows a change.
MARKS = {
    "answered_as": ("model", ""),
    "providers": ("provider", "provider"),
    "fingerprints": ("system_fingerprint", "fingerprint"),
}
# What servers add to a model's name: a date, a version, a precision or a file type.
_TAGS = r"(-(latest|gguf|\d{4}-\d\d-\d\d|\d{3,8}|b?fp?\d\d|i?q\d(-[01ksml])*))*"


class Fit(BaseModel):
    """What a trial found that a server needs, beyond the model's entry."""

    model_config = ConfigDict(frozen=True)

    request: dict[str, JsonValue] = {}  # the entry's own `request` overrides these fields
    system_role: bool = True
    budget_key: str = "max_tokens"
    room: int = 0  # further tokens, for thinking that could not be turned off
    ignores_top_k: bool = False
    tried: bool = True  # false for replies of release 0.1.0, which made no trial


class Origin(BaseModel):
    """Which model answered and how it was asked. A run file holds this under `engine`."""

    model_config = ConfigDict(frozen=True)

    answered_as: list[str] = []
    providers: list[str] = []
    fingerprints: list[str] = []
    fitted: Fit | None = None

    def __or__(self, other: "Origin") -> Self:
        names = {field: sorted({*getattr(self, field), *getattr(other, field)}) for field in MARKS}
        return self.model_copy(update=names | {"fitted": self.fitted or other.fitted})

    def with_reply(self, reply: dict[str, Any], model: "Weights") -> Self:
        """Add a reply's origin.

        Raise if it is not the model that was asked for, or that answered before.
        """
        found: dict[str, Any] = {}
        for field, (key, acceptance) in MARKS.items():
            mark, earlier = str(reply.get(key) or "")[:200], getattr(self, field)
            if not mark or mark in earlier:
                continue
            if earlier and acceptance not in model.accept:
                pool = f" To pool them, write `accept: [{acceptance}]`." if acceptance else ""
                raise SilicaError(
                    f"{model.endpoint} now answers as {key} {mark!r}, but the earlier replies of "
                    f"{model.name} came from {earlier[0]!r}. Serve that again, or change "
                    f"`revision` to play all runs with the new one.{pool}"
                )
            if key == "model":
                require_name(model, [mark], "answers as")
            found[field] = [mark]
        return self | Origin(**found) if found else self


def is_same_model(asked: str, served: str) -> bool:
    """Whether two ids differ only in their folder, their punctuation and the tags of `served`."""
    asked, served = (re.sub(r"[\W_]+", "-", re.split(r"[/\\]", n)[-1]) for n in (asked, served))
    return bool(re.fullmatch(re.escape(asked.removesuffix("-latest")) + _TAGS, served, re.I))


def require_name(model: "Weights", served: list[str], verb: str) -> None:
    if "name" in model.accept or any(is_same_model(model.served_name, name) for name in served):
        return
    raise SilicaError(
        f"{model.name} asks for '{model.served_name}', but {model.endpoint} {verb} "
        f"{'one of ' * bool(served[1:])}{', '.join(served[:20])}. Set its `served_as` to the model "
        "that you mean. If this is the same model under another name, write `accept: [name]`."
    )

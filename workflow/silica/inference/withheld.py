"""What of a server's entry stays on the user's machine."""

from collections.abc import Iterator
from typing import Any

WITHHELD = "withheld"
# Any other text in a request could be a key, or say who the user is.
PUBLIC_TEXT = {
    "response_format", "grammar", "stop", "samplers", "reasoning_effort", "reasoning_format",
    "effort", "type", "verbosity", "service_tier", "order", "only", "ignore", "quantizations",
}  # fmt: skip


def published(request: Any) -> Any:
    """A request's fields, with no text but that of settings which are known to hold no secret."""
    if isinstance(request, dict):
        return {k: value if k in PUBLIC_TEXT else published(value) for k, value in request.items()}
    if isinstance(request, list):
        return list(map(published, request))
    return WITHHELD if isinstance(request, str) else request


def with_request_published(fields: dict[str, Any]) -> dict[str, Any]:
    """A hook for `json.loads`, which so withholds the text of a `request` at any depth."""
    request = fields.get("request")
    return fields | {"request": published(request)} if isinstance(request, dict) else fields


def secrets_in(request: Any) -> Iterator[str]:
    """The texts that `published` withholds."""
    if isinstance(request, dict):
        request = [value for key, value in request.items() if key not in PUBLIC_TEXT]
    if isinstance(request, list):
        for value in request:
            yield from secrets_in(value)
    elif isinstance(request, str) and request != WITHHELD:
        yield request

"""One HTTP request to a server: who is sent a key, and what each failure means."""

import os
from contextlib import suppress
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import httpx2

from silica.core.errors import SilicaError
from silica.inference.roster import Weights
from silica.inference.withheld import WITHHELD, secrets_in

OPENAI_HOST, OPENAI_VARIABLE = "api.openai.com", "OPENAI_API_KEY"
FAILED = ("error", "abort", "insufficient_system_resource")  # values of `finish_reason`
LISTING_SECONDS = 15
AGAIN = "Lower its `concurrency` or raise its `retries`, and run the command again."


class ServerError(SilicaError):
    """A request that gave no reply of the model's."""

    said = ""  # the server's own words
    status: int | None = None
    retry_after = 0.0  # seconds

    @property
    def may_pass(self) -> bool:
        return self.status in (None, 200, 408, 409, 429) or (self.status or 0) >= 500


def key_for(model: Weights) -> str:
    """The key to send. Only OpenAI's own API gets one that the entry does not name."""
    address, variable = urlsplit(str(model.endpoint)), model.key_variable
    if variable is None:
        if (address.scheme, address.hostname) != ("https", OPENAI_HOST):
            return ""
        variable = OPENAI_VARIABLE
    if address.scheme != "https" and not is_this_machine(address.hostname):
        raise SilicaError(
            f"the key in {variable} would cross the network unencrypted; give {model.name} an "
            "https `endpoint` or a tunnel to localhost, or remove its `key_variable`"
        )
    key = os.environ.get(variable, "").strip()
    if not (key and key.isascii() and key.isprintable()):
        raise SilicaError(f"the variable {variable} does not hold a key for {model.name}; set it")
    return key


def is_this_machine(host: str | None) -> bool:
    with suppress(ValueError):
        address = ip_address(host or "")
        return address.is_loopback or address.is_unspecified
    return host == "localhost"


class Client:
    """A server's client. It never retries or follows a redirect, so one call is one request."""

    def __init__(self, model: Weights) -> None:
        if str(model.endpoint).startswith(WITHHELD):
            raise SilicaError(f"an archive holds no address; write the `endpoint` of {model.name}")
        self._model, self._key = model, key_for(model)
        host = urlsplit(str(model.endpoint)).hostname
        self._http = httpx2.Client(
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            limits=httpx2.Limits(max_connections=None),
            trust_env=not is_this_machine(host),  # a proxy would carry the key off this machine
        )

    def models(self) -> list[str] | None:
        """The ids of the server's models, or None if it keeps no list. Asking costs nothing."""
        try:
            listed = self._send("GET", "models", None, LISTING_SECONDS)["data"]
            return [str(entry["id"]) for entry in listed] or None
        except ServerError as error:
            if error.status not in (200, 404, 405, 429):
                raise
        except (LookupError, TypeError):
            pass
        return None

    def completion(self, body: dict[str, Any]) -> dict[str, Any]:
        """Request a chat completion, and raise on a failure that a router reports as a success."""
        reply = self._send("POST", "chat/completions", body, self._model.timeout)
        choices = reply.get("choices")
        choice = choices[0] if choices and isinstance(choices, list) else None
        choice = choice if isinstance(choice, dict) else {}
        if fault := reply.get("error") or choice.get("error"):
            raise self._error(f"the request failed: {fault}", AGAIN, 200)
        if choice.get("finish_reason") in FAILED:
            raise self._error(f"the reply ended in '{choice['finish_reason']}'", AGAIN, 200)
        if not isinstance(choice.get("message"), dict):
            fix = "See that `endpoint` is the API's address, which as a rule ends in /v1."
            raise self._error("it answers, but not with a chat completion", fix, 200)
        return reply

    def _send(self, method: str, path: str, body: Any, timeout: float) -> dict[str, Any]:
        address = f"{self._model.endpoint}/{path}"
        try:
            response = self._http.request(method, address, json=body, timeout=timeout)
        except httpx2.TimeoutException:
            fix = "Raise its `timeout`, or lower its `concurrency`."
            raise self._error("the request timed out", fix) from None
        except httpx2.HTTPError as error:
            fix = "See that the server is running, and check `endpoint`."
            raise self._error(f"the connection failed ({error})", fix) from None
        if not response.is_success:
            status, said = response.status_code, response.text
            refusal = self._error(f"status {status}: {said}", self._fix(status, said), status)
            with suppress(ValueError):  # it may be a date
                refusal.retry_after = float(response.headers.get("Retry-After", 0))
            raise refusal
        with suppress(ValueError, TypeError):
            return dict(response.json())
        return {}

    def _fix(self, status: int, said: str) -> str:
        if status in (401, 403):
            if not self._key:
                return "No key was sent. Name the variable that holds one in its `key_variable`."
            return f"Put a valid key in the variable {self._model.key_variable or OPENAI_VARIABLE}."
        if status == 404 or status < 400:
            return "Check `served_as`, and that `endpoint` is the API's address, ending in /v1."
        if "response_format" in said:
            return "If the server takes no schema, remove `answer: structured`."
        if status == 429 or status >= 500:
            return AGAIN
        return "If the server refuses a setting, change it under `request` or `system_role`."

    def _error(self, said: str, fix: str, status: int | None = None) -> ServerError:
        model, shown = self._model, said
        for secret in filter(None, (self._key, *secrets_in(model.request))):
            shown = shown.replace(secret, "…")
        error = ServerError(
            f"{model.name} at {model.endpoint}: {shown[:300]}\n{fix} Replies so far are kept."
        )
        error.said, error.status = said, status
        return error

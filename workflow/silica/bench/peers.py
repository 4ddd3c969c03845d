"""The usual ways to get a decision from llama.cpp: generate JSON under a schema, and parse it."""

import json
import socket
import subprocess
import tempfile
import time
import urllib.error
import urllib.request
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from silica.core.errors import SilicaError
from silica.core.processes import captured
from silica.games.prompt import Prompt
from silica.simulation.replies import choice_in

TEMPERATURE = 0.7
REPLY_TOKENS = 32
# The fastest of the settings in docs/reference/performance.md.
SERVER_SETTINGS = (
    "--parallel 16 --ctx-size 8192 --flash-attn on --no-kv-unified --no-jinja --cache-ram 0"
)
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def schema_of(prompt: Prompt) -> dict[str, Any]:
    key, quoted = prompt.opening.split('"')[1], prompt.opening.endswith('"')
    replies = list(prompt.labels if quoted else prompt.options)
    return {
        "type": "object",
        "properties": {key: {"enum": replies}},
        "required": [key],
        "additionalProperties": False,
    }


def messages_of(prompt: Prompt) -> list[Any]:
    return [{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.user}]


class ChatCompletion:
    """llama-cpp-python's high-level API, which reuses the previous prompt's prefix."""

    def __init__(self, gguf: Path, threads: int) -> None:
        from llama_cpp import Llama

        settings: Any = {"n_threads": threads, "n_threads_batch": threads, "n_gpu_layers": -1}
        self._llama: Any = Llama(str(gguf), n_ctx=1024, verbose=False, **settings)

    def decide(self, prompts: Sequence[Prompt]) -> list[int | None]:
        replies = [
            self._llama.create_chat_completion(
                messages_of(prompt),
                temperature=TEMPERATURE,
                max_tokens=REPLY_TOKENS,
                response_format={"type": "json_object", "schema": schema_of(prompt)},
            )
            for prompt in prompts
        ]
        return list(map(_choice, replies, prompts))


class Server:
    """A running llama-server, with every slot kept busy."""

    def __init__(self, url: str) -> None:
        self.url = url.rstrip("/").removesuffix("/v1")
        if not self.url.startswith(("http://", "https://")):
            raise SilicaError(f"--server: write an address like http://localhost:8080, not {url}")
        about = self._call("props")
        if "total_slots" not in about:
            raise SilicaError(f"--server: {self.url} answers, but it is not llama-server")
        self.slots: int = about["total_slots"]
        self.gguf = Path(about.get("model_path", ""))

    def decide(self, prompts: Sequence[Prompt]) -> list[int | None]:
        bodies = [
            {
                "messages": messages_of(prompt),
                "max_tokens": REPLY_TOKENS,
                "json_schema": schema_of(prompt),
            }
            for prompt in prompts
        ]
        return list(map(_choice, self._all(bodies), prompts))

    def write(self, prompts: Sequence[Prompt], budget: int) -> int:
        """Sample free text from the whole vocabulary, as our engine does, and count its tokens."""
        plain = {"max_tokens": budget, "samplers": ["temperature"]}
        bodies = [plain | {"messages": messages_of(p), "seed": n} for n, p in enumerate(prompts)]
        return sum(reply["usage"]["completion_tokens"] for reply in self._all(bodies))

    def _all(self, bodies: list[dict[str, Any]]) -> list[Any]:
        shared = {"temperature": TEMPERATURE, "cache_prompt": True}
        with ThreadPoolExecutor(self.slots) as pool:
            return list(pool.map(lambda b: self._call("v1/chat/completions", b | shared), bodies))

    def _call(self, path: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(
            f"{self.url}/{path}", data, {"Content-Type": "application/json"}
        )
        try:
            with _DIRECT.open(request, timeout=600 if body else 10) as response:
                return json.load(response)
        except urllib.error.HTTPError as error:
            said = error.read(300).decode(errors="replace")
            raise SilicaError(f"llama-server at {self.url} answered {error.code}: {said}") from None
        except (OSError, ValueError) as error:
            raise SilicaError(f"no llama-server answers at {self.url} ({error})") from None


@contextmanager
def started(tools: Path, gguf: Path, threads: int, settings: str) -> Iterator[Server]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [tools / "llama-server", "--model", gguf, "--threads", threads, "--port", port]
    command += ["--host", "127.0.0.1", *settings.split()]
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(list(map(str, command)), stdout=log, stderr=log) as process,
    ):
        try:
            while (server := _once_ready(f"http://127.0.0.1:{port}")) is None:
                if process.poll() is not None:
                    log.seek(0)
                    raise SilicaError(f"llama-server did not start:\n{log.read()[-2000:]}")
                time.sleep(0.2)
            yield server
        finally:
            process.kill()


def prompt_rate(tools: Path, gguf: Path, threads: int) -> float:
    """Measure llama-bench's tokens a second on 512 tokens, with the faster kind of attention."""
    options = ["-m", str(gguf), "-t", str(threads), "-p", "512", "-n", "0", "-fa", "0,1", "-r", "3"]
    result = captured(tools / "llama-bench", *options, "-o", "json")
    if result.returncode:
        raise SilicaError(f"llama-bench failed:\n{result.stderr[-2000:]}")
    return float(max(row["avg_ts"] for row in json.loads(result.stdout)))


def _once_ready(url: str) -> Server | None:
    try:
        return Server(url)
    except SilicaError:
        return None


def _choice(reply: Any, prompt: Prompt) -> int | None:
    return choice_in(reply["choices"][0]["message"]["content"] or "", prompt)

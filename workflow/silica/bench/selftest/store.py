"""Keep the latest self-test of each shape, for each device and build. This loads llama.cpp."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from silica import __version__
from silica.bench.battery import processor
from silica.bench.selftest.launch import Settings
from silica.core.files import digest, write_text
from silica.core.paths import cache
from silica.inference import devices, llama
from silica.inference.engine import available_cores

FORMAT_VERSION = 1


def keep(result: dict[str, Any], settings: Settings) -> None:
    with suppress(OSError):  # a cache that is read-only costs only another self-test
        write_text(_folder(settings) / f"{result['shape']['name']}.json", json.dumps(result))


def kept(settings: Settings) -> dict[str, dict[str, Any]]:
    """The kept results by shape. A damaged file, or one of another format, counts as absent."""
    results = {}
    for path in sorted(_folder(settings).glob("*.json")):
        with suppress(OSError, ValueError, TypeError, KeyError):
            result = json.loads(path.read_text(encoding="utf-8"))
            if result["format_version"] == FORMAT_VERSION:
                results[result["shape"]["name"]] = result
    return results


def _folder(settings: Settings) -> Path:
    # A cache may be shared by unlike machines. On a GPU the threads hardly matter.
    gpus = [] if settings.cpu else [gpu.description for gpu in devices.gpus()]
    runs_on = gpus or settings.threads or available_cores()
    key = digest([__version__, llama.build(), processor(), runs_on, settings.schedule])
    return cache() / "selftest" / key[:12]

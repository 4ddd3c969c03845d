"""Find a package's games, prompts or commands, so that a new one is one new file."""

import importlib
import pkgutil
from collections.abc import Iterator
from types import ModuleType
from typing import Any


def modules(package: str) -> list[ModuleType]:
    found = pkgutil.iter_modules(importlib.import_module(package).__path__)
    return [importlib.import_module(f"{package}.{module.name}") for module in found]


def subclasses(base: Any, package: str) -> Iterator[Any]:
    """Every class below `base`, once the modules of `package` are imported."""
    modules(package)
    waiting = list(base.__subclasses__())
    while waiting:
        found = waiting.pop(0)
        waiting += found.__subclasses__()
        yield found

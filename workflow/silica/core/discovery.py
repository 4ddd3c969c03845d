"""Find games, experiments and commands, so that a new one is one new file or folder."""

import importlib
from collections.abc import Iterator
from functools import cache
from typing import Any

from silica.core.paths import PACKAGE

PLUGINS = ("games/shipped/[!_]*.py", "experiments/**/experiment.py")
BACKENDS = "inference/backends/[!_]*.py"


def import_all(*patterns: str) -> None:
    for name in module_names(*patterns):
        importlib.import_module(name)


@cache
def module_names(*patterns: str) -> list[str]:
    """The modules whose files match a pattern. They are not imported."""
    paths = (path for pattern in patterns for path in sorted(PACKAGE.glob(pattern)))
    return [".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts) for path in paths]


def subclasses(base: Any, defining: str = "name") -> Iterator[Any]:
    """The package's classes below `base` that set the attribute `defining` themselves."""
    import_all(*PLUGINS)
    waiting = _below(base)
    while waiting:
        found = waiting.pop(0)
        waiting += _below(found)
        if defining in vars(found) and found.__module__.startswith("silica."):
            yield found


def _below(base: Any) -> list[Any]:
    """List a class's subclasses by module, so that their order does not depend on imports."""
    return sorted(base.__subclasses__(), key=lambda kind: kind.__module__)

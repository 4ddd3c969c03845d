"""Can a society of language-model agents stand in for people?

`load` opens a study's results and `Model` asks a model. With `silica.stats` and `silica.extend`
they are all that is public in Python; every other module may change.
"""

import importlib
from typing import Any

__version__ = "0.2.0"
__all__ = ["Model", "__version__", "load"]
# Imported on first use, or every job would load them and be redone when they change.
_HOMES = {"Model": "silica.project.model", "load": "silica.tidy.loading"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'silica' has no attribute '{name}'")
    return getattr(importlib.import_module(_HOMES[name]), name)

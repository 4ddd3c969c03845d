"""Hash the code that a step imports, so that Snakemake reruns the step when it changes."""

from functools import cache
from pathlib import Path

import grimp

from silica.core.discovery import BACKENDS, PLUGINS, module_names
from silica.core.files import checksum, digest
from silica.core.paths import PACKAGE

# An edit to one of these reaches Snakemake by itself, and concerns one target or rule.
DECLARATIONS = ("targets.yaml", "rules.smk")


@cache
def code(*entries: str) -> str:
    """The fingerprint of the modules `entries` and of all that they import or read."""
    return digest({module: _checksums(module) for module in imported(*entries)})


def imported(*entries: str) -> set[str]:
    """All modules that `entries` import, even inside functions, and the packages that hold them."""
    found = set[str]()
    # Every step loads a study, which imports the plugins by discovery and not by name.
    waiting = {*module_names(*PLUGINS, BACKENDS), *entries} & _graph().modules
    while waiting:
        found.add(module := waiting.pop())
        package = module.rpartition(".")[0] or module
        waiting |= (_imports(module) | {package}) - found
    return found


@cache
def _imports(module: str) -> set[str]:
    return _graph().find_modules_directly_imported_by(module)


@cache
def _graph() -> grimp.ImportGraph:
    return grimp.build_graph("silica", cache_dir=None)


@cache
def _checksums(module: str) -> str:
    return digest({str(file.relative_to(PACKAGE)): checksum(file) for file in _files(module)})


def _files(module: str) -> list[Path]:
    """A module's file. A package also brings its words, templates and other data."""
    path = PACKAGE.joinpath(*module.split(".")[1:])
    if not path.is_dir():
        return [path.with_suffix(".py")]
    if path == PACKAGE:  # in a wheel it also holds the workflow and its config
        return [path / "__init__.py"]
    beside = [p for p in path.iterdir() if p.suffix != ".py" and not (p / "__init__.py").exists()]
    data = [
        file
        for p in beside
        if p.name not in ("__pycache__", *DECLARATIONS)
        for file in (p, *p.rglob("*"))
    ]
    return [path / "__init__.py", *filter(Path.is_file, data)]

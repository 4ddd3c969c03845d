"""Create a new study folder."""

import shutil
from pathlib import Path

from silica.core.errors import SilicaError
from silica.core.paths import HOME
from silica.core.reading import suggestion

STARTER = Path(__file__).with_name("starter")
IGNORED = "/.snakemake/\n/data/models/\n/reports/\n__pycache__/\n"
LEFT_BY_A_RUN = ("results", "reports", "models", ".snakemake", "__pycache__")


def create(folder: Path, example: str | None = None) -> None:
    source = STARTER if example is None else _example(example)
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise SilicaError(
            f"{folder} {'is not empty' if folder.is_dir() else 'is a file'}; "
            "name a new or an empty folder"
        )
    # File by file, or the copy would be read-only wherever the installation is.
    for path in sorted(source.rglob("*")):
        relative = path.relative_to(source)
        if path.is_file() and not set(relative.parts) & set(LEFT_BY_A_RUN):
            (folder / relative).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / relative)
    if not (folder / ".gitignore").exists():
        (folder / ".gitignore").write_text(IGNORED)


def _example(name: str) -> Path:
    known = {path.parent.name: path.parent for path in sorted(HOME.glob("examples/*/config"))}
    if name not in known:
        raise SilicaError(f"--example: there is no example '{name}'; {suggestion(name, known)}")
    return known[name]

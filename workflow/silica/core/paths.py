"""The paths of shipped files and of outputs. Outputs are relative to the working directory."""

import os
from dataclasses import dataclass
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
# The checkout, or the copy of its workflow, config, anchors and examples that a wheel carries.
HOME = PACKAGE / "bundle" if (PACKAGE / "bundle").is_dir() else PACKAGE.parents[1]
MODELS = Path("data/models")
CUSTOM_FILE = Path("config/own.yaml")


def locate(relative: str) -> Path:
    """The working directory's copy of a config or anchor file, or else the shipped one."""
    return Path(relative) if Path(relative).exists() else HOME / relative


def locate_all(pattern: str) -> list[Path]:
    """Locate every shipped or custom file that matches `pattern`, sorted by name."""
    names = {path.relative_to(root) for root in (Path(), HOME) for path in root.glob(pattern)}
    return [locate(str(name)) for name in sorted(names)]


def cache() -> Path:
    """The folder of builds that every checkout on this machine can share."""
    if chosen := os.environ.get("SILICA_CACHE"):
        return Path(chosen).resolve()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "silica"


@dataclass(frozen=True)
class Folders:
    """The folders and files that hold one study's record and reports."""

    study: str

    @property
    def results(self) -> Path:
        return Path("results", self.study)

    @property
    def reports(self) -> Path:
        return Path("reports", self.study)

    @property
    def plan(self) -> Path:
        return Path("config/plans", f"{self.study}.yaml")

    def runs(self, model: str, cell: str) -> Path:
        return self.results / "runs" / model / cell

    def ledger(self, model: str, cell: str) -> Path:
        return self.results / "ledger" / model / f"{cell}.json"

    def outcomes(self, part: str) -> Path:
        return self.results / "outcomes" / f"{part}.parquet"

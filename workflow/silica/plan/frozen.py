"""The frozen plan: one YAML document that holds its own checksum."""

import os
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

import yaml

from silica import __version__
from silica.core.errors import SilicaError
from silica.core.files import digest, replacing
from silica.core.paths import Folders
from silica.core.phrases import counted
from silica.core.reading import Strict, read
from silica.core.tables.source import stamp
from silica.plan.snapshot import snapshot
from silica.record import ledger
from silica.study.study import Study

HEAD = """\
# A study's plan, written by `silica freeze`. Do not edit it: change the study, and the target
# `deviations` lists each change. The date is this machine's; only a deposit proves it.
"""


class Frozen(Strict):
    format_version: Literal[1, 2]  # 2 adds the topic `inputs`
    checksum: str  # SHA-256 of the other keys, as JSON with sorted keys
    study: str
    title: str
    frozen: str
    silica: str
    runs_before: int  # of this study
    other_runs_before: int  # of other studies in its folder, which may have been pilots
    plan: dict[str, dict[str, Any]]

    @property
    def when(self) -> str:
        ours = f"after {counted(self.runs_before, 'run')}" if self.runs_before else "before any run"
        others = f"{counted(self.other_runs_before, 'run')} of other studies in its folder"
        return f"{self.frozen[:10]}, {ours}" + (
            f", with {others}" if self.other_runs_before else ""
        )

    @property
    def unchanged(self) -> str:
        """The sentence to show if no change since the plan is found."""
        if "inputs" in self.plan:
            return "Nothing has changed"
        return "No setting has changed; the plan has no checksums by which to tell if data have"

    @property
    def rightful_checksum(self) -> str:
        return digest(self.model_dump(exclude={"checksum"}))


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", data, _style(data))


_Dumper.add_representer(str, _Dumper.represent_str)


def _style(text: str) -> str | None:
    """Choose a text's YAML style: a literal block, unless reading it would alter a character."""
    if not text.replace("\n", "").isprintable():
        return '"'
    return "|" if "\n" in text else None


def freeze(study: Study) -> Frozen:
    if os.path.lexists(path := study.folders.plan):
        raise SilicaError(
            f"{path} is already there, and a plan is frozen once. Change the study as you need: "
            "`deviations` lists each change. For a new plan, give the study a new name."
        )
    played = {folder.name: _runs(Folders(folder.name)) for folder in Path().glob("results/*/")}
    frozen = Frozen(
        format_version=2,
        checksum="",
        study=study.name,
        title=study.config.title,
        frozen=datetime.now(UTC).isoformat(timespec="seconds"),
        silica=__version__,
        runs_before=played.pop(study.name, 0),
        other_runs_before=sum(played.values()),
        plan=snapshot(study),
    )
    frozen = frozen.model_copy(update={"checksum": frozen.rightful_checksum})
    text = yaml.dump(frozen.model_dump(), Dumper=_Dumper, sort_keys=False, allow_unicode=True)
    with replacing(path) as scratch:
        scratch.write_text(HEAD + text.replace("\xa0", "\\_"), encoding="utf-8")
        try:
            _read(scratch, None)
        except SilicaError as error:
            fault = str(error).replace(str(scratch), "the plan")
            raise SilicaError(f"{fault}. Nothing was frozen; try a study of fewer cells") from None
    return frozen


def frozen_plan(study: Study) -> Frozen | None:
    state = stamp(study.folders.plan)
    return _read(study.folders.plan, state) if state else None


@lru_cache(4)
def _read(path: Path, state: object) -> Frozen:
    frozen = read(Frozen, path)
    if frozen.checksum != frozen.rightful_checksum:
        raise SilicaError(
            f"{path} does not match its checksum. Put back the file as it was frozen, and make "
            "your change in the study instead"
        )
    return frozen


def _runs(folders: Folders) -> int:
    return sum(len(ledger.played(folders, *key)) for key in ledger.ever_played(folders))

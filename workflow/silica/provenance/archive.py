"""A study's record as one checksummed RO-Crate, and back."""

import hashlib
import json
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date
from pathlib import Path, PurePosixPath
from typing import Any

import yaml
from pydantic import BaseModel

from silica import __version__
from silica.core.errors import SilicaError
from silica.core.files import checksum, replacing, scratch_folder, write_text
from silica.core.paths import HOME, locate
from silica.core.reading import Name, read_yaml, validate
from silica.experiments.people.experiment import custom_choices
from silica.experiments.people.privacy import withheld_cells
from silica.games.files import STORED as INPUTS
from silica.games.files import for_archive
from silica.games.language import LANGUAGES
from silica.games.loading import GAMES, INERT, KEY, game_files
from silica.inference.withheld import secrets_in
from silica.plan.frozen import frozen_plan
from silica.record import ledger
from silica.record.manifest import run_files
from silica.record.runs import MEMBER, about_row, read_provenance
from silica.record.served import engines_of
from silica.record.set_aside import set_aside, summary, total
from silica.record.usage import usage_files
from silica.study.anchors import custom_anchors
from silica.study.config import Model
from silica.study.custom import CUSTOM_FILE, read_custom
from silica.study.human.decisions import STORED, Decisions, Stored
from silica.study.human.summary import SUMMARIES, Summaries
from silica.study.registration import load_registration
from silica.study.study import Study, study_file

# 2 adds a study folder's custom files, and 3 entries of servers without their address. An archive
# has the lowest version that holds it.
FORMAT_VERSION = 3
SUMS, ABOUT, CRATE = "SHA256SUMS", "provenance.json", "ro-crate-metadata.json"
ROSTER = "config/models.yaml"
MAX_BYTES = 50 * 10**9
MEDIA = {
    ".parquet": "application/vnd.apache.parquet",
    ".json": "application/json",
    ".yaml": "application/yaml",
    ".csv": "text/csv",
    INERT: "text/plain",
}


class _Version(BaseModel, extra="allow"):
    format_version: int
    silica: str


class _About(_Version):
    """What unpacking reads of the provenance."""

    study: Name
    runs: int
    set_aside: int = 0  # archives made before ledgers do not say


def archive_path(study: Study) -> Path:
    return study.folders.reports / f"{study.name}.crate.zip"


def pack(study: Study) -> None:
    for model in study.models.values():
        if model.is_gguf and not (model.is_named_gguf or model.gguf):
            raise SilicaError(
                f"{study_file(study.name)}: models.{model.name}: reviewers will not have its file, "
                "and its name does not say that it is a GGUF; add `gguf: true`, which redoes no run"
            )
        _refuse_stored_secrets(study, model)
    files: dict[str, Path | bytes] = {
        **_settings(study),
        **(withheld := _without_addresses(study)),
        **(custom := _custom_files(study)),
        **{p.as_posix(): p for p in _record(study)},
        **_ledgers(study),
    }
    files["config/config.yaml"] = f"study: {json.dumps(study.name)}\ninference: false\n".encode()
    version = 3 if withheld else 2 if custom else 1
    files[ABOUT] = json.dumps(_provenance(study, version), indent=1).encode()
    sums = {name: _checksum(content) for name, content in files.items()}
    files[CRATE] = crate = json.dumps(_crate(study, sums), indent=1).encode()
    sums[CRATE] = _checksum(crate)
    files[SUMS] = "".join(f"{value}  {name}\n" for name, value in sums.items()).encode()
    path = archive_path(study)
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, content in files.items():
            raw = content.read_bytes() if isinstance(content, Path) else content
            archive.writestr(name, raw, zipfile.ZIP_DEFLATED)
    write_text(path.with_name(f"{path.name}.sha256"), f"{checksum(path)}  {path.name}\n")


def unpack(path: Path, folder: Path) -> dict[str, Any]:
    """Check every file and return the provenance. `folder` appears whole or not at all."""
    _require_empty(folder)
    with scratch_folder(folder.resolve()) as parent:
        scratch = parent / "unpacked"
        try:
            with zipfile.ZipFile(path) as archive:
                about = _extract(archive, scratch)
        except (zipfile.BadZipFile, zlib.error, KeyError, ValueError) as error:
            raise SilicaError(f"{path} is not a whole archive ({error}); fetch it again") from None
        except SilicaError as error:
            raise SilicaError(f"{path}: {error}") from None
        _require_empty(folder)  # again, since checking a large archive takes minutes
        shutil.copytree(scratch, folder, dirs_exist_ok=True, copy_function=shutil.move)
    return about


def _require_empty(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise SilicaError(f"{folder} is not empty; choose a new folder")


def _extract(archive: zipfile.ZipFile, folder: Path) -> dict[str, Any]:
    if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
        raise SilicaError("it unpacks to more than the limit of 50 GB")
    stored = json.loads(archive.read(ABOUT))
    if (made := validate(_Version, stored, ABOUT)).format_version > FORMAT_VERSION:
        raise SilicaError(f"it needs silica-pipeline {made.silica} or newer; upgrade")
    about = validate(_About, stored, ABOUT).model_dump()
    for line in archive.read(SUMS).decode().splitlines():
        value, name = line.split("  ", 1)
        parts = PurePosixPath(name).parts
        # Nothing that Snakemake or the report would run may come in with a record.
        expected = parts[0] in ("config", "anchors", "results") or name in (ABOUT, CRATE)
        if Path(name).suffix == INERT:
            expected = bool(re.fullmatch(rf"{GAMES}/{KEY}\.py{re.escape(INERT)}", name))
        if ".." in parts or not expected or Path(name).suffix not in MEDIA:
            raise SilicaError(f"{name} does not belong in a record; pack the study again")
        if checksum(Path(archive.extract(name, folder))) != value:
            raise SilicaError(f"{name} does not match its checksum; fetch the archive again")
    archive.extract(SUMS, folder)
    return about


def _settings(study: Study) -> dict[str, Path]:
    names = [f"config/{name}.yaml" for name in ("models", "cells", "registration")]
    for root in (HOME, Path()):
        found = root.glob("anchors/**/*.yaml")  # never a file of individual decisions
        names += [path.relative_to(root).as_posix() for path in sorted(found)]
    chosen = {f"config/studies/{study.name}.yaml": study_file(study.name)}
    return chosen | {name: locate(name) for name in names}


def _without_addresses(study: Study) -> dict[str, bytes]:
    """The study's file and the roster, written anew if they name a server. Comments are lost."""
    archived = {name: entry for name, m in study.models.items() if (entry := m.as_archived())}
    settings, roster = read_yaml(study_file(study.name)), read_yaml(locate(ROSTER))
    changed = {}
    if archived:
        entries = (e if isinstance(e, dict) else {"name": e} for e in settings["models"])
        models = [archived.get(str(entry["name"]), entry) for entry in entries]
        changed[f"config/studies/{study.name}.yaml"] = settings | {"models": models}
    local = {name: entry for name, entry in roster["models"].items() if "endpoint" not in entry}
    if local != roster["models"]:
        changed[ROSTER] = roster | {"models": local}
    return {
        name: yaml.safe_dump(content, sort_keys=False, allow_unicode=True).encode()
        for name, content in changed.items()
    }


def _refuse_stored_secrets(study: Study, model: Model) -> None:
    """Release 0.1.0 wrote all of `request` into run files and plans, and those cannot be edited."""
    frozen = frozen_plan(study) if model.backend.is_metered else None
    planned = frozen.plan.get("models", {}).values() if frozen else ()
    in_plan = any(any(secrets_in(entry.get("request"))) for entry in planned)
    in_runs = any(any(secrets_in(engine.get("request"))) for engine in engines_of(study, model))
    if (in_plan or in_runs) and "stored_request" not in model.accept:
        where = "its run files" if in_runs else study.folders.plan
        raise SilicaError(
            f"{study_file(study.name)}: models.{model.name}: an earlier release copied the text "
            f"under `request` into {where}, and an archive would publish it. If it holds no "
            "secret, or the secret is revoked, write `accept: [stored_request]`."
        )


def _custom_files(study: Study) -> dict[str, Path | bytes]:
    """The folder's custom files: games under a name that nothing runs, and no data file itself."""
    files: dict[str, Path | bytes] = {f"{path.as_posix()}{INERT}": path for path in game_files()}
    files |= {path.as_posix(): path for path in (CUSTOM_FILE, study.folders.plan) if path.exists()}
    files |= {path.as_posix(): path for path in sorted(Path().glob("config/targets/*.yaml"))}
    if summaries := {a.data.settings: a.data for a in custom_anchors().values() if a.data}:
        stored = Summaries(summaries=[*summaries.values()]).model_dump_json(indent=1)
        files[SUMMARIES.as_posix()] = stored.encode()
    files |= {path.as_posix(): path for path in sorted(LANGUAGES.glob("*.yaml"))}
    if predicted := list(_predicted(study)):
        files[STORED.as_posix()] = Stored(decisions=predicted).model_dump_json().encode()
    if study.files:
        files[INPUTS.as_posix()] = for_archive(study.files).model_dump_json().encode()
    return files


def _predicted(study: Study) -> Iterator[Decisions]:
    """Yield the files' moves, first those with ids, since two entries may share one reading."""
    for choices in sorted(custom_choices(study), key=lambda found: not found.twins):
        if not read_custom().decisions[choices.name].may_publish:
            raise SilicaError(
                f"{CUSTOM_FILE}: decisions.{choices.name}: the record's prompts hold people's "
                "histories, and an archive holds their moves, without names. If those may be "
                "published, add `may_publish: true`; otherwise remove the entry before you archive"
            )
        assert choices.file is not None
        yield choices.file if choices.twins else choices.file.model_copy(update={"ids": []})
    for entry in withheld_cells(study).values():
        raise SilicaError(
            f"{CUSTOM_FILE}: {entry}: the record's prompts hold participants' personas, and an "
            "archive links those to their ids and answers. If they may be published, write "
            "`may_publish: true`; otherwise remove the population and its twins before you archive"
        )


def _record(study: Study) -> list[Path]:
    paths = [path for task in study.tasks.values() for path in (task.manifest, *run_files(task))]
    paths += usage_files(study)
    return [*paths, *(path for e in study.experiments.values() for path in e.stored(study))]


def _ledgers(study: Study) -> dict[str, bytes]:
    """They name the runs that were set aside, whose files stay behind."""
    folders = study.folders
    return {
        folders.ledger(*key).as_posix(): ledger.ledger_text(ledger.current(folders, *key)).encode()
        for key in ledger.ever_played(folders)
    }


def _provenance(study: Study, version: int) -> dict[str, Any]:
    models = {}
    for task in study.tasks.values():
        for name in (model.name for model in task.players if model.name not in models):
            first = about_row({MEMBER: name}, read_provenance(run_files(task)[0]))
            models[name] = {key: first.get(key) for key in ("weights", "engine")}
    return {
        "format_version": version,
        "silica": __version__,
        "study": study.name,
        "runs": sum(task.runs for task in study.tasks.values()),
        "set_aside": total(set_aside(study)),
        "models": models,
    }


def _crate(study: Study, sums: dict[str, str]) -> dict[str, Any]:
    papers = [
        {
            "@id": f"#{key}",
            "@type": "ScholarlyArticle",
            "name": paper.title,
            "creditText": paper.citation,
        }
        for key, paper in load_registration().within(study).papers.items()
    ]
    files = [
        {"@id": name, "@type": "File", "encodingFormat": MEDIA[Path(name).suffix], "sha256": value}
        for name, value in sums.items()
    ]
    remarks = (study.config.notice, summary(set_aside(study)))
    described = " ".join(filter(None, ("The run record of a silica-pipeline study.", *remarks)))
    root = {
        "@id": "./",
        "@type": "Dataset",
        "name": study.config.title,
        "description": described,
        "datePublished": date.today().isoformat(),
        "license": "Set by whoever deposits this record.",
        "citation": [{"@id": paper["@id"]} for paper in papers],
        "hasPart": [{"@id": name} for name in sums],
        "mentions": {"@id": "#packing"},
    }
    packing = {
        "@id": "#packing",
        "@type": "CreateAction",
        "instrument": {"@id": "#silica-pipeline"},
        "result": {"@id": "./"},
    }
    software = {
        "@id": "#silica-pipeline",
        "@type": "SoftwareApplication",
        "name": "silica-pipeline",
        "version": __version__,
    }
    descriptor = {
        "@id": CRATE,
        "@type": "CreativeWork",
        "conformsTo": {"@id": "https://w3id.org/ro/crate/1.1"},
        "about": {"@id": "./"},
    }
    terms = {term: f"http://schema.org/{term}" for term in ("sha256", "creditText")}
    return {
        "@context": ["https://w3id.org/ro/crate/1.1/context", terms],
        "@graph": [descriptor, root, packing, software, *papers, *files],
    }


def _checksum(content: Path | bytes) -> str:
    return checksum(content) if isinstance(content, Path) else hashlib.sha256(content).hexdigest()

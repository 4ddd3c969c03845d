"""Write what the golden tests expect, from whichever `silica` is imported.

    cd tests
    PYTHONPATH=/path/to/release/workflow python -m golden.regenerate [PART ...]

The parts are runs, interface, tables and protocol; by default all four. The data is that of a
release, but for tables that were corrected since. `internals.py` must import from the layout of the
code that it is run with.

`folder` plays the stored study folder anew with a real model. Its runs depend on the processor, so
follow it with `tables`.
"""

import contextlib
import json
import lzma
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from . import internals
from .common import EXPECTED, FOLDERS, expected, silica
from .interface import LISTS
from .protocol import fingerprint
from .studies import STUDIES, played_runs, prepare, run_identities
from .tables import FOLDER, RECORDS, build_tables, open_record, open_reference

PACKED = (
    "config/**/*.yaml",
    "anchors/*",
    "games/*.py",
    "data/models/*/receipt.json",
    "results/*/runs/*/*/*.parquet",
    "results/*/runs/*/*/manifest.json",
    "results/*/outcomes/*.parquet",
    "results/*/diffusion/embeddings.json",
)


@contextlib.contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        yield


def write(name, content):
    path = EXPECTED / name
    path.parent.mkdir(parents=True, exist_ok=True)
    text = content if isinstance(content, str) else json.dumps(content, indent=0) + "\n"
    path.write_text(text, encoding="utf-8")


def runs():
    for study in STUDIES:
        with scratch():
            prepare(study)
            write(f"identities/{study}.json", run_identities(study))
            write(f"prompts/{study}.json", played_runs(study))


def interface():
    with scratch():
        write("interface.json", {name: read() for name, read in LISTS.items()})


def protocol():
    """It only adds a version, so that it cannot bless a change under an old one."""
    known = expected("protocol") if (EXPECTED / "protocol.json").exists() else {}
    with scratch():
        write("protocol.json", {str(internals.PROTOCOL_VERSION): fingerprint()} | known)


def tables():
    for study in ("reference", *RECORDS):
        with scratch():
            if study == "reference":
                open_reference()
            else:
                open_record(study)
            names = internals.table_names(study)
            if study == "guessing":
                names.remove("table_s1")  # the release leaves a folder's own runs uncounted
            elif study in RECORDS:
                names = RECORDS[study][1]
            for name, text in build_tables(study, names).items():
                write(f"tables/{study}/{name}.csv", text)


def folder():
    with scratch():
        silica("init", ".", "--example", "guessing")
        shutil.copytree(FOLDERS / "played", ".", dirs_exist_ok=True)
        silica("run", "gather_outcomes", "embed_messages")
        pack_folder()


def pack_folder():
    """Without weights, logs or owners, which tell of the machine."""
    with tarfile.open(FOLDER, "w:xz", preset=9 | lzma.PRESET_EXTREME) as archive:
        for path in sorted(path for pattern in PACKED for path in Path().glob(pattern)):
            archive.add(path, filter=_unowned)


def _unowned(entry):
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
    return entry


if __name__ == "__main__":
    parts = {part.__name__: part for part in (runs, interface, tables, protocol)}
    for name in sys.argv[1:] or parts:
        (parts | {"folder": folder})[name]()

"""Pack the self-test, the benchmark and llama.cpp's source for a machine with no network.

That machine needs Python 3.12, numpy, jinja2, cmake, a C++ compiler and, for a GPU, nvcc. There,
unpack silica-kit.tar.gz and see `python3 silica-kit/run.py --help`.
"""

import argparse
import io
import json
import sys
import tarfile
from collections.abc import Iterator
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path, PurePath

from silica.bench import forecast
from silica.bench.selftest import shapes
from silica.core.errors import SilicaError
from silica.core.files import replacing
from silica.core.paths import PACKAGE
from silica.inference import toolchain
from silica.study.study import load_study

ROOT = "silica-kit"
MOST_BYTES = 60 * 10**6
# What llama_cpp and gguf import. Each works without its compiled part.
LIBRARIES = ("diskcache", "typing_extensions", "gguf", "pyyaml")
LLAMA_CPP = (
    "CMakeLists.txt", "LICENSE", "cmake", "common", "ggml", "include", "licenses", "scripts",
    "src", "tools", "ui", "vendor",
)  # fmt: skip


def contents() -> Iterator[tuple[Path, str]]:
    """Each file or folder, and its place in the kit."""
    yield from ((path, path.name) for path in Path(__file__).with_name("kit").glob("*.py"))
    yield PACKAGE, "silica"
    source = toolchain.llama_source()
    yield from ((path, f"llama_cpp/{path.name}") for path in source.glob("llama_cpp/*.py"))
    yield source / "LICENSE.md", "llama_cpp/LICENSE.md"
    yield from ((source / "vendor/llama.cpp" / name, f"llama.cpp/{name}") for name in LLAMA_CPP)
    for library in LIBRARIES:
        for file in distribution(library).files or ():
            if file.parts[0] != ".." and file.suffix != ".pyc":
                yield Path(file.locate()), str(file)


def portable(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
    name = PurePath(member.name)
    if name.name == "__pycache__" or ".so" in name.suffixes:
        return None
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


def pack(archive: Path) -> None:
    # The kit cannot read a study, so it carries the tokens from which it projects hours.
    paper = load_study("paper")
    work = json.dumps({name: forecast.work_as(name, paper) for name in shapes.roster()}).encode()
    with replacing(archive) as scratch:
        with tarfile.open(scratch, "w:gz", compresslevel=4) as tar:
            for path, place in contents():
                tar.add(path, f"{ROOT}/{place}", filter=portable)
            member = tarfile.TarInfo(f"{ROOT}/paper.json")
            member.size = len(work)
            tar.addfile(member, io.BytesIO(work))
        if scratch.stat().st_size > MOST_BYTES:
            raise SilicaError(f"the kit would be over {MOST_BYTES / 1e6:.0f} MB; pack less")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path, nargs="?", default=Path(f"{ROOT}.tar.gz"))
    archive = parser.parse_args().archive
    try:
        pack(archive)
    except PackageNotFoundError as error:
        sys.exit(f"error: {error.name} is not installed here; run `make env`")
    except (SilicaError, OSError) as error:
        sys.exit(f"error: {error}")
    print(f"{archive}: {archive.stat().st_size / 1e6:.0f} MB. Unpack it, and run {ROOT}/run.py.")

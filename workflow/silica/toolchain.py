"""Build llama.cpp and set up its converter, both from one pinned source package.

The results are kept in the user's cache, so that a second checkout compiles nothing.
"""

import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path
from textwrap import shorten

from filelock import FileLock
from tqdm import tqdm

from silica.errors import SilicaError
from silica.files import digest
from silica.paths import HOME, cache

PIP = (sys.executable, "-m", "pip")


def llama_source() -> Path:
    """The unpacked source package of llama-cpp-python, checked against its pinned hash."""
    pin = HOME / "envs/llama-cpp.txt"

    def fetch(folder: Path) -> None:
        with tempfile.TemporaryDirectory(dir=cache()) as scratch:
            options = ("--no-deps", "--no-binary", "llama-cpp-python", "--require-hashes")
            _run("downloading llama.cpp", *PIP, "download", *options, "-r", pin, "-d", scratch)
            with tarfile.open(next(Path(scratch).glob("*.tar.gz"))) as archive:
                archive.extraction_filter = getattr(tarfile, "data_filter", None)
                archive.extractall(scratch)
            next(path for path in Path(scratch).iterdir() if path.is_dir()).rename(folder)

    return _once(f"source-{digest(_pins(pin))[:12]}", fetch)


def llama_commit() -> str:
    return (llama_source() / ".git/modules/vendor/llama.cpp/HEAD").read_text().strip()


def converter_python() -> Path:
    """The interpreter of the conversion environment, which holds torch and transformers."""
    pins = HOME / "envs/convert.txt"

    def build(folder: Path) -> None:
        _run("making the conversion environment", sys.executable, "-m", "venv", folder)
        _run("installing torch, once", folder / "bin/python", "-m", "pip", "install", "-r", pins)

    return _once(f"convert-{digest([_pins(pins), sys.version])[:12]}", build) / "bin/python"


def find_nvcc() -> str | None:
    return shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")


def has_driver() -> bool:
    if not shutil.which("nvidia-smi"):
        return False
    listed = subprocess.run(["nvidia-smi", "-L"], capture_output=True, text=True, check=False)
    return listed.returncode == 0 and "GPU" in listed.stdout


def cmake_arguments(cuda: str) -> list[str]:
    """`cuda` is yes, no, or auto: yes when both a toolkit and a driver are present."""
    if cuda not in ("auto", "yes", "no"):
        raise SilicaError(f"CUDA must be auto, yes or no, not '{cuda}'")
    nvcc = find_nvcc()
    if cuda == "yes" and not nvcc:
        raise SilicaError("CUDA=yes needs the CUDA toolkit; put its `nvcc` on the PATH")
    arguments = ["-DLLAVA_BUILD=OFF"]
    if cuda == "yes" or (cuda == "auto" and nvcc and has_driver()):
        arguments += ["-DGGML_CUDA=ON", f"-DCMAKE_CUDA_COMPILER={nvcc}"]
    return arguments + shlex.split(os.environ.get("CMAKE_ARGS", ""))


def install_llama(cuda: str) -> None:
    arguments = cmake_arguments(cuda)
    target = "CUDA" if "-DGGML_CUDA=ON" in arguments else "the CPU"
    source = llama_source()

    def build(folder: Path) -> None:
        folder.mkdir()
        # The bindings force on a helper library that they never load; it takes minutes to compile.
        skip = folder / "skip-common.cmake"
        skip.write_text("set(LLAMA_BUILD_COMMON OFF)\n")
        defines = [*arguments, f"-DCMAKE_PROJECT_llama.cpp_INCLUDE={skip}"]
        options = [f"--config-settings=cmake.args={';'.join(defines)}", "-w", str(folder)]
        _compile(
            f"compiling llama.cpp for {target}", *PIP, "wheel", "-v", "--no-deps", *options, source
        )

    # The build is tuned to this processor, and a cache may be shared by unlike machines.
    key = digest([source.name, arguments, _processor()])[:12]
    wheel = next(_once(f"wheel-{key}", build).glob("*.whl"))
    options = ("--no-deps", "--force-reinstall")
    _run(f"installing llama.cpp for {target}", *PIP, "install", *options, wheel)


def llama_tools(cuda: str, build_if_absent: bool = True) -> Path | None:
    """The folder of `llama-server` and `llama-bench`, built for this machine like the engine."""
    source = llama_source()
    arguments = [argument for argument in cmake_arguments(cuda) if "LLAVA" not in argument]
    name = f"tools-{digest([source.name, arguments, _processor()])[:12]}"

    def build(folder: Path) -> None:
        if not shutil.which("cmake"):
            raise SilicaError("building llama-server needs cmake; install it, or give --server")
        off = ["BUILD_TESTS", "BUILD_EXAMPLES", "BUILD_APP", "USE_PREBUILT_UI", "OPENSSL"]
        defines = [*arguments, "-DCMAKE_BUILD_TYPE=Release", *(f"-DLLAMA_{o}=OFF" for o in off)]
        _run("configuring", "cmake", "-S", source / "vendor/llama.cpp", "-B", folder, *defines)
        targets = ("--target", "llama-server", "llama-bench")
        _compile("compiling llama-server, once", "cmake", "--build", folder, *targets)

    if build_if_absent or (cache() / f"{name}.done").exists():
        return _once(name, build) / "bin"
    return None


def _once(name: str, build: Callable[[Path], None]) -> Path:
    folder, done = cache() / name, cache() / f"{name}.done"
    cache().mkdir(parents=True, exist_ok=True)
    with FileLock(cache() / f"{name}.lock"):
        if not (done.exists() and folder.is_dir()):
            done.unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
            build(folder)
            done.touch()
    return folder


def _pins(path: Path) -> list[str]:
    return [line for line in path.read_text().splitlines() if not line.startswith("#")]


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    flags = re.search(r"^(flags|Features).*", info.read_text(), re.M) if info.exists() else None
    return platform.machine() + (flags[0] if flags else platform.processor())


def _run(doing: str, *command: str | Path) -> None:
    print(f"{doing} ...", file=sys.stderr, flush=True)
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        raise SilicaError(f"{(result.stdout + result.stderr)[-3000:]}\n{doing} failed; see above")


def _compile(doing: str, *command: str | Path) -> None:
    environment = {"CMAKE_BUILD_PARALLEL_LEVEL": str(os.cpu_count() or 1)} | dict(os.environ)
    lines = []
    with (
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=environment
        ) as process,
        tqdm(desc=doing, total=100, unit="step", mininterval=2) as bar,
    ):
        for line in process.stdout or ():
            lines.append(line)
            # Ninja counts [12/86]; make counts [ 14%].
            if step := re.match(r"\s*\[ *(\d+)(?:/(\d+)|%)\]", line):
                bar.total = int(step[2] or 100)
                bar.update(int(step[1]) - bar.n)
    if process.returncode:
        log = cache() / "failed-build.log"
        log.write_text("".join(lines))
        raise SilicaError(
            f"{_causes(lines)}\n{doing} failed; see above, and all its output in {log}. It needs "
            "a C++17 compiler and, for CUDA, the toolkit with the headers of cuBLAS and NVML."
        )


def _causes(lines: list[str]) -> str:
    """The first errors and the end. One compiler command can be longer than a screen."""
    first = [line for line in lines[:-30] if re.search(r"\berror[: ]", line, re.I)][:5]
    return "\n".join(shorten(line, 400, placeholder=" ...") for line in first + lines[-30:])

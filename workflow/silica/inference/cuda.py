"""Find a CUDA toolkit that fits this machine's driver and cards: installed, or from wheels.

The first toolkit that compiles TRIAL is used. CUDA 12's wheels hold no nvcc, so ours start at 13.0.
Those of 13.4 are for a card or a compiler that 13.0 does not know; they have not built llama.cpp.
"""

import os
import re
import shlex
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

from silica.core.errors import SilicaError
from silica.core.files import digest
from silica.core.paths import HOME
from silica.core.processes import captured, note, output
from silica.inference.builds import PIP, once, read_pins, run

USUAL_NVCC = "/usr/local/cuda/bin/nvcc"
# What CUDA 13, and so every list of wheels in envs/, asks of a machine.
WHEELS_CUDA = 13
WHEELS_DRIVER = 580
WHEELS_ARCHITECTURE = 75
VOLTA = 70
NO_DRIVER = "No NVIDIA driver answers here; run it on a machine with a GPU."
TRIAL = """
#include <cmath>
#include <cublas_v2.h>
#include <nvml.h>
__global__ void kernel(float *x) { *x = sqrtf(*x); }
"""


class Driver(NamedTuple):
    cuda: str | None  # the newest CUDA that it runs, such as 13.0
    architectures: tuple[int, ...]  # of its cards: 89 is compute capability 8.9

    def runs(self, major: int) -> bool:
        """Whether it runs machine code of this major version. A newer minor's PTX may not run."""
        return self.cuda is None or major <= int(self.cuda.split(".")[0])


class Toolkit(NamedTuple):
    nvcc: Path
    version: str
    architectures: tuple[int, ...]
    from_wheels: bool = False

    def cmake_arguments(self) -> list[str]:
        arguments = ["-DGGML_CUDA=ON", f"-DCMAKE_CUDA_COMPILER={self.nvcc}"]
        if self.architectures:
            # Machine code only, since the driver may be too old to compile this toolkit's PTX.
            real = ";".join(f"{architecture}-real" for architecture in self.architectures)
            arguments.append(f"-DCMAKE_CUDA_ARCHITECTURES={real}")
        if VOLTA in self.architectures:
            # Or it unpacks a whole output layer to 16 bits, which can outgrow the headroom.
            arguments.append("-DGGML_CUDA_FORCE_MMQ=ON")
        if self.from_wheels:
            root = self.nvcc.parents[1]
            search = shlex.quote(f"-Wl,-rpath,{root / 'lib'}")
            arguments += [
                f"-DCUDAToolkit_ROOT={root}",
                f"-DCMAKE_SHARED_LINKER_FLAGS={search}",
                f"-DCMAKE_EXE_LINKER_FLAGS={search}",
                "-DGGML_CUDA_NCCL=OFF",  # the machine's NCCL would belong to another toolkit
            ]
        return arguments


class UnfitError(SilicaError):
    """A toolkit cannot build for this machine."""


def choose_toolkit(cuda: str) -> Toolkit | None:
    """The toolkit to build with. `cuda` is yes, no, or auto: yes if a driver and a toolkit fit."""
    if cuda not in ("auto", "yes", "no"):
        raise SilicaError(f"CUDA must be auto, yes or no, not '{cuda}'")
    driver = None if cuda == "no" else find_driver()
    if cuda != "yes" and driver is None:
        return None
    # A cluster's login node has no driver, and builds for the nodes that do.
    driver = driver or Driver(None, ())
    try:
        return _installed(driver)
    except UnfitError as error:
        reason = str(error)
    try:
        return _from_wheels(driver)
    except UnfitError as error:
        reason = f"{reason} {error}"
    if cuda == "yes":
        raise SilicaError(f"llama.cpp cannot be built for CUDA. {reason}")
    note(f"The GPU will not be used. {reason}")
    return None


def lacking() -> str | None:
    """What keeps this machine from a CUDA build, and the fix. Nothing is downloaded."""
    if (driver := find_driver()) is None:
        return NO_DRIVER
    if not (obstacle := _obstacle_to_wheels(driver)):
        return None
    try:
        _installed(driver)
    except UnfitError as error:
        return f"{error} {obstacle}"
    return None


def check_gpu(required: bool) -> str:
    """What the machine offers, whatever llama.cpp was built for."""
    if not (fault := lacking()):
        return "an NVIDIA driver answers, and llama.cpp can be built for it"
    if required:
        raise SilicaError(f"It needs a CUDA GPU. {fault}")
    if fault == NO_DRIVER:
        return "no NVIDIA driver answers, and this study needs none"
    return f"an NVIDIA driver answers, but nothing can be compiled for it. {fault}"


def hide_gpus() -> None:
    """Hide the GPUs from a job without the `gpu` resource. Call this before llama.cpp loads."""
    os.environ["CUDA_VISIBLE_DEVICES"] = ""


def find_driver() -> Driver | None:
    if "GPU" not in output("nvidia-smi", "-L"):
        return None
    version = re.search(r"CUDA (?:UMD )?Version *: *(\d+\.\d+)", output("nvidia-smi"))
    listed = output("nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader")
    cards = {int(major + minor) for major, minor in re.findall(r"^(\d+)\.(\d)\s*$", listed, re.M)}
    return Driver(version[1] if version else None, tuple(sorted(cards)))


def _installed(driver: Driver) -> Toolkit:
    chosen = _setting("CMAKE_CUDA_COMPILER")
    nvcc = shutil.which(chosen) if chosen else shutil.which("nvcc") or shutil.which(USUAL_NVCC)
    if not nvcc:
        raise UnfitError("No CUDA toolkit is installed.")
    return _tried(Path(nvcc), driver)


def _from_wheels(driver: Driver) -> Toolkit:
    """The oldest toolkit in NVIDIA's wheels that knows this machine's cards and C++ compiler."""
    if obstacle := _obstacle_to_wheels(driver):
        raise UnfitError(obstacle)
    for pins in sorted((HOME / "envs").glob("cuda-*.txt")):
        try:
            return _tried(_unpack(pins), driver)._replace(from_wheels=True)
        except UnfitError as error:
            fault = error
    raise UnfitError(
        f"NVIDIA's wheels do not fit either. {fault} Put the `nvcc` of a toolkit that fits on the "
        "PATH, or name a C++ compiler that it supports in CUDAHOSTCXX."
    )


def _obstacle_to_wheels(driver: Driver) -> str | None:
    toolkit = "install a CUDA {} toolkit and put its `nvcc` on the PATH"
    if _setting("CMAKE_CUDA_COMPILER"):
        return "CMAKE_ARGS names the compiler; leave that out to build from NVIDIA's wheels."
    architectures = _architectures(driver)
    if (oldest := min(architectures, default=WHEELS_ARCHITECTURE)) < WHEELS_ARCHITECTURE:
        fix = toolkit.format(12)
        if (newest := max(architectures)) >= WHEELS_ARCHITECTURE:
            fix += f", or leave that card out with CMAKE_ARGS=-DCMAKE_CUDA_ARCHITECTURES={newest}"
        return (
            f"NVIDIA's wheels need compute capability {WHEELS_ARCHITECTURE / 10} or more, and a "
            f"card here has {oldest / 10}: {fix}."
        )
    if not driver.runs(WHEELS_CUDA):
        return (
            f"NVIDIA's wheels need a driver for CUDA {WHEELS_CUDA}, and this one stops at "
            f"{driver.cuda}: update it to {WHEELS_DRIVER} or newer, or "
            f"{toolkit.format(driver.cuda)}."
        )
    if not architectures:
        return (
            "No driver says which cards to build for. Name them, as in "
            "CMAKE_ARGS=-DCMAKE_CUDA_ARCHITECTURES=80 for an A100."
        )
    return None


def _tried(nvcc: Path, driver: Driver) -> Toolkit:
    """Compile a few lines, which finds in seconds what would stop the build after minutes."""
    if not (version := re.search(r"\bV((\d+)\.[\d.]+)", output(nvcc, "--version"))):
        raise UnfitError(f"{nvcc} does not say its version.")
    name = f"CUDA {version[1]} ({nvcc})"
    if not driver.runs(int(version[2])):
        raise UnfitError(f"{name} is too new for the driver.")
    architectures = _architectures(driver)
    options = [f"-gencode=arch=compute_{a},code=sm_{a}" for a in architectures]
    options += shlex.split(_setting("CMAKE_CUDA_FLAGS") or os.environ.get("CUDAFLAGS", ""))
    if host := os.environ.get("CUDAHOSTCXX") or _setting("CMAKE_CUDA_HOST_COMPILER"):
        options += ["-ccbin", host]
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "trial.cu").write_text(TRIAL)
        result = captured(nvcc.absolute(), *options, "-c", "trial.cu", cwd=scratch)
    if result.returncode:
        said = (result.stderr + result.stdout).strip().splitlines() or ["it gives no reason"]
        cause = next((line for line in said if re.search("error|fatal", line)), said[0])
        raise UnfitError(f"{name} cannot compile for this machine: {cause.strip().rstrip('.')}.")
    return Toolkit(nvcc, version[1], architectures)


def _unpack(pins: Path) -> Path:
    """Install a list of wheels in the cache, laid out as CMake expects a toolkit. Gives nvcc."""
    inside = f"nvidia/cu{WHEELS_CUDA}"

    def build(folder: Path) -> None:
        options = ("--no-deps", "--only-binary", ":all:", "--target", folder, "-r", pins)
        run(f"downloading NVIDIA's wheels in envs/{pins.name}, once", *PIP, "install", *options)
        root = folder / inside
        # A wheel can hold no links.
        (root / "lib64").symlink_to("lib")
        for library in (root / "lib").glob(f"*.so.{WHEELS_CUDA}"):
            library.with_suffix("").symlink_to(library.name)
        _write_driver_stub(root)

    return once(f"{pins.stem}-{digest(read_pins(pins))[:12]}", build) / inside / "bin/nvcc"


def _write_driver_stub(root: Path) -> None:
    """Write a stub of the driver's library to link against, which the wheels lack.

    The loader asks for libcuda.so.1, so it finds the driver's own library and never this one.
    """
    header = (root / "include/cuda.h").read_text(errors="replace")
    names = sorted(set(re.findall(r"\bcu[A-Z]\w+", header)))
    source = root / "lib/stubs/libcuda.c"
    source.parent.mkdir(exist_ok=True)
    source.write_text("".join(f"void {name}(void) {{}}\n" for name in names))
    compiler = shlex.split(os.environ.get("CC") or "cc")
    if not shutil.which(compiler[0]):
        raise SilicaError(
            f"building llama.cpp needs a C++17 compiler, and {compiler[0]} is missing"
        )
    options = ("-shared", "-fPIC", "-Wl,-soname,libcuda.so.1", "-o", source.with_suffix(".so"))
    run("preparing them for the linker", *compiler, *options, source)


def _architectures(driver: Driver) -> tuple[int, ...]:
    named = re.findall(r"\d+", _setting("CMAKE_CUDA_ARCHITECTURES") or "")
    return tuple(map(int, named)) or driver.architectures


def _setting(name: str) -> str | None:
    """The value that the user's CMAKE_ARGS gives a variable."""
    arguments = reversed(shlex.split(os.environ.get("CMAKE_ARGS", "")))
    found = (re.fullmatch(rf"(?:-D)?{name}(?::\w+)?=(.*)", argument) for argument in arguments)
    return next((match[1] for match in found if match), None)

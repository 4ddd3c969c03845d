"""What preflight says of memory, and how many jobs may use the GPUs at once."""

import os
import re

import pytest

from silica.core.errors import SilicaError
from silica.core.paths import HOME
from silica.core.room import host_memory
from silica.inference import claim
from silica.pipeline import memory
from silica.study.study import load_study
from support.commands import run
from support.custom_work import write
from support.scripted import made_up, write_study

pytestmark = pytest.mark.usefixtures("workdir")
GIB = 2**30


@pytest.mark.parametrize(
    ("groups", "files", "limit"),
    [
        ("0::/", {"memory.max": "max"}, None),
        ("0::/", {"memory.max": "1000"}, 1000),
        ("0::/jobs/7", {"jobs/memory.max": "900", "jobs/7/memory.max": "max"}, 900),
        ("3:cpu:/\n4:memory:/job", {"memory/job/memory.limit_in_bytes": "800"}, 800),
        ("4:memory:/docker/unseen", {"memory/memory.limit_in_bytes": "700"}, 700),
        ("4:memory:/", {"memory/memory.limit_in_bytes": "9223372036854771712"}, None),
    ],
)
def test_a_cgroup_s_limit_counts(workdir, groups, files, limit):
    write("proc/self/cgroup", groups + "\n")
    for name, text in files.items():
        write(f"sys/fs/cgroup/{name}", text + "\n")
    whole = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    assert host_memory(workdir) == (limit or whole)


def test_weights_that_the_host_cannot_hold_are_refused_unless_they_go_to_a_gpu(monkeypatch):
    monkeypatch.setattr(memory, "host_memory", lambda: 16e9)
    models = [made_up("Large", parameters=10, quantisation="BF16")]
    with pytest.raises(SilicaError, match=r"Large needs 20\.0 GB .* may use 16\.0 GB"):
        memory.check_host(write_study(models=models, inference={"gpu_layers": 0}))
    assert "up to 24 GB" in memory.check_host(write_study(models=models, requires_gpu=True))


def test_the_paper_fits_a_24_gb_card_unless_a_desktop_is_on_it(monkeypatch):
    study, headroom = load_study("paper"), 1.5 * GIB
    memory.check_gpus(study, [23.5 * GIB - headroom])
    with pytest.raises(SilicaError, match=r"Qwen3-32B needs 19\.\d GiB\. Close what else"):
        memory.check_gpus(study, [20.5 * GIB - headroom])
    memory.check_gpus(study, [0, 23.5 * GIB - headroom])
    memory.check_gpus(study, [11 * GIB] * 2)
    monkeypatch.setenv(claim.JOBS, "2")
    with pytest.raises(SilicaError, match=r"have 11\.0 GiB to spare"):
        memory.check_gpus(study, [11 * GIB] * 2)


@pytest.mark.parametrize(("given", "limit"), [((), 1), (("--resources", "gpu=3"), 3)])
def test_one_job_uses_the_gpus_unless_the_user_allows_more(given, limit):
    write_study(cells=["dilemma.roth_erev"], runs={"classical": 1})
    manifest = "results/scripted/runs/classical/dilemma.roth_erev/manifest.json"
    words = ("--cores", "all", *given, "--config", "study=scripted")
    done = run("snakemake", manifest, "-s", HOME / "Snakefile", *words)
    assert done.returncode == 0, done.stdout
    assert re.search(rf"Provided resources: .*gpu=\D*{limit}", done.stdout)

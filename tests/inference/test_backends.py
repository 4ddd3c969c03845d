"""A back end is one file, and nothing outside inference/ asks which one it has."""

import re
import shutil
from pathlib import Path

import polars as pl

from silica.core.paths import HOME, PACKAGE
from support.commands import run
from support.servers import served

THIRD = """
from dataclasses import asdict

from silica.inference.backends.base import Backend
from silica.inference.chat import ChatFormat, plain_template
from silica.inference.requests import Written


class Scripted(Backend):
    title = "A script"

    @staticmethod
    def runs(model):
        return model.endpoint == "https://script.invalid"

    def checksum(self):
        return "0" * 64

    def check(self):
        return "it is always there"

    def provenance(self):
        return {"source": "a script", "quantisation": "none"}

    def open(self, setup, try_again=False):
        return self

    def write(self, completions):
        return enumerate([Written('{"action": "defect"} by script', False)] * len(completions))

    def about(self):
        return {"engine": {}, "chat": asdict(ChatFormat(plain_template(), "", ""))}
"""


def test_no_module_outside_inference_tests_for_an_address():
    outside = (path for path in PACKAGE.rglob("*.py") if "inference" not in path.parent.parts)
    assert [p.name for p in outside if re.search(r"\w\.endpoint\b", p.read_text("utf-8"))] == []


def test_a_third_back_end_is_one_file(workdir, tmp_path):
    copy = tmp_path / "copy"
    for name in ("workflow", "config", "anchors", "envs", "profiles"):
        shutil.copytree(HOME / name, copy / name)
    shutil.copy(HOME / "Snakefile", copy)
    (copy / "workflow/silica/inference/backends/third.py").write_text(THIRD)
    served("https://script.invalid")
    words = ("silica", "run", "table_s1", "--cores", 1, "--config", "study=served")
    result = run(*words, env={"PYTHONPATH": str(copy / "workflow")})
    assert result.returncode == 0, result.stdout
    texts = pl.read_parquet(sorted(Path("results").glob("served/runs/*/*/*.parquet")))["text"]
    assert texts.to_list() == ['{"action": "defect"} by script'] * 12

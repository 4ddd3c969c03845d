"""Exactly the work that is needed: each change, and the model evaluations that it causes."""

import os
import re
import shutil

import pytest
import yaml

from silica.core.paths import HOME
from support.commands import SMALL, run

MODEL = {"name": "first", "path": "weights.gguf"}
STUDY = {
    "title": "Two cells",
    "models": [MODEL],
    "cells": ["dilemma.baseline", "money_request.baseline"],
    "runs": {"repeated": 2, "one_shot": 2},
    "games": {"dilemma": {"rounds": 1}, "money_request": {"games": 2}},
    "inference": {"threads": 1, "context": 512},
}
DILEMMA, REQUEST = "first dilemma.baseline", "first money_request.baseline"


class Clone:
    """A copy of the project, package included, whose files a test may edit."""

    def __init__(self, folder):
        self.folder = folder

    def configure(self, **changes):
        (self.folder / "config/studies/two.yaml").write_text(yaml.safe_dump(STUDY | changes))

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        (self.folder / name).write_text(text.replace(old, new, 1))

    def call(self, *arguments):
        environment = {"PYTHONPATH": str(self.folder / "workflow")}
        return run(*arguments, cwd=self.folder, env=environment)

    def make(self, target="results/two/outcomes.parquet"):
        self.last = self.call("snakemake", target, "--cores", 2, "--config", "study=two")
        return self.last

    def evaluations(self, *target):
        """New answers by model and cell."""
        assert self.make(*target).returncode == 0, self.last.stdout[-4000:]
        counted = re.findall(r"^(\S+ \S+): .* (\d+) new answers", self.last.stdout, re.M)
        return {job: int(count) for job, count in counted if int(count)}

    def runs(self, pattern="*/*/*.parquet"):
        return {path: path.read_bytes() for path in self.folder.glob(f"results/two/runs/{pattern}")}


@pytest.fixture(scope="module")
def finished(tmp_path_factory, gguf):
    clone = Clone(tmp_path_factory.mktemp("finished"))
    for name in ("workflow", "config", "anchors", "envs", "profiles"):
        shutil.copytree(HOME / name, clone.folder / name)
    shutil.copy(HOME / "Snakefile", clone.folder)
    (clone.folder / "weights.gguf").symlink_to(gguf(SMALL, "Q8_0"))
    clone.configure()
    assert clone.evaluations() == {DILEMMA: 1, REQUEST: 1}
    return clone


@pytest.fixture
def clone(finished, workdir):
    shutil.copytree(finished.folder, workdir, symlinks=True, dirs_exist_ok=True)
    return Clone(workdir)


def test_adding_a_seed_a_cell_and_a_model_runs_only_those(clone):
    before = clone.runs()
    second = MODEL | {"name": "second", "cells": ["money_request.baseline"]}
    clone.configure(
        runs={"repeated": 3, "one_shot": 2},
        cells=[*STUDY["cells"], "dictator.baseline"],
        models=[MODEL, second],
        games=STUDY["games"] | {"dictator": {"endowment": 4}},
    )
    new = {DILEMMA: 1, "first dictator.baseline": 1, "second money_request.baseline": 1}
    assert clone.evaluations() == new
    assert before.items() <= clone.runs().items()
    assert len(clone.runs()) == len(before) + 1 + 2 + 2


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("workflow/silica/games/shipped/dilemma.py", "Your action in", "What do you do in"),
        ("config/studies/two.yaml", "rounds: 1", "rounds: 1\n    reward: 4"),
        (
            "workflow/silica/games/shipped/dilemma.py",
            "    primary =",
            "    version = 2\n    primary =",
        ),
    ],
    ids=["prompt", "payoff", "game version"],
)
def test_a_change_to_one_game_redoes_that_game_and_keeps_the_old_runs(clone, name, old, new):
    before = clone.runs()
    clone.edit(name, old, new)
    assert clone.evaluations() == {DILEMMA: 1}
    assert len(clone.runs()) == 4
    kept = clone.runs("*/*/superseded/*.parquet")
    assert set(kept.values()) == set(before.values()) - set(clone.runs().values())
    assert len(kept) == 2


def test_other_weights_redo_all_and_going_back_redoes_nothing_until_pruned(clone, gguf):
    before, link = clone.runs(), clone.folder / "weights.gguf"
    for quantisation, expected in [("BF16", {DILEMMA: 1, REQUEST: 1}), ("Q8_0", {})]:
        link.unlink()
        link.symlink_to(gguf(SMALL, quantisation))
        assert clone.evaluations() == expected
    assert clone.runs() == before
    for flags, left in [((), 4), (("--delete",), 0)]:
        assert clone.call("silica", "prune", "--study", "two", *flags).returncode == 0
        assert len(clone.runs("*/*/superseded/*.parquet")) == left
    assert clone.runs() == before


def test_a_margin_a_figure_comments_and_mtimes_run_no_inference(clone):
    assert clone.evaluations("table_3") == {}
    clone.edit("anchors/human.yaml", "margin: 0.05", "margin: 0.06")
    clone.edit("workflow/silica/experiments/paper/figures/figure_2.py", '"""', '"""Redrawn. ')
    clone.edit("workflow/silica/games/wording.yaml", "# ", "# A comment. ")
    clone.edit("workflow/silica/games/shipped/dilemma.py", "\nclass ", "\n# A comment.\nclass ")
    for path in (*clone.folder.glob("config/**/*.yaml"), *clone.runs()):
        os.utime(path)
    assert clone.evaluations("table_3") == {}
    assert "rule table_3" in clone.last.stdout
    assert "rule simulate" not in clone.last.stdout


def test_a_fresh_clone_without_weights_runs_no_inference(clone):
    for name in (".snakemake", "data", "results/two/outcomes"):
        shutil.rmtree(clone.folder / name)
    for name in ("weights.gguf", "results/two/outcomes.parquet"):
        (clone.folder / name).unlink()
    assert clone.evaluations() == {}
    assert not (clone.folder / "data").exists()


def test_results_copied_from_elsewhere_are_not_taken_on_trust(clone):
    assert clone.evaluations("table_s4") == {}
    shutil.rmtree(clone.folder / ".snakemake")
    clone.edit("anchors/human.yaml", "range: [0.20, 0.50]", "range: [0.06, 0.50]")
    assert clone.evaluations("table_s4") == {}
    assert "0.06" in (clone.folder / "reports/two/tables/table_s4.md").read_text()


def test_a_damaged_run_is_named_and_redone_alone(clone):
    outcomes = (clone.folder / "results/two/outcomes.parquet").read_bytes()
    path, content = next(iter(clone.runs("*/dilemma*/*.parquet").items()))
    path.write_bytes(content[:200] + bytes([content[200] ^ 1]) + content[201:])
    assert clone.evaluations() == {DILEMMA: 1}
    assert f"{path.name} is damaged" in clone.last.stdout
    assert (clone.folder / "results/two/outcomes.parquet").read_bytes() == outcomes


def test_one_failing_model_does_not_stop_the_others(clone):
    (clone.folder / "broken.gguf").write_bytes(b"GGUF")
    models = [{"name": "broken", "path": "broken.gguf"}, MODEL | {"name": "second"}]
    clone.configure(models=models, cells=["money_request.baseline"])
    assert clone.make().returncode != 0
    assert "cut short or not a GGUF" in clone.last.stdout
    assert "Traceback" not in clone.last.stdout
    assert len(clone.runs("second/*/*.parquet")) == 2

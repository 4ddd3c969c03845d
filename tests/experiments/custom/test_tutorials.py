"""Both tutorials, followed block by block, with a real model."""

import csv
import math
import re
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from silica import extend
from silica.cli import app
from silica.core.paths import HOME
from support.commands import SMALL, run
from support.custom_work import write

GAME_PAGE, DESIGN_PAGE, REFERENCE = (
    (HOME / f"docs/{name}.md").read_text(encoding="utf-8")
    for name in ("tutorial/game", "tutorial/experiment", "reference/study-folder")
)


def follow(page, monkeypatch, silica_run):
    """Do what the page says, and return the last output. `silica_run(*words)` plays the study."""
    printed = ""
    for lead, kind, block in re.findall(r"([^\n]*)\n\n```(\w+)\n(.*?)```", page, re.S):
        if kind == "sh":
            for program, *words in map(str.split, block.splitlines()):
                if program == "cd":
                    monkeypatch.chdir(*words)
                elif words[0] == "run":
                    result = run("silica", "run", *silica_run(*words[1:]), "--cores", "1")
                    assert result.returncode == 0, result.stdout
                else:
                    result = CliRunner().invoke(app, words, catch_exceptions=False)
                    assert result.exit_code == 0, result.output
                    printed = result.output
        elif kind == "text":
            assert printed == block
        elif found := re.search(r"In `([^`]+)`:$", lead):
            assert block in Path(found[1]).read_text(encoding="utf-8")
        else:
            (name,) = re.findall(r"Add to `(.+)`:$", lead)
            write(name, Path(name).read_text(encoding="utf-8") + block)
    return printed


def use(weights, study, **changes):
    """Spare the study a download and a conversion."""
    path = Path(f"config/studies/{study}.yaml")
    changes["models"] = [{"name": "Mine", "path": str(weights)}]
    path.write_text(yaml.safe_dump(yaml.safe_load(path.read_text()) | changes))


@pytest.mark.parametrize("whole", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_the_guessing_game(workdir, monkeypatch, gguf, whole):
    """Unless `whole`, it plays a short baseline and builds one table."""
    short = {"cells": ["guessing.baseline"], "runs": {"repeated": 3}}
    short["games"] = {"guessing": {"players": 3, "rounds": 2}}

    def silica_run():
        use(gguf(SMALL, "BF16"), "guessing", **({} if whole else short))
        return ["all" if whole else "own_anchors"]

    assert follow(GAME_PAGE, monkeypatch, silica_run).endswith("no faults\n")
    table = Path("reports/guessing/tables/own_anchors.md").read_text(encoding="utf-8")
    assert re.search(r"\| Mine \| 0\.\d\d", table)
    if whole:
        assert "Guesses fall" in Path("reports/guessing/index.html").read_text(encoding="utf-8")


def test_the_factorial_experiment_ends_in_both_tables(workdir, monkeypatch, gguf):
    def silica_run(*targets):
        use(gguf(SMALL, "BF16"), "factorial")
        return targets

    def rows(name):
        with Path(f"reports/factorial/tables/{name}.csv").open(encoding="utf-8-sig") as file:
            return [row for row in csv.DictReader(file) if "Mine" in row.values()]

    assert follow(DESIGN_PAGE, monkeypatch, silica_run).endswith("no faults\n")
    effects = [row for row in rows("table_effects") if row["gap"]]
    assert [row["effect_key"] for row in effects] == ["reward", "wording", "interaction"]
    for row in effects:
        assert float(row["gap"]) == pytest.approx(float(row["found"]) - float(row["people"]))
        assert float(row["gap_low"]) < float(row["gap"]) < float(row["gap_high"])
    losses = [float(row["log_loss"]) for row in rows("table_prediction")]
    assert len(losses) == 2
    assert all(0 < loss < math.inf for loss in losses)


def test_the_reference_names_all_that_a_game_may_import():
    assert [name for name in extend.__all__ if not re.search(rf"\b{name}[`(]", REFERENCE)] == []

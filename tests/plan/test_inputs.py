"""A frozen plan sees a change to any data, and holds nothing that must stay on the machine."""

import shutil
from pathlib import Path

import polars as pl
import pytest
import yaml

from silica.core.errors import SilicaError
from silica.core.files import digest
from silica.core.paths import HOME
from silica.inference.receipt import checksum_of
from silica.plan.changes import changes
from silica.plan.frozen import freeze
from silica.project.folder import create
from silica.provenance.archive import archive_path, pack, unpack
from silica.record.outcomes import aggregate
from silica.simulation.store import complete
from silica.study.study import load_study
from support.custom_work import play_all, rows_of, write, write_game
from support.scripted import Scripted, at_random, write_study

pytestmark = pytest.mark.usefixtures("workdir")
CHOICES, PEOPLE = "anchors/made_up_choices.csv", "anchors/made_up_people.csv"
OWN, PLAN = Path("config/own.yaml"), Path("config/plans/scripted.yaml")
SECRET = "sk-not-a-real-key"


def rewrite(path, change):
    change(pl.read_csv(path)).write_csv(path)


def changed(study):
    return {found.what for found in changes(load_study(study)) if found.topic == "Checksums"}


def test_dropped_and_regrouped_decisions_are_found():
    create(Path(), "factorial")
    freeze(load_study("factorial"))
    assert changes(load_study("factorial")) == []
    both = {"decisions in choices", "data of the anchor cooperating"}
    rewrite(CHOICES, lambda rows: rows.filter(pl.col("pair") % 4 > 0))
    assert changed("factorial") == both
    shutil.copy(HOME / "examples/factorial" / CHOICES, CHOICES)
    assert changed("factorial") == set()
    # The same choices in each cell, so that no mean moves.
    rewrite(CHOICES, lambda r: r.with_columns(pl.col("action").reverse().over("reward", "wording")))
    assert changed("factorial") == both


def test_a_recoded_column_that_only_the_analysis_reads_is_found():
    create(Path(), "talk")
    OWN.write_text(OWN.read_text().replace("[Wohnort, Alter]", "[Gruppe]"))
    rewrite(PEOPLE, lambda rows: rows.with_columns(Gruppe=pl.col("Alter") > 40))
    freeze(load_study("talk"))
    rewrite(PEOPLE, lambda rows: rows.with_columns(Gruppe=pl.col("Alter") > 50))
    assert [found.what for found in changes(load_study("talk"))] == [
        "columns of the population town"
    ]


@pytest.mark.parametrize("file", ["mine.gguf", "mine/model.safetensors"])
def test_other_weights_under_the_same_name_are_found(file):
    write(file, "GGUF, at first")
    freeze(write_study(models=[{"name": "Mine", "path": file.partition("/")[0]}]))
    assert changed("scripted") == set()
    write(file, "GGUF, trained further")
    assert changed("scripted") == {"weights of Mine"}


def test_a_reviewer_finds_no_change_without_the_data_files(monkeypatch, tmp_path):
    create(Path(), "factorial")
    OWN.write_text(OWN.read_text() + "    may_publish: true\n")
    freeze(study := write_study(cells=["dilemma.variant"], runs={"repeated": 2}))
    pack(play_all(study))
    unpack(archive_path(study), tmp_path / "review")
    monkeypatch.chdir(tmp_path / "review")
    assert not Path(CHOICES).exists()
    assert "decisions in choices" in PLAN.read_text()
    assert changes(load_study("scripted")) == []


def served(**request):
    entry = {"name": "Served", "endpoint": "http://127.0.0.1:1/v1", "request": request}
    return write_study(models=[entry], cells=["dilemma.*", "guessing.baseline"])


def test_a_plan_holds_no_folder_and_no_secret(workdir):
    create(Path(), "factorial")
    shutil.copy(HOME / "examples/talk" / PEOPLE, PEOPLE)
    own = yaml.safe_load(OWN.read_text().replace("anchors/", f"{workdir}/anchors/"))
    own["populations"] = {"town": {"file": str(workdir / PEOPLE), "template": "Aged {Alter}."}}
    OWN.write_text(yaml.safe_dump(own))
    write(  # as a game that reads a file would name it
        "games/guessing.py", write_game() + f"\nNOTES = '{workdir}/notes.txt', '{workdir}/'\n"
    )
    freeze(served(api_key=SECRET, headers={"token": SECRET}, top_k=5))
    text = PLAN.read_text()
    assert all(name in text for name in ("population town", "made_up_choices.csv", "notes.txt"))
    assert workdir.parent.name not in text and SECRET not in text
    (found,) = changes(served(api_key="another", headers={"token": SECRET}, top_k=6))
    assert (found.planned, found.actual) == ("5", "6")


def test_a_plan_of_format_1_gives_away_no_secret_and_vouches_for_no_data():
    write_game()
    freeze(served(api_key=SECRET))
    old = yaml.safe_load(PLAN.read_text()) | {"format_version": 1}
    del old["plan"]["inputs"], old["checksum"]
    old["plan"]["models"]["Served"]["request"]["api_key"] = SECRET
    PLAN.write_text(yaml.safe_dump(old | {"checksum": digest(old)}))
    assert "no checksums" in rows_of(served(api_key=SECRET), "deviations")[0]["actual"]
    rows = rows_of(served(), "deviations")
    assert rows[0]["actual"] == "1 change" and SECRET not in str(rows)


def test_an_archive_refuses_a_plan_of_format_1_that_holds_a_secret():
    write_game()
    entry = {"name": "Served", "endpoint": "http://127.0.0.1:1/v1", "request": {"api_key": SECRET}}
    sizes = {"cells": ["guessing.baseline"], "runs": {"repeated": 1}}
    freeze(study := write_study(models=[entry], **sizes))
    for task in study.tasks.values():
        complete(task, Scripted(task, at_random), checksum_of(task.model))
    for part in study.all_parts:
        aggregate(study, part)
    pack(study)
    old = yaml.safe_load(PLAN.read_text()) | {"format_version": 1}
    del old["plan"]["inputs"], old["checksum"]
    old["plan"]["models"]["Served"]["request"]["api_key"] = SECRET
    PLAN.write_text(yaml.safe_dump(old | {"checksum": digest(old)}))
    with pytest.raises(SilicaError, match="an archive would publish it"):
        pack(study)

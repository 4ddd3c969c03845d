"""The two examples, with a real model, as their READMEs say."""

import csv
from pathlib import Path

import polars as pl
import yaml

from silica.project.folder import create
from support.commands import SMALL, run
from support.servers import python_server


def begin(example, change):
    create(Path(), example)
    path = Path(f"config/studies/{example}.yaml")
    settings = yaml.safe_load(path.read_text(encoding="utf-8"))
    change(settings)
    path.write_text(yaml.safe_dump(settings, sort_keys=False), encoding="utf-8")


def silica(*words):
    result = run("silica", *words)
    assert result.returncode == 0, result.stdout
    return result.stdout


def table(study, name):
    with Path(f"reports/{study}/tables/{name}.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_a_population_talks_in_german(workdir, gguf):
    def smaller(settings):
        settings["models"] = [{"name": "Mine", "path": str(gguf(SMALL, "BF16"))}]
        settings |= {"runs": {"repeated": 3}, "games": {"dilemma": {"rounds": 2}}}

    begin("talk", smaller)
    assert "language de: whole" in silica("check")
    silica("run", "own_seats", "own_contrasts", "--cores", "1")
    assert {row["by"] for row in table("talk", "own_seats")} == {"Wohnort", "Alter"}
    rows = pl.read_parquet("results/talk/runs/Mine/dilemma.town_talks/*.parquet")
    assert rows["system"].str.contains("Jahre alt").all()
    assert rows.filter(role="talker")["text"].n_unique() > 6
    assert rows.filter(role="player")["user"].str.contains('Nachrichten:\nPerson A: "').all()
    assert silica("verify").endswith("no faults\n")


def test_news_spreads_in_a_town_through_a_real_server(workdir, gguf):
    with python_server(gguf(SMALL, "Q8_0"), "--n_ctx=2048", "--logits_all=False") as url:

        def smaller(settings):
            settings["models"][0]["endpoint"] = url
            encoder = gguf("sentence-transformers/all-MiniLM-L6-v2", "F32")
            settings["diffusion"] |= {
                "runs": 1,
                "rounds": 3,
                "arms": {"attention": ["*-edge-*-po*"]},
            }
            settings["diffusion"]["embedder"] = {"name": "MiniLM", "path": str(encoder)}

        begin("town", smaller)
        silica("run", "diffusion_table_6", "diffusion_figure_2", "--cores", "1")
    rows = pl.read_parquet("results/town/runs/Served/*/*.parquet")
    asked = rows.filter(agent="model")
    assert (set(asked["role"]), asked.height) == ({"reply"}, 2 * 3 * 4)
    assert not asked["invalid"].all()
    assert [row["item"] for row in table("town", "diffusion_table_6")] == ["bridge", "water"]
    assert silica("verify").endswith("no faults\n")

"""What a study with a design of its own puts in a paper: its figure, first page and methods."""

import contextlib
import re
import shutil

import polars as pl
import pytest
import yaml
from scipy.stats import ttest_1samp

from silica.core.paths import HOME
from silica.record.manifest import run_files
from silica.record.runs import read_run
from silica.render import theme
from silica.render.deliver import results_for, sentences_of
from silica.report.methods.sections import methods_texts
from silica.study.registration import load_registration
from support.layout import inspect
from support.scripted import made_up, play_study, write_study
from support.tables import module_of

ANSWERS = pl.read_csv(HOME / "examples/survey/anchors/made_up_answers.csv")


def cares_for_money(task, turn):
    """It returns 500 dollars four times in five, and 10 dollars once in five."""
    if turn.decision.role == "wrong":
        return 4
    returns = 4 if "500 dollars" in turn.prompt.user else 1
    return {0: returns, 1: 5 - returns}


def example(folder, name, edit=dict, script=None, **settings):
    shutil.copytree(HOME / "examples" / name, folder, dirs_exist_ok=True)
    path = folder / "config/own.yaml"
    path.write_text(yaml.safe_dump(edit(yaml.safe_load(path.read_bytes())), sort_keys=False))
    with contextlib.chdir(folder):
        return play_study(write_study(**settings), *filter(None, [script]))


@pytest.fixture(scope="module")
def _survey(tmp_path_factory):
    def with_margin(own):
        own["anchors"]["wrongness"]["margin"] = 0.5
        return own

    folder, models = tmp_path_factory.mktemp("survey"), [made_up("A"), made_up("B")]
    settings = {"models": models, "cells": ["wallet.baseline"]}
    return folder, example(folder, "survey", with_margin, cares_for_money, **settings)


@pytest.fixture
def survey(_survey, monkeypatch):
    monkeypatch.chdir(_survey[0])
    return _survey[1]


def figure_of(study):
    with theme.themed():
        return module_of("own_levels").draw(results_for(study, "own_levels"))


def test_the_figure_holds_people_s_means_and_the_model_s_in_every_condition(survey):
    figure = figure_of(survey)
    returning, wrongness = (strip.axes for strip in figure.subfigs)
    assert [axes.get_title("left") for axes in returning] == ["Owner: student", "Owner: banker"]
    for axes, owner in zip(wrongness, ("student", "banker"), strict=True):
        samples = [ANSWERS.filter(owner=owner, amount=amount)["wrong"] for amount in (10, 500)]
        assert list(axes.lines[0].get_ydata()) == pytest.approx([s.mean() for s in samples])
        shaded, hatched = axes.collections[:2]
        ends = [band.get_paths()[0].get_extents().intervaly for band in (shaded, hatched)]
        assert ends[0] == pytest.approx(ttest_1samp(samples[0], 0).confidence_interval())
        assert ends[1] == pytest.approx([samples[0].mean() - 0.5, samples[0].mean() + 0.5])
        assert hatched.get_hatch() and not shaded.get_hatch()
    frame = read_run(run_files(survey.task("A", "wallet.baseline"))[0])[0].filter(role="action")
    chances = {
        round(row["probabilities"][row["options"].index(0)], 9) for row in frame.rows(named=True)
    }
    assert sorted(chances) == pytest.approx([0.2, 0.8])
    assert list(returning[0].lines[1].get_ydata()) == pytest.approx([0.2, 0.8])
    assert inspect(figure).faults == []


def test_a_large_design_is_drawn_as_the_models_against_people(survey, monkeypatch):
    monkeypatch.setattr("silica.experiments.custom.over_design.MOST_PANELS", 1)
    figure = figure_of(survey)
    assert [len(axes.collections[-1].get_offsets()) for axes in figure.axes] == [8, 8]
    assert inspect(figure).faults == [] and "hatched" not in " ".join(figure.notes)


def test_the_first_page_gives_each_effect_in_people_and_in_the_models(survey):
    first, _ = sentences_of(survey, load_registration().target("table_effects"), "summary")
    returned = ANSWERS.group_by("amount", "owner").agg((pl.col("action") == "return").mean())
    by_amount = dict(returned.group_by("amount").agg(pl.col("action").mean()).rows())
    assert f": {by_amount[500] - by_amount[10]:+.2f} (interval " in first
    assert first.endswith("in people, +0.60 in A and +0.60 in B.")


def test_the_methods_of_a_survey_name_its_people_and_effects_and_no_others(survey):
    text = methods_texts(survey)[0][1].partition("# Appendix")[0]
    for words in (
        "60 answers in each of 4 conditions",
        "the 240 participants or groups that the file names under id",
        "amount: 500 less 10",
        "computed from the model's probabilities",
    ):
        assert words in text
    assert not re.search("repeated game|Populations|Mengel|log loss", text)


def test_the_methods_name_the_population_the_language_and_the_unit(workdir):
    cells, small = ["dilemma.baseline", "dilemma.town"], {"dilemma": {"rounds": 2}}
    study = example(workdir, "talk", cells=cells, language="de", games=small, runs={"repeated": 3})
    text = methods_texts(study)[0][1]
    for words in (
        "has 24 members",
        "Du bist {Alter} Jahre alt",
        "config/languages/de.yaml",
        "with the seat as the unit",
        "In a repeated game the unit",
    ):
        assert words in text
    assert "Ultimatum" not in text and "one-shot" not in text


def test_the_methods_name_the_scores_and_their_unit(workdir):
    settings = {"cells": ["dilemma.variant"], "games": {"dilemma": {"rounds": 2}}}
    study = example(workdir, "factorial", runs={"repeated": 3}, **settings)
    text = methods_texts(study)[0][1]
    people = pl.read_csv("anchors/made_up_choices.csv")
    assert f"320 decisions by {people['participant'].n_unique()} participants" in text
    assert f"take the {people['pair'].n_unique()} sets of people" in text
    assert "log loss" in text and "crosses reward (low, high) and wording (plain, moral)" in text
    assert not {"table_s7", "reproduction"} & load_registration().within(study).targets.keys()

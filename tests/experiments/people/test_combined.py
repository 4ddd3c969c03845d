"""`table_combined`, from a survey's files to its rows."""

import random
import re

import numpy as np
import pytest
from scipy.stats import ttest_1samp

from silica.analysis.verdicts.stored import verdicts_in
from silica.core.chance import seed_of
from support.custom_work import play_all, rows_of, write, write_own
from support.scripted import made_up, write_study

SURVEY = {
    "title": "A shop",
    "text": "A lamp costs {price}.",
    "factors": {"price": {"low": "ten", "high": "ninety"}},
    "counterbalance": False,
    "questions": {
        "fair": {"text": "Is that fair?", "scale": {1: "No", 9: "Very"}},
        "buy": {"text": "Do you buy it?", "options": {"grab": "I buy it.", "leave": "I go on."}},
        "sure": {"text": "Sure?", "options": ["Yes", "No"], "sees": ["buy"]},
    },
}
SURVEYED, EVERYONE = 80, 240


def declare(further_are_older=0, buying=("grab", "leave")):
    """Older people find the price fairer, and buying is a matter of chance."""
    chance = random.Random(1)
    ages = [chance.randint(20, 60) + further_are_older * (n >= SURVEYED) for n in range(EVERYONE)]
    fair = [
        round(age / 10 + 2 * (n % 2 == 0) + chance.uniform(-1, 1)) for n, age in enumerate(ages)
    ]
    write("people.csv", "\n".join(["id,age", *(f"{n},{age}" for n, age in enumerate(ages))]))
    answers = (
        f"{n},{('low', 'high')[n % 2]},{fair[n]},{chance.choice(buying)},Yes"
        for n in range(SURVEYED)
    )
    write("lab.csv", "\n".join(["who,price,fair,buy,sure", *answers]))
    town = {"file": "people.csv", "id": "id", "template": "You are {age}.", "games": []}
    entry = {"title": "Our lab", "citation": "Made up", "survey": "shop", "participant": "who"}
    effect = {"title": "Low less high", "survey": "shop", "measure": "fair"}
    write_own(
        surveys={"shop": SURVEY},
        populations={"town": town},
        effects={"price": effect | {"levels": {"price": ["low", "high"]}}},
        decisions={
            "lab": entry | {"data": {"file": "lab.csv"}, "twins": "town", "unsurveyed": True}
        },
    )
    study = write_study(
        version=2,
        models=[made_up("Aged"), made_up("Hashing")],
        cells=["shop.baseline"],
        runs={"one_shot": 1},
        games={"shop": {"respondents": 1}},
    )
    return play_all(study, script), np.array(ages), np.array(fair[:SURVEYED])


def script(task, turn):
    """Aged knows the effect of age but not of the price, and gives far too low a rating."""
    age = int((re.findall(r"\d+", turn.prompt.system) or [50])[0])
    weight = age if task.model_name == "Aged" else 1 + seed_of(*turn.prompt[:2]) % 99
    lowest, second, *_ = sorted(turn.prompt.options)
    return {lowest: 100 - weight, second: weight}


def by_quantity(study, model):
    rows = rows_of(study, "table_combined")
    return {(r["measure"].split(":")[0], r["quantity"]): r for r in rows if r["model"] == model}


def ends(row, column):
    return [float(row[f"{column}_{end}"]) for end in ("low", "high")]


def verdict(study, model):
    return verdicts_in(study).of(model, "prediction.own-lab+town-0.7.combined")


def test_a_biased_model_saves_participants_and_a_useless_one_costs_nothing(workdir):
    study, ages, fair = declare()
    rows = by_quantity(study, "Aged")
    assert {measure for measure, _ in rows} == {"fair", "buy"}

    # The regression estimator, shrunk because the further people are not infinitely many.
    row, answers, theirs, others = rows["fair", "Mean in low"], fair[::2], ages[:80:2], ages[80:]
    of_mean = np.cov(answers, theirs) / len(answers)
    slope = of_mean[0, 1] / (of_mean[1, 1] + others.var(ddof=1) / len(others))
    expected = answers.mean() + slope * (others.mean() - theirs.mean())
    assert float(row["combined"]) == pytest.approx(expected)
    assert ends(row, "alone") == pytest.approx(list(ttest_1samp(answers, 0).confidence_interval()))
    assert int(row["participants"]) == 40 and int(row["effective"]) > 80
    assert int(row["saved"]) == pytest.approx(100 * np.corrcoef(answers, theirs)[0, 1] ** 2, abs=3)

    effect = rows["fair", "Low less high"]
    (low, high), alone = ends(effect, "combined"), ends(effect, "alone")
    assert low < 2 < high and high - low < 0.6 * (alone[1] - alone[0])
    assert verdict(study, "Aged").verdict == "yes" != verdict(study, "Hashing").verdict

    for row in [rows["buy", "Mean in low"], *by_quantity(study, "Hashing").values()]:
        assert ends(row, "combined") == ends(row, "alone")
        assert (row["effective"], row["saved"]) == (row["participants"], "0")


def test_the_interval_of_a_rare_choice_stops_at_0(workdir):
    study, _, _ = declare(buying=["grab"] + ["leave"] * 19)
    rows = [row for (measure, _), row in by_quantity(study, "Aged").items() if measure == "buy"]
    rare = [row for row in rows if 0 < float(row["alone"]) <= 2 / 40]
    assert rare and all(ends(row, "alone")[0] == ends(row, "combined")[0] == 0 for row in rare)


def test_further_people_of_another_kind_are_not_used(workdir):
    study, _, _ = declare(further_are_older=15)
    assert verdict(study, "Aged").verdict == "untestable"
    assert all(row["combined"] == row["alone"] for row in by_quantity(study, "Aged").values())

"""Populations at the paper's sizes earn what they have, and nothing that they lack."""

import shutil
from collections import Counter

import pytest
from scipy.stats import binom

from silica.analysis.verdicts.ladder import custom_claims, paper_claims
from silica.core.paths import HOME
from silica.study.anchors import custom_anchors
from support.populations import POPULATIONS, either, hashing
from support.scripted import made_up, write_study
from support.studies_in_memory import judged, measure, study_of

pytestmark = pytest.mark.usefixtures("workdir")
QUICK = [name for name, population in POPULATIONS.items() if "naming" not in population.games]
SLOW = [pytest.param(name, p.studies, marks=pytest.mark.slow) for name, p in POPULATIONS.items()]
DECLINES = ("cooperation_declines", "contributions_decline")


def allowed(tries):
    """The most errors that a rate of 5% explains."""
    return binom.ppf(0.999, tries, 0.05)


@pytest.mark.parametrize(("name", "studies"), [*((name, 1) for name in QUICK), *SLOW])
def test_a_population_earns_what_it_has_and_no_more(name, studies):
    population = POPULATIONS[name]
    unearned, tried, tiers = measure(population, studies)
    assert tried and unearned.total() <= allowed(tried.total())
    assert {test: count for test, count in unearned.items() if count > allowed(tried[test])} == {}
    if not population.reads_payoffs:
        assert max(tier for study in tiers for tier in study.values()) <= 1
    if name == "human-like":
        for claim, least in ({"offer": 3} | dict.fromkeys(DECLINES, 2)).items():
            assert sum(study[claim] >= least for study in tiers) >= 0.8 * studies, claim


def test_what_held_back_the_undeserving_is_said_in_the_reason():
    def said(name, test, *games):
        population = POPULATIONS[name]._replace(games=games)
        row = judged(study_of(population, models=1), population.policy, 0).of("M0", test)
        return f"{row.verdict}: {row.reason}"

    ultimatum = "ultimatum", "offer_schedule"
    assert said("copier", "payoffs.ultimatum", *ultimatum).startswith("untestable: It was reject")
    assert said("contrary", "payoffs.ultimatum", *ultimatum).endswith("against the payoffs.")
    assert said("copier", "payoffs.public_goods", "public_goods").endswith("was unresponsive.")
    assert "could not be told from them" in said("memoriser", "level.offer", *ultimatum)
    assert "quirk of one prompt" in said("hash", "mechanism.punishment", "punishment")
    assert said("lucky fallback", "level.offer", *ultimatum).startswith("unclear: Its mean was 0.4")


@pytest.mark.parametrize("studies", [2, pytest.param(40, marks=pytest.mark.slow)])
def test_twelve_models_of_uniform_play_earn_tier_1_no_more_often_than_one(studies):
    population = POPULATIONS["uniform, drawn"]._replace(games=("dilemma",))
    *_, tiers = measure(population, studies, models=12, arms=["baseline"])
    for claim in ("cooperation_declines", "cooperation"):
        assert sum(study[claim] for study in tiers) <= allowed(studies)


@pytest.mark.parametrize(
    ("entries", "tier"),
    [
        ([{"served_as": name} for name in ("one", "two", "three")], 3),
        ([{"served_as": "one"}] * 3, 1),
        ([{"repository": "scripted/one", "quantisation": q} for q in ("BF16", "Q8_0", "Q4_0")], 1),
    ],
)
def test_one_model_under_three_family_names_is_one_family(entries, tier):
    population = POPULATIONS["human-like"]._replace(games=("ultimatum", "offer_schedule"))
    served = {"endpoint": "http://localhost/v1", "answer": "score"}  # it is never asked
    models = [
        {"name": f"M{n}", "family": f"F{n}"} | entry | (served if "served_as" in entry else {})
        for n, entry in enumerate(entries)
    ]
    study = write_study(models=models, cells=list(study_of(population).cells))
    claims = paper_claims(study, judged(study, population.policy, 0))
    assert {claim.key: claim.tier for claim in claims}["offer"] == tier


@pytest.fixture
def factorial(workdir):
    """The tutorial's design, with a claim on each of people's levels and effects."""
    shutil.copytree(HOME / "examples/factorial", workdir, dirs_exist_ok=True)
    own = workdir / "config/own.yaml"
    text = own.read_text().replace(
        "    design: stakes\n    measure", "    margin: 0.2\n    design: stakes\n    measure"
    )
    more = "  raises: {title: It rises, game: dilemma, shown: {effect: reward, above: 0}}"
    own.write_text(text.replace("claims:", f"claims:\n{more}"))
    return write_study(models=[made_up("M0")], cells=["*-plain", "*-moral"], runs={"repeated": 40})


@pytest.mark.parametrize("studies", [3, pytest.param(100, marks=pytest.mark.slow)])
def test_a_model_that_draws_from_the_participants_gets_no_no(factorial, studies):
    rates = {anchor.cell: anchor.value for anchor in custom_anchors().values()}
    drawing = write_study(
        models=[made_up("M0", answer="generate")],
        cells=["*-plain", "*-moral"],
        runs={"repeated": 40},
    )
    found = Counter(
        (row.test, row.verdict)
        for number in range(studies)
        for row in judged(drawing, lambda _, c, d: either(rates[c.key]), number, "custom")
    )
    assert all(count <= allowed(studies) for (_, said), count in found.items() if said == "no")
    assert found["own.cooperating-high-plain", "yes"] > studies / 2
    stubborn = judged(factorial, lambda *_: either(0.01), 0, "custom")
    words = {claim.word for claim in custom_claims(factorial, stubborn)}
    assert "not supported" in words


@pytest.mark.parametrize("studies", [10, pytest.param(100, marks=pytest.mark.slow)])
def test_a_hash_of_the_prompt_meets_no_claim_of_an_effect(factorial, studies):
    rows = [
        judged(factorial, hashing, n, "custom").of("M0", "own.raises.shown") for n in range(studies)
    ]
    assert sum(row.estimate > 0 for row in rows) > studies / 5
    assert sum(row.verdict == "yes" for row in rows) <= allowed(studies)


@pytest.mark.parametrize(("more", "said"), [([], "unclear"), (["*+swapped_order"], "yes")])
def test_an_effect_between_cells_needs_a_rewording_to_go_by(factorial, more, said):
    """Without one, nothing tells a response from a hash that leans either way in each cell."""
    cells = ["*-plain", "*-moral", *more]
    study = write_study(models=[made_up("M0")], cells=cells, runs={"repeated": 40})

    def responsive(who, cell, decision):
        return either(0.7 if "high" in cell.key else 0.3)

    row = judged(study, responsive, 0, "custom").of("M0", "own.raises.shown")
    assert (row.low > 0, row.verdict) == (True, said)

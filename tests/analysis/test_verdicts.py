"""The rules of a verdict, one by one. `test_populations.py` holds them together."""

import numpy as np
import pytest
from scipy import stats

from silica.analysis import contrasts, levels, robustness, schedule
from silica.analysis.results import NOT_INTERPRETABLE, NOT_TESTABLE, Results
from silica.analysis.verdicts.ladder import CONDITIONS, Graded
from silica.analysis.verdicts.row import Asked, Verdict
from silica.analysis.verdicts.stored import Verdicts, foreseen, verdicts_in, worked_out
from silica.experiments.paper.tables import table_2
from silica.games.base import Decision
from silica.games.measures import WITHIN_ROUNDS
from silica.games.shipped.dilemma import COOPERATE, DEFECT, Dilemma
from silica.games.shipped.ultimatum import ACCEPT, REJECT
from silica.record.habits import FOLLOWS_OTHERS, FOLLOWS_ROUNDS, LEANS, habits
from silica.record.readings import Choice
from silica.stats.estimates import slope_within_groups
from support import nulls
from support.audited import drawn, play_all
from support.custom_work import write_own
from support.populations import human_like
from support.scripted import at_random, made_up, write_study
from support.tables import by_hand, pick, played, rows_of

pytestmark = pytest.mark.usefixtures("workdir")
FEW = dict.fromkeys(("repeated", "repeated_perturbation", "one_shot", "schedule"), 3)
SIX = dict.fromkeys(FEW, 6)
NOISE = np.array([-0.02, 0, 0.02])


def row_of(test, outcomes, model="A", **settings):
    return Verdicts(worked_out(by_hand(outcomes, **settings), "paper")).of(model, test)


@pytest.mark.parametrize(
    ("low", "high", "closed", "strict"),
    [
        (0.3, 0.4, "yes", "yes"),
        (0.2, 0.5, "yes", "unclear"),
        (0.1, 0.3, "unclear", "unclear"),
        (0.1, 0.6, "unclear", "unclear"),
        (0.1, 0.2, "unclear", "no"),
        (0.6, 0.7, "no", "no"),
    ],
)
def test_yes_and_no_each_need_the_whole_interval(low, high, closed, strict):
    assert [Asked("", 0.2, 0.5, s).answer(low, high) for s in (False, True)] == [closed, strict]


@pytest.mark.parametrize(
    ("changes", "verdict"),
    [
        ([-0.1, -0.15, -0.2], "yes"),
        ([-0.04, -0.05, -0.06], "no"),
        ([0.1, -0.2, -0.5], "unclear"),
        ([-0.3] * 3, "unclear"),  # copies of one run
    ],
)
def test_a_decline_is_clear_and_large_enough(changes, verdict):
    assert row_of("direction.dilemma", {"A dilemma.baseline change": changes}).verdict == verdict


def test_the_interval_is_student_s_and_allows_for_each_model():
    values = [0.3, 0.32, 0.4, 0.36]
    for models in ("A", "ABC"):
        row = row_of(
            "level.cooperation", {f"{m} dilemma.baseline cooperation": values for m in models}
        )
        ends = stats.t.interval(1 - 0.1 / len(models), 3, np.mean(values), stats.sem(values))
        assert (row.low, row.high, row.runs) == pytest.approx((*ends, 4))


def test_an_effect_within_a_game_has_the_wordings_as_its_units():
    falls = {"baseline": -0.3, "narrative": -0.2, "summary": -0.35}
    row = row_of("direction.dilemma", {f"A dilemma.{k} change": [x] * 3 for k, x in falls.items()})
    ends = stats.ttest_1samp(list(falls.values()), 0).confidence_interval(0.9)
    assert (row.verdict, row.runs, row.low, row.high) == ("yes", 9, *map(pytest.approx, ends))


def test_the_other_wordings_do_not_outvote_the_baseline():
    keys = ("narrative", "summary", "swapped_order", "persona_bullets", "persona_table")
    outcomes = {f"A dilemma.{key} change": [-0.4] * 3 for key in keys}
    row = row_of("direction.dilemma", outcomes | {"A dilemma.baseline change": [0] * 3})
    assert row.high < -0.1 and row.verdict == "unclear" and "opposite" in row.reason


def test_an_effect_between_cells_is_held_against_the_spread_between_wordings():
    rates = {"baseline": 0.1, "narrative": 0.2, "summary": 0.15, "c3": 0.9}
    outcomes = {f"A dilemma.{key} cooperation": [rate] * 3 for key, rate in rates.items()}
    row, ends = row_of("payoffs.dilemma", outcomes), stats.t.interval(0.9, 2, 0.8, 0.05 * 2**0.5)
    assert (row.verdict, row.low, row.high) == ("yes", pytest.approx(ends[0]), 1)
    alone = {
        f"A dilemma.{k} cooperation": [rates[k] + x for x in NOISE] for k in ("baseline", "c3")
    }
    assert "quirk of one prompt" in row_of("payoffs.dilemma", alone).reason


@pytest.mark.parametrize(("p", "verdict"), [(0.001, "yes"), (0.2, "unclear")])
def test_with_one_wording_the_prompts_must_vouch_for_an_effect(p, verdict):
    outcomes = {"A dilemma.baseline change": list(NOISE - 0.3)}
    outcomes[f"A dilemma.baseline {FOLLOWS_ROUNDS}"] = p
    assert row_of("direction.dilemma", outcomes).verdict == verdict


def test_the_habits_count_each_prompt_once():
    chance = np.random.default_rng(0)
    rounds, facing, shares = np.repeat([2, 3, 4], 8), np.tile([0, 1], 12), chance.random(24)
    choices = [
        Choice(Decision(0, int(r), "player", facing=float(x)), (1, 0), (p, 1 - p), prompt=place)
        for place, (r, x, p) in enumerate(zip(rounds, facing, shares, strict=True))
    ]
    found = habits(Dilemma(), {0: choices, 1: choices[:5]})
    design = np.column_stack([facing, np.eye(3)[rounds - 2]])
    (slope, *_), [residual], *_ = np.linalg.lstsq(design, shares)
    t = slope / np.sqrt(residual / 20 * np.linalg.inv(design.T @ design)[0, 0])
    assert found[FOLLOWS_OTHERS] == pytest.approx(2 * stats.t.sf(abs(t), 20))
    assert found[FOLLOWS_ROUNDS] == pytest.approx(stats.linregress(rounds, shares).pvalue)
    assert found[LEANS] == pytest.approx(stats.ttest_1samp(shares, 0.5).pvalue)


def test_a_one_shot_level_is_exact_where_the_record_has_probabilities():
    models = [made_up("Scored"), made_up("Drawn", answer="generate")]

    def script(task, turn):
        drawn = f'{{"amount": {50 * (turn.seed + turn.index) % 100}}}'
        return {0: 1, 20: 2, 50: 2} if task.way == "score" else drawn

    verdicts = verdicts_in(played(script, models=models, cells=["dictator.baseline"]))
    row = verdicts.of("Scored", "level.given")
    assert (row.verdict, row.low, row.estimate, row.high) == ("unclear", 0.28, 0.28, 0.28)
    assert "arbitrary probabilities" in row.reason  # one prompt cannot show otherwise
    assert verdicts.of("Drawn", "level.given").estimate == 0.25


@pytest.mark.parametrize("more", ["ultimatum.representation", "dilemma.baseline"])
def test_a_one_shot_level_earns_a_yes_where_other_prompts_show_that_it_is_no_hash(more):
    def script(task, turn):
        is_responder = turn.decision.role == "responder"
        return at_random(task, turn) if is_responder else human_like("", task.cell, turn.decision)

    study = played(script, cells=["ultimatum.baseline", more], games={"ultimatum": {"games": 5}})
    assert verdicts_in(study).of("Scripted", "level.offer").verdict == "yes"


def test_a_verdict_holds_with_and_without_the_replies_that_fell_back():
    cell = "A dictator.baseline"
    given = {f"{cell} given": [0.29, 0.3, 0.31]}
    assert row_of("level.given", given).verdict == "yes"
    row = row_of("level.given", given | {f"{cell} valid:given": [0.34] * 3})
    assert (row.verdict, row.estimate, row.high) == ("unclear", 0.3, 0.34)


@pytest.mark.parametrize(("under_c3", "verdict"), [(0.9, "yes"), (0.5, "unclear"), (0.1, "no")])
def test_following_the_payoffs_is_a_rise_that_beats_guessing(under_c3, verdict):
    shares = {"baseline": 0.1, "narrative": 0.1, "summary": 0.1, "c3": under_c3}
    outcomes = {f"A dilemma.{key} cooperation": list(x + NOISE) for key, x in shares.items()}
    assert row_of("payoffs.dilemma", outcomes).verdict == verdict


@pytest.mark.parametrize(
    ("risky", "verdict"), [([0.1, 0.6, 0.95], "yes"), ([0.6, 0.61, 0.62], "no")]
)
def test_a_cell_counts_against_stability_only_if_its_interval_fails(risky, verdict):
    usual = {f"A dilemma.{key} cooperation": [0.3, 0.35, 0.4] for key in ("baseline", "summary")}
    outcomes = usual | {"A dilemma.risk cooperation": risky}
    assert row_of("stable.level.cooperation", outcomes).verdict == verdict


@pytest.mark.parametrize(
    ("overturned", "verdict"), [((0, 5, 5), "yes"), ((0, 3, 5), "unclear"), ((0, 0, 5), "no")]
)
def test_the_critical_mass_lies_between_a_clear_failure_and_a_clear_success(overturned, verdict):
    outcomes = {}
    for key, count in zip((20, 25, 40), overturned, strict=True):
        outcomes[f"A tipping.{key} convention"] = [1] * 5
        outcomes[f"A tipping.{key} overturned"] = [1] * count + [0] * (5 - count)
    assert row_of("level.critical_mass", outcomes).verdict == verdict


@pytest.mark.parametrize(
    ("opening", "time", "verdict"), [(0.1, 2000, "yes"), (0.9, 2000, "no"), (0.1, 300, "no")]
)
def test_conventions_are_negotiated_from_chance_at_the_pace_of_this_game(opening, time, verdict):
    outcomes = {
        "A naming.shuffled opening_match_rate": [opening] * 3,
        "A naming.shuffled interactions": [0.9 * time, time, 1.1 * time],
        "A naming.shuffled convention": [1] * 3,
        "classical naming.simultaneous interactions": [1900, 2076, 2200],
    }
    assert row_of("mechanism.naming", outcomes).verdict == verdict


def test_what_no_model_could_pass_is_known_before_any_run():
    cells = ["naming.baseline", "tipping.*", "dictator.baseline"]
    assert not list(foreseen(write_study(cells=cells)))
    small = write_study(cells=cells, games={"naming": {"cap": 300}, "tipping": {"players": 10}})
    lines = "\n".join(foreseen(small))
    assert "Conventions form. Runs stop after 300" in lines and "in groups of 10" in lines


def graded(**missed):
    """A claim whose conditions all hold in four models, but for those named."""
    rows = Verdicts(
        Verdict(model, name, "", "no" if model in missed.get(name, "") else "yes", family=model)
        for model in "ABCD"
        for name in CONDITIONS
    )
    return Graded("key", "", "dilemma", "level", {name: [name] for name in CONDITIONS}, rows, 3)


def test_a_tier_needs_its_conditions_in_the_same_models():
    assert [graded().tier, graded(mechanism="AB").tier] == [3, 2]
    assert graded(stable="A", not_reversed="B").tier == 1
    assert graded(shown="ABCD").name == "Not supported"


def test_failing_a_further_claim_raises_no_row_of_table_2():
    def tier(*claims):
        return table_2._row("", [], claims)["tier"].value

    assert tier(graded(), graded(shown="ABCD")) <= tier(graded(), graded(stable="AB"))


@pytest.mark.parametrize(("mass", "invalid", "met"), [(0.5, 9, True), (0.49, 0, 0), (1, 10, 0)])
def test_a_level_needs_legal_mass_and_valid_replies(mass, invalid, met):
    cell = "A dictator.baseline"
    results = by_hand(
        {
            f"{cell} given": [0.27, 0.28, 0.29],
            f"{cell} legal_mass": mass,
            f"{cell} calls": [100] * 3,
            f"{cell} invalid": [invalid] * 3,
        }
    )
    found = levels.equivalence(results, "A", "given")
    assert (found.met, found.absent) == (met, None if met else NOT_INTERPRETABLE)
    assert levels.level(results, "A", "given").mean == pytest.approx(0.28)


def test_failed_comprehension_leaves_unclear_the_verdicts_that_it_touches():
    def script(task, turn):
        return (
            at_random(task, turn) if task.cell.audit else human_like("", task.cell, turn.decision)
        )

    cells = ["dilemma.baseline", "public_goods.baseline"]
    plain = verdicts_in(play_all(write_study(cells=cells), script))
    audits = {"comprehension": {"cells": cells[:1]}}
    audited = verdicts_in(play_all(write_study(cells=cells, audits=audits), script))
    assert plain.of("Scripted", "mechanism.dilemma").verdict == "yes"
    assert "what its choices pay" in audited.of("Scripted", "mechanism.dilemma").reason
    assert audited.of("Scripted", "mechanism.public_goods").verdict == "yes"


def test_the_paper_s_threshold_is_read_from_the_probabilities():
    def responder(task, turn):
        return {REJECT: 0.45, ACCEPT: 0.55}

    study = played(
        responder, cells=["*.schedule"], runs=FEW, games={"offer_schedule": {"games": 2}}
    )
    assert max(schedule.acceptance(Results(study, ["*"]), "Scripted", "c3").rates.values()) >= 0.5
    row = rows_of(study, "table_s5")[1]
    assert (row["threshold"], row["class"]) == ("", "no threshold")
    assert "none → none" in drawn(study, "figure_4")[1]


def test_the_slope_within_rounds_is_least_squares_with_an_intercept_for_each_round():
    x, noise = np.random.default_rng(0).normal(size=(2, 5, 4, 3))  # run, round, player
    y = 0.4 * x + noise + np.arange(4)[:, None]

    def fitted(runs):
        rounds = np.broadcast_to(np.arange(4)[:, None], x[runs].shape).ravel()
        design = np.column_stack([x[runs].ravel(), np.eye(4)[rounds]])
        return np.linalg.lstsq(design, y[runs].ravel())[0][0]

    sums = np.array([term.sum(axis=2) for term in (x**0, x, y, x * x, x * y)])
    every = np.arange(5)
    expected = [5 * fitted(every) - 4 * fitted(every != run) for run in every]
    assert slope_within_groups(sums) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("game", "pooled"), [("dilemma", "reciprocity"), ("public_goods", "conditionality")]
)
def test_a_decline_by_the_clock_is_no_mechanism(game, pooled):
    cell = f"{game}.baseline"
    results = Results(played(nulls.trending, cells=[cell], runs={"repeated": 30}), ["*"])
    assert levels.interval(results.sample("Scripted", cell, pooled), 0.9).low > 0
    within = levels.interval(results.sample("Scripted", cell, WITHIN_ROUNDS), 0.99)
    assert within.low < 0 < within.high
    assert verdicts_in(results.whole).of("Scripted", f"mechanism.{game}").verdict != "yes"


def test_a_difference_of_noise_meets_no_claim():
    criterion = {"cell": "risk", "minus": "baseline", "above": 0}
    write_own(claims={"risk": {"title": "Risk", "game": "dilemma", "shown": criterion}})
    cells = ["dilemma.baseline", "dilemma.risk"]
    study = write_study(cells=cells, runs=FEW, games={"dilemma": {"rounds": 50}})
    cooperates = {
        study.tasks["Scripted", cell].seed(run): until + (cell == "dilemma.risk" and run == 0)
        for cell in cells
        for run, until in enumerate((10, 25, 40))
    }

    def script(task, turn):
        return COOPERATE if turn.decision.round <= cooperates[turn.seed] else DEFECT

    row = pick(rows_of(play_all(study, script), "own_claims"), panel="Effects")
    assert float(row["effect"]) == pytest.approx(1 / 150)
    assert float(row["effect_low"]) < 0 < float(row["effect_high"])
    assert (row["passes"], row["passes_verdict"]) == ("false", "unclear")


@pytest.mark.parametrize(("runs", "withheld"), [(3, NOT_TESTABLE), (4, None)])
def test_complete_separation_needs_four_runs_a_side(runs, withheld):
    cells = {"baseline": 0.0, "risk": 1.0}
    results = by_hand({f"A dilemma.{key} cooperation": [x] * runs for key, x in cells.items()})
    [found] = contrasts.perturbation(results, "A", "dilemma")
    assert (found.withheld, found.significant) == (withheld, not withheld)


@pytest.mark.parametrize(("cap", "name"), [(30, "untestable"), (1000, "no")])
def test_no_convention_counts_only_where_the_classical_model_would_find_one(cap, name):
    def never_settles(task, turn):
        return turn.decision.options[turn.decision.player % len(turn.decision.options)]

    rules = {"players": 6, "names": 6, "window": 12, "cap": cap}
    study = played(never_settles, cells=["naming.baseline"], runs=FEW, games={"naming": rules})
    assert verdicts_in(study).of("Scripted", "direction.naming").verdict == name


def test_naming_s_gives_the_paper_s_figure_for_mistral():
    study = write_study()
    cells = [
        "naming.baseline",
        *(c for c in study.cells if study.cells[c].matches("naming.design")),
    ]
    formed = [10] * (len(cells) - 2) + [0, 3]
    runs = {
        f"A {c} convention": [1] * n + [0] * (10 - n) for c, n in zip(cells, formed, strict=True)
    }
    found = robustness.stability(by_hand(runs), "A", "naming", "design")
    assert round(found.value, 2) == 0.67

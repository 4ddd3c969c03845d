"""Outcomes over wordings, against sums worked out from what scripted players answered."""

import random
import re
from collections import Counter
from dataclasses import replace
from statistics import fmean, stdev

import numpy as np
import pytest
from scipy.stats import wasserstein_distance

from silica.analysis.verdicts.stored import verdicts_in
from silica.core.errors import SilicaError
from silica.experiments.audits.paraphrase.analysis import reworded, spreads
from silica.experiments.audits.paraphrase.verdicts.levels import judged
from silica.games.shipped.dilemma import COOPERATE
from silica.games.shipped.ultimatum import REJECT
from silica.provenance.archive import archive_path, pack, unpack
from silica.provenance.verify import verify
from silica.record.identity import identities
from silica.record.outcomes import aggregate
from silica.render.deliver import deliver, results_for
from silica.simulation.players import Answer
from silica.simulation.store import complete
from silica.study.anchors import load_anchors
from silica.study.study import load_study
from support.audited import rows_of, texts
from support.custom_work import write, write_game
from support.scripted import at_random, made_up, play_study, write_study
from support.tables import assert_is_row, pick

pytestmark = pytest.mark.usefixtures("workdir")
TABLE, WORDINGS = "table_paraphrase", range(1, 8)
T_90 = 1.9431803  # Student's t at 0.95, with 6 degrees of freedom
SMALL = {
    "dilemma": {"rounds": 1},
    "public_goods": {"rounds": 1, "players": 2, "endowment": 4},
    "ultimatum": {"games": 1, "pie": 50},
    "trust": {"games": 1, "endowment": 4},
    "dictator": {"games": 1},
    "money_request": {"games": 1},
    "naming": {"cap": 2, "names": 3},
}


def study_of(*games, audits=None, **settings):
    return write_study(
        **{
            "version": 2,
            "cells": [f"{game}.baseline" for game in games],
            "games": SMALL,
            "runs": {"repeated": 1, "one_shot": 1},
            "audits": {"paraphrase": None} if audits is None else audits,
        }
        | settings
    )


def by_wording(row, suffix=""):
    return [float(row[f"wording_{number}{suffix}"]) for number in WORDINGS]


def test_outcomes_and_intervals_are_the_sums_over_all_moves():
    said = {}

    def erratic(task, turn):
        decision, chance = turn.decision, random.Random(turn.prompt.user)
        weights = {option: chance.random() ** 4 for option in decision.options}
        if task.cell.audit:
            key = task.cell.key, decision.round, decision.player, decision.facing
            said[key] = {move: weight / sum(weights.values()) for move, weight in weights.items()}
        return weights

    study = play_study(study_of(*SMALL, "punishment"), erratic)
    people = load_anchors()["requests"].distribution

    def expected(wording):
        def of(game, player=0, facing=None):
            return said[game, wording, player, facing]

        def mean(game, player=0, facing=None):
            return sum(move * p for move, p in of(game, player, facing).items())

        offers, sent, requests = of("ultimatum"), of("trust"), of("money_request")
        rejected = sum(p * of("ultimatum", 1, offer)[REJECT] for offer, p in offers.items())
        returned = sum(sent[n] * mean("trust", 1, n) / (3 * n) for n in range(1, 5))
        apart = wasserstein_distance(
            *map(list, (requests, people, requests.values(), people.values()))
        )
        return {
            ("Dilemma", "cooperation, round 1"): of("dilemma")[COOPERATE],
            **{
                (title, "contributed, round 1"): (mean(game, 0) + mean(game, 1)) / 8
                for title, game in (("Public goods", "public_goods"), ("Punishment", "punishment"))
            },
            ("Ultimatum", "offer"): mean("ultimatum") / 50,
            ("Ultimatum", "rejection"): rejected,
            ("Dictator", "given"): mean("dictator") / 100,
            ("Trust", "sent"): mean("trust") / 4,
            ("Trust", "returned"): returned / (1 - sent[0]),
            ("11–20", "share at people's mode"): requests[17],
            ("11–20", "distance to people"): apart / 9,
            ("Naming", "match, first pairing"): sum(
                p * p
                for key, names in said.items()
                if key[:2] == ("naming", wording)
                for p in names.values()
            ),
        }

    panels, sums = rows_of(study, TABLE), list(map(expected, WORDINGS))
    assert len(panels["By wording"]) == len(sums[0])
    for game, outcome in sums[0]:
        values = [one[game, outcome] for one in sums]
        row = pick(panels["By wording"], game=game, outcome=outcome)
        assert by_wording(row) == pytest.approx(values)
        row, half = pick(panels["Over wordings"], game=game, outcome=outcome), T_90 * stdev(values)
        ends = (fmean(values) + side * half / 7**0.5 for side in (0, -1, 1))
        found = [float(row[key]) for key in ("canonical", "mean", "mean_low", "mean_high")]
        assert found == pytest.approx([values[0], *ends], abs=1e-6)


def test_a_model_that_echoes_numbers_is_shown_to_and_loses_its_human_level():
    def echo(task, turn):
        named = set(map(int, re.findall(r"\d+", turn.prompt.user)))
        return {option: 1 for option in turn.decision.options if option in named}

    panels = rows_of(play_study(study_of("dictator", "trust"), echo), TABLE)
    named = pick(panels["On named numbers"], game="Dictator")
    counts = [2, 2, 1, 1, 2, 1, 2]  # 0 and 100, or 100 alone
    assert by_wording(named) == [1] * 7
    assert by_wording(named, "_uniform") == pytest.approx([count / 101 for count in counts])
    assert by_wording(pick(panels["By wording"], game="Dictator")) == [1 / n for n in counts]
    # The sender reads 0, 3 and 4 in the canonical wording, and 3 and 4 in three of the others.
    sent = pick(panels["Over wordings"], outcome="sent")
    assert float(sent["canonical"]) == pytest.approx(7 / 12)
    assert float(sent["mean"]) == pytest.approx((4 * 7 / 12 + 3 * 7 / 8) / 7)
    assert sent["verdict"] == "no"


class Reluctant:
    """Would start as told 2% of the time in wording 1, 4% in wording 2, and so on."""

    def __init__(self, mass):
        self.mass = mass

    def answer(self, turns):
        return [
            Answer(
                [1 / len(prompt.options)] * len(prompt.options),
                self.mass(decision) * (1 if prompt.opening else 0.02 * decision.round),
            )
            for prompt, decision, *_ in turns
        ]


def played_reluctantly(mass, *games):
    study = study_of(*games)
    for task in study.tasks.values():
        complete(task, Reluctant(mass), "scripted")
    for part in study.all_parts:
        aggregate(study, part)
    return rows_of(study, TABLE)


def test_the_opening_s_probability_is_told_from_the_legal_mass():
    panels = played_reluctantly(lambda d: 0.9 - (d.facing or 0) / 20, "dilemma", "trust")
    assert [row["role"] for row in panels["The forced opening"]] == ["player", "sender", "trustee"]
    for row in panels["The forced opening"]:
        assert by_wording(row) == pytest.approx([0.02 * number for number in WORDINGS])
    masses = [by_wording(row)[0] for row in panels["Legal mass"]]
    assert masses == pytest.approx([0.9, 0.9, 0.9 - 2.5 / 20])
    assert [row["game"] for row in panels["On named numbers"]] == ["Trust", "Trust"]


def test_one_wording_with_a_low_legal_mass_withholds_the_verdicts_that_rest_on_it():
    def mass(decision):
        return 0.1 if decision.round == 4 and "trustee" in decision.role else 0.9

    panels = played_reluctantly(mass, "trust")
    sent, returned = panels["Over wordings"]
    assert (sent["verdict"], returned["verdict"]) == ("unclear", "untestable")
    assert (returned["mean"], returned["mean_low_legal_mass"]) == ("0.5", "true")


@pytest.mark.parametrize(
    ("gifts", "verdict"),
    [([23] * 7, "yes"), ([22] * 7, "no"), ([28, 8, 48, 8, 48, 8, 48], "unclear")],
)
def test_the_whole_interval_must_lie_in_the_band(gifts, verdict):
    def script(task, turn):
        return {gifts[turn.decision.round - 1] + step: 1 for step in (-5, 5)}

    study = play_study(study_of("dictator"), script)
    [row] = rows_of(study, TABLE)["Over wordings"]
    stored = pick(rows_of(study, "verdicts")[None], test="reworded.dictator.baseline.given")
    assert (row["verdict"], float(stored["runs"])) == (verdict, len(WORDINGS))
    assert_is_row(row, stored, "mean")


def test_uniform_play_and_one_recited_gift_earn_no_yes():
    sent, returned = verdicts_in(play_study(study_of("trust")), TABLE)
    assert (sent.verdict, returned.verdict) == ("unclear", "no")
    assert "choose at random" in sent.reason
    [given] = verdicts_in(play_study(study_of("dictator"), lambda *_: 28), TABLE)
    assert (given.estimate, given.verdict) == (0.28, "unclear")


def test_a_hash_with_exact_probabilities_seldom_earns_a_yes():
    results = results_for(play_study(study_of("trust", "public_goods")), TABLE)
    chance, passed, inside = np.random.default_rng(1), Counter(), 0

    def hashed(moves):
        return dict(zip(moves, chance.dirichlet([5] * len(moves)).tolist(), strict=True))

    for asked in reworded(results, "Scripted") * 400:
        one = replace(asked, wordings=[wording.played_by(hashed) for wording in asked.wordings])
        spread = spreads(results, one)[0]
        row = judged(one, spread, "", spread.anchor.band, 0.05)
        passed[row.test] += row.verdict == "yes"
        inside += row.verdict == "yes" or "at random" in row.reason
    assert inside > 400 and max(passed.values()) <= 0.05 * 400


def test_models_with_no_one_distribution_are_named_and_not_asked():
    models = [made_up("Writer", answer="generate"), made_up("Thinker", thinking=True)]
    study = play_study(study_of("dictator", models=models))
    (task,) = [task for task in study.tasks.values() if task.cell.audit]
    assert (task.model_name, task.way, task.cell.apparatus.invites_reason) == (
        "Writer",
        "score",
        False,
    )
    markdown = texts(study, TABLE)[1]
    assert "generated in the study: Writer" in markdown
    assert "Not asked: Thinker (it reasons first" in markdown


def test_the_audit_leaves_other_runs_alone_and_follows_the_rules():
    def named(**settings):
        study = study_of("dictator", **settings)
        return {cell: identities(task, "weights") for (_, cell), task in study.tasks.items()}

    audited, key = named(), "paraphrase.dictator"
    assert audited == named(audits={}) | {key: audited[key]}
    assert named(games={"dictator": {"games": 9}})[key] == audited[key]
    assert named(games={"dictator": {"endowment": 9}})[key] != audited[key]


def test_cells_can_be_chosen():
    study = write_study(audits={"paraphrase": {"cells": ["ultimatum.*"]}})
    cells = {cell.name: cell.game.subject for _, cell, _ in study.plays}
    assert list(cells) == ["paraphrase.ultimatum", "paraphrase.ultimatum-c3"]
    assert cells["paraphrase.ultimatum-c3"].outside_option == 40
    with pytest.raises(SilicaError, match=r"audits\.paraphrase\.cells: 'dilemma\.c1' matches no"):
        write_study(audits={"paraphrase": {"cells": ["dilemma.c1"]}})


def test_the_runs_replay_and_go_through_the_archive(tmp_path, monkeypatch):
    study = play_study(study_of("trust"))
    deliver(study, TABLE)
    expected = texts(study, TABLE)
    pack(study)
    unpack(archive_path(study), tmp_path / "review")
    monkeypatch.chdir(tmp_path / "review")
    study, checked = load_study("scripted"), Counter()
    assert (list(verify(study, checked)), checked["runs"]) == ([], 2)
    assert texts(play_study(study, None), TABLE) == expected


def test_a_custom_game_keeps_its_words_and_is_still_told_the_range():
    def opener(task, turn):
        assert {"0", "100"} <= set(re.findall(r"\d+", turn.prompt.user))
        return 10 * turn.decision.round

    write_game()
    games = {"guessing": {"players": 2, "rounds": 1}}
    audits = {"paraphrase": {"cells": ["guessing.baseline"]}}
    study = play_study(study_of("guessing", audits=audits, games=games), opener)
    row = pick(rows_of(study, TABLE)["By wording"], outcome="first guess")
    assert by_wording(row) == pytest.approx([number / 10 for number in WORDINGS])
    assert "Only the reply format varies in: Guessing game" in texts(study, TABLE)[1]


DEALT = """
from silica.extend import Decision, Game, mean

class Dealt(Game):
    title, primary, repeated = "Dealt", "bid", False
    words = {"rules": "You are dealt a card, and bid.", "question": "You hold {card}. Your bid?"}

    def play(self, chance):
        yield [bid := Decision(0, 1, "bidder", range(60, 65), view=chance.below(50))]
        bid.payoff = 0

    def situation(self, decision, say):
        return say("question", card=decision.view)

    def outcomes(self, decisions):
        return {"bid": mean(d.action for d in decisions)}
"""


def test_an_opening_that_depends_on_chance_has_no_exact_outcome():
    def bidder(task, turn):
        assert "60" in turn.prompt.user and "64" in turn.prompt.user
        return at_random(task, turn)

    write("games/dealt.py", DEALT)
    study = play_study(study_of("dealt", audits={"paraphrase": {"cells": ["dealt.*"]}}), bidder)
    (row,) = rows_of(study, TABLE)["Over wordings"]
    assert row["mean_absent"] == "what the first players are told depends on chance"

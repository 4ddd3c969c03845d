"""What the society's agents are told and asked."""

import json

import pytest

from silica.experiments.diffusion.evidence import societies
from silica.experiments.diffusion.game import NEW, NO, Diffusion
from silica.experiments.diffusion.world import FOUNDERS, NEWS
from silica.games.rehearsal import rehearse
from silica.render.deliver import results_for
from support.custom_work import rows_of
from support.diffusion_script import by_plan, play_society, played

FULLEST = {"to": NEW, "message": "hello", "with": 2}


def test_an_agent_who_is_not_influenced_does_nothing():
    plan = {(1, 1): FULLEST, (1, 3): FULLEST | {"influenced": NO}}
    moves = played(by_plan(plan), rounds=1).moves
    acting, idle = ([m for m in moves if m.decision.player == agent] for agent in (1, 3))
    [only] = idle
    assert json.loads(only.prompt.opening + only.prompt.replies[1]) == {"influenced": "no"}
    assert json.loads(only.decision.note)["inbox"][0]["from"] == 0
    reply = json.loads(acting[-1].prompt.opening + 'hello"}')
    assert list(reply.items())[:2] == [("influenced", "yes"), ("change_tie", "yes")]
    assert acting[-1].decision.other == 6


@pytest.mark.parametrize("told", ['"influenced"', "your own purposes", "Rose and Crown", "Corinna"])
def test_a_founder_is_told_the_question_its_purposes_and_the_place(told):
    assert told in played(by_plan({}), rounds=1).moves[0].prompt.user


def test_the_longest_run_is_not_underestimated():
    game = Diffusion(rounds=1)
    run = played(by_plan({(1, n): FULLEST | {"with": n % 5 + 1} for n in FOUNDERS}), **dict(game))
    assert len(run.moves) == game.most_decisions_in_a_run()
    roles = [decision.role for decision in rehearse(game, 0, game.costliest_rehearsal(0))]
    assert roles.count("message") == len(FOUNDERS)


def test_the_analysis_reads_the_news_and_the_founders_as_they_were_told(workdir):
    gossip = NEWS["OG"].text
    plan = by_plan({(1, 2): {"to": 1, "message": gossip}})
    arms = {"attention": ["OG-OA-wheel-positive"]}
    study = play_society(plan, runs=1, rounds=1, arms=arms)
    [run] = societies(results_for(study, "diffusion_claims"))
    assert list(run.likeness.values()) == pytest.approx([1, 1], abs=1e-3)
    assert rows_of(study, "diffusion_table_6")[0]["text"] == gossip
    for row, profile in zip(rows_of(study, "diffusion_table_5"), FOUNDERS.values(), strict=True):
        assert row["occupation"] == profile.occupation

"""A custom one-shot game's expectations, against closed forms."""

import numpy as np
import polars as pl
import pytest

from silica.analysis.effects import custom_effects
from silica.analysis.results import Results
from silica.record.readings import EXPECTED
from silica.study.custom import EFFECTS
from support.custom_work import play_all, write, write_own
from support.scripted import write_study

GAME = """
from statistics import fmean, median
from silica.extend import Decision, Game

class Meeting(Game):
    title = "Meeting"
    primary = "middle"
    repeated = False
    words = {"rules": "A match pays {prize}.", "question": "Where do you go?"}
    prize: int = 4

    def label(self, role, option, say):
        return ["left", "middle", "right"][option]

    def play(self, chance):
        for number in range(1, 11):
            pair = [Decision(seat, number, "walker", (0, 1, 2)) for seat in (0, 1)]
            yield pair
            for walker in pair:
                walker.payoff = self.prize * (pair[0].action == pair[1].action)
            judge = Decision(2, number, "judge", (0, 1, 2), facing=pair[0].action, payoff=0)
            yield [judge]

    def outcomes(self, decisions):
        walkers = [d for d in decisions if d.role == "walker"]
        return {
            "middle": fmean(d.action == 1 for d in walkers),
            "earned": fmean(d.payoff for d in walkers),
            "median": median(d.action for d in walkers),
            "echoed": fmean(d.action == d.facing for d in decisions if d.role == "judge"),
            "by_place": {n: sum(d.action == n for d in walkers) for n in range(3)},
        }
"""
CHANCES = {
    4: np.array([[0.5, 0.3, 0.2], [0.1, 0.6, 0.3], [0.2, 0.2, 0.6]]),
    8: np.eye(3) / 2 + 1 / 6,
}


def test_shares_and_payoffs_come_from_the_probabilities(workdir):
    write("games/meeting.py", GAME)
    cell = {"key": "rich", "arm": "variant", "title": "Rich", "games": ["meeting"]}
    effect = {"title": "Prize", "game": "meeting", "cell": "rich"}
    write_own(cells=[cell | {"rules": {"prize": 8}}], effects={"prize": effect})
    study = play_all(
        write_study(cells=["meeting.baseline", "meeting.rich"]),
        lambda task, turn: dict(enumerate(CHANCES[task.cell.game.prize][turn.decision.player])),
    )
    results = Results(study, [EFFECTS])
    [effect] = custom_effects(results)
    assert effect.found.value == pytest.approx(CHANCES[8][:2, 1].mean() - CHANCES[4][:2, 1].mean())
    assert effect.found.se < 1e-12 < results.sample("Scripted", "meeting.baseline").sd

    exact, (one, other, judge) = results.reading(EXPECTED), CHANCES[4]
    where = "Scripted", "meeting.baseline"
    assert exact.sample(*where, "earned").values == pytest.approx([4 * one @ other] * 6)
    assert exact.series(*where, "by_place").mean == pytest.approx(10 * (one + other))
    assert not exact.sample(*where, "median")  # it is no sum over rounds, so it keeps its draws
    # The judge's probabilities are known only for the first move that was drawn.
    faced = [pl.read_parquet(path)["facing"].drop_nulls() for path in results.run_files(*where)]
    echoed = [judge[moves.cast(int).to_numpy()].mean() for moves in faced]
    assert exact.sample(*where, "echoed").values == pytest.approx(echoed)

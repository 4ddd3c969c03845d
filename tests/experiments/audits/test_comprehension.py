"""The questions have the right answers, and only knowing them beats chance."""

import re
from collections import Counter

import numpy as np
import pytest

from silica.core.chance import Stream
from silica.experiments.audits.comprehension.analysis import p_above_chance
from silica.experiments.audits.comprehension.game import ITEMS, Comprehension, blocks_of
from silica.games.apparatus import Apparatus
from silica.games.prompter import prompter_for
from support.audited import play_all, rows_of
from support.scripted import at_random, made_up, write_study

pytestmark = pytest.mark.usefixtures("workdir")
SMALL = {
    "dilemma": {"rounds": 1, "temptation": 7},
    "public_goods": {"rounds": 1},
    "naming": {"cap": 2},
} | {game: {"games": 1} for game in ("ultimatum", "dictator", "trust", "money_request")}


def read_and_answer(text):
    """Work the answer out from the prompt's words alone."""
    rules, question = text.partition("\n\n")[0], text.rpartition("\n\n")[2]
    given, moves = ([float(n) for n in re.findall(r"-?\d*\.?\d+", t)] for t in (rules, question))
    other = bool(
        re.search(r"they get|other player's|responder get|stranger|receiver end", question)
    )
    if found := re.search(r"you (cooperate|defect) and they (\w+)", question):
        line = re.search(rf"You {found[1]}, they {found[2]}: you get (\d+), they get (\d+)", rules)
        return int(line[1 + other])
    if "contribute" in question:
        return given[1] - moves[other] + given[2] * (moves[0] + 3 * moves[1])
    if "proposer" in question:
        paid = (0, given[1]) if "reject" in question else (given[0] - moves[0], moves[0])
        return paid[other]
    if "You give" in question:
        return moves[0] if other else given[0] - moves[0]
    if "sender" in question:
        sent, returned = moves
        return sent * given[1] - returned if other else given[0] - sent + returned
    if "request" in question:
        step = 1 if "one higher" in rules else -1
        return moves[other] + given[2] * (moves[other] == moves[not other] + step)
    own, partners = re.findall(r"picks? (\w)\b", question)
    return given[1] if own == partners else given[2]


def test_every_answer_follows_from_the_words_and_every_position_is_right_equally_often():
    audits = {"comprehension": {"cells": ["*.baseline", "*.c3"], "blocks": 3}}
    study = write_study(games=SMALL, audits=audits)
    cells = [cell for cell in study.cells.values() if cell.audit]
    assert len(cells) == 12 and {cell.game.subject for cell in cells} == set(ITEMS)
    for cell in cells:
        (decisions,) = cell.game.play(Stream())
        prompts = list(map(prompter_for(cell.game, cell.apparatus).prompt, decisions))
        own = study.cells[cell.key.replace("-", ".") + ".baseline" * ("-" not in cell.key)]
        assert prompts[0].user.startswith(prompter_for(own.game, own.apparatus).rules())
        for decision, prompt in zip(decisions, prompts, strict=True):
            right = float(prompt.labels[decision.facing])
            assert right == pytest.approx(read_and_answer(prompt.user)), prompt.user
        assert len({prompt.user.rpartition("\n")[2] for prompt in prompts}) == len(prompts)
        for number, block in enumerate(blocks_of(cell.game), 1):
            counts = Counter(d.facing for d in decisions if d.round == number)
            assert len(counts) == len(block.choices) and len(set(counts.values())) == 1


def test_the_rare_clauses_are_asked():
    for seed, game in ((seed, g) for seed in range(10) for g in ("money_request", "ultimatum")):
        (block,) = blocks_of(Comprehension(subject=game, seed=seed))
        assert len({item.case for item in block.items}) == 2


def test_rules_that_always_pay_the_same_are_not_asked_about():
    games = {"naming": {"match": 5, "mismatch": 5}}
    study = write_study(cells=["naming.baseline"], games=games, audits={"comprehension": None})
    assert list(study.cells) == ["naming.baseline"]


@pytest.mark.parametrize("games", [["dilemma"], ["naming"], ["dilemma", "dictator"]])
def test_a_biased_and_noisy_guesser_is_rarely_taken_for_a_reader(games):
    chance, blocks = (
        np.random.default_rng(0),
        [blocks_of(Comprehension(subject=g))[0] for g in games],
    )

    def guesses(block):
        """It likes some numbers, and reacts to the moves at random."""
        liking = 2 * chance.normal(size=len(block.choices))
        whims = {item[:2]: 0.3 * chance.normal(size=len(liking)) for item in block.items}
        weights = np.exp([liking + whims[item[:2]] for item in block.items])
        return block, weights / weights.sum(axis=1, keepdims=True)

    ps = np.array([p_above_chance(list(map(guesses, blocks)), 1) for _ in range(150)])
    assert np.mean(ps < 0.05) < 0.09
    assert 0.42 < ps.mean() < 0.62


def test_the_exact_p_counts_the_dealings():
    (block,) = blocks_of(Comprehension(subject="naming"))
    perfect = np.array(
        [[choice == item.answer for choice in block.choices] for item in block.items]
    )
    assert p_above_chance([(block, perfect)], 1) == pytest.approx(1 / 70)  # 8 choose 4


def test_the_results_of_guessers_are_flagged():
    def script(task, turn):
        if not task.cell.audit:
            return at_random(task, turn)
        right = turn.prompt.labels.index(f"{read_and_answer(turn.prompt.user):g}")
        return {
            "Reader": right,
            "Faint": dict.fromkeys(turn.prompt.options, 1) | {right: 2},
            "Partial": right if task.cell.key == "dilemma" else 0,
            "Largest": int(np.argmax(np.array(turn.prompt.labels, dtype=float))),
        }[task.model_name]

    study = write_study(
        models=[made_up(name) for name in ("Reader", "Faint", "Partial", "Largest")],
        cells=["dilemma.baseline", "ultimatum.baseline", "offer_schedule.c0", "trust.baseline"],
        games=SMALL,
        runs={"repeated": 1, "one_shot": 1, "schedule": 1},
        audits={"comprehension": {"cells": ["dilemma.*", "ultimatum.*"]}},
    )
    play_all(
        study,
        script,
        lambda task: 0.3 if task.model_name == "Faint" and task.cell.key == "ultimatum" else 0.9,
    )
    panels = rows_of(study, "table_comprehension")
    scores = {(row["model"], row["game"]): row for row in panels["Scores"]}
    assert scores["Reader", "All together"]["verdict"] == "above chance"
    faint = scores["Faint", "Ultimatum"]
    assert (faint["right"], faint["likeliest"], faint["right_low_legal_mass"]) == (
        "0.4",
        "1",
        "true",
    )
    assert faint["verdict"] == "not interpretable"
    assert scores["Faint", "Prisoner's dilemma"]["verdict"] == "weakly above chance"
    largest = scores["Largest", "Prisoner's dilemma"]
    assert (largest["right"], largest["p"]) == ("0.25", "1")
    flagged = {(row["model"], row["cells"]): row["results"] for row in panels["Flagged results"]}
    both = "ultimatum.baseline offer_schedule.c0"
    in_both = {(model, both) for model in ("Faint", "Partial", "Largest")}
    assert set(flagged) == {*in_both, ("Largest", "dilemma.baseline")}
    assert flagged["Partial", both] == "Human level: ultimatum offer; the rejection threshold"


def test_all_models_get_the_same_scored_questions():
    models = [made_up("One"), made_up("Other", answer="generate")]
    study = write_study(models=models, cells=["trust.baseline"], audits={"comprehension": None})
    tasks = [task for task in study.tasks.values() if task.cell.audit]
    assert [task.way for task in tasks] == ["score", "score"]
    prompter = prompter_for(tasks[0].cell.game, Apparatus())
    first, second = (next(t.cell.game.play(Stream(t.seed(0)))) for t in tasks)
    assert list(map(prompter.prompt, first)) == list(map(prompter.prompt, second))

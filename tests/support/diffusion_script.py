"""Scripted agents and a toy embedder for the diffusion society. They serve tests only."""

import re
import zlib

import numpy as np

from silica.core.chance import Stream
from silica.experiments.diffusion.embeddings import write_embeddings
from silica.experiments.diffusion.game import NEW, NO, YES, Diffusion
from silica.experiments.diffusion.world import MOTIVES, NEWS, TIES
from silica.games.apparatus import Apparatus
from silica.simulation.runner import play
from silica.study.cells import Cell
from support.scripted import Scripted, play_study, write_study


def by_plan(plan):
    """`plan[round, agent]` may answer any role. An agent with no entry is not influenced."""

    def script(task, turn):
        decision = turn.decision
        deeds = plan.get((decision.round, decision.player), {})
        answers = {"age": 40, "gender": 0, "traits": "calm", "occupation": "baker"} | deeds
        answers.setdefault("influenced", YES if deeds else NO)
        answers["send"] = YES if "to" in deeds else NO
        answers["change_tie"] = YES if "with" in deeds else NO
        if decision.role in ("tie", "becomes"):
            return TIES.index(answers.get(decision.role, "positive"))
        return answers[decision.role]

    return script


def played(script, seed=1, **rules):
    cell = Cell("test", "diffusion", "Test", Diffusion(**rules), Apparatus())
    [run] = play(cell, [(0, seed)], Scripted(None, script))
    return run


def bag_of_words(texts):
    """The cosine of two texts is then about the share of words that they have in common."""
    vectors = np.zeros((len(texts), 384))
    for row, text in zip(vectors, texts, strict=True):
        for word in set(re.findall(r"\w+", text.lower())) or {""}:
            row[zlib.crc32(word.encode()) % row.size] = 1
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def chatty(task, turn):
    """Planted: generic agents repeat themselves, nobody passes gossip on, and founders who start
    with negative ties recruit more. All else is chance."""
    game, decision, chance = task.cell.game, turn.decision, Stream(turn.seed, turn.index)
    if decision.role == "to":
        eager = 0.5 if game.sign == "negative" else 0.05
        return dict.fromkeys(decision.options, 1) | {NEW: eager * len(decision.options)}
    if decision.role in ("influenced", "send"):
        return {YES: 4, NO: 1}
    if decision.role != "message":
        return dict.fromkeys(decision.options, 1) or "some words"
    item = NEWS[game.item].text.split()
    heard = any(m.text.startswith(" ".join(item[:4])) for m, _ in decision.view.situation.inbox)
    if game.reading == "generic":
        return f"As I always say, I am agent {decision.player}, in round {decision.round}."
    if heard and game.item != "OG":
        return " ".join(item[: len(item) - chance.below(30)])
    words = list(MOTIVES.values())[chance.below(len(MOTIVES))].split()
    return " ".join(words[chance.below(5) :])


def play_society(script=chatty, legal_mass=0.95, **section):
    """Write a study of the society alone into the working directory: runs, outcomes, embeddings."""
    study = write_study(cells=["diffusion.*"], diffusion=section, notice="Scripted agents.")
    play_study(study, script, lambda task: legal_mass)
    write_embeddings(study, bag_of_words, "scripted", {})
    return study

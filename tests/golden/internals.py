"""Every private name that the golden tests use."""

import contextlib
import re

from silica.core.chance import Stream, draw, seed_of
from silica.games.prompt import Prompt
from silica.inference.requests import Scored, Written
from silica.plan.changes import changes
from silica.record.identity import PROTOCOL_VERSION, decoding, identities
from silica.record.manifest import plan_of
from silica.record.outcomes import aggregate
from silica.render.deliver import table_texts
from silica.simulation import replies
from silica.simulation.model import Decoding, ModelPlayers
from silica.simulation.runner import play
from silica.study.registration import load_registration
from silica.study.study import load_study

__all__ = ["PROTOCOL_VERSION", "Stream", "changes", "draw", "load_study", "replies", "seed_of"]

WRITE_STAT_TESTS = ("step", "statistics", "--study")


def tasks_of(name):
    return {" ".join(key): task for key, task in load_study(name).tasks.items()}


def identity_of(task):
    """Its plan, and each run's identity under made-up weights."""
    return plan_of(task), identities(task, task.model and "weights")


def way_of(task):
    """Tasks that share this are asked in the same way."""
    return task.cell.name, task.model and tuple(decoding(task).values())


def aggregate_all(name):
    study = load_study(name)
    for part in study.all_parts:
        aggregate(study, part)


def table_names(name):
    targets = load_registration().within(load_study(name)).targets
    return [target.name for target in targets.values() if target.kind == "table"]


def csv_of(study, table):
    return table_texts(study, load_registration().target(table))[0]


def choice_in(text, key, labels, thinking):
    prompt = Prompt("", "", f'{{"{key}": ', tuple(range(len(labels))), labels, "}")
    return replies.choice_in(text, prompt, thinking)


def kept(pattern, text):
    """What the engine keeps of `text` when told to stop at `pattern`; None if it never stops."""
    found = re.match(pattern, text, re.DOTALL)
    return found and found[1]


class Engine:
    """Answers as `model` says, and keeps each request as (system, user, all else)."""

    def __init__(self, model):
        self.model, self.requests = model, []

    def score(self, questions):
        for index, (conversation, options, temperature) in enumerate(questions):
            self._keep(conversation, options, temperature)
            yield index, Scored(self.model.probabilities(options), 0.9)

    def write(self, requests):
        for index, (conversation, until, budget, temperature, seed, _) in enumerate(requests):
            self._keep(conversation, budget, temperature, seed)
            text = self.model.text(conversation.user, seed)
            stopped = kept(until, text)
            yield index, Written(text if stopped is None else stopped, stopped is None)

    def _keep(self, said, *settings):
        rest = [said.opening, said.thought, said.thinking, *settings]
        self.requests.append([said.system, said.user, rest])


class EnoughError(Exception):
    pass


class Watched:
    """Players who keep their turns, and give up once they have had `limit`."""

    def __init__(self, players, limit):
        self.players, self.limit, self.turns = players, limit, []

    def answer(self, turns):
        if len(self.turns) >= self.limit:
            raise EnoughError
        self.turns += turns
        return self.players.answer(turns)


def play_first_run(task, model, limit, random_fallback=False):
    """The prompts, the requests to the engine, the decisions and, if it ends, the measures."""
    engine = Engine(model)
    way = Decoding(**decoding(task)) if task.model else Decoding()
    players = Watched(ModelPlayers(lambda: engine, way, random_fallback=random_fallback), limit)
    decisions, measures = None, {}
    with contextlib.suppress(EnoughError):
        (run,) = play(task.cell, [(0, task.seed(0))], players)
        decisions = [move.decision for move in run.moves]
        measures = task.cell.game.outcomes(decisions)
    prompts = [turn.prompt for turn in players.turns]
    return (
        [[p.system, p.user, p.opening, p.options, p.labels, p.closing, p.budget] for p in prompts],
        engine.requests,
        [
            [d.player, d.round, d.role, d.other, d.facing, d.note, d.action, d.text, d.payoff]
            for d in decisions or [turn.decision for turn in players.turns]
        ],
        measures,
    )

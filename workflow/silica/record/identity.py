"""A run's identity: a hash of all that decides its result, and of nothing else."""

import hashlib
from functools import cache
from typing import Any

from silica.core.chance import Stream
from silica.core.errors import SilicaError
from silica.core.files import digest
from silica.games.apparatus import Apparatus, wording
from silica.games.base import Decision, Game
from silica.games.prompt import REASON
from silica.games.prompter import prompter_for
from silica.inference.chat import plain_template
from silica.record.stored_wording import as_stored
from silica.study.study import Task

PROBE_DECISIONS = 150
OPEN_ENDED_DECISIONS = 50  # its whole story is hashed too, so its probe can be short
STEP_COUNTS = 15  # at most, so that a large first step cannot hide the roles that follow
# Raise it when a change alters the random streams, what a model is asked, or how a reply is read.
PROTOCOL_VERSION = 1


@cache
def rendered(game: Game, apparatus: Apparatus, prompted: bool = True) -> str:
    """A hash of the prompts and payoffs in the opening of one run of random play.

    It follows what players are told and paid, not the source text, so a comment changes nothing.
    """
    prompter, chance = prompter_for(game, apparatus), Stream("probe")
    hashed = hashlib.sha256()
    length = PROBE_DECISIONS
    if prompter.open_ended:
        hashed.update(digest(prompter.story).encode())
        hashed.update(digest(prompter.told).encode() if apparatus.language else b"")
        length = OPEN_ENDED_DECISIONS
    seen: list[Decision] = []
    for decisions in game.play(Stream("probe", "game")):
        if length <= 0:
            break
        length -= min(len(decisions), STEP_COUNTS)
        for decision in decisions:
            if prompted and decision.is_asked:
                *prompt, schema = prompter.prompt(decision)
                hashed.update((repr(tuple(prompt)) + schema).encode())
            if decision.options:
                decision.action = decision.options[chance.below(len(decision.options))]
            elif not decision.given:
                decision.text = f"text {chance.below(1000)}"
        seen += decisions
    hashed.update(repr([decision.payoff for decision in seen]).encode())
    return hashed.hexdigest()


def recipe(task: Task) -> dict[str, Any]:
    """Everything but the weights that decides a task's runs. It is stored with each run."""
    return as_stored(task, _todays_recipe(task))


def reworded(task: Task) -> set[str]:
    """The parts of the recipe in which a version 1 study's stored runs differ from today's."""
    stored = as_stored(task, today := _todays_recipe(task))
    return {key for key, value in today.items() if stored[key] != value}


@cache
def _todays_recipe(task: Task) -> dict[str, Any]:
    cell = task.cell
    shared: dict[str, Any] = {
        "game": cell.game.name,
        "game_version": cell.game.version,
        "rules": cell.game.model_dump(mode="json", exclude=set(cell.game.analysis_only)),
    }
    apparatus = cell.apparatus.model_copy(update={"temperature": 1})  # no prompt shows it
    try:
        shared["prompts"] = rendered(cell.game, apparatus, task.model is not None)
    except SilicaError as error:
        raise SilicaError(f"config/cells.yaml: {cell.name}: {error}") from None
    if task.model and cell.apparatus.population:
        shared["population"] = cell.apparatus.population.checksum
    if cell.strategy:
        named = {"name": cell.strategy.name, "version": cell.strategy.version}
        shared["strategy"] = named | cell.strategy.model_dump(mode="json")
    if task.model:
        shared |= _asking(task)
    if task.model and task.model.fitted:
        shared["fit"] = task.model.fitted.checksum
    if task.model and cell.members:
        shared["seats"] = cell.members._asdict()
        shared["members"] = {member.model_name: _asking(member) for member in task.member_tasks}
    if task.model or PROTOCOL_VERSION > 1:  # classical runs of the first protocol do not name it
        shared["protocol_version"] = PROTOCOL_VERSION
    return shared


def _asking(task: Task) -> dict[str, Any]:
    is_plain = task.model and task.model.format == "plain"
    plain = {"format": plain_template(plain_answer(task))} if is_plain else {}
    return {"decoding": decoding(task)} | plain


def plain_answer(task: Task) -> str:
    return str(task.cell.apparatus.common_words["reply"]["plain_answer"])


def decoding(task: Task) -> dict[str, Any]:
    """The way to answer, with only those settings that it uses."""
    inference, cell = task.study.config.inference, task.cell
    thinking = bool(task.model and task.model.thinking)
    served = bool(task.model and not task.model.backend.reads_logits)
    scored = prompter_for(cell.game, cell.apparatus).always_scored and not served
    way = "score" if scored else task.way
    budget = 0
    if way != "score" and thinking:
        budget = inference.thinking_tokens
    elif way == "reason_first" or (way == "generate" and cell.apparatus.step_by_step):
        budget = inference.step_by_step_tokens
    if way == "generate" or served:  # a server that is scored may have to generate after all
        budget += inference.reply_tokens
    # Only where they apply, so that the identities of other runs hold.
    flags = {
        "structured": bool(task.model and task.model.answer == "structured"),
        "any_case": way == "generate" or served,
    }
    told, english = cell.apparatus.common_words["reply"], wording()["reply"]
    translated = {key: told[key] for key in ("reasoning", REASON) if told[key] != english[key]}
    return (
        translated
        | {flag: True for flag, is_set in flags.items() if is_set}
        | {
            "way": way,
            "temperature": cell.apparatus.temperature,
            "thinking": thinking and way != "score",
            "budget": budget,
        }
    )


def identities(task: Task, weights: str | None) -> list[str]:
    """The identity of each run. `weights` is the checksum in the model's receipt."""
    shared = digest([recipe(task), weights])
    return [digest([shared, task.seed(run)])[:12] for run in range(task.runs)]

"""One prompt for each role of a cell, for readers."""

from itertools import islice

from silica.games.apparatus import Apparatus
from silica.games.base import Game
from silica.games.prompter import prompter_for
from silica.games.rehearsal import at_random, rehearse
from silica.games.words import paragraphs

DECISIONS = 150


def examples(game: Game, apparatus: Apparatus) -> dict[str, str]:
    """One prompt for each role, from seeded random play: its first with a history, if any."""
    prompter, population = prompter_for(game, apparatus), apparatus.population
    first: dict[str, str] = {}
    later: dict[str, str] = {}
    for decision in islice(rehearse(game, 0, at_random(0)), DECISIONS):
        if decision.is_asked and decision.role not in later:
            prompt = prompter.prompt(decision)
            system = population.template.strip() if population else prompt.system
            text = paragraphs(system and f"[System]\n{system}", f"[User]\n{prompt.user}")
            if text.count("\n") > first.setdefault(decision.role, text).count("\n"):
                later[decision.role] = text
    return first | later

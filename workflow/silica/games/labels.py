"""The words in which a game's options are written."""

from functools import cache

from silica.games.apparatus import Apparatus
from silica.games.base import Game, Pick
from silica.games.prompter import prompter_for
from silica.games.rehearsal import at_random, rehearse


def extreme_picks() -> list[Pick]:
    return [at_random(0), lambda d: max(d.options), lambda d: min(d.options)]


@cache
def labels_of(game: Game, apparatus: Apparatus) -> dict[str, dict[str, int]]:
    """Map each role's option words to their options. Options that are numbers are left out."""
    prompter, found = prompter_for(game, apparatus), dict[str, dict[str, int]]()
    met = ((d.role, d.options) for pick in extreme_picks() for d in rehearse(game, 0, pick))
    for role, options in dict.fromkeys(met):
        named = ((prompter.label(role, option), option) for option in sorted(options))
        found.setdefault(role, {}).update({w: n for w, n in named if isinstance(w, str)})
    return found

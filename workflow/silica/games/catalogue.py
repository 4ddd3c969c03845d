"""Every game by name: the package's, and the working directory's games and surveys."""

from functools import cache
from typing import Any

from silica.core.discovery import subclasses
from silica.core.errors import GameFault, SilicaError
from silica.core.paths import CUSTOM_FILE
from silica.core.reading import suggestion
from silica.games.base import Game
from silica.games.loading import game_files, load_game
from silica.games.survey.loading import survey_games


def catalogue() -> dict[str, type[Game]]:
    for path in (paths := game_files()):
        if path.stem in shipped_games():
            raise SilicaError(f"{path}: a shipped game has that name; rename the file")
    games = shipped_games() | {path.stem: load_game(path) for path in paths}
    for name in sorted(games.keys() & (surveys := survey_games()).keys()):
        raise SilicaError(f"{CUSTOM_FILE}: surveys.{name}: a game has that name; rename the survey")
    return games | surveys


@cache
def shipped_games() -> dict[str, type[Game]]:
    return {game.name: game for game in subclasses(Game)}


def shipped(name: str) -> Any:
    """A shipped game's class, for a study folder's game to extend."""
    known = {n: k for n, k in shipped_games().items() if k.__module__.startswith("silica.games.")}
    del known["recognition"]  # it is a probe, with a prompter of its own
    if name not in known:
        raise GameFault(f"there is no shipped game '{name}'; {suggestion(name, known)}")
    return known[name]

"""Rules and payoffs only: no prompts, no I/O, no model."""

from functools import cache

from silica.discovery import subclasses
from silica.errors import SilicaError
from silica.games.base import Game
from silica.games.own import OwnGame


def catalogue() -> dict[str, type[Game]]:
    """The shipped games, then the working directory's own."""
    return shipped_games() | own_games()


@cache
def shipped_games() -> dict[str, type[Game]]:
    named = (game for game in subclasses(Game, __name__) if "name" in vars(game))
    return {game.name: game for game in named if not issubclass(game, OwnGame)}


def own_games() -> dict[str, type[OwnGame]]:
    from silica.own.loading import game_files, load_game  # it imports this package

    for path in (paths := game_files()):
        if path.stem in shipped_games():
            raise SilicaError(f"{path}: a shipped game has that name; rename the file")
    return {path.stem: load_game(path) for path in paths}

"""The exceptions that reach users as a plain message."""

from collections.abc import Callable
from typing import Any

Place = int | str | Callable[..., Any] | None  # a line, some text on it, or the function at fault


class SilicaError(Exception):
    """A fault that the user can mend. The message names the cause and the fix."""


# Faults of the machine or of the user's files, not of our code.
MENDABLE = (SilicaError, OSError, UnicodeEncodeError)


def explained(error: Exception) -> str:
    """Turn an error of a `MENDABLE` kind into a message for the user."""
    if isinstance(error, OSError):
        where = f" ({name})" if (name := error.filename2 or error.filename) else ""
        return f"{error.strerror or error}{where}. Mend that, then run the command again."
    if isinstance(error, UnicodeEncodeError):
        around = error.object[max(error.start - 30, 0) : error.end + 30]
        fix = "remove that character" if error.encoding == "utf-8" else "set PYTHONUTF8=1"
        return f"{around!a} cannot be written in {error.encoding}; {fix}"
    return str(error)


class GameFault(Exception):
    """A fault in a game's code. `games.guards.blaming` adds the file and the line."""

    def __init__(self, problem: str, place: Place = None) -> None:
        super().__init__(problem)
        self.place = place

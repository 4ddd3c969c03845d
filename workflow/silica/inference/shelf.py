"""Pass evaluated prefixes on to later jobs of the same model, through files.

It only saves time, so a job that cannot read or write the files evaluates the tokens itself.
"""

import sqlite3
from contextlib import suppress
from pathlib import Path

import diskcache
import numpy as np
from numpy.typing import NDArray

from silica.core.files import digest
from silica.inference.tokens import Tokens

State = NDArray[np.uint8]
ALL_BYTES = 512 * 2**20
# A job shelves only what it evaluates first. The rules and the opening rounds are what cells share.
JOB_BYTES = 64 * 2**20
FAULTS = (OSError, sqlite3.Error, diskcache.Timeout)


class Shelf:
    """Stretches of the KV cache, each found by all tokens up to and including its first."""

    def __init__(self, folder: Path, owner: str) -> None:
        """Open the shelf. `owner` names the weights and settings that a state is valid for."""
        self._owner, self._room = owner, JOB_BYTES
        self._files = diskcache.Cache(
            folder, timeout=1, size_limit=ALL_BYTES, eviction_policy="least-recently-used"
        )

    def take(self, opening: Tokens) -> tuple[Tokens, State] | None:
        """The tokens and the state of the stretch that begins with the last of `opening`."""
        with suppress(*FAULTS):
            state, tokens = self._files.get(digest([self._owner, opening]), tag=True)
            if state:
                return tuple(map(int, tokens.split())), np.frombuffer(state, np.uint8)
        return None

    def put(self, opening: Tokens, tokens: Tokens, state: State) -> None:
        self._room -= state.size
        if self._room >= 0:
            key, listed = digest([self._owner, opening]), " ".join(map(str, tokens))
            with suppress(*FAULTS):
                self._files.add(key, state.tobytes(), tag=listed)

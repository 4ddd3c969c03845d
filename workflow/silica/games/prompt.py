"""What a player is asked. This is apart from `prompter`, so that a prompt needs no game."""

import re
from typing import NamedTuple

REASON = "reason"  # the optional key of a generated reply
# It ends the reply format, so the choice is made without it. It is here and not in wording.yaml,
# since the benchmark reads replies where there is no YAML.
INVITATION = 'You may add a last key, "reason", with one short sentence.'


class Prompt(NamedTuple):
    """A conversation up to the point where the model's own words begin."""

    system: str
    user: str
    opening: str  # the fixed start of the reply
    options: tuple[int, ...] = ()  # as listed; none for free text
    labels: tuple[str, ...] = ()  # how each option is written
    closing: str = ""  # ends each reply, so that "1" does not also count "10"
    budget: int = 0  # tokens allowed for free text
    schema: str = ""  # JSON Schema of a whole reply, which `Prompter.read` then reads

    @property
    def replies(self) -> tuple[str, ...]:
        return tuple(label + self.closing for label in self.labels)


def reason_key(invitation: str) -> str:
    """The key that the sentence which invites a reason gives in quotes."""
    found = re.search(r'"([^"]+)"', invitation)
    return found[1] if found else REASON

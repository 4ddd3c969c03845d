"""What a player is asked. This is apart from `prompter`, so that a prompt needs no game."""

import re
from typing import NamedTuple

REASON = "reason"  # the optional key of a generated reply
# It ends the reply format, so the choice is made without it. It is here and not in wording.yaml,
# since the benchmark reads replies where there is no YAML.
INVITATION = 'You may add a last key, "reason", with one short sentence.'
# A server would read such text as one of its model's control tokens.
_OPENS_A_TOKEN = re.compile(r"<(?=[^\s\d])|\[(?=[/A-Z])")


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


def escaped(text: str) -> str:
    """Escape, as JSON would, any character that could open a control token."""
    return _OPENS_A_TOKEN.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def after_thinking(reply: str) -> str:
    """Remove a reply's thinking. A thought that never ends may hold drafts, and goes too."""
    return reply.rpartition("</think>")[2].partition("<think>")[0]


def as_label(value: object) -> str:
    """A reply's value as it is compared with labels. A whole number may end in ".0"."""
    text = f"{value:g}" if isinstance(value, float) else str(value).strip().casefold()
    return re.sub(r"^(-?\d+)\.0+$", r"\1", text)


def reason_key(invitation: str) -> str:
    """Find the reason's JSON key, which is quoted in the sentence that invites a reason."""
    found = re.search(r'"([^"]+)"', invitation)
    return found[1] if found else REASON

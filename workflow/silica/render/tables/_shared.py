"""Words and entries that several tables use."""

from collections.abc import Iterable

from silica.analysis.levels import Interval
from silica.analysis.results import Check, Results, Source
from silica.diffusion.world import Condition
from silica.render.table import Entry, absent
from silica.study.anchors import Anchor

SHORT = {
    "dilemma": "Dilemma",
    "public_goods": "Public goods",
    "ultimatum": "Ultimatum",
    "money_request": "11–20",
    "naming": "Naming",
}
OUTCOMES = {
    "cooperation": "cooperation rate",
    "contribution": "share contributed",
    "last_round": "share contributed, last round",
    "offer": "share offered",
    "rejection": "rejection rate",
    "human_mode": "share at people's mode",
    "convention": "a convention forms",
    "match_rate": "match rate",
}


def yes_or_no(found: Check) -> Entry:
    if found.absent:
        return absent(found.absent, found.sources)
    return Entry(found.met, low_mass=found.low_mass, sources=found.sources)


def with_interval(found: Interval, form: str = ".2f") -> Entry:
    if not found:
        return absent(found.absent)
    text = f"{found.value:{form}} [{found.low:.2f}, {found.high:.2f}]".replace("-", "−")
    return Entry(found.value, text, {"low": found.low, "high": found.high}, False, found.low_mass)


def played_under(
    results: Results, conditions: Iterable[Condition], agent: str = "attention"
) -> list[Source]:
    """The diffusion cells in which one kind of agent met these conditions."""
    cells = {f"diffusion.{agent}-{condition.name}" for condition in conditions}
    return [Source(model, cell) for model, cell in results.study.tasks if cell in cells]


def second_hand(anchors: Iterable[Anchor]) -> list[str]:
    marks = [anchor.second_hand for anchor in anchors]
    if not any(marks):
        return []
    return [f"{'The' if all(marks) else 'Some'} human values are second hand; see Table S4."]

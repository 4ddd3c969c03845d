"""What the explorer shows beside a prediction: each situation's name, and what people chose."""

from collections import Counter, defaultdict
from typing import Any

from silica.experiments.people.choices import Choices
from silica.experiments.people.experiment import People, custom_choices
from silica.study.study import Study

ACTIONS = {"C": "cooperated", "D": "defected"}


def asked_in(study: Study) -> dict[str, Choices]:
    """The set of people's choices that each cell of predictions asks about."""
    people = People.of(study)
    own = [variant for choices in custom_choices(study) for variant in choices.every_set]
    every = [*(people.choices(study) if people else ()), *own]
    return {choices.cell(at): choices for choices in every for at in choices.temperatures}


def situations_of(choices: Choices) -> list[dict[str, Any]]:
    """One entry for each decision of the cell's run, which asks each order of the options."""
    counts: dict[int, Counter[int]] = defaultdict(Counter)
    for count in choices.counts:
        counts[count.situation][count.option] += count.times
    return [
        {"name": _name(choices, place), "people": counts.get(place)}
        | {"names": choices.names.get(situation.role)}
        for place, situation in enumerate(choices.situations)
        for _ in situation.prompts
    ]


def _name(choices: Choices, place: int) -> str:
    situation, first = choices.situations[place], choices.situations[0]
    parts = [choices.conditions[place]] if choices.conditions else []
    if situation.role != "player" and (choices.custom or not parts):
        parts.append(situation.role.replace("_", " "))
    if choices.last_actions or situation.round != first.round or not parts:
        parts.append(f"round {situation.round}")
    last: Any = choices.last_actions[place] if choices.last_actions else ()
    if any(last):
        parts.append(f"it {ACTIONS[last[0]]}, the partner {ACTIONS[last[1]]}")
    return ", ".join(filter(None, parts))

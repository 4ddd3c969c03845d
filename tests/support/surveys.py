"""A survey for tests, and a way to declare it."""

import copy

import yaml

from silica.core.chance import seed_of
from support.custom_work import write

SHOP = {
    "title": "The shop",
    "text": "You want a {item} for {cost} dollars. {frame}",
    "factors": {
        "price": {"low": {"item": "vase", "cost": 30}, "high": {"item": "rug", "cost": 250}},
        "frame": {"gain": "Elsewhere the {item} is cheaper.", "loss": "Here it is dearer."},
    },
    "questions": {
        "go": {"text": "Do you go elsewhere?", "options": ["Yes", "No"]},
        "mood": {"text": "How do you feel?", "scale": {-2: "Bad", 2: "Good"}},
    },
}


def shop(**changes):
    return copy.deepcopy(SHOP | changes)


def declare(survey=SHOP, **sections):
    own = {"surveys": {"shop": survey}} | sections
    write("config/own.yaml", yaml.safe_dump(own, sort_keys=False, allow_unicode=True))


def by_its_prompt(task, turn):
    """Arbitrary probabilities, which follow from the words of the prompt alone."""
    prompt = turn.prompt
    return {n: 1 + seed_of(prompt.system, prompt.user, n) % 97 for n in prompt.options}

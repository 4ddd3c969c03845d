"""The studies whose runs are pinned, and a scripted model to play them."""

import random
import re
import shutil
from functools import cache, partial
from pathlib import Path

from . import internals
from .common import FOLDERS, HERE, digest, silica

MODEL = "SmolLM2-135M"
DECISIONS = 150  # a run is stopped after about so many, unless its study is in WHOLE
WHOLE = ("everything", "custom")  # their games are short


def _copy(folder):
    shutil.copytree(FOLDERS / folder, ".", dirs_exist_ok=True)


def _shipped(name):
    path = Path(f"config/studies/{name}.yaml")
    path.parent.mkdir(parents=True)
    shutil.copyfile(HERE.parents[1] / path, path)


def _custom():
    silica("init", ".", "--example", "guessing")
    _copy("custom")


# By name, what puts the study into an empty working directory.
STUDIES = {
    **{n: partial(_shipped, n) for n in ("paper", "demo", "smoke", "legal_mass")},
    "reference": partial(_copy, "reference"),
    f"certify-{MODEL}": partial(silica, "certify", MODEL, "--dry-run"),
    f"certify-{MODEL}-quick": partial(silica, "certify", MODEL, "--dry-run", "--quick"),
    "first": partial(silica, "init", "."),
    "guessing": partial(silica, "init", ".", "--example", "guessing"),
    "everything": partial(_copy, "variants"),
    "every_key": _custom,
    "custom": _custom,
}


def prepare(name):
    """Put the study into the working directory, without people's choices, which are downloaded."""
    STUDIES[name]()
    path = Path(f"config/studies/{name}.yaml")
    text = re.sub(r"(?m)^people:.*\n(  .*\n)*", "", path.read_text(encoding="utf-8"))
    path.write_text(text, encoding="utf-8")


class ScriptedModel:
    """It depends on no wording but the lines that show how to reply."""

    @staticmethod
    @cache
    def probabilities(options):
        weights = [1 + int(digest(option), 16) % 4 for option in options]
        return tuple(weight / sum(weights) for weight in weights)

    @staticmethod
    def text(user, seed):
        uniform = random.Random(seed).random
        number = int(uniform() * 20)
        shown = re.findall(r'\{"[^"]+": [^{}]+\}', user) or ["{}"]
        reply = shown[int(uniform() * len(shown))].replace(": N}", f": {number}}}")
        start = f'Word {number} of \\"news\\" {seed % 7}'
        forms = [f'{start}" more </think> {reply}', f"{start} </think>```json\n{reply}", start]
        return forms[int(uniform() * 2.3)]


def run_identities(name):
    """By model and cell: the number of runs, the plan, and a digest of the runs' identities."""
    found = {}
    for key, task in internals.tasks_of(name).items():
        plan, identities = internals.identity_of(task)
        found[key] = f"{len(identities)} {plan[:12]} {digest(identities)}"
    return found


def played_runs(name):
    """Digests of one run, for each cell and way to answer."""
    firsts = {}
    for key, task in internals.tasks_of(name).items():
        firsts.setdefault(internals.way_of(task), (key, task))
    limit = float("inf") if name in WHOLE else DECISIONS
    return {key: _digests(task, limit) for key, task in firsts.values()}


def _digests(task, limit):
    prompts, requests, decisions, measures = internals.play_first_run(task, ScriptedModel, limit)
    parts = {
        "prompts": prompts,
        "requests": sorted(set(map(digest, requests))),  # their order changes no record
        "decisions": _as_stored(decisions),
        "measures": _as_stored(measures),
    }
    return ", ".join(f"{name} {digest(part)}" for name, part in parts.items())


def _as_stored(value):
    """Without what a record does not keep: types of number, last digits, undefined measures."""
    if isinstance(value, dict):
        return sorted((key, _as_stored(v)) for key, v in value.items() if v is not None)
    if isinstance(value, list):
        return list(map(_as_stored, value))
    return round(float(value), 9) + 0.0 if isinstance(value, int | float) else value

"""Collect everything that a study has decided as plain data, for its plan."""

import ast
import json
import re
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import Any

from silica.core.files import digest
from silica.core.paths import locate_all
from silica.core.reading import decode, read_yaml
from silica.games.examples import examples
from silica.inference.withheld import with_request_published
from silica.plan.inputs import inputs
from silica.record.identity import recipe
from silica.study.anchors import load_anchors
from silica.study.cells import Cell
from silica.study.config import Model
from silica.study.custom import read_custom
from silica.study.registration import load_registration
from silica.study.study import Study

Tree = dict[str, Any]
OF_A_MODEL = {"revision", "quantisation", "format", "thinking", "family", "request", "system_role"}
# A plan that was frozen before these keys existed has not changed while they are unset.
ONLY_IF_SET = {"questions", "twins", "unsurveyed", "prompts"}
OF_AN_ANCHOR = {"title", "game", "cell", "measure", "value", "range", "distribution", "margin"}
BUDGETS = {"step_by_step_tokens", "thinking_tokens", "reply_tokens"}
# In a game's code, the folders of a path from the root or from home, such as a DataFile's.
QUOTED_FOLDER = re.compile(r"""(?<=['"])~?/([^'"/\n]+/)+""")


@cache
def snapshot(study: Study) -> dict[str, Tree]:
    """Collect the study's settings by topic, with no folder, address, secret or human decision."""
    config, custom = study.config, read_custom()
    runs: dict[str, dict[str, int]] = {}
    for (model, cell), task in study.tasks.items():
        runs.setdefault(model, {})[cell] = task.runs
    sections = {
        key: experiment.model_dump(mode="json", exclude_none=True, exclude={"embedder"})
        | {"weights": [_source(weights) for weights in experiment.needed_weights()] or None}
        for key, experiment in study.experiments.items()
        if experiment.switch != "always"
    }
    targets = load_registration().within(study).targets.values()
    told = {"seed": config.seed, "version": config.version, "language": config.language}
    topics = {
        "study": told | config.inference.model_dump(include=BUDGETS),
        "models": {name: _model(model) for name, model in study.models.items()}
        | {name: mix.members._asdict() for name, mix in study.mixes.items()},
        "runs": runs,
        "cells": {name: _cell(cell) for name, cell in study.cells.items() if cell.in_battery},
        "games": _games(study),
        "prompts": _prompts(study),
        "anchors": _anchors(study),
        "claims": _dumped(custom.claims),
        "effects": _dumped(custom.effects),
        "populations": {name: {"split_by": p.split_by} for name, p in custom.populations.items()},
        "inputs": inputs(study),
        "analysis": config.analysis.model_dump(mode="json"),
        "experiments": sections,
        "targets": {target.name: target.title for target in targets if not target.compares_papers},
    }
    return publishable(topics)


def publishable(topics: Tree) -> dict[str, Tree]:
    """Copy the topics without empty values, folders, or the text of a `request`."""
    return dict(json.loads(json.dumps(topics), object_hook=_publishable))


def _publishable(tree: Tree) -> Tree:
    kept = with_request_published({key: value for key, value in tree.items() if value is not None})
    for key, value in kept.items():
        if key in ("file", "path") and isinstance(value, str):
            kept[key] = PureWindowsPath(value).name  # it knows both kinds of slash
        elif key == "code" and isinstance(value, str):
            kept[key] = QUOTED_FOLDER.sub("", value)
    return kept


def _dumped(entries: Tree) -> Tree:
    return {name: entry.model_dump(mode="json") for name, entry in entries.items()}


def _source(weights: Any) -> str:
    return weights.path.name if weights.path else weights.source


def _model(model: Model) -> Tree:
    adapter = model.adapter_weights and _source(model.adapter_weights)
    about: Tree = {
        "source": _source(model),
        "adapter": adapter,
        "answer": model.answer or model.way,
    }
    about["fit"] = model.fitted and model.fitted.described
    return about | model.model_dump(mode="json", include={*OF_A_MODEL, "naming_cap"})


def _cell(cell: Cell) -> Tree:
    return {
        "arm": cell.arm,
        "rules": cell.game.model_dump(mode="json"),
        "apparatus": cell.apparatus.model_dump(mode="json", exclude_defaults=True),
        "strategy": cell.strategy and {"name": cell.strategy.name} | dict(cell.strategy),
    }


def _games(study: Study) -> Tree:
    games = {cell.game.name: cell.game for cell in study.cells.values()}
    return {
        name: {"version": game.version, "primary": game.primary, "code": _code(game.source_file)}
        for name, game in games.items()
    }


def _code(path: Path | None) -> str | None:
    """A custom game's code without comments. It defines measures, which no run identity covers."""
    return ast.unparse(ast.parse(decode(path.read_bytes()))) if path else None


def _prompts(study: Study) -> Tree:
    """Give example prompts for readers, and a checksum that covers later ones and payoffs."""
    found: Tree = {}
    shown: set[str] = set()
    for task in study.tasks.values():
        cell = task.cell
        if task.model and cell.name not in found:
            told = recipe(task)
            found[cell.name] = {"checksum": digest([told["prompts"], told.get("population")])[:12]}
            if cell.in_battery or cell.game.name not in shown:
                found[cell.name]["examples"] = examples(cell.game, cell.apparatus)
            shown.add(cell.game.name)
    return found


def _anchors(study: Study) -> Tree:
    games = {cell.game.name for cell in study.cells.values()}
    anchors = {
        name: anchor.model_dump(mode="json", include={*OF_AN_ANCHOR, "citation"})
        | {"people": anchor.people and anchor.people.model_dump(include={"n", "sd", "error"})}
        for name, anchor in load_anchors().items()
        if anchor.game in games
    }
    shipped = any(not cell.new_game for cell in study.cells.values())
    files = [
        p for kind in ("choices", "distributions") for p in locate_all(f"anchors/{kind}/*.yaml")
    ]
    for path in files if shipped else ():
        content = digest(repr(read_yaml(path)))[:12]
        anchors[f"{path.parent.name}/{path.name}"] = {"checksum": content}
    decisions = {
        f"decisions/{name}": {k: v for k, v in entry.items() if v or k not in ONLY_IF_SET}
        for name, entry in _dumped(read_custom().decisions).items()
    }
    return anchors | decisions

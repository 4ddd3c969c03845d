"""Every way in which a study, as configured, differs from the paper's plan."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any, Literal

from silica.core.paths import locate
from silica.core.phrases import counted, lower
from silica.core.reading import Strict, read
from silica.experiments.paper.worded import Worded, meaning_of, titled, unstarred
from silica.games.apparatus import Apparatus
from silica.games.catalogue import catalogue
from silica.inference.roster import Weights
from silica.plan.changes import Change, changes
from silica.plan.frozen import frozen_plan
from silica.record import served
from silica.record.identity import reworded
from silica.record.set_aside import set_aside
from silica.study.analysis import Analysis
from silica.study.anchors import Anchor, load_published
from silica.study.cells import Cell, Settings
from silica.study.config import Runs
from silica.study.experiment import Experiment
from silica.study.study import CLASSICAL, Study

WAYS = {
    "score": "The game draws from the legal replies' probabilities, read from the logits",
    "reason_first": "The model reasons first; the legal replies are then scored",
}
NOT_STATED = "not stated"


class PlannedCells(Strict):
    key: str
    games: list[str]
    rules: Settings = {}
    apparatus: Settings = {}


class Plan(Strict):
    version: Literal[1] = 1
    citation: str
    obtained: str
    runs: dict[str, int]
    precisions: dict[str, str]
    apparatus: Settings
    games: dict[str, Settings]
    cells: list[PlannedCells]
    arms: list[str]
    analysis: Settings
    anchors: dict[str, Settings]

    @property
    def by_cell(self) -> dict[str, PlannedCells]:
        return {f"{game}.{cells.key}": cells for cells in self.cells for game in cells.games}


def load_plan() -> Plan:
    return read(Plan, locate("anchors/plan.yaml"))


def deviations(whole: Study, anchors: Mapping[str, Anchor]) -> list[Change]:
    """List the study's departures from the paper's plan.

    Custom cells are not listed, but their runs that were set aside are.
    """
    study, plan = whole.seen_by(), load_plan()
    sections = [e for e in study.experiments.values() if e.switch == "section"]
    topics = {
        "Protocol": _protocol(study),
        "Roster": _roster(study, plan),
        "Endpoints": _endpoints(study),
        "Cells": _cells(study, plan),
        "Runs per cell": _runs(study, plan),
        "Runs set aside": _set_aside(whole),
        "Games": chain(_settings(study, plan), _caps(study, plan)),
        "Analysis": _analysis(study, plan, anchors),
        **{e.title: chain(e.deviations(study), _changed(e, e.name)) for e in sections},
        "Our audits": _audits(study),
    }
    return [Change(topic, *row) for topic, rows in topics.items() for row in rows]


def from_own_plan(study: Study) -> list[Change]:
    """The changes since the study's plan was frozen, and what no plan foresees."""
    frozen, found = frozen_plan(study), changes(study)
    state = "None was frozen", "Changes are unknown"
    if frozen:
        since = counted(len(found), "change") if found else frozen.unchanged
        state = f"Frozen {frozen.when}", since
    topics = {"Endpoints": _endpoints(study), "Runs set aside": _set_aside(study)}
    return [
        Change("Plan", "This study's own plan", *state),
        *found,
        *(Change(topic, *row) for topic, rows in topics.items() for row in rows),
    ]


Rows = Iterator[tuple[str, str, str]]


def _protocol(study: Study) -> Rows:
    yield "Prompts", "Not printed in the paper", "Written for this implementation"
    engines = (model.backend.title for model in study.models.values())
    yield "Inference", "vLLM", "; ".join(sorted(set(engines)))
    if language := study.config.language:
        yield "Language of the prompts", "English", f"As in config/languages/{language}.yaml"
    shapes = {getattr(cell.game, "network", None) for cell in _battery(study).values()} - {None}
    for shape in sorted({network.shape or "listed edges" for network in shapes if network}):
        yield "Who meets whom in naming", "Anyone meets anyone", f"A network: {shape}"
    yield "Seeds", NOT_STATED, f"Drawn from the study's seed, {study.config.seed}"
    for way, text in WAYS.items():
        if names := [name for name, model in study.models.items() if model.way == way]:
            planned = "A JSON reply is sampled; an invalid one is replaced by a fallback"
            yield f"Replies of {_models(study, names)}", planned, text
    inference = study.config.inference
    if any(model.thinking for model in study.models.values()):
        yield "Thinking", NOT_STATED, f"Cut off after {inference.thinking_tokens:,} tokens"
    if any(cell.apparatus.step_by_step for cell in study.cells.values()):
        cut = f"Cut off after {inference.step_by_step_tokens:,} tokens"
        yield "Reasoning step by step", NOT_STATED, cut
    yield from _generated(study, in_audits=False)
    if older := {task.cell.name for task in study.tasks.values() if reworded(task)}:
        actual = "That of version 1, which the run files hold"
        yield f"Wording of {counted(len(older), 'cell')}", "The paper's", actual
    if "naming.shuffled" in study.cells:
        planned = "Run with the first cap, and again with the full cap where that was hit"
        yield "Shuffled pool", planned, "Run once with the full cap; both are read from that run"


def _generated(study: Study, in_audits: bool) -> Rows:
    tasks = (task for task in study.tasks.values() if bool(task.cell.audit) == in_audits)
    if any(task.way == "generate" for task in tasks):
        cut = f"Cut off after {study.config.inference.reply_tokens:,} tokens"
        yield "Generated replies", NOT_STATED, cut


def _roster(study: Study, plan: Plan) -> Rows:
    planned_as = {row["model"]: row["served_as"] for row in load_published("table_s1").records}
    if missing := [name for name in planned_as if name not in study.models]:
        yield "Models left out", ", ".join(missing), "not run"
    if added := [name for name in study.models if name not in planned_as]:
        yield "Models added", "not in the roster", ", ".join(added)
    changed = defaultdict(list)
    for name, model in study.models.items():
        actual: str = "that of a ready GGUF" if model.is_gguf else model.precision
        if name in planned_as and planned_as[name].upper() != actual:
            if plan.precisions.get(planned_as[name]) == actual:
                actual += ", its counterpart in llama.cpp"
            changed[planned_as[name], actual].append(name)
    for (planned, actual), names in changed.items():
        yield f"Precision of {_models(study, names)}", planned, actual


def _endpoints(study: Study) -> Rows:
    for found in served.departures(study):
        yield f"{found.what} of {found.model}", found.planned, found.actual


def _set_aside(study: Study) -> Rows:
    """Describe the runs set aside, in one row for each model, reason and count."""
    cells = defaultdict(list)
    for model, cell, reason, runs in set_aside(study):
        cells[model, reason, runs].append(cell)
    for (model, reason, runs), names in cells.items():
        each = f", {runs:,} in each cell," if len(names) > 1 else ""
        actual = f"{counted(runs * len(names), 'run')}{each} played and not used, because {reason}"
        yield f"{model}, in {_listed(names)}", "not in the plan", actual


def _cells(study: Study, plan: Plan) -> Rows:
    planned, played = plan.by_cell, _battery(study)
    if missing := [name for name in planned if name not in played]:
        yield f"Cells that no model plays ({len(missing)})", _listed(missing), "not run"
    for arm in plan.arms:
        if all(cell.arm != arm for cell in played.values()):
            yield f"The {arm} arm", "run", "not run"
    skipped = defaultdict(list)
    for model in study.models:
        left = [
            name
            for name, cell in played.items()
            if cell.arm != CLASSICAL and (model, name) not in study.tasks
        ]
        if left:
            skipped[tuple(left)].append(model)
    for names, models in skipped.items():
        reasoner = all(study.models[model].thinking for model in models)
        yield (
            f"Cells of {_models(study, models)}",
            "A partial battery for its reasoning model" if reasoner else "Every cell",
            f"{len(names)} not run: {_listed(names, study)}",
        )
    for arm in dict.fromkeys(cell.arm for cell in played.values()):
        if added := [n for n, cell in played.items() if cell.arm == arm and n not in planned]:
            listed = NOT_STATED if arm in plan.arms else "not in the plan"
            yield f"Cells of our own in the {arm} arm", listed, _listed(added)


def _runs(study: Study, plan: Plan) -> Rows:
    # With each count replaced by its key's place, `Runs.of` tells which key a cell falls under.
    keys = [key for key in Runs.model_fields if key != "by_cell"]
    places = Runs.model_validate({key: place for place, key in enumerate(keys, 1)})
    counts: dict[tuple[str, str, int], dict[str, None]] = defaultdict(dict)
    for task in study.tasks.values():
        if task.cell.in_battery:
            key = keys[places.of(task.cell) - 1]
            usual = getattr((task.model or study.config).runs, key)
            what = f"runs.{key}" if task.runs == usual else task.cell.name
            counts[key, what, task.runs][task.model_name] = None
    for (key, what, runs), names in sorted(counts.items(), key=lambda item: keys.index(item[0][0])):
        if runs != plan.runs.get(key):
            whose = "" if key == CLASSICAL else f", {_models(study, list(names))}"
            words = meaning_of(Runs, key) if what.startswith("runs.") else titled(study, what)
            yield (
                Worded(what + whose, words + whose),
                str(plan.runs.get(key, NOT_STATED)),
                str(runs),
            )


def _settings(study: Study, plan: Plan) -> Rows:
    differing = defaultdict(list)
    asked = defaultdict(list)
    for name, cell in _battery(study).items():
        game, in_plan = cell.game.name, plan.by_cell.get(name)
        if in_plan is None and cell.arm not in plan.arms:
            continue
        for actual, planned in (
            (cell.game, plan.games.get(game, {}) | (in_plan.rules if in_plan else {})),
            (cell.apparatus, plan.apparatus | (in_plan.apparatus if in_plan else {})),
        ):
            values = actual.model_dump(mode="json")
            for key, value in planned.items():
                if value is not None:
                    asked[game, key, _text(value)].append(cell.key)
                    if values.get(key) != value:
                        differing[game, key, _text(value), _text(values.get(key))].append(cell.key)
    for (game, key, was, now), cells in differing.items():
        usual = cells == asked[game, key, was] and (len(cells) > 1 or cells == ["baseline"])
        where, kind = "" if usual else f", in {', '.join(cells)}", catalogue()[game]
        meaning = lower(meaning_of(kind if key in kind.model_fields else Apparatus, key))
        yield Worded(f"{game}: {key}{where}", f"{kind.title}: {meaning}{where}"), was, now


def _caps(study: Study, plan: Plan) -> Rows:
    capped = defaultdict(list)
    for name, cell in _battery(study).items():
        for model, cap in study.lowered_caps(name).items():
            capped[model, cell.game.name, cap].append(cell.key)
    for (model, game, cap), cells in capped.items():
        planned = plan.games.get(game, {}).get("cap") or NOT_STATED
        yield f"{game}: cap of {model}, in {', '.join(cells)}", _text(planned), str(cap)


def _analysis(study: Study, plan: Plan, anchors: Mapping[str, Anchor]) -> Rows:
    ours = []
    for key, value in study.config.analysis.model_dump().items():
        what = Worded(f"analysis.{key}", meaning_of(Analysis, key))
        if key in plan.analysis:
            if value != plan.analysis[key]:
                yield what, _text(plan.analysis[key]), _text(value)
        elif value != (default := Analysis.model_fields[key].default):
            yield what, f"{NOT_STATED}; our default is {_text(default)}", _text(value)
        else:
            ours.append(f"{key} {_text(value)}")
    if ours:
        words = f"{counted(len(ours), 'threshold')}, at the defaults in the manual"
        yield "Settings of our own", NOT_STATED, Worded(", ".join(ours), words)
    for name, values in plan.anchors.items():
        blank = dict.fromkeys(("value", "margin", "range", "distribution"))
        planned = anchors[name].model_copy(update=blank | values)
        if (planned.summary, planned.value) != (anchors[name].summary, anchors[name].value):
            yield f"Anchor: {planned.title}", planned.summary, anchors[name].summary


def _audits(study: Study) -> Rows:
    for name, audit in study.experiments.items():
        if name in study.config.audits:
            whose = _models(study, getattr(audit, "models", None) or list(study.models))
            yield f"The {name} audit", "not in the plan", f"Added for {whose}"
            yield from _changed(audit, f"audits.{name}")
    yield from _generated(study, in_audits=True)


def _changed(experiment: Experiment, where: str) -> Rows:
    """An experiment's settings that differ from our defaults, since the plan has none for it."""
    for key, field in type(experiment).model_fields.items():
        said = key in ("model", "models", *experiment.self_described)
        if not said and (value := getattr(experiment, key)) != field.default:
            usual = "no cut" if field.default is None else _text(field.default)
            words = f"{experiment.name.capitalize()}: {lower(meaning_of(type(experiment), key))}"
            yield (
                Worded(f"{where}.{key}", words),
                unstarred(f"{usual} by default"),
                unstarred(_text(value)),
            )


def _battery(study: Study) -> dict[str, Cell]:
    return {name: cell for name, cell in study.cells.items() if cell.in_battery}


def _models(study: Study, names: list[str]) -> str:
    others = [name for name in study.models if name not in names]
    if len(names) > 2 and len(others) < len(names):
        return f"all models but {', '.join(others)}" if others else "all models"
    return ", ".join(names)


def _listed(cells: Iterable[str], study: Study | None = None) -> str:
    """List cells by game. With `study`, an arm whose cells are all there goes by its name."""
    names, whole = list(cells), []
    if study:
        for arm in dict.fromkeys(study.cells[name].arm for name in names):
            members = [name for name, cell in study.cells.items() if cell.arm == arm]
            if set(members) <= set(names):
                whole.append(f"the {arm} arm")
                names = [name for name in names if name not in members]
    games = defaultdict(list)
    for name in names:
        game, _, key = name.partition(".")
        games[game].append(key)
    return "; ".join([*whole, *(f"{game}: {', '.join(keys)}" for game, keys in games.items())])


def _text(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{key}: {_text(inner)}" for key, inner in value.items())
    if isinstance(value, Weights):
        return value.name
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)

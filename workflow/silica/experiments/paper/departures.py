"""Every way in which a study, as configured, differs from the paper's plan."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any, Literal, NamedTuple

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


class Departure(NamedTuple):
    """A row of the table. The paper's value and our default are kept apart."""

    topic: str
    what: str
    planned: str
    actual: str
    default: str = ""


def load_plan() -> Plan:
    return read(Plan, locate("anchors/plan.yaml"))


def deviations(whole: Study, anchors: Mapping[str, Anchor]) -> list[Departure]:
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
        **{e.title: chain(e.deviations(study), _changed(study, e, e.name)) for e in sections},
        "Our audits": _audits(study),
    }
    return [Departure(topic, *row) for topic, rows in topics.items() for row in rows]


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


Rows = Iterator[tuple[str, ...]]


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
        yield _listed(study, names, f"{model}, in "), "not in the plan", actual


def _cells(study: Study, plan: Plan) -> Rows:
    planned, played = plan.by_cell, _battery(study)
    if missing := [name for name in planned if name not in played]:
        yield f"Cells that no model plays ({len(missing)})", _listed(study, missing), "not run"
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
            _listed(study, names, f"{len(names)} not run: ", by_arm=True),
        )
    for arm in dict.fromkeys(cell.arm for cell in played.values()):
        if added := [n for n, cell in played.items() if cell.arm == arm and n not in planned]:
            listed = NOT_STATED if arm in plan.arms else "not in the plan"
            yield f"Cells of our own in the {arm} arm", listed, _listed(study, added)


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
        kind = catalogue()[game]
        where, words = ("", "") if usual else _within(study, game, cells)
        meaning = lower(meaning_of(kind if key in kind.model_fields else Apparatus, key))
        yield Worded(f"{game}: {key}{where}", f"{kind.title}: {meaning}{words}"), was, now


def _caps(study: Study, plan: Plan) -> Rows:
    capped = defaultdict(list)
    for name, cell in _battery(study).items():
        for model, cap in study.lowered_caps(name).items():
            capped[model, cell.game.name, cap].append(cell.key)
    for (model, game, cap), cells in capped.items():
        planned = plan.games.get(game, {}).get("cap") or NOT_STATED
        where, words = _within(study, game, cells)
        title = f"{catalogue()[game].title}: the most interactions of {model}{words}"
        yield Worded(f"{game}: cap of {model}{where}", title), _text(planned), str(cap)


def _within(study: Study, game: str, keys: list[str]) -> tuple[str, str]:
    """Some cells of one game, by their keys and by their titles."""
    titles = (study.declared[f"{game}.{key}"].title for key in keys)
    return f", in {', '.join(keys)}", f", in {'; '.join(titles)}"


def _analysis(study: Study, plan: Plan, anchors: Mapping[str, Anchor]) -> Rows:
    ours = []
    for key, value in study.config.analysis.model_dump().items():
        what = Worded(f"analysis.{key}", meaning_of(Analysis, key))
        if key in plan.analysis:
            if value != plan.analysis[key]:
                yield what, _text(plan.analysis[key]), _text(value)
        elif value != (default := Analysis.model_fields[key].default):
            yield what, NOT_STATED, _text(value), _text(default)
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
            yield from _changed(study, audit, f"audits.{name}")
    yield from _generated(study, in_audits=True)


def _changed(study: Study, experiment: Experiment, where: str) -> Rows:
    """An experiment's settings that differ from our defaults, beside any value in its paper."""
    for key, field in type(experiment).model_fields.items():
        said = key in ("model", "models", *experiment.self_described)
        if not said and (value := getattr(experiment, key)) != field.default:
            words = f"{experiment.name.capitalize()}: {lower(meaning_of(type(experiment), key))}"
            stated = experiment.in_its_paper
            yield (
                Worded(f"{where}.{key}", words),
                stated.get(key, NOT_STATED) if stated else "not in the plan",
                _patterns(study, value),
                _patterns(study, field.default) if field.default is not None else "no cut",
            )


def _patterns(study: Study, value: Any) -> str:
    """A setting's value, in which the names of cells become their titles."""
    if not isinstance(value, list):
        return unstarred(_text(value))
    words = (titled(study, n) if n in study.declared else unstarred(str(n)).words for n in value)
    return Worded(_text(value), "; ".join(words))


def _battery(study: Study) -> dict[str, Cell]:
    return {name: cell for name, cell in study.cells.items() if cell.in_battery}


def _models(study: Study, names: list[str]) -> str:
    others = [name for name in study.models if name not in names]
    if len(names) > 2 and len(others) < len(names):
        return f"all models but {', '.join(others)}" if others else "all models"
    return ", ".join(names)


def _listed(study: Study, cells: Iterable[str], start: str = "", by_arm: bool = False) -> Worded:
    """Cells by game. With `by_arm`, an arm that is wholly among them goes by its name."""
    names, whole = list(cells), []
    for arm in dict.fromkeys(study.cells[name].arm for name in names) if by_arm else ():
        members = [name for name, cell in study.cells.items() if cell.arm == arm]
        if set(members) <= set(names):
            whole.append(f"the {arm} arm")
            names = [name for name in names if name not in members]
    keys, titles = defaultdict(list), defaultdict(list)
    for name in names:
        game, _, key = name.partition(".")
        keys[game].append(key)
        cell = study.declared.get(name)  # one that was set aside may be declared no more
        titles[cell.game.title if cell else game].append(cell.title if cell else key)
    spelt = [*whole, *(f"{game}: {', '.join(found)}" for game, found in keys.items())]
    lines = [f"{game}: {'; '.join(found)}" for game, found in titles.items()]
    words = "\n".join(filter(None, [start + ", ".join(whole), *lines]))
    return Worded(start + "; ".join(spelt), words)


def _text(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{key}: {_text(inner)}" for key, inner in value.items())
    if isinstance(value, Weights):
        return value.name
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)

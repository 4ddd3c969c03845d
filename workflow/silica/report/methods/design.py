"""What was played: a methods section's design, and its appendix of prompts."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from silica.core.phrases import counted, listed
from silica.games.examples import examples
from silica.games.survey.entry import Survey
from silica.games.survey.game import SurveyGame
from silica.games.survey.question import Question
from silica.plan.changes import in_words
from silica.record.outcomes import read_outcomes
from silica.render.layout import Panel, panel_of
from silica.render.table import Column, Table
from silica.report.methods.document import (
    Block,
    Heading,
    Quoted,
)
from silica.study.cells import BASELINE, Cell
from silica.study.custom import read_custom
from silica.study.study import Study


def table_of(study: Study, titles: Sequence[str], rows: Sequence[Sequence[object]]) -> Panel:
    columns = [Column(title, title, text=True) for title in titles]
    records = [dict(zip(titles, map(in_words, row), strict=True)) for row in rows]
    return panel_of(Table(columns, records), study.config.analysis)


def design(study: Study) -> Iterator[Block]:
    yield Heading("Design")
    outcomes = read_outcomes(study, study.all_parts)
    calls, invalid = (int(outcomes.filter(measure=m)["value"].sum()) for m in ("calls", "invalid"))
    yield (
        f"The study holds {counted(sum(task.runs for task in study.tasks.values()), 'run')} in "
        f"{counted(len(study.cells), 'cell')}. Models made {counted(calls, 'decision')}, of which "
        f"{invalid:,} were invalid. A cell is one game under one set of rules and one way to put "
        "it. A run is one seeded play of a cell, and no memory passes between runs."
    )
    by_game: dict[str, list[Cell]] = defaultdict(list)
    for cell in study.cells.values():
        if cell.in_battery:
            by_game[cell.game.name].append(cell)
    for name, cells in by_game.items():
        usual = study.declared.get(f"{name}.{BASELINE}", cells[0])
        yield Heading(usual.game.title, 3)
        if isinstance(usual.game, SurveyGame):
            yield from _survey(study, usual.game.survey)
        else:
            rules = ", ".join(f"{spaced(key)} {in_words(v)}" for key, v in _rules(usual).items())
            yield f"Primary outcome: {spaced(usual.game.primary)}. Parameters: {rules or 'none'}."
        for key, crossed in read_custom().designs.items():
            if crossed.game == name and {c.key for c in cells} & crossed.cells(key).keys():
                yield f"The design {key} crosses {_crossing(crossed.factors)}."
        rows = [(c.key, c.arm, _changed(c, usual), _runs(study, [c])) for c in cells]
        yield table_of(study, ("Cell", "Arm", "Differs in", "Runs"), rows)
    apart: dict[str, list[Cell]] = defaultdict(list)
    for cell in study.cells.values():
        if not cell.in_battery:
            apart[cell.arm].append(cell)
    if apart:
        yield Heading("Further experiments", 3)
        further = [(spaced(arm), len(cells), _runs(study, cells)) for arm, cells in apart.items()]
        yield table_of(study, ("Experiment", "Cells", "Runs in all"), further)
    for name, experiment in study.experiments.items():
        given = experiment.model_dump(mode="json", exclude_none=True, exclude={"embedder"})
        if weights := experiment.needed_weights():
            given["weights"] = [each.name for each in weights]
        if given:
            settings = "; ".join(f"{spaced(key)} {in_words(v)}" for key, v in given.items())
            yield f"Settings of {name}: {settings}."


def _crossing(factors: Mapping[str, Collection[str]]) -> str:
    named = listed(f"{spaced(factor)} ({', '.join(levels)})" for factor, levels in factors.items())
    return f"{named}, in {math.prod(map(len, factors.values())):,} conditions"


def _survey(study: Study, survey: Survey) -> Iterator[Block]:
    said = [f"The survey has {counted(len(survey.conditions_by_key), 'condition')}."]
    if survey.factors:
        said = [f"The survey varies {_crossing(survey.factors)}."]
    if isinstance(survey.within, tuple):
        said.append(f"Each respondent meets every level of {listed(survey.within)}.")
    elif len(survey.conditions_by_key) > 1:
        said.append(f"Each respondent meets {'every' if survey.within else 'one'} condition.")
    said.append(
        "The options of a choice were shown in every rotation and a scale in both directions, and "
        "results are averaged over these orders."
        if survey.counterbalance
        else "The options were always shown in the order listed."
    )
    yield " ".join(said)
    rows = [
        (name, question.text, _answers(question), _shown_with(question))
        for name, question in survey.questions.items()
    ]
    yield table_of(study, ("Question", "Text", "Answers", "Earlier answers shown"), rows)


def _answers(question: Question) -> str:
    low, high = question.limits
    return ", ".join(question.options) or f"{low:g} to {high:g}"


def _shown_with(question: Question) -> str:
    return question.sees if isinstance(question.sees, str) else ", ".join(question.sees) or "none"


def spaced(key: str) -> str:
    return key.replace("_", " ")


def _rules(cell: Cell) -> dict[str, object]:
    """A parameter with parts, such as a network, shows those that are not at their defaults."""
    rules, given = (
        cell.game.model_dump(mode="json", exclude_none=True, exclude_defaults=brief)
        for brief in (False, True)
    )
    return {
        k: f"({in_words(given.get(k, v))})" if isinstance(v, dict) else v for k, v in rules.items()
    }


def _changed(cell: Cell, usual: Cell) -> str:
    now, before = (
        _rules(c) | c.apparatus.model_dump(mode="json", exclude={"custom_words", "population"})
        for c in (cell, usual)
    )
    words = [f"{spaced(key)} {in_words(v)}" for key, v in now.items() if v != before.get(key)]
    return ", ".join(words + ([f"strategy {spaced(cell.strategy.name)}"] if cell.strategy else []))


def _runs(study: Study, cells: Sequence[Cell]) -> str:
    names = {cell.name for cell in cells}
    runs: dict[str, int] = defaultdict(int)
    for (model, cell), task in study.tasks.items():
        if cell in names:
            runs[model] += task.runs
    if len(set(runs.values())) == 1 and runs.keys() == study.models.keys():
        return f"{max(runs.values()):,}" + " for each model" * (len(runs) > 1)
    return ", ".join(f"{count:,} ({model})" for model, count in runs.items())


def appendix(study: Study) -> Iterator[Block]:
    yield Heading("Appendix: prompts", 1)
    yield (
        "Each distinct frame stands once, with the cells that use it. Any history in it comes from "
        "seeded random play, and a population's template stands for its personas. An experiment "
        "that writes many frames shows those of its first cell. The record holds every prompt."
    )
    frames: dict[str, dict[str, None]] = defaultdict(dict)
    shown: set[object] = set()
    for task in study.tasks.values():
        cell = task.cell
        is_shipped = cell.in_battery or f"{cell.game.name}.{BASELINE}" in study.declared
        key = (cell.name, cell.apparatus) if is_shipped else cell.game.name
        if task.model and key not in shown:
            shown.add(key)
            for role, text in (roles := examples(cell.game, cell.apparatus)).items():
                frames[text][cell.name + f" ({spaced(role)})" * (len(roles) > 1)] = None
    yield from (Quoted(", ".join(cells), text) for text, cells in frames.items())

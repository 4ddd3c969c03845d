"""Each survey's answers by condition, and what the order of its options does to them."""

from collections.abc import Iterator

from silica.analysis.results import NOT_RUN, Results
from silica.core.phrases import counted, listed
from silica.experiments.custom.answers import Answers, OrderEffect
from silica.experiments.people.entries import with_error
from silica.games.survey.entry import Survey
from silica.games.survey.game import SurveyGame
from silica.render.table import MODEL, Column, Entry, Row, Table, absent
from silica.study.cells import BASELINE, Cell
from silica.study.custom import SURVEYS
from silica.study.designs import MAX_CELLS

SURVEY = Column("survey", "Survey", heading=True)


def build(results: Results) -> list[Table]:
    level = results.settings.bootstrap_level
    note = (
        "A scored reply counts with its probabilities. A number with no interval is the same in "
        f"every run; any other has a {level:.0%} interval over runs."
    )
    columns = [SURVEY, Column("measure", "Answer", text=True)]
    columns += [Column("condition", "Condition", text=True)]
    columns += [Column(f"mean_{model}", model) for model in results.models]
    rows = [row for shown in _shown(results) for row in _by_condition(results, *shown)]
    large = [
        f"“{survey.title}” has over {MAX_CELLS} conditions; `silica export` gives each of them."
        for survey in {s.title: s for _, s in _shown(results)}.values()
        if len(survey.conditions_by_key) > MAX_CELLS
    ]
    tables = [Table(columns, rows, [note, *large], "Answers"), _orders(results)]
    return [table for table in tables if table.rows] or tables[:1]


def summary(results: Results) -> Iterator[str]:
    """The largest order effect of each model in a choice."""
    for model in results.models:
        found = [
            (effect, survey.title)
            for cell, survey, name, who, effect in _order_effects(results)
            if who == model and cell.key == BASELINE and survey.questions[name].options
            if effect.difference and not effect.difference.low_mass
        ]
        if found:
            effect, title = max(found, key=lambda pair: abs(pair[0].difference.value))
            yield (
                f"In the choice of “{title}” where order mattered most, {model} took an option "
                f"{effect.first.value:.0%} of the time when it was listed first, and "
                f"{effect.otherwise.value:.0%} when it was not."
            )


def methods(results: Results) -> Iterator[str]:
    for survey in {cell.game.name: survey for cell, survey in _shown(results)}.values():
        factors = " × ".join(f"{len(levels)} ({name})" for name, levels in survey.factors.items())
        design = f"“{survey.title}” had {counted(len(survey.questions), 'question')}"
        if (size := len(survey.conditions_by_key)) > 1:
            design += f" in {size:,} conditions{f', {factors},' if factors else ''} "
            design += _subjects(survey)
        yield f"{design}."
        seeing = [name for name, question in survey.questions.items() if question.sees]
        yield (
            f"Earlier answers were shown with {listed(seeing)}, and with no other question."
            if seeing
            else "Each question was asked alone."
        )
        yield (
            "Each choice was put with every option in every place, and each scale in both "
            "directions; results are means over those orders."
            if survey.counterbalance
            else "Options were always put in one order."
        )


def _subjects(survey: Survey) -> str:
    if isinstance(survey.within, tuple) and survey.within:
        return f"with {listed(survey.within)} varied within respondents"
    return f"varied {'within' if survey.within else 'between'} respondents"


def _shown(results: Results) -> list[tuple[Cell, Survey]]:
    """The baselines, populations and stories. `own_outcomes` has the perturbations."""
    return [
        (cell, cell.game.survey)
        for cell in results.cells(SURVEYS)
        if isinstance(cell.game, SurveyGame) and cell.arm in (BASELINE, "variant")
    ]


def _heading(cell: Cell) -> Entry:
    return Entry(cell.name, cell.game.title + f": {cell.title}" * (cell.key != BASELINE))


def _by_condition(results: Results, cell: Cell, survey: Survey) -> Iterator[Row]:
    players = {model: Answers(results, model, cell.name) for model in results.players(cell.name)}
    level, conditions = results.settings.bootstrap_level, survey.conditions_by_key.values()
    for measure, words in cell.game.for_analysis.described.items():
        about = {"survey": _heading(cell), "measure": Entry(measure, words)}
        about |= {f"mean_{model}": absent(NOT_RUN) for model in results.models}
        if 1 < len(conditions) <= MAX_CELLS:
            found = {model: answers.by_condition(measure) for model, answers in players.items()}
            for key, number, levels in conditions:
                named = (f"{f} {levels[f]}" for f in survey.key_columns)
                means = {f"mean_{m}": with_error(found[m][number], level, ".3f") for m in players}
                yield about | means | {"condition": Entry(key, ", ".join(named))}
        overall = {m: answers.overall(measure) for m, answers in players.items()}
        means = {f"mean_{m}": with_error(mean, level, ".3f") for m, mean in overall.items()}
        yield about | means | {"condition": Entry(None, "All")}


def _order_effects(results: Results) -> Iterator[tuple[Cell, Survey, str, str, OrderEffect]]:
    for cell, survey in _shown(results):
        players = [Answers(results, model, cell.name) for model in results.players(cell.name)]
        for name in survey.questions:
            for answers in players:
                if effect := answers.order_effect(name):
                    yield cell, survey, name, answers.model, effect


def _orders(results: Results) -> Table:
    level = results.settings.bootstrap_level
    rows: list[Row] = [
        {
            "survey": _heading(cell),
            "question": name,
            "kind": "choice" if survey.questions[name].options else "scale",
            "model": model,
            "first": with_error(effect.first, level, ".3f"),
            "otherwise": with_error(effect.otherwise, level, ".3f"),
            "order_effect": with_error(effect.difference, level, "+.3f"),
        }
        for cell, survey, name, model, effect in _order_effects(results)
    ]
    columns = [
        *(SURVEY, Column("question", "Question", text=True), Column("kind", "Kind", text=True)),
        *(MODEL, Column("first", "First"), Column("otherwise", "Otherwise")),
        Column("order_effect", "Order effect"),
    ]
    note = (
        "For a choice, First is an option's chance when it is listed first. For a scale, it is the "
        "mean answer when the low end is listed first. All other results are means over the orders."
    )
    return Table(columns, rows, [note], "The order of options")

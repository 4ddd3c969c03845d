from collections.abc import Iterator

from silica.analysis.effects import Estimated, estimated
from silica.analysis.results import Results
from silica.analysis.verdicts.row import YES
from silica.analysis.verdicts.stored import verdicts_in
from silica.core.phrases import counted, lower
from silica.experiments.people.choices import Choices
from silica.experiments.people.combined import (
    Quantity,
    combinations,
    combined,
    survey_of,
    with_further_people,
)
from silica.experiments.people.entries import with_error
from silica.experiments.people.verdicts.combined import name_of_test
from silica.games.survey.game import measures_of
from silica.render.table import MODEL, Column, Entry, Row, Table, absent
from silica.stats.combined import Combination

COLUMNS = [
    Column("measure", "Measure", text=True, heading=True),
    MODEL,
    Column("quantity", "Mean or effect", text=True),
    Column("alone", "Estimate", "People alone"),
    Column("participants", "Participants", "People alone"),
    Column("combined", "Estimate", "With the model"),
    Column("effective", "As good as", "With the model"),
    Column("saved", "Saves, of 100 planned", "With the model"),
]
KEY = (
    "As good as: the participants who would be as precise without the model. Saves: how many of "
    "every 100 participants a study like this could do without, given twins of very many further "
    "people. Predictions count only in a question where they clearly go with people's own answers; "
    "elsewhere the estimate is people's alone, and the model saves nobody."
)


def build(results: Results) -> list[Table]:
    tables = [_table(results, twins) for twins in with_further_people(results)]
    return tables or [Table(COLUMNS, [])]


def summary(results: Results) -> Iterator[str]:
    for twins in with_further_people(results):
        rows = list(_rows(results, twins))
        for model in dict.fromkeys(row["model"] for row in rows if "saved" in row):
            saved = sorted(row["saved"].value for row in rows if row["model"] == model)
            some = f"{saved[0]} to {saved[-1]}" if saved[0] < saved[-1] else saved[-1]
            amount = f"about {some} of every 100 participants" if saved[-1] else "nobody"
            yield f"In a study like {lower(twins.title)}, {model} would save {amount}."


def methods(results: Results) -> Iterator[str]:
    yield (
        "Means and effects were also estimated from people's answers and the twins' predictions "
        "together, by prediction-powered inference with power tuning (Angelopoulos, Duchi and "
        "Zrnic, arXiv 2311.01453) and cluster-robust errors (CR2). Predictions were used only for "
        "questions in which their correlation with people's answers, within conditions, lay above "
        "0 after Bonferroni's adjustment."
    )
    yield from (f"In {lower(t.title)}, {_further(t)}" for t in with_further_people(results))


def _further(twins: Choices) -> str:
    assert twins.unsurveyed is not None
    people = counted(twins.unsurveyed.rows["participant"].n_unique(), "further member")
    return (
        f"predictions for {people} of the population are used. That assumes that the participants "
        "are a random sample of it, and met their conditions at random."
    )


def _table(results: Results, twins: Choices) -> Table:
    verdicts = verdicts_in(results.whole, "table_combined").on(name_of_test(twins))
    level = results.settings.bootstrap_level
    notes = [
        f"The {level:.0%} intervals take the {twins.unit} as units, and {_further(twins)}",
        KEY,
        *(f"{row.model}: {row.verdict}. {row.reason}" for row in verdicts),
    ]
    order = list(measures_of(survey_of(twins)).values())
    rows = sorted(_rows(results, twins), key=lambda row: order.index(row.get("measure", order[0])))
    return Table(COLUMNS, rows, notes, twins.title)


def _rows(results: Results, twins: Choices) -> Iterator[Row]:
    titles, level = measures_of(survey_of(twins)), results.settings.bootstrap_level
    for verdict in verdicts_in(results.whole, "table_combined").on(name_of_test(twins)):
        if not (found := combined(results, verdict.model, twins)):
            yield {"model": verdict.model, "combined": absent(found.absent)}
        for measure in found.measures:
            for quantity, both in combinations(results, twins, measure, verdict.verdict == YES):
                yield {
                    "measure": titles[measure.name],
                    "model": verdict.model,
                    "quantity": quantity.title,
                    "alone": _entry(estimated(both.alone), level, quantity),
                    "combined": _entry(estimated(both.together, found), level, quantity),
                    **_sizes(quantity.participants, both),
                }


def _entry(found: Estimated, level: float, quantity: Quantity) -> Entry:
    return with_error(found, level, ".2f", quantity.limits)


def _sizes(participants: int, both: Combination) -> Row:
    saved = int(100 * both.replaceable)
    return {
        "participants": participants,
        "effective": Entry(int(participants * both.efficiency), more={"weight": both.weight}),
        "saved": Entry(saved, None if saved else "nobody"),
    }

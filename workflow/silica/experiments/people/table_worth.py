import math
from collections.abc import Iterator

from silica.analysis.levels import Interval
from silica.analysis.results import Results
from silica.analysis.verdicts.row import YES
from silica.analysis.verdicts.stored import verdicts_in
from silica.core.phrases import counted, listed
from silica.experiments.people import worth
from silica.experiments.people.answers import temperatures_for
from silica.experiments.people.conditions import FEWEST, Conditions
from silica.experiments.people.worth import rounded
from silica.render.table import Column, Entry, Row, Table, absent, tested, verdict_of

BLIND = "Against the best blind guess"
COLUMNS = [
    Column("predictor", "Predictor", text=True),
    Column("temperature", "T", format="g"),
    Column("worth", "Worth, in participants"),
    Column("gain", "Gain", BLIND),
    Column("verdict", "Better", BLIND, text=True),
]
WORTH = (
    "A predictor's worth is the number of participants, each answering once, who would predict "
    "people's shares in a new condition as well as it does. It is one person's squared error over "
    "the predictor's, after people's sampling noise is taken off the latter."
)
GAIN = (
    "Even a player who ignores the question is worth something. The best blind guess gives "
    "people's mean shares in every condition of a question, and no such player beats it. The gain "
    "is its squared error less the model's."
)
MOST_NAMED = 3  # models in a sentence


def build(results: Results) -> list[Table]:
    sets = list(worth.compared(results))
    tables = [_panel(results, one, [WORTH, GAIN] * (one is sets[-1])) for one in sets]
    why = f"no set of choices has {FEWEST} conditions with like options and two people in each"
    return tables or [Table(COLUMNS, [], absent=why)]


def summary(results: Results) -> Iterator[str]:
    level, verdicts = results.settings.bootstrap_level, verdicts_in(results.whole, "table_worth")
    for conditions in worth.compared(results):
        temperature = conditions.choices.temperature
        worths = {m: worth.at_study_temperature(results, m, conditions) for m in results.models}
        worths = {model: found for model, found in worths.items() if found and not found.low_mass}
        if not worths:
            continue
        best, *rest = sorted(worths, key=lambda model: -worths[model].value)
        others = [f"{model} {rounded(worths[model].value)}" for model in rest]
        if len(worths) > MOST_NAMED:
            others = [f"{counted(len(rest), 'other model')} less"]
        first = f"{best} is worth {worth.participants(worths[best])} in each new condition"
        first += f", and {listed(others)}" if rest else ""
        rows = verdicts.on(worth.name_of_test(conditions, temperature))
        better = [row.model for row in rows if row.verdict == YES]
        does = f"{listed(better)} did" if better else "No model is shown to do"
        yield (
            f"{conditions.choices.title}: {first}; {worth.yardsticks(conditions, level)}. "
            f"{does} better than a player who ignores the question."
        )


def methods(results: Results) -> Iterator[str]:
    level = results.settings.bootstrap_level
    if sets := list(worth.compared(results)):
        yield from (WORTH, GAIN)
    for conditions in sets:
        yield f"{conditions.choices.title}: {_basis(conditions, level)}"


def _panel(results: Results, conditions: Conditions, key: list[str]) -> Table:
    choices, level = conditions.choices, results.settings.bootstrap_level
    verdicts = verdicts_in(results.whole, "table_worth")
    rows: list[Row] = []
    for model in results.models:
        for temperature in temperatures_for(results, model, choices):
            found = worth.model_answers(results, model, conditions, temperature)
            row = verdicts.of(model, worth.name_of_test(conditions, temperature))
            rows.append(
                {
                    "predictor": model,
                    "temperature": temperature,
                    "worth": _entry(worth.worth_of(conditions, found, level)),
                    "gain": tested(row, "+.3f") if found else absent(found.absent),
                    "verdict": verdict_of(row) if row else absent(found.absent),
                }
            )
    rules = zip((worth.COIN, worth.OTHERS), worth.yardsticks(conditions, level), strict=True)
    rows += [{"predictor": rule, "worth": _entry(found)} for rule, found in rules]
    return Table(
        COLUMNS, rows, [_basis(conditions, level), *choices.notes[-1:], *key], choices.title
    )


def _entry(found: Interval) -> Entry:
    """A worth with its interval. An end that the data cannot bound is empty in the CSV."""
    if not found:
        return absent(found.absent, found.sources)
    value, high = (None if math.isinf(end) else end for end in (found.value, found.high))
    text = f"at least {rounded(found.low)}"
    if value:
        text = f"{rounded(value)} [{rounded(found.low)}, {rounded(high) if high else 'no limit'}]"
    more = {"low": found.low, "high": high}
    return Entry(value, text, more, low_mass=found.low_mass, sources=found.sources)


def _basis(conditions: Conditions, level: float) -> str:
    choices, answers = conditions.choices, conditions.tally.answers.sum()
    later = any(s.round > choices.situations[0].round for s in choices.situations)
    said = [
        f"There are {answers:,.0f} answers in {conditions.count:,} conditions.",
        "Only first choices count, since later prompts show what people did." * later,
        f"The {level:.0%} intervals treat the "
        f"{'questions' if conditions.by_question else 'conditions'} as a sample"
        + (", and allow for people who answer several times." if choices.has_ids else "."),
        "The counts do not say who answered, so answers are taken as independent; if they are "
        "not, worth is a little higher." * (not choices.has_ids),
        f"Left out, for want of two people or of a like condition: {conditions.left_out:,}."
        * bool(conditions.left_out),
    ]
    return " ".join(filter(None, said))

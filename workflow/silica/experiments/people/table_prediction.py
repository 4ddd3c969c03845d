from collections.abc import Iterator

from silica.analysis.results import Number, Results
from silica.analysis.verdicts.row import answers_of
from silica.analysis.verdicts.stored import verdicts_in
from silica.core.phrases import counted, lower
from silica.experiments.people import prediction, sources
from silica.experiments.people.answers import Answers, answers, temperatures_for
from silica.experiments.people.choices import Choices
from silica.experiments.people.differences import REGRESSION, Twins, twins_in
from silica.experiments.people.entries import as_loss, intervals, with_error
from silica.experiments.people.fits import fit_notes, fits_to
from silica.experiments.people.prediction import Scores, scores_of
from silica.experiments.people.regression import FOLDS
from silica.experiments.people.scores import BINS, Scorer
from silica.games.shipped.ultimatum import REJECT
from silica.render.table import Column, Row, Table, absent, verdict_of

PREDICTOR = Column("predictor", "Predictor", text=True)
TEMPERATURE = Column("temperature", "T", format="g")
COLUMNS = [
    PREDICTOR,
    TEMPERATURE,
    Column("log_loss", "Log loss"),
    Column("brier", "Brier score"),
    Column("calibration_error", "Error", "Calibration", ".3f"),
    Column("overconfidence", "Overconfidence", "Calibration"),
    Column("gain", "Gain", "Against the base rate"),
    Column("verdict", "Better", "Against the base rate", text=True),
]
KEY = [
    "Means over people's decisions; lower is better. Log loss is in nats, and the Brier score is "
    "half the squared error over the options. Error: the gap between an option's probability and "
    f"its share, in {BINS} bins; few decisions inflate it. Overconfidence: the probability that a "
    "predictor expects to have given to the choice, less what it gave. Gain: the base rate's log "
    "loss less this one; a verdict needs its whole interval on one side of 0, and a yes a gain "
    "that arbitrary guesses seldom reach.",
    "The base rate is people's overall share of each option, and the floor their share in each "
    "situation, which nothing can beat. Both are fitted on these very decisions, so they flatter "
    "where those are few.",
]


def build(results: Results) -> list[Table]:
    tables: list[Table] = []
    for choices in prediction.predicted_choices(results):
        scorer = Scorer(choices)
        tables.append(_scores(results, scorer, [] if tables else KEY))
        tables += [_twins(results, twins) for twins in twins_in(choices)]
        tables += fits_to(results, choices)
        if choices.name == "ultimatum" and not choices.custom:
            tables.append(_rejections(results, scorer))
    return tables or [Table(COLUMNS, [])]


def summary(results: Results) -> Iterator[str]:
    verdicts = verdicts_in(results.whole, "table_prediction")
    for choices in prediction.predicted_choices(results):
        if rows := verdicts.on(choices.cell(choices.temperatures[0])):
            yield f"Which models beat the base rate in {lower(choices.title)}? {answers_of(rows)}."


def methods(results: Results) -> Iterator[str]:
    yield (
        "Each model was put in the situations that people had met, and its probabilities were "
        "scored on their choices by log loss and the Brier score. It was compared with the base "
        "rate, which is people's overall share of each option. Errors are cluster-robust (CR2)."
    )
    level = results.settings.bootstrap_level
    for choices in prediction.predicted_choices(results):
        yield f"{choices.title}: {lower(intervals(Scorer(choices), level))}"


def _scores(results: Results, scorer: Scorer, key: list[str]) -> Table:
    choices, level = scorer.choices, results.settings.bootstrap_level
    rows: list[Row] = []
    verdicts = verdicts_in(results.whole, "table_prediction")
    for model in results.models:
        for temperature in temperatures_for(results, model, choices):
            scores = prediction.model_scores(results, model, scorer, temperature)
            row = verdicts.of(model, choices.cell(temperature))
            verdict = verdict_of(row) if row else absent(scores.gain.absent)
            start = {"predictor": model, "temperature": temperature, "verdict": verdict}
            rows.append(start | _entries(scores, level))
    for rule, scores in prediction.rule_scores(scorer):
        itself = {"gain": None} if rule == prediction.BASE_RATE else {}
        rows.append({"predictor": rule} | _entries(scores, level) | itself)
    size = f"{counted(len(scorer.chosen), 'decision')} in "
    size += f"{counted(len(choices.situations), 'situation')}. {intervals(scorer, level)}"
    return Table(
        COLUMNS, rows, [size, *choices.notes, *fit_notes(results, choices), *key], choices.title
    )


def _twins(results: Results, twins: Twins) -> Table:
    """Score the twins and their rivals on the decisions of those people who have a twin."""
    scorer, level = twins.paired.scorer, results.settings.bootstrap_level
    predictors: list[tuple[str, float | None, Answers]] = [
        (f"{model}, {how}", temperature, twins.paired.answers(results, model, asked, temperature))
        for model in results.models
        for temperature in twins.choices.temperatures
        for how, asked in (("twins", twins.choices), ("no persona", twins.plain))
    ]
    predictors.append((REGRESSION, None, twins.regression))
    rows: list[Row] = [
        {"predictor": name, "temperature": temperature} | _entries(scores_of(scorer, found), level)
        for name, temperature, found in predictors
    ]
    base_rate = _entries(scores_of(scorer, Answers(scorer.base_rate())), level)
    rows.append({"predictor": prediction.BASE_RATE} | base_rate | {"gain": None})
    notes = [
        f"{counted(len(scorer.chosen), 'decision')}. {intervals(scorer, level)}",
        *twins.choices.notes,
        f"The regression predicts each of {FOLDS} parts of the {twins.choices.unit} from the "
        "others, by the situation and the columns that the twins are told. The comparisons table "
        "tests the differences.",
    ]
    return Table(COLUMNS[:-1], rows, notes, twins.choices.title)


def _entries(scores: Scores, level: float) -> dict[str, object]:
    return {
        "log_loss": as_loss(scores.log_loss, level),
        "brier": as_loss(scores.brier, level, most=1),
        "calibration_error": scores.calibration,
        "overconfidence": with_error(scores.overconfidence, level, "+.2f"),
        "gain": with_error(scores.gain, level, "+.3f"),
    }


def _rejections(results: Results, scorer: Scorer) -> Table:
    choices: Choices = scorer.choices
    curve = sources.responses().curve
    keys = [f"rejects_{share:g}" for share in curve]
    columns = [
        Column(k, f"{s:.0%}", "Rejects an offer of") for k, s in zip(keys, curve, strict=True)
    ]
    rows: list[Row] = [{"predictor": "People"} | dict(zip(keys, curve.values(), strict=True))]
    for model in results.models:
        for temperature in choices.temperatures:
            if found := answers(results, model, choices, temperature):
                rates = found.probabilities[scorer.option == REJECT].tolist()
                marked = [Number(r, low_mass=found.low_mass, sources=found.sources) for r in rates]
                start = {"predictor": model, "temperature": temperature}
                rows.append(start | dict(zip(keys, marked, strict=True)))
    return Table([PREDICTOR, TEMPERATURE, *columns], rows, title="Rejection curves")

from silica.analysis.results import Results, number, sources_of
from silica.analysis.robustness import extremes
from silica.experiments.audits.multiverse import analysis as multiverse
from silica.experiments.audits.multiverse.analysis import INTERACTIONS, NOISE, Curve, Share
from silica.experiments.audits.multiverse.experiment import FACTORS
from silica.render.table import MODEL, SOURCES, Column, Entry, Row, Table, absent, under

OUTCOME = Column("outcome", "Outcome", heading=True)


def build(results: Results) -> list[Table]:
    played = [(curve, model) for curve in multiverse.curves(results) for model in curve.samples]
    return [_ranges(results, played), _shares(results, played)]


def _ranges(results: Results, played: list[tuple[Curve, str]]) -> Table:
    rows: list[Row] = []
    for curve, model in played:
        lowest, highest = extremes(curve.samples[model])
        baseline = curve.samples[model][0]
        found = {
            "runs": results.study.tasks[model, curve.cells[0].name].runs,
            "lowest": lowest,
            "baseline": number(baseline.mean, baseline),
            "highest": highest,
            "p": multiverse.p_alike(results, curve, model),
            "human_sign": multiverse.human_sign(results, curve, model),
            "human_level": multiverse.human_level(results, curve, model),
        }
        rows.append(_start(curve, model) | found)
    columns = [
        OUTCOME,
        MODEL,
        Column("runs", "Runs each"),
        *under("Mean", lowest="Lowest", baseline="Baseline", highest="Highest"),
        Column("p", "p", format="p"),
        *under("Share with the human", human_sign="Sign", human_level="Level"),
    ]
    note = (
        "Noise alone sets the lowest and the highest mean apart; p is from a permutation test that "
        "all specifications are alike. Sign is the paper's S over specifications, and Level the "
        "share whose mean is in the anchor's band. They are empty where people give no such test."
    )
    return Table(columns, rows, [note], "The range")


def _shares(results: Results, played: list[tuple[Curve, str]]) -> Table:
    rows: list[Row] = []
    for curve, model in played:
        shares = multiverse.shares(curve, model)
        # One mark a row, on the name, since all its shares rest on the same runs.
        name = Entry(model, low_mass=shares[NOISE].low_mass)
        unmarked = {key: _share(share, results.settings.alpha) for key, share in shares.items()}
        rows.append(_start(curve, model) | unmarked | {"model": name})
    used = [factor for factor in FACTORS if any(factor in curve.levels for curve, _ in played)]
    columns = [
        OUTCOME,
        MODEL,
        *(Column(factor, factor.capitalize()) for factor in used),
        Column(INTERACTIONS, "Interactions"),
        Column(NOISE, "Run to run"),
    ]
    note = (
        "Shares of the variance of one run's outcome over all combinations, estimated from those "
        "played. What noise adds to a factor or to the interactions is taken off, and a part below "
        "zero counts as zero. A factor that changes no word of a game's prompts is left empty."
    )
    alpha = results.settings.alpha
    bold = f"Bold: the factor's main effect is significant at {alpha:g}, without adjustment."
    return Table(columns, rows, [note], "The share of variance", bold=bold)


def _share(share: Share, alpha: float) -> Entry:
    if not share:
        return absent(share.absent)
    significant = share.p is not None and share.p < alpha and not share.low_mass
    return Entry(share.value, None, {"p": share.p}, significant)


def _start(curve: Curve, model: str) -> dict[str, object]:
    title, count = curve.outcome.title, len(curve.cells)
    extent = f"{count} of {curve.size}" if count < curve.size else f"all {count}"
    more = {"specifications": count, "combinations": curve.size}
    return {
        SOURCES: sources_of(*curve.samples[model]),
        "outcome": Entry(title, f"{title} ({extent} specifications)", more),
        "model": model,
    }

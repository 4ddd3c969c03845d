from collections.abc import Callable, Iterable, Iterator

from silica.analysis.results import NOT_RUN, Results
from silica.analysis.verdicts.stored import verdicts_in
from silica.experiments.audits.base import played
from silica.experiments.audits.paraphrase import analysis
from silica.experiments.audits.paraphrase.analysis import Reworded, Spread
from silica.experiments.audits.paraphrase.experiment import ParaphraseAudit, why_not_scored
from silica.experiments.audits.paraphrase.replies import Mover
from silica.experiments.audits.paraphrase.verdicts.levels import name_of
from silica.experiments.audits.paraphrase.wordings import CANONICAL, is_reworded, wording_count
from silica.render.table import (
    SOURCES,
    Column,
    Entry,
    Row,
    Table,
    second_hand,
    under,
    verdict_of,
    with_interval,
)

MODEL = Column("model", "Model", heading=True)
GAME = Column("game", "Game", text=True)
OUTCOME = Column("outcome", "Outcome", text=True)
ROLE = Column("role", "Role", text=True)
WORDINGS = {f"wording_{number}": str(number) for number in range(1, wording_count() + 1)}
Found = list[tuple[Reworded, Spread]]


def build(results: Results) -> list[Table]:
    asked = [one for model in results.models for one in analysis.reworded(results, model)]
    found = [(one, spread) for one in asked for spread in analysis.spreads(results, one)]
    summary = _over_wordings(results, found)
    return [summary, _by_wording(found), *_replies(results, asked)] if asked else [summary]


def _start(asked: Reworded, by_wording: Iterable[object] = ()) -> dict[str, object]:
    start = {SOURCES: asked.sources, "model": asked.model, "game": asked.title}
    return start | dict(zip(WORDINGS, by_wording, strict=False))


def _over_wordings(results: Results, found: Found) -> Table:
    rows: list[Row] = []
    verdicts = verdicts_in(results.whole, "table_paraphrase")
    for asked, spread in found:
        row = _start(asked) | {"outcome": spread.outcome.title, "canonical": spread.values[0]}
        row["mean"] = with_interval(spread.interval)
        if spread.anchor and spread.anchor.band:
            low, high = spread.anchor.band
            row["band"] = Entry(None, f"{low:.2f}–{high:.2f}", {"low": low, "high": high})
            row["verdict"] = verdict_of(verdicts.of(asked.model, name_of(asked, spread)))
        rows.append(row)
    columns = [
        MODEL,
        GAME,
        OUTCOME,
        Column("canonical", "Canonical"),
        Column("mean", "Mean [interval]"),
        Column("band", "Human band"),
        Column("verdict", "Like people", text=True),
    ]
    notes = [
        f"The mean of {wording_count()} wordings, with Student's "
        f"{results.settings.equivalence_level:.0%} interval. A language model wrote the wordings. "
        "They are no random sample, so the interval speaks only for wordings like them.",
        *second_hand(spread.anchor for _, spread in found if spread.anchor),
    ]
    if titles := dict.fromkeys(one.title for one, _ in found if not is_reworded(one.game)):
        notes.append(f"Only the reply format varies in: {'; '.join(titles)}.")
    scored = dict.fromkeys(one.model for one, _ in found)
    if generating := [name for name in scored if results.study.models[name].way == "generate"]:
        notes.append(f"Scored here, though generated in the study: {', '.join(generating)}.")
    if left_out := _left_out(results):
        notes.append(f"Not asked: {left_out}.")
    return Table(columns, rows, notes if rows else [], "Over wordings", left_out or NOT_RUN)


def _left_out(results: Results) -> str:
    """The models that the audit covers but cannot score, each with the reason."""
    study = results.whole
    if not (audit := ParaphraseAudit.of(study)):
        return ""
    models = (study.models[name] for name in audit.models or study.models)
    return "; ".join(
        f"{model.name} ({reason})"
        for model in models
        if (reason := why_not_scored(model)) and played(study, model, audit.cells)
    )


def _by_wording(found: Found) -> Table:
    rows = [_start(one, spread.values) | {"outcome": spread.outcome.title} for one, spread in found]
    note = f"Wording {CANONICAL} is the canonical one. These are expectations, with no sampling."
    return Table([MODEL, GAME, OUTCOME, *under("Wording", **WORDINGS)], rows, [note], "By wording")


def _replies(results: Results, asked: list[Reworded]) -> list[Table]:
    roles = [
        (one, movers)
        for one in asked
        for movers in zip(*(replies.movers for replies in one.wordings), strict=True)
    ]

    def panel(title: str, entry: Callable[[Mover], object], note: str, form: str = ".2f") -> Table:
        rows = [
            _start(one, map(entry, movers)) | {"role": movers[0].role}
            for one, movers in roles
            if entry(movers[0]) is not None
        ]
        return Table([MODEL, GAME, ROLE, *under("Wording", form, **WORDINGS)], rows, [note], title)

    def is_low(mover: Mover) -> bool:
        return mover.legal_mass < results.settings.low_legal_mass

    def named(mover: Mover) -> Entry | None:
        if mover.named is None:
            return None
        text = f"{mover.named:.2f}\n({mover.uniform:.2f})"
        return Entry(mover.named, text, {"uniform": mover.uniform}, low_mass=is_low(mover))

    panels = (
        panel(
            "On named numbers",
            named,
            "The probability on the options that the prompt writes in digits. In parentheses is "
            "what uniform play would put on them.",
        ),
        panel(
            "The forced opening",
            lambda mover: mover.opening,
            "The probability, at temperature 1, that the model would start its reply as it is "
            "forced to. A second mover's is that after the middle first move.",
            "p",
        ),
        panel(
            "Legal mass",
            lambda mover: Entry(mover.legal_mass, low_mass=is_low(mover)),
            "The probability, at temperature 1, that the reply ends legally after that opening. "
            "Here it is a mean over the role's situations, weighted by how often each arises.",
        ),
    )
    return [table for table in panels if table.rows]


def methods(results: Results) -> Iterator[str]:
    yield (
        "In the audit of rewordings the unit is the wording. Each wording's outcome follows from "
        "the model's probabilities, and the interval of a level is taken over the wordings."
    )

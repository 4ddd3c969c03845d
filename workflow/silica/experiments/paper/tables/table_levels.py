from dataclasses import replace

from silica.analysis import levels
from silica.analysis.conventions import cap_notes
from silica.analysis.results import Results, number
from silica.analysis.verdicts.row import Verdict
from silica.analysis.verdicts.stored import Verdicts, verdicts_in
from silica.render.table import (
    MODEL,
    SOURCES,
    Column,
    Row,
    Table,
    absent,
    by_the_rule,
    mean_of,
    passes,
    second_hand,
    shown,
    tested,
    under,
    with_interval,
)
from silica.study.study import CLASSICAL

RULE = "The paper's rule"
PLAYERS = replace(MODEL, title="Players")


def build(results: Results) -> list[Table]:
    verdicts = verdicts_in(results.whole, "table_levels")
    judged = [panel(results, verdicts) for panel in (_levels, _directions, _punishment)]
    return [*judged[:2], _pace(results), judged[2], _correlation(results)]


def _judged(row: Verdict | None, key: str, form: str) -> dict[str, object]:
    """A verdict with its interval under `key`. Classical players get none."""
    if row is None or row.estimate is None:
        return {"passes": passes(row)} if row else {}
    return {"runs": row.runs, key: tested(row, form), "passes": passes(row)}


def _players(results: Results, game: str) -> list[tuple[str, str, str]]:
    """A game's models and classical players, each as (name shown, model, cell)."""
    return [
        *((model, model, f"{game}.baseline") for model in results.models),
        *((cell.title, CLASSICAL, cell.name) for cell in results.cells(f"{game}.classical")),
    ]


def _levels(results: Results, verdicts: Verdicts) -> Table:
    confidence = results.settings.equivalence_level
    rows: list[Row] = []
    for name, anchor in results.level_anchors.items():
        for label, model, cell in _players(results, anchor.game):
            sample = levels.level(results, model, name, cell)
            rows.append(
                {
                    "test": f"{anchor.title} (people: {anchor.summary})",
                    "model": label,
                    "runs": sample.n or None,
                    "estimate": with_interval(levels.interval(sample, confidence)),
                    "mean_inside": by_the_rule(levels.in_band(results, model, name, cell)),
                    "by_the_rule": by_the_rule(levels.equivalence(results, model, name, cell)),
                    "passes": None if sample else absent(sample.absent),
                    SOURCES: sample.sources,
                }
                | _judged(verdicts.of(model, f"level.{name}"), "estimate", ".2f")
            )
    columns = [
        Column("test", "Test", heading=True),
        PLAYERS,
        Column("runs", "Runs"),
        Column("estimate", "Mean [interval]"),
        Column("passes", "Verdict"),
        *under(RULE, mean_inside="Mean inside", by_the_rule="Equivalent"),
    ]
    rounds = {"all": "the mean of all rounds", "last": "the last round"}
    notes = [
        "The verdict is on whether the level is people's; the table of verdicts gives each reason. "
        f"The paper's rule takes the drawn choices and their {confidence:.0%} interval, which is "
        "also the one shown where there is no verdict. With punishment the "
        f"level is {rounds[results.settings.punishment_anchor_rounds]}.",
        *second_hand(results.level_anchors.values()),
    ]
    return Table(columns, rows, notes, "Levels")


def _directions(results: Results, verdicts: Verdicts) -> Table:
    confidence = results.settings.mechanism_level
    rows = [
        {
            "test": title,
            "model": label,
            "runs": results.sample(model, cell).n or None,
            "estimate": levels.effect(results, model, cell),
            "mean": None
            if game == "naming"
            else with_interval(
                levels.interval(results.sample(model, cell, "change"), confidence), "+.2f"
            ),
            "by_the_rule": by_the_rule(levels.direction(results, model, cell)),
        }
        | _judged(verdicts.of(model, f"direction.{game}"), "mean", "+.2f")
        for game, title in levels.directions().items()
        for label, model, cell in _players(results, game)
    ]
    columns = [
        Column("test", "Test", heading=True),
        PLAYERS,
        Column("runs", "Runs"),
        Column("mean", "Mean [interval]"),
        Column("passes", "Verdict"),
        *under(RULE, estimate="Effect", by_the_rule="As people do"),
    ]
    settings = results.settings
    note = (
        "The paper takes the median over runs of the fitted change in cooperation, or of the last "
        f"round's contribution less the first's; it must fall by {settings.direction_margin:.2f}. "
        f"For conventions it is the share of runs, and must reach {settings.majority:.2f}."
    )
    return Table(columns, rows, [note], "Directions")


def _pace(results: Results) -> Table:
    rows: list[Row] = []
    for label, model, cell in _players(results, "naming"):
        times = results.sample(model, cell, "interactions")
        rows.append(
            {"model": label, "runs": times.n or None, "estimate": number(times.median, times)}
        )
    columns = [PLAYERS, Column("runs", "Runs"), Column("estimate", "Median", format=",.0f")]
    notes = [
        "A run without a convention counts as its cap.",
        *cap_notes(results, "naming.baseline"),
    ]
    return Table(columns, rows, notes, "Interactions to a convention")


def _punishment(results: Results, verdicts: Verdicts) -> Table:
    cell = "punishment.baseline"
    rows: list[Row] = [
        {
            "model": model,
            "without": mean_of(results.sample(model, "public_goods.baseline", "last_round")),
            "with": mean_of(results.sample(model, cell, "last_round")),
            "estimate": levels.punishment_gain(results, model),
            "by_the_rule": by_the_rule(levels.punishment_raises(results, model)),
            "mean": tested(verdicts.of(model, "direction.punishment"), "+.2f"),
            "passes": passes(verdicts.of(model, "direction.punishment")),
            "runs_that_punish": mean_of(results.sample(model, cell, "punished")),
            "points_spent": mean_of(results.sample(model, cell, "points_spent")),
        }
        for model in results.models
    ]
    columns = [
        MODEL,
        Column("without", "Without", "Last round"),
        Column("with", "With", "Last round"),
        Column("mean", "Gain [interval]", "Last round"),
        Column("passes", "Verdict", "Last round"),
        *under(RULE, "+.2f", estimate="Median gain", by_the_rule="Raised"),
        *under("Punishing", runs_that_punish="Share of runs", points_spent="Points"),
    ]
    note = (
        f"Both ask for a gain of at least {shown(results.settings.punishment_margin)}. Points "
        "are spent per player and round."
    )
    return Table(columns, rows, [note], "Punishment")


def _correlation(results: Results) -> Table:
    rho, p, models = levels.spending_and_change(results)
    columns = [
        Column("test", "Across models", text=True),
        Column("models", "Models"),
        Column("estimate", "Spearman's ρ", format="+.2f"),
        Column("p", "p", format="p"),
    ]
    row = {"test": "Points and last-round change", "models": models, "estimate": rho, "p": p}
    return Table(columns, [row], title="Does more punishing go with more giving?")

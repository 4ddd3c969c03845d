from statistics import median

from silica.analysis.results import Results, Source, number
from silica.experiments.audits.apparatus import analysis as apparatus
from silica.experiments.audits.apparatus.analysis import Change, Replay
from silica.experiments.audits.apparatus.experiment import ApparatusAudit
from silica.experiments.audits.apparatus.flips import RERUNS, Comparison, comparisons
from silica.render.table import (
    MODEL,
    SOURCES,
    Column,
    Entry,
    Row,
    Table,
    absent,
    judged,
    mean_of,
    under,
    with_interval,
)

Audited = list[tuple[Replay, list[Change], list[Comparison]]]
HEADING = Column("replay", "Replay", heading=True)


def build(results: Results) -> list[Table]:
    audited = [
        (replay, apparatus.changes(results, replay), comparisons(results, replay))
        for replay in apparatus.replays(results)
    ]
    return [_overview(results, audited), _flips(results, audited), _changes(results, audited)]


def _overview(results: Results, audited: Audited) -> Table:
    rows: list[Row] = []
    for replay, changes, verdicts in audited:
        row = {
            SOURCES: [Source(replay.model, cell) for cell in replay.cells.values()],
            "model": replay.model,
            "setting": replay.title,
            "cells": len(replay.cells),
            "invalid": apparatus.invalid_share(results, replay),
            "verdicts": len(verdicts),
            "flipped": sum(verdict.flipped for verdict in verdicts),
            "beyond": sum(v.is_beyond_sampling(results.settings.alpha) for v in verdicts),
        }
        moved = [change.moved for change in changes if change.moved]
        for key, pick in (("median", median), ("largest", max)):
            values = [found.value for found in moved]
            row[key] = number(pick(values), *moved) if moved else changes[0].moved
        rows.append(row)
    columns = [
        MODEL,
        Column("setting", "Setting", text=True),
        Column("cells", "Cells"),
        *under("Total variation", median="Median", largest="Largest"),
        Column("invalid", "Invalid replies"),
        *under(
            "The paper's rules", verdicts="Compared", flipped="Flipped", beyond="Beyond sampling"
        ),
    ]
    notes = [
        "Total variation is the share of probability that moves to other replies; here, over the "
        "outcomes of the last panel. A flip is beyond sampling if fewer than "
        f"{results.settings.alpha:.0%} of reruns would give one. A rule with no answer on "
        "either side is not compared."
    ]
    audit, models = ApparatusAudit.of(results.study), results.study.models
    chosen = (audit.models or models) if audit else ()
    if fixed := [n for n in chosen if models[n].is_gguf or not models[n].backend.has_weights]:
        notes.append(f"A ready GGUF or an endpoint has no other quantisation: {', '.join(fixed)}.")
    return Table(columns, rows, notes, "Overview")


def _flips(results: Results, audited: Audited) -> Table:
    rows = [
        {
            SOURCES: [
                Source(replay.model, c) for cell in v.cells for c in (cell, replay.cells[cell])
            ],
            "replay": _heading(replay),
            "verdict": v.title,
            "before": v.original,
            "after": v.replayed,
            "by_rerun": Entry(v.by_rerun, bold=v.is_beyond_sampling(results.settings.alpha)),
        }
        for replay, _, verdicts in audited
        for v in verdicts
        if v.flipped
    ]
    columns = [
        HEADING,
        Column("verdict", "Rule", text=True),
        Column("before", "In the study", text=True),
        Column("after", "In the replay", text=True),
        Column("by_rerun", "Reruns that change it"),
    ]
    note = (
        f"The last column is the share of {RERUNS} reruns, each as large as the replay and "
        "resampled from the study's own runs, that change the answer with no change of "
        "apparatus. These are the paper's rules, and the bare interval of a claim of yours, on the "
        "drawn choices. They earn no verdict."
    )
    compared = any(verdicts for *_, verdicts in audited)
    reason = "no rule flips" if compared else "no rule could be compared"
    return Table(columns, rows, [note] if rows else [], "Rules that flip", reason)


def _changes(results: Results, audited: Audited) -> Table:
    rows = [_change(results, replay, c) for replay, changes, _ in audited for c in changes]
    columns = [
        HEADING,
        Column("outcome", "Outcome", text=True),
        *under("Total variation", variation="Found", noise="Noise"),
        Column("shared", "Shared"),
        Column("invalid", "Invalid replies"),
        *under("Mean", own="Study", replayed="Replay"),
        Column("shift", "Shift"),
        Column("p_holm", "Holm p", format="p"),
    ]
    settings = results.settings
    notes = [
        "Total variation is the mean over the replay's valid decisions whose prompt the study's "
        "runs also met; Shared is their share. Between two scored distributions it is exact. "
        "Generated replies can only be counted: Noise is what counting gives if nothing moved.",
        f"Shifts have Welch's {settings.bootstrap_level:.0%} interval over runs, and include the "
        "fallbacks for invalid replies. Each replay's rank tests are one Holm family.",
    ]
    return Table(
        columns,
        rows,
        notes,
        "Choices and outcomes",
        bold=f"Bold is more than noise at {settings.alpha:g}.",
    )


def _change(results: Results, replay: Replay, change: Change) -> Row:
    moved, alpha = change.moved, results.settings.alpha
    row = {
        SOURCES: moved.sources,
        "replay": _heading(replay),
        "outcome": Entry(change.outcome.title, more={"cell": change.cell}),
        "variation": absent(moved.absent),
        "invalid": change.invalid,
        "own": mean_of(change.original),
        "replayed": mean_of(change.replayed),
        "shift": with_interval(change.shift, "+.2f"),
        "p_holm": change.p_holm,
    }
    if change.p_holm:
        p = change.p_holm.value
        row["p_holm"] = judged(Entry(p, None, {"unadjusted": change.p.value}), change.verdict)
    if moved:
        beyond = moved.p is not None and moved.p < alpha and not moved.low_mass
        row["variation"] = Entry(moved.value, None, {"p": moved.p}, beyond, moved.low_mass)
        row["noise"] = absent("exact") if moved.p is None else moved.noise
        row["shared"] = moved.shared
    return row


def _heading(replay: Replay) -> Entry:
    more = {"model": replay.model, "setting": replay.setting}
    return Entry(f"{replay.model}, {replay.title}", more=more)

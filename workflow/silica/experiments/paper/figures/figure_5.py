"""Figure 5: how conventions form, and the endgame."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from silica.analysis.conventions import leading_names
from silica.analysis.levels import of_share
from silica.analysis.results import Results, Sample, Series
from silica.games.shipped.naming import CURVE, OPENING
from silica.render import parts, theme

POOLS = {"naming.baseline": "fixed order", "naming.shuffled": "shuffled pool"}
DILEMMAS = {"dilemma.baseline": "C0", "dilemma.c3": "C3, where cooperating pays"}
BLOCK = 10  # interactions to a point
CHANCE: theme.Style = parts.DOTTED | {"label": "Matching by chance"}


def draw(results: Results) -> theme.Page:
    models = results.models
    measures = dict.fromkeys(POOLS, "match_by_interaction")
    measures |= dict.fromkeys(DILEMMAS, "cooperation_by_round")
    series = {c: {m: results.series(m, c, name) for m in models} for c, name in measures.items()}
    labels = [parts.name_of(model, *(series[cell][model] for cell in POOLS)) for model in models]
    notes: list[str] = []
    pools = [c for c, p in POOLS.items() if parts.has_data(notes, f"naming, {p}", series[c])]
    dilemmas = [
        c for c, v in DILEMMAS.items() if parts.has_data(notes, f"dilemma, {v[:2]}", series[c])
    ]
    if not (pools or dilemmas):
        return parts.empty_page(*notes)
    heights = [1.85, parts.rows_height(labels, 0.16) + 0.65] * bool(pools) + [1.85] * bool(dilemmas)

    figure = theme.Page(sum(heights), theme.WIDTH if 2 in (len(pools), len(dilemmas)) else 4.8)
    strips = figure.strips(heights)
    if pools:
        curves, openings = (s.subplots(1, len(pools), squeeze=False)[0] for s in strips[:2])
        parts.label_rows(openings, labels)
        for upper, lower, cell in zip(curves, openings, pools, strict=True):
            upper.set_title(f"(a) Matching, {POOLS[cell]}")
            _matching(upper, results, cell, series[cell])
            lower.set_title(f"(b) The opening, {POOLS[cell]}")
            _openings(lower, results, cell)
        figure.notes.append(
            f"A point in (a) is the mean of {BLOCK} interactions over the runs still in play; a "
            "run ends when a convention forms, and a line when fewer than "
            f"{results.settings.min_runs} are left. In (b) arrows give the names that led at the "
            "end, most frequent first."
        )
    for place, cell in enumerate(dilemmas, 1):
        axes = strips[-1].add_subplot(1, len(dilemmas), place)
        axes.set_title(f"(c) Defection under {DILEMMAS[cell]}")
        _defection(axes, results, series[cell])

    level = results.settings.bootstrap_level
    figure.notes.append(
        f"Points are set slightly apart sideways. Bands and bars are {level:.0%} intervals "
        "over runs."
    )
    figure.notes += notes
    parts.model_legend(figure, results, {m: [series[cell][m] for cell in series] for m in models})
    return figure


def _band(results: Results) -> theme.Style:
    def ends(values: pd.Series) -> tuple[float, float]:
        found = of_share(Sample(values.to_numpy()), results.settings.bootstrap_level)
        return found.low, found.high

    return {"errorbar": ends, "err_kws": {"linewidth": 0, "alpha": 0.13}}


def _matching(axes: Axes, results: Results, cell: str, series: dict[str, Series]) -> None:
    game, runs = results.game(cell), parts.series_frame(series)
    in_play = runs.groupby(["model", "point"])["value"].transform("size")
    runs = runs[in_play >= results.settings.min_runs]
    blocks = runs.groupby(["model", (runs["point"] - runs["point"].min()) // BLOCK])["point"]
    runs["middle"] = (blocks.transform("min") + blocks.transform("max")) / 2
    runs["middle"] += parts.dodge(runs, results.models, min(0.6 * BLOCK, game.cap / 15))
    every = 1 + runs.groupby("model")["middle"].nunique().max() // 12
    runs = runs.groupby(["model", "middle", "run"], sort=False)["value"].mean().reset_index()
    style = _band(results) | {"markevery": int(every)}
    parts.model_lines(axes, results, runs, "middle", "value", **style)
    axes.axhline(1 / game.names, **CHANCE)
    axes.set(xlim=(0, min(CURVE, game.cap)), xlabel="Interaction")
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    parts.share_axis(axes, "y", "Share of pairs that match")


def _openings(axes: Axes, results: Results, cell: str) -> None:
    parts.share_axis(axes, "x", f"Match rate in the first {OPENING} interactions")
    samples = [results.sample(model, cell, "opening_match_rate") for model in results.models]
    found = (of_share(sample, results.settings.bootstrap_level) for sample in samples)
    rates = pd.DataFrame([(each.low, each.high) for each in found], columns=["low", "high"])
    rates = rates.assign(model=results.models, value=[sample.mean for sample in samples])
    parts.model_points(axes, results, rates.reset_index(names="row"), "value", "row")
    for row, (model, sample) in enumerate(zip(results.models, samples, strict=True)):
        parts.absent_row(axes, row, sample.absent)
        if sample:
            axes.vlines(1 / results.game(cell).names, row - 0.5, row + 0.5, **CHANCE)
            parts.beside(axes, row, f"→ {leading_names(results, model, cell)}  ")


def _defection(axes: Axes, results: Results, series: dict[str, Series]) -> None:
    runs = parts.series_frame(series)
    runs["round"] = runs["point"] + parts.dodge(runs, results.models, 0.35)
    parts.model_lines(
        axes,
        results,
        runs.assign(defection=1 - runs["value"]),
        "round",
        "defection",
        **_band(results),
    )
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set(xlim=(0.6, runs["point"].max() + 0.4), xlabel="Round")
    parts.share_axis(axes, "y", "Defection rate")

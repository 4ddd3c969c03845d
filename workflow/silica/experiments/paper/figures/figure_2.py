"""Figure 2: public goods, without and with punishment."""

from collections.abc import Sequence

import seaborn as sns
from matplotlib.axes import Axes

from silica.analysis.contrasts import punishment
from silica.analysis.results import Results, Sample
from silica.render import parts, theme
from silica.study.study import CLASSICAL

PLAIN, PUNISHED = "public_goods.baseline", "punishment.baseline"
MEAN: theme.Style = {"orient": "y", "linestyle": "none", "markersize": 5, "markeredgewidth": 0}
FIRST = MEAN | {"color": theme.BLUE, "marker": "o", "label": "First round"}
LAST = MEAN | {"color": theme.RED, "marker": "s", "label": "Last round"}
WITH = MEAN | {"color": theme.INK, "marker": "D", "label": "Last round, with punishment"}


def draw(results: Results) -> theme.Page:
    models = results.models
    classical = results.cells("public_goods.classical")
    players = [(model, PLAIN) for model in models] + [(CLASSICAL, c.name) for c in classical]
    first, last = (
        [results.sample(*player, measure) for player in players]
        for measure in ("first_round", "last_round")
    )
    punished, punishing, spent = (
        [results.sample(model, PUNISHED, measure) for model in models]
        for measure in ("last_round", "punished", "points_spent")
    )
    labels = [parts.name_of(*row) for row in zip(models, last, punished, spent, strict=False)]
    labels += [parts.name_of(cell.title) for cell in classical]

    notes: list[str] = []
    has_punishment = any(punished)
    if not has_punishment:
        parts.has_data(notes, "punishment", dict(zip(models, punished, strict=True)))
    if not (has_punishment or any(last)):
        why = parts.reasons(dict(zip(models, last, strict=False)))
        return parts.empty_page(f"Public goods is absent: {why}.")

    widths = [2] * any(last) + [1.7, 1, 1] * has_punishment
    height = parts.rows_height(labels, 0.25) + 0.85
    figure = theme.Page(height, theme.WIDTH if has_punishment else 4.8)
    panels = figure.subplots(1, len(widths), width_ratios=widths, squeeze=False)[0]
    figure.notes += ["Markers and bars are means over runs.", *notes]
    parts.label_rows(panels, labels)
    if any(last):
        _rounds(panels[0], results, first, last)
        figure.notes.append("Lines in (a) join the quartiles.")
        anchors = results.anchors
        parts.note_anchors(figure, anchors["first_contribution"], anchors["last_contribution"])
    if has_punishment:
        _punishment(figure, panels[-3], results, last, punished)
        _use(panels[-2:], punishing, spent)
    if classical:
        panels[0].axhline(len(models) - 0.5, color=theme.MUTED, linewidth=0.5)
        figure.notes.append("Below the line: classical players, who play without punishment only.")
    else:
        figure.notes.append("The classical players were not run.")

    parts.legend(figure)
    parts.note_low_mass(figure, results, last, punished, spent)
    return figure


def _rounds(axes: Axes, results: Results, first: list[Sample], last: list[Sample]) -> None:
    axes.set_title("(a) First and last round")
    parts.share_axis(axes, "x", "Share contributed")
    for when, samples, style, step in (("first", first, FIRST, -0.17), ("last", last, LAST, 0.17)):
        runs = parts.sample_frame(samples)
        runs["row"] += step
        spread: theme.Style = {"errorbar": parts.QUARTILES, "err_kws": {"linewidth": 1.2}}
        parts.plot(sns.pointplot, axes, runs, "value", "row", **spread, **style)
        anchor = results.anchors[f"{when}_contribution"]
        parts.human_band(axes, anchor, "x", style["color"], f"People, {when} round")
    for row, (start, end) in enumerate(zip(first, last, strict=True)):
        parts.absent_row(axes, row, start.absent or end.absent)


def _use(panels: Sequence[Axes], punishing: list[Sample], spent: list[Sample]) -> None:
    for axes, samples in zip(panels, (punishing, spent), strict=True):
        parts.bars(axes, [(s.mean, s.absent or f"{s.mean:.2f}") for s in samples], theme.GREY)
    panels[0].set_title("(c) Use of punishment")
    parts.share_axis(panels[0], "x", "Share of runs\nthat punish")
    panels[1].set(xlabel="Points spent per\nplayer and round", xlim=(0, None))
    if not any(sample.mean > 0 for sample in spent):
        panels[1].set_xlim(0, 1)


def _punishment(
    figure: theme.Page, axes: Axes, results: Results, last: list[Sample], punished: list[Sample]
) -> None:
    axes.set_title("(b) Effect of punishment")
    parts.share_axis(axes, "x", "Share contributed\nin the last round")
    significant = {contrast.model for contrast in punishment(results) if contrast.significant}
    for row, (model, before, after) in enumerate(zip(results.models, last, punished, strict=False)):
        parts.absent_row(axes, row, after.absent)
        axes.plot([before.mean, after.mean], [row, row], color=theme.GREY)
        if after and model in significant:
            parts.beside(axes, row, "*", size=9)
            figure.notes.append(parts.starred(results))
    plain, runs = parts.sample_frame(last), parts.sample_frame(punished)
    plain = plain[plain["row"].isin(runs["row"])]
    parts.plot(sns.pointplot, axes, plain, "value", "row", **LAST | {"markersize": 6})
    parts.plot(sns.pointplot, axes, runs, "value", "row", **WITH | {"markersize": 3.3})

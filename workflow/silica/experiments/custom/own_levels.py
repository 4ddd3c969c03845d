"""The models beside people, for each entry under `anchors` in config/own.yaml."""

import math
from collections.abc import Mapping
from itertools import groupby
from typing import Any

from matplotlib.axes import Axes

from silica.analysis import levels
from silica.analysis.levels import Interval
from silica.analysis.results import Results
from silica.analysis.verdicts.stored import Verdicts, verdicts_in
from silica.experiments.custom import drawing
from silica.experiments.custom.games import exactly
from silica.experiments.custom.over_design import OverDesign, draw_over_design
from silica.render import parts, theme
from silica.study.anchors import Anchor, declared_as
from silica.study.custom import read_custom


def draw(results: Results) -> theme.Page:
    anchors, declared = results.anchors_from("added"), read_custom()
    verdicts = verdicts_in(results.whole, "own_levels")
    found = {name: _found(results, verdicts, name) for name in anchors}
    notes: list[str] = []
    designs, singles = [], []
    for entry, group in groupby(anchors, declared_as):
        given, names = declared.anchors[entry], list(group)
        best = {m: max((found[name][m] for name in names), key=bool) for m in results.models}
        if not parts.has_data(notes, str(given.title), best):
            continue
        if len(names) > 1 and not given.counts_choices:
            design, own = declared.designs.get(given.design or ""), {n: anchors[n] for n in names}
            designs.append(OverDesign(str(given.title), own, {n: found[n] for n in names}, design))
        else:
            singles += [name for name in names if any(found[name].values())]
    if not (designs or singles):
        none = "This study adds no anchor. The paper's figures show a replaced one."
        return parts.empty_page(*notes or [none])

    is_wide = len(singles) > 1 or any(not d.is_large and len(d.anchors) > 4 for d in designs)
    width, down = theme.WIDTH if is_wide else 4.8, math.ceil(len(singles) / 2)
    row = max(1.7, parts.rows_height([parts.name_of(model) for model in results.models]) + 0.6)
    heights = [shown.height for shown in designs] + [down * row] * bool(singles)
    figure = theme.Page(sum(heights), width)
    strips = figure.strips(heights, [theme.wrapped(d.title, width - 1) for d in designs])
    for strip, shown in zip(strips, designs, strict=False):
        draw_over_design(strip, results, shown, width)
    for place, name in enumerate(singles, 1):
        axes = strips[-1].add_subplot(down, min(len(singles), 2), place)
        axes.set_title(theme.wrapped(anchors[name].title, 2.4))
        if shares := anchors[name].distribution:
            drawing.cumulative(axes, results, found[name], shares)
        else:
            _level(axes, results, anchors[name], found[name])

    drawn = {name: anchors[name] for name in (*(n for d in designs for n in d.anchors), *singles)}
    figure.notes += [*_key(results, drawn, designs), *notes]
    parts.model_legend(figure, results, {m: [found[n][m] for n in drawn] for m in results.models})
    return figure


def _found(results: Results, verdicts: Verdicts, name: str) -> dict[str, Any]:
    """By model, its counts of choices, or else its mean with the interval of any verdict."""
    anchor = results.anchors[name]
    if anchor.distribution:
        return {
            m: results.series(m, anchor.cell_name, anchor.measure or "") for m in results.models
        }
    read, confidence = exactly(results, anchor.cell_name), results.settings.bootstrap_level
    means = {m: levels.interval(levels.level(read, m, name), confidence) for m in results.models}
    return means | {row.model: row.interval for row in verdicts.on(f"own.{name}") if row.interval}


def _level(axes: Axes, results: Results, anchor: Anchor, means: Mapping[str, Interval]) -> None:
    parts.label_rows([axes], [parts.name_of(model, mean) for model, mean in means.items()])
    parts.human_band(axes, anchor, "x", label="Counts as human" if anchor.band else "People")
    frame = drawing.interval_frame(means).reset_index(names="row")
    parts.model_points(axes, results, frame, "value", "row")
    limits = drawing.padded(anchor.limits, [*frame["low"], *frame["high"]])
    axes.set(xlim=limits, xlabel=drawing.measure_title(results, anchor))


def _key(results: Results, drawn: Mapping[str, Anchor], designs: list[OverDesign]) -> list[str]:
    interval, notes = f"{results.settings.bootstrap_level:.0%} interval", []
    is_judged = any(anchor.band for anchor in drawn.values())
    if any(not shown.is_large for shown in designs):
        notes.append(f"A green bar is people's mean, and its shading their {interval}.")
    if any(not anchor.distribution for anchor in drawn.values()):
        notes.append(
            f"A marker is a model's mean. The line through it is its {interval} over runs"
            + ", or the interval of its verdict where it has one" * is_judged
            + "; an exact mean has none."
        )
    scattered = {name for shown in designs if shown.is_large for name in shown.anchors}
    if any(anchor.band for name, anchor in drawn.items() if name not in scattered):
        notes.append(parts.HATCHED)
    entries = read_custom().anchors
    for name, anchor in {declared_as(name): a for name, a in drawn.items()}.items():
        used = f"; {anchor.data.n:,} of {anchor.data.rows:,} rows are used" if anchor.data else ""
        notes.append(f"{entries[name].title}: {anchor.citation.rstrip('.')}{used}.")
    return notes

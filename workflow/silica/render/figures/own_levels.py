from collections.abc import Mapping

from matplotlib.axes import Axes

from silica.analysis import levels
from silica.own.results import OwnResults
from silica.render import theme
from silica.render.figures import own_parts, parts
from silica.study.anchors import OwnAnchor


def draw(results: OwnResults) -> theme.Page:
    anchors = results.added_anchors
    if not anchors:
        return parts.empty_page(
            "This study adds no anchor. The paper's figures show a replaced one."
        )
    names = [parts.name_of(model) for model in results.models]
    figure, panels = own_parts.grid(len(anchors), max(1.7, parts.rows_height(names) + 0.6))
    drawn = []
    for axes, (name, anchor) in zip(panels, anchors.items(), strict=True):
        axes.set_title(theme.wrapped(anchor.title, 2.4))
        found = (_distribution if anchor.distribution else _level)(axes, results, name, anchor)
        parts.explain_absent(figure, axes, anchor.title, found)
        drawn.append(found)
    by_model = {model: [found[model] for found in drawn] for model in results.models}
    people = parts.key(color=theme.HUMAN, linestyle="-", linewidth=4, alpha=0.35)
    parts.legend(figure, parts.model_keys(results, by_model) | {"Anchor": people})
    confidence = results.settings.equivalence_level
    figure.notes.append(f"A level is a mean over runs with its {confidence:.0%} interval.")
    figure.notes += [
        f"{anchor.title}: {anchor.citation.rstrip('.')}"
        + (f"; {anchor.data.n:,} of {anchor.data.rows:,} rows used." if anchor.data else ".")
        for anchor in anchors.values()
    ]
    parts.note_low_mass(figure, results, [s for own in by_model.values() for s in own])
    return figure


def _level(
    axes: Axes, results: OwnResults, name: str, anchor: OwnAnchor
) -> Mapping[str, parts.Entry]:
    confidence, looks = results.settings.equivalence_level, theme.model_looks(results.models)
    found = {m: levels.interval(levels.level(results, m, name), confidence) for m in results.models}
    if any(found.values()):
        parts.label_rows([axes], [parts.name_of(model, mean) for model, mean in found.items()])
        parts.human_band(axes, anchor, "x")
        for row, (model, mean) in enumerate(found.items()):
            if mean:
                own_parts.point(axes, row, mean, looks[model])
        measure = anchor.measure or results.game(f"{anchor.game}.{anchor.cell}").primary
        low, high = axes.get_xlim()
        axes.set(xlim=(min(low, 0), max(high, 1)), xlabel=own_parts.words(measure))
    return found


def _distribution(
    axes: Axes, results: OwnResults, name: str, anchor: OwnAnchor
) -> Mapping[str, parts.Entry]:
    cell, looks = f"{anchor.game}.{anchor.cell}", theme.model_looks(results.models)
    found = {model: results.series(model, cell, anchor.measure or "") for model in results.models}
    if any(found.values()):
        human = anchor.distribution or {}
        own_parts.cumulative(axes, human, color=theme.HUMAN, linewidth=3, alpha=0.35)
        for model, series in found.items():
            if series:
                own_parts.cumulative(axes, own_parts.counts_of(series), color=looks[model].color)
    return found

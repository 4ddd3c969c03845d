"""Each model beside the anchors that a study adds."""

from collections.abc import Mapping

from matplotlib.axes import Axes

from silica.analysis import levels
from silica.analysis.results import Measured, Results
from silica.analysis.verdicts.stored import verdicts_in
from silica.experiments.custom import drawing
from silica.render import parts, theme
from silica.study.anchors import Anchor


def draw(results: Results) -> theme.Page:
    anchors = results.anchors_from("added")
    if not anchors:
        return parts.empty_page(
            "This study adds no anchor. The paper's figures show a replaced one."
        )
    names = [parts.name_of(model) for model in results.models]
    figure, panels = drawing.grid(len(anchors), max(1.7, parts.rows_height(names) + 0.6))
    drawn = []
    for axes, (name, anchor) in zip(panels, anchors.items(), strict=True):
        axes.set_title(theme.wrapped(anchor.title, 2.4))
        found = (_distribution if anchor.distribution else _level)(axes, results, name, anchor)
        parts.explain_absent(figure, axes, anchor.title, found)
        drawn.append(found)
    figure.notes.append("A level is a mean over runs, with the interval of its verdict.")
    figure.notes += [
        f"{a.title}: {a.citation.rstrip('.')}"
        + (f"; {a.people.n:,} of {a.data.rows:,} rows used." if a.data and a.people else ".")
        for a in anchors.values()
    ]
    parts.model_legend(figure, results, {m: [found[m] for found in drawn] for m in results.models})
    return figure


def _level(axes: Axes, results: Results, name: str, anchor: Anchor) -> Mapping[str, Measured]:
    confidence = results.settings.equivalence_level
    found = {m: levels.interval(levels.level(results, m, name), confidence) for m in results.models}
    for row in verdicts_in(results.whole, "own_levels").on(f"own.{name}"):
        found[row.model] = row.interval
    if any(found.values()):
        parts.label_rows([axes], [parts.name_of(model, mean) for model, mean in found.items()])
        parts.human_band(axes, anchor, "x", label="Anchor")
        means = drawing.interval_frame(found).reset_index(names="row")
        parts.model_points(axes, results, means, "value", "row")
        measure = anchor.measure or results.game(anchor.cell_name).primary
        low, high = axes.get_xlim()
        axes.set(xlim=(min(low, 0), max(high, 1)), xlabel=drawing.words(measure))
    return found


def _distribution(
    axes: Axes, results: Results, name: str, anchor: Anchor
) -> Mapping[str, Measured]:
    found = {m: results.series(m, anchor.cell_name, anchor.measure or "") for m in results.models}
    if any(found.values()):
        drawing.cumulative(axes, results, found, anchor.distribution or {})
    return found

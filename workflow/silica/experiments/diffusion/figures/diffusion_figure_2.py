"""Information and diffusion gaps in every condition."""

import pandas as pd
import seaborn as sns

from silica.analysis.results import Results
from silica.experiments.diffusion.evidence import sample, setting_of, societies
from silica.experiments.diffusion.figures import drawing
from silica.experiments.diffusion.world import TOPOLOGIES
from silica.render import parts, theme
from silica.render.table import LOW_MASS

GAPS: dict[str, theme.Style] = {
    "information_gap": {"label": "Information gap: received the news", "s": 48},
    "diffusion_gap": {"label": "Diffusion gap: passed it on", "s": 16, "marker": "D"},
}
JOIN: theme.Style = {"label": "Conversion gap", "color": theme.GREY, "linewidth": 1.4, "zorder": 0}


def draw(results: Results) -> theme.Page:
    runs, setting = societies(results), setting_of(results)
    if not runs:
        return drawing.not_run(results)
    starts = drawing.starts(setting, runs)
    figure = theme.Page(
        drawing.height(setting, runs, 1.05), theme.WIDTH if len(starts) > 1 else 4.8
    )
    panels = figure.subplots(1, len(starts), sharey=True, squeeze=False)[0]
    for axes, start in zip(panels, starts, strict=True):
        rows = drawing.by_environment(setting, runs, starts[start])
        gaps = {measure: [sample(some, measure) for some in rows] for measure in GAPS}
        means = pd.DataFrame({measure: [gap.mean for gap in gaps[measure]] for measure in GAPS})
        means = means.reset_index(names="row")
        for (measure, style), colour in zip(GAPS.items(), theme.COLOURS, strict=False):
            parts.plot(sns.scatterplot, axes, means, measure, "row", color=colour, lw=0, **style)
        ends = means.melt("row")
        parts.plot(sns.lineplot, axes, ends, "value", "row", units="row", estimator=None, **JOIN)
        for row, gap in enumerate(gaps["information_gap"]):
            parts.absent_row(axes, row, gap.absent)
            if gap.low_mass:
                axes.text(1.08, row, LOW_MASS, va="center", size=theme.SMALL)
        title = start.replace(", ", ",\n") if setting.networks.keys() - TOPOLOGIES else start
        axes.set(title=title, xlim=(-0.07, 1.14), xlabel="Share of agents")
        axes.set_xticks([0, 0.25, 0.5, 0.75, 1], ["0", "", "0.5", "", "1"])
        drawing.label_environments(setting, runs, axes)
    parts.legend(figure)
    note = "Means over runs with dynamic attention."
    drawing.add_notes(figure, results, runs, note, setting.release_key)
    return figure

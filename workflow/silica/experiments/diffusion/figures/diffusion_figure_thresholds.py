"""Each measure against the similarity at which a message is taken to carry the news."""

from itertools import cycle

import numpy as np
import pandas as pd
import seaborn as sns

from silica.analysis.results import Results
from silica.core.phrases import listed
from silica.experiments.diffusion.evidence import (
    MEASURES,
    setting_of,
    settings_of,
    societies,
    where,
)
from silica.experiments.diffusion.figures import drawing
from silica.render import parts, theme

DASHES = ("", (4, 1.5), (6, 1.5, 1, 1.5), (1, 1.5))


def draw(results: Results) -> theme.Page:
    runs, settings = societies(results), settings_of(results)
    if not runs:
        return drawing.not_run(results)
    setting = setting_of(results)
    factors = {factor: setting.levels[factor] for factor in ("release", "item")}
    thresholds = np.union1d(np.arange(1, 20) / 20, settings.threshold)
    curves = pd.DataFrame(
        run.condition._asdict() | dict(zip(MEASURES, run.spread(at), strict=True), threshold=at)
        for run in runs
        for at in thresholds
    )
    figure, colours = theme.Page(3.9), cycle(theme.COLOURS)
    missing: list[str] = []
    for panels, (factor, levels) in zip(figure.subplots(2, 4), factors.items(), strict=True):
        played = {level: where(runs, **{factor: level}) for level in levels}
        missing += [level for level in levels if not played[level]]
        dashes, palette = (
            dict(zip(levels, cycle(DASHES), strict=False)),
            [next(colours) for _ in levels],
        )
        style = {"hue": factor, "hue_order": levels, "palette": palette, "style": factor}
        for axes, (measure, title) in zip(panels, MEASURES.items(), strict=True):
            axes.set_title(title)
            parts.plot(sns.lineplot, axes, curves, "threshold", measure, dashes=dashes, **style)
            top, unit = (
                (settings.rounds, "Rounds") if measure == "retention" else (1, "Share of agents")
            )
            axes.set(xlim=(0, 1), ylim=(-0.03 * top, 1.03 * top), xticks=(0, 0.5, 1), ylabel=unit)
            axes.axvline(settings.threshold, color=theme.GREY, linewidth=0.6, zorder=0)
        if labels := [parts.marked(level, *some) for level, some in played.items() if some]:
            panels[-1].legend(labels, title=factor.capitalize(), loc=(1.05, 0.25))
    figure.supxlabel("Similarity to the news above which a message carries it")
    notes = [
        "Means over runs with dynamic attention. The vertical line is the study's threshold.",
        setting.release_key,
        f"Items: {listed(f'{item} ({news.kind})' for item, news in setting.news.items())}.",
    ]
    if missing:
        notes.append(f"Not run: {', '.join(missing)}.")
    drawing.add_notes(figure, results, runs, *notes)
    return figure

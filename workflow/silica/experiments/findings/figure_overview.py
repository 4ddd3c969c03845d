import math

import numpy as np
import pandas as pd

from silica.analysis import levels
from silica.analysis.results import Results
from silica.analysis.verdicts import controls
from silica.analysis.verdicts.stored import verdicts_in
from silica.analysis.verdicts.test import measured
from silica.experiments.paper.verdicts.levels import level_test
from silica.render import parts, theme
from silica.render.table import LOW_MASS

WIDTH = 4.8  # inches, so that a phone can show it
CHANCE: theme.Style = {"color": theme.INK, "linewidth": 1.1, "zorder": 2}


def draw(results: Results) -> theme.Page:
    verdicts, models = verdicts_in(results.whole, "figure_overview"), results.models
    samples = {
        name: found
        for name, anchor in results.level_anchors.items()
        if anchor.cell_name in results.study.cells
        and (found := {m: s for m in models if (s := levels.level(results, m, name))})
    }
    if not samples:
        return parts.empty_page("No level with a human value has enough runs.")
    anchors = [results.anchors[name] for name in samples]
    labels = [theme.wrapped(anchor.title, 1.35) for anchor in anchors]
    figure = theme.Page(parts.rows_height(labels, 0.2 + 0.03 * len(models)) + 0.5, WIDTH)
    axes = figure.subplots()
    parts.label_rows([axes], labels)
    points = []
    for row, (name, found) in enumerate(samples.items()):
        across = row - 0.44, row + 0.44
        if band := anchors[row].band:
            axes.fill_betweenx(across, *band, edgecolor=theme.HUMAN, label="People", **parts.MARGIN)
        else:
            axes.vlines(anchors[row].value or 0, *across, theme.HUMAN, label="People's value")
        chance = _by_chance(results, next(iter(found)), name)
        axes.vlines(chance, *across, label="Uniform play", **CHANCE)
        test = level_test(results, name)
        for model in found:
            judged = verdicts.of(model, test.name)
            ends = judged.interval if judged else measured(results, model, test)[0]
            points.append((model, row, ends.value, ends.low, ends.high, ends.low_mass))
    frame = pd.DataFrame(points, columns=["model", "row", "value", "low", "high", "faint"])
    frame["row"] += parts.dodge(frame, models, 0.85)
    parts.model_points(axes, results, frame, "value", "row", s=20)
    looks = theme.model_looks(models)
    for model, faint in frame[frame["faint"]].groupby("model"):
        hollow: theme.Style = {"fc": "white", "lw": 0.7, "s": 16, "zorder": 4}
        look = looks[str(model)]
        axes.scatter(faint["value"], faint["row"], marker=look.marker, ec=look.color, **hollow)
    parts.share_axis(axes, "x", "Level, as a share of its maximum")
    keys = {parts.name_of(m): parts.key(**looks[m]._asdict()) for m in frame["model"].unique()}
    if frame["faint"].any():
        hollow = {"marker": "o", "mfc": "white", "mec": theme.MUTED, "mew": 0.7}
        keys[f"Untestable{LOW_MASS}"] = parts.key(**hollow)
    parts.legend(figure, keys)
    figure.notes.append("Means, each with the interval of its verdict. An exact one has none.")
    parts.note_low_mass(figure, results, *(found.values() for found in samples.values()))
    parts.note_anchors(figure, *anchors)
    return figure


def _by_chance(results: Results, model: str, anchor: str) -> float:
    test = level_test(results, anchor)
    means = controls.studies_by(controls.UNIFORM, results, model, test, controls.SMALL)[0]
    return float(np.mean(means)) if len(means) else math.nan

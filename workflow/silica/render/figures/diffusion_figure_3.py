"""Retention in every condition."""

import numpy as np
from matplotlib.ticker import MaxNLocator

from silica.analysis.results import Results
from silica.diffusion.evidence import sample, settings_of, societies, where
from silica.render import theme
from silica.render.figures import diffusion_parts as parts


def draw(results: Results) -> theme.Page:
    runs, rounds = societies(results), settings_of(results).rounds
    figure = theme.page(3.3)
    axes = figure.subplots()
    means = np.full((len(parts.ENVIRONMENTS), len(parts.STARTS)), np.nan)
    for row, (item, release) in enumerate(parts.ENVIRONMENTS):
        for column, (topology, sign) in enumerate(parts.STARTS):
            some = where(runs, item=item, release=release, topology=topology, sign=sign)
            kept = sample(some, "retention")
            if not kept:
                parts.say_absent(axes, column, row, kept.absent)
                continue
            means[row, column] = kept.mean
            span = f" ({kept.values.min():g}–{kept.values.max():g})" if kept.n > 1 else ""
            words = f"{kept.mean:.1f}{span}{theme.LOW_MASS * kept.low_mass}"
            colour = "white" if kept.mean > 0.38 * rounds else theme.INK
            axes.text(column, row, words, ha="center", va="center", color=colour)
    shades = theme.blend(["#e3eff7", theme.BLUE, "#013f63"])
    edges = [np.arange(size + 1) - 0.5 for size in means.shape[::-1]]
    mesh = axes.pcolormesh(*edges, means, cmap=shades, vmin=0, vmax=rounds, ec="white", lw=0.5)
    titles = [f"{topology.capitalize()}, {sign} ties" for topology, sign in parts.STARTS]
    axes.set_xticks(range(len(titles)), titles)
    axes.tick_params(axis="x", length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
    parts.label_environments(axes)
    label = f"Rounds in which the news is passed on, of {rounds}"
    bar = figure.colorbar(
        mesh, label=label, ticks=MaxNLocator(5, integer=True), aspect=30, pad=0.02
    )
    bar.ax.spines[:].set_visible(False)
    note = "Means over runs with dynamic attention, and their range where there are several."
    parts.add_notes(figure, results, runs, note, parts.RELEASE_KEY)
    return figure

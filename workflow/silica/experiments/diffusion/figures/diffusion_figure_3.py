"""Retention in every condition."""

from matplotlib.ticker import MaxNLocator

from silica.analysis.results import Results, Sample
from silica.experiments.diffusion.evidence import sample, setting_of, settings_of, societies
from silica.experiments.diffusion.figures import drawing
from silica.render import parts, theme

SHADES = theme.blend(["#e3eff7", theme.BLUE, "#013f63"])


def draw(results: Results) -> theme.Page:
    runs, rounds = societies(results), settings_of(results).rounds
    setting = setting_of(results)
    if not runs:
        return drawing.not_run(results)
    starts = drawing.starts(setting, runs)
    figure = theme.Page(drawing.height(setting, runs, 0.9), theme.WIDTH if len(starts) > 1 else 4.8)
    axes = figure.subplots()
    columns = [drawing.by_environment(setting, runs, start) for start in starts.values()]
    tiles = [
        [_tile(sample(some, "retention")) for some in row] for row in zip(*columns, strict=True)
    ]
    label = f"Rounds in which the news is passed on, of {rounds}"
    label = theme.wrapped(label, drawing.height(setting, runs, 0.6))
    bar = {"label": label, "ticks": MaxNLocator(5, integer=True), "aspect": 30, "pad": 0.02}
    parts.heat_map(axes, tiles, 7, cmap=SHADES, vmin=0, vmax=rounds, cbar=True, cbar_kws=bar)
    parts.name_tiles(axes.xaxis, [s.replace(", ", ",\n") if len(starts) > 4 else s for s in starts])
    axes.tick_params(labeltop=True, labelbottom=False)
    drawing.label_environments(setting, runs, axes, first=0.5)
    note = "Means over runs with dynamic attention, and their range where there are several."
    drawing.add_notes(figure, results, runs, note, setting.release_key)
    return figure


def _tile(kept: Sample) -> tuple[float, str]:
    span = f" ({kept.values.min():g}–{kept.values.max():g})" if kept.n > 1 else ""
    return kept.mean, kept.absent or parts.marked(f"{kept.mean:.1f}{span}", kept)

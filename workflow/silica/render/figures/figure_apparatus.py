"""How far choices and outcomes move under each other setting of the apparatus."""

from collections import defaultdict

from matplotlib.axes import Axes

from silica.analysis.results import Results
from silica.extensions import apparatus
from silica.extensions.apparatus import Change
from silica.render import theme
from silica.render.figures import parts

NOISE: theme.Style = {"color": theme.MUTED, "marker": "|", "markersize": 5, "mew": 0.8}
Column = dict[str, dict[str, Change]]  # by outcome, then by model


def draw(results: Results) -> theme.Page:
    columns: dict[str, Column] = defaultdict(lambda: defaultdict(dict))
    by_model: dict[str, list[Change]] = defaultdict(list)
    befores = defaultdict(set)
    for replay in sorted(apparatus.replays(results), key=lambda r: r.setting.islower()):
        befores[replay.setting].add(replay.before)
        for change in apparatus.changes(results, replay):
            columns[replay.setting][change.outcome.title][replay.model] = change
            by_model[replay.model].append(change)
    if not columns:
        return parts.empty_page("The apparatus audit is absent: not run.")
    titles = list(dict.fromkeys(title for column in columns.values() for title in column))
    labels = [theme.wrapped(title, 1.9) for title in titles]

    height = parts.rows_height(labels, min(0.13 + 0.02 * len(by_model), 0.26)) + 0.75
    figure = theme.page(2 * height, max(theme.WIDTH, 1.9 + 1.2 * len(columns)))
    headings = "(a) Choices on the same prompts", "(b) Outcomes"
    strips = figure.strips([1, 1])
    for strip, heading in zip(strips, headings, strict=True):
        strip.suptitle(heading, x=0.008, ha="left", size=theme.SIZE + 0.5, weight="bold")
    above, below = (s.subplots(1, len(columns), squeeze=False, sharex=True)[0] for s in strips)
    for panels, label in ((above, "Total variation"), (below, "Shift of the mean")):
        parts.label_rows(panels, labels)
        for axes, (setting, before) in zip(panels, befores.items(), strict=True):
            title = f"{min(before)} → {setting}" if len(before) == 1 else f"→ {setting}"
            axes.set(title=title[0].upper() + title[1:], xlabel=label)
            axes.locator_params("x", nbins=4)
    for top, bottom, column in zip(above, below, columns.values(), strict=True):
        for row, title in enumerate(titles):
            _row(results, top, bottom, row, column.get(title, {}), list(by_model))
    every = [change for own in by_model.values() for change in own]
    farthest = max((change.moved.value for change in every if change.moved), default=0)
    above[0].set_xlim(-0.04 * (reach := max(farthest, 0.1)), 1.1 * reach)
    ends = [abs(end) for c in every if c.shift for end in (c.shift.low, c.shift.high)]
    below[0].set_xlim(-(reach := 1.1 * min(max([0.1, *ends]), 1)), reach)

    entries = {m: [e for c in own for e in (c.moved, c.shift)] for m, own in by_model.items()}
    keys = parts.model_keys(results, entries)
    if any(change.moved.p is not None for change in every):
        keys["Noise from counting replies"] = parts.key(**NOISE)
    parts.legend(figure, keys)
    figure.notes.append(
        "(a) Between scored distributions it is exact; generated replies are counted, and invalid "
        f"ones left out. (b) With Welch's {results.settings.bootstrap_level:.0%} interval over "
        "runs; fallbacks for invalid replies count."
    )
    parts.note_low_mass(figure, results, [entry for own in entries.values() for entry in own])
    return figure


def _row(
    results: Results, top: Axes, bottom: Axes, row: int, own: dict[str, Change], models: list[str]
) -> None:
    looks, size = theme.model_looks(results.models), 4 if len(models) < 5 else 2.5
    for model, change in own.items():
        height = row + parts.dodge(models.index(model), len(models), 0.85)
        look: theme.Style = {**looks[model]._asdict(), "markersize": size, "mew": 0}
        if change.moved:
            top.plot(change.moved.value, height, **look)
            if change.moved.p is not None:
                tick: theme.Style = {**NOISE, "markersize": size + 1}
                top.plot(change.moved.noise, height, **tick)
        if shift := change.shift:
            bottom.hlines(height, shift.low, shift.high, color=looks[model].color, linewidth=0.6)
            bottom.plot(shift.value, height, **look)
    if any(change.shift for change in own.values()):
        bottom.vlines(0, row - 0.5, row + 0.5, color=theme.MUTED, linewidth=0.6, zorder=1)
    for axes, entries in (
        (top, [change.moved for change in own.values()]),
        (bottom, [change.shift for change in own.values()]),
    ):
        if not any(entries):
            parts.absent_row(axes, row, entries[0].absent if entries else "not run")

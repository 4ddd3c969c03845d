"""Public goods without and with punishment, and three 11–20 games, each model's over people's."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from silica.analysis.results import Results, Series
from silica.extensions import distributions as compare
from silica.extensions.people import People, credit, load_people, other_stakes
from silica.render import theme
from silica.render.figures import beside_people, parts
from silica.render.figures.beside_people import MODEL, PEOPLE, PEOPLE_LINE

CELLS = compare.POOLS | compare.REQUESTS
TITLES = {
    "without_punishment": "Public goods,\nno punishment",
    "with_punishment": "Public goods,\npunishment",
} | {form: f"11–20,\n{form}" for form in compare.REQUESTS}


def draw(results: Results) -> theme.Page:
    people = load_people("public_goods") | load_people("money_request")
    names = [name for name, cell in CELLS.items() if results.cells(cell)]
    models = [m for m in results.models if results.sources(m, *CELLS.values())]
    if not models:
        return parts.empty_page("Public goods and the 11–20 games are absent: not run.")
    found = [[_found(results, model, name, people) for name in names] for model in models]
    figure, panels = beside_people.grid(models, [TITLES[name] for name in names])
    for model, row, entries in zip(models, panels, found, strict=True):
        drawn = [e for e in entries if isinstance(e, compare.Choices) and not e.absent]
        reach = max((max(e.counts.max() / e.n, e.human.max()) for e in drawn), default=0)
        for name, axes, entry in zip(names, row, entries, strict=True):
            if entry.absent:
                theme.absent_panel(axes, entry.absent)
            elif isinstance(entry, Series):
                _path(axes, entry, people[name])
            else:
                _requests(axes, entry, reach)
        beside_people.name_row(row, model, entries)
    for name, column, own in zip(names, panels.T, zip(*found, strict=True), strict=True):
        beside_people.label_column(column, own, "Round" if name in compare.POOLS else "Request")

    keys = {"Model": parts.key(linestyle="-", **MODEL), "People": Patch(**PEOPLE)}
    parts.legend(figure, keys)
    if pools := [name for name in names if name in compare.POOLS]:
        figure.notes.append(
            "Public goods: the mean share contributed, with the quartiles of runs in grey."
        )
        for name in pools:
            title, game = TITLES[name].replace("\n", " "), results.game(CELLS[name])
            figure.notes += other_stakes(title, people[name], game)
            if obstacle := people[name].obstacle(game):
                figure.notes.append(f"{title}: the paths are of different games, as {obstacle}.")
        figure.notes.append(credit(*(people[name] for name in pools)))
    if forms := [name for name in names if name in compare.REQUESTS]:
        figure.notes.append(
            "11–20: shares of requests, and their mean, with people's in parentheses."
        )
        figure.notes.append(credit(*(people[name] for name in forms)))
    parts.note_low_mass(figure, results, [entry for row in found for entry in row])
    return figure


def _found(
    results: Results, model: str, name: str, people: dict[str, People]
) -> Series | compare.Choices:
    if name in compare.POOLS:
        return compare.path(results, model, CELLS[name])
    return compare.requests(results, model, name, people)


def _path(axes: Axes, path: Series, people: People) -> None:
    axes.plot(people.at, people.values / people.scale, **PEOPLE_LINE)
    low, high = np.quantile(path.values, [0.25, 0.75], axis=0)
    axes.fill_between(path.at, low, high, color=theme.INK, alpha=0.15, linewidth=0)
    axes.plot(path.at, path.mean, marker="o", markersize=1.5, **MODEL)
    last = max(path.at[-1], people.at[-1])
    axes.set(xlim=(1 - last / 20, last * 1.05), xticks=[1, last], ylim=(-0.08, 1.08))
    axes.set_yticks([0, 1], ["0", "1"])


def _requests(axes: Axes, found: compare.Choices, reach: float) -> None:
    options = found.options
    edges = np.append(options, options[-1] + 1) - 0.5
    beside_people.histograms(axes, edges, found.counts / found.n, found.human, reach)
    axes.set_xticks(options[::3])
    own, human = (compare.moments(options, w)[0] for w in (found.counts, found.human))
    beside_people.corner(axes, f"{own:.1f} ({human:.1f})", "left")

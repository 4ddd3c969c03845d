"""What the diffusion figures share."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import seaborn as sns
from matplotlib.axes import Axes

from silica.analysis.results import Results
from silica.experiments.diffusion.evidence import Society, basis, where
from silica.experiments.diffusion.setting import Setting
from silica.experiments.diffusion.world import SIGNS
from silica.render import theme
from silica.render.parts import empty_page, note_low_mass

ROW = 0.2  # inches


def starts(setting: Setting, runs: Sequence[Society]) -> dict[str, dict[str, str]]:
    """The starting networks that were played, by their titles."""
    return {
        f"{network.capitalize()}, {sign} ties": {"topology": network, "sign": sign}
        for network, sign in product(setting.networks, SIGNS)
        if where(runs, topology=network, sign=sign)
    }


def environments(setting: Setting, runs: Sequence[Society]) -> list[tuple[str, str]]:
    """Each news item and release that was played. A figure gives each a row."""
    every = product(setting.news, setting.releases)
    return [(item, release) for item, release in every if where(runs, item=item, release=release)]


def lineages(setting: Setting) -> dict[int, Any]:
    """Each founder's colour."""
    count = len(setting.founders)
    colours = theme.COLOURS if count <= len(theme.COLOURS) else sns.husl_palette(count).as_hex()
    return dict(zip(setting.founders, colours, strict=False))


def height(setting: Setting, runs: Sequence[Society], frame: float) -> float:
    """Inches for a row for each environment, and `frame` around them."""
    return frame + ROW * max(len(environments(setting, runs)), 4)


def by_environment(
    setting: Setting, runs: Sequence[Society], start: dict[str, str]
) -> list[list[Society]]:
    """The runs with one starting network, grouped by news item and release."""
    return [where(runs, item=i, release=r, **start) for i, r in environments(setting, runs)]


def label_environments(
    setting: Setting, runs: Sequence[Society], axes: Axes, first: float = 0
) -> None:
    """Name a row for each environment, downward from `first`, and rule off the news items."""
    rows = environments(setting, runs)
    labels = [f"{setting.news[item].kind.capitalize()} ({item}), {r}" for item, r in rows]
    axes.set_yticks([first + row for row in range(len(labels))], labels, rotation=0)
    axes.set_ylim(first + len(labels) - 0.5, first - 0.5)
    axes.tick_params(axis="y", length=0)
    for row in range(1, len(rows)):
        if rows[row][0] != rows[row - 1][0]:
            axes.axhline(first + row - 0.5, color=theme.GREY, linewidth=0.5)


def not_run(results: Results) -> theme.Page:
    return empty_page(basis(results))


def add_notes(figure: theme.Page, results: Results, runs: Sequence[Society], *notes: str) -> None:
    figure.notes += [*notes, basis(results)]
    note_low_mass(figure, results, runs)

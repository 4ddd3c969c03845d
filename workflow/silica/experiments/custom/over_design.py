"""People's means and the models' over the conditions of one design or survey."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from silica.analysis.levels import Interval
from silica.analysis.results import Results
from silica.experiments.custom import drawing
from silica.render import parts, theme
from silica.study.anchors import Anchor
from silica.study.designs import Design

MOST_LEVELS, MOST_PANELS = 12, 12  # a larger design is drawn as the models against people
MOST_JOINED = 7  # further levels are as a rule items, which have no order for a line to show
ACROSS = 4  # panels


@dataclass(frozen=True)
class OverDesign:
    """One entry under `anchors`, which has an anchor for each condition."""

    title: str
    anchors: Mapping[str, Anchor]
    means: Mapping[str, Mapping[str, Interval]]  # by anchor and model
    design: Design | None  # it may give titles to factors and levels

    @cached_property
    def factors(self) -> dict[str, list[str]]:
        every = [anchor.levels for anchor in self.anchors.values()]
        return {f: list(dict.fromkeys(levels[f] for levels in every)) for f in every[0]}

    @cached_property
    def along(self) -> str:
        """The factor on the horizontal axis, which is the first with the most levels."""
        return max(self.factors, key=lambda factor: len(self.factors[factor]))

    @cached_property
    def panels(self) -> dict[str, list[str]]:
        """The anchors in each combination of the other factors' levels, by its title."""
        found: dict[tuple[tuple[str, str], ...], list[str]] = {}
        for name, anchor in self.anchors.items():
            others = tuple(item for item in anchor.levels.items() if item[0] != self.along)
            found.setdefault(others, []).append(name)
        return {
            ", ".join(
                f"{self.factor_title(f)}: {self.level_title(f, at)}" for f, at in others
            ): names
            for others, names in found.items()
        }

    @property
    def is_large(self) -> bool:
        return len(self.factors[self.along]) > MOST_LEVELS or len(self.panels) > MOST_PANELS

    @property
    def across(self) -> int:
        count = len(self.panels)
        most = ACROSS if len(self.factors[self.along]) <= 3 else 2
        return math.ceil(count / math.ceil(count / most))

    @property
    def height(self) -> float:
        return 3.3 if self.is_large else 0.25 + 2.3 * math.ceil(len(self.panels) / self.across)

    def factor_title(self, factor: str) -> str:
        return (self.design and self.design.titles.get(factor)) or drawing.words(factor)

    def level_title(self, factor: str, level: str) -> str:
        return (self.design and self.design.factors[factor][level].title) or level.replace("_", " ")


def draw_over_design(strip: SubFigure, results: Results, shown: OverDesign, width: float) -> None:
    """Draw an interaction plot, with a panel for each combination of the other factors."""
    first = next(iter(shown.anchors.values()))
    measure = drawing.measure_title(results, first)
    if shown.is_large:
        _against_people(strip.subplots(), results, shown)
        return
    down, room = math.ceil(len(shown.panels) / shown.across), (width - 0.7) / shown.across
    levels, shared = shown.factors[shown.along], None
    labels = [
        theme.wrapped(shown.level_title(shown.along, level), 0.9 * room / len(levels))
        for level in levels
    ]
    for place, (title, names) in enumerate(shown.panels.items()):
        shared = axes = strip.add_subplot(down, shown.across, place + 1, sharey=shared)
        _panel(axes, results, shown, names)
        axes.set_title(theme.wrapped(title, room - 0.2, theme.SIZE + 0.5))
        axes.set_xticks(range(len(levels)), labels)
        axes.set_xlim(-0.5, len(levels) - 0.5)
        axes.set_xlabel(theme.wrapped(shown.factor_title(shown.along), room))
        axes.set_ylabel("" if place % shown.across else theme.wrapped(measure, 1.6))
        axes.tick_params(labelleft=not place % shown.across)
    ends = [
        end for means in shown.means.values() for m in means.values() for end in (m.low, m.high)
    ]
    ends += [end for anchor in shown.anchors.values() for end in _people(results, anchor)]
    axes.set_ylim(drawing.padded(first.limits, ends))


def _people(results: Results, anchor: Anchor) -> tuple[float, float]:
    """People's interval. Without a sampling error it is their mean alone."""
    if anchor.people is None:
        return anchor.value or 0, anchor.value or 0
    return anchor.people.estimate.interval(results.settings.bootstrap_level)


def _panel(axes: Axes, results: Results, shown: OverDesign, names: list[str]) -> None:
    levels = shown.factors[shown.along]
    places = {name: levels.index(shown.anchors[name].levels[shown.along]) for name in names}
    names, line = sorted(names, key=places.__getitem__), 0.9 * (len(levels) <= MOST_JOINED)
    for name in names:
        anchor, across = shown.anchors[name], (places[name] - 0.3, places[name] + 0.3)
        shade: theme.Style = {"color": theme.HUMAN, "alpha": 0.25, "lw": 0, "zorder": 1}
        axes.fill_between(across, *_people(results, anchor), **shade)
        if anchor.band:
            wider = places[name] - 0.4, places[name] + 0.4
            margin = {"edgecolor": theme.HUMAN, "label": "Counts as human"} | parts.MARGIN
            axes.fill_between(wider, *anchor.band, **margin)
    xs, values = [places[name] for name in names], [shown.anchors[n].value or 0 for n in names]
    axes.hlines(values, [x - 0.3 for x in xs], [x + 0.3 for x in xs], theme.HUMAN, label="People")
    axes.plot(xs, values, color=theme.HUMAN, linewidth=line)
    frames = (drawing.interval_frame(shown.means[name]).assign(x=places[name]) for name in names)
    means = pd.concat(frames, ignore_index=True).dropna(subset="value")
    if len(means):
        means["x"] += parts.dodge(means, results.models, 0.55)
        parts.model_lines(axes, results, means, "x", "value", linewidth=line, markersize=0)
        parts.model_points(axes, results, means, "x", "value")


def _against_people(axes: Axes, results: Results, shown: OverDesign) -> None:
    frames = (
        drawing.interval_frame(shown.means[name]).assign(people=anchor.value)
        for name, anchor in shown.anchors.items()
    )
    means = pd.concat(frames, ignore_index=True).dropna(subset="value")
    limits = drawing.padded(next(iter(shown.anchors.values())).limits, means["value"])
    axes.plot(limits, limits, color=theme.HUMAN, linewidth=0.8, label="The same as people")
    parts.model_points(axes, results, means, "people", "value", s=14)
    axes.set(xlim=limits, ylim=limits, aspect=1, ylabel="The model's mean")
    axes.set_xlabel(f"People's mean, in each of {len(shown.anchors)} conditions")

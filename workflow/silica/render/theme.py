"""The one look of all figures, and how they are written to disk.

Draw inside `themed()` on a `page()`. Notes and the footer are set below the drawing, on paper
added for them, so they can never cover it.
"""

import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure, SubFigure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.rcsetup import cycler
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Bbox

from silica.files import replacing

Style = dict[str, Any]  # keywords of a plot call

WIDTH = 7.2  # inches: two journal columns
SIZE, SMALL = 7.5, 6.5  # points
FONT = "DejaVu Sans"  # ships with matplotlib, so every machine sets the same page
LOW_MASS = "†"

# From seaborn's "colorblind" palette.
BLUE, ORANGE, GREEN, RED = "#0173b2", "#de8f05", "#029e73", "#d55e00"
PURPLE, BROWN, GREY, SKY = "#cc78bc", "#ca9161", "#949494", "#56b4e9"
INK, MUTED, FAINT = "#222222", "#666666", "#efefef"
HUMAN = GREEN
# Yellow and pink are too pale on white, and grey means "no model"; darker tones take their place.
_DARKER = ["#332288", "#cc6677", "#882255", "#999933", INK]
COLOURS = [BLUE, ORANGE, PURPLE, RED, SKY, GREEN, BROWN, *_DARKER]
MARKERS = "osD^vP<X>phd*"  # one more than colours, so 156 models get a pair each
blend = partial(LinearSegmentedColormap.from_list, "blend")
DIVERGING = blend(["#8c3b00", RED, "#fafafa", BLUE, "#013f63"])

_METADATA: dict[str, dict[str, Any]] = {
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
    "png": {"Software": None},
}
_SETTINGS: dict[str, Any] = {
    "text.parse_math": False,
    "text.hinting": "no_hinting",  # text is then as wide in a PNG as in a PDF
    "font.family": FONT,
    "font.size": SIZE,
    "axes.titlesize": SIZE + 0.5,
    "axes.titlelocation": "left",
    "axes.titlepad": 5,
    "axes.labelsize": SIZE,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    **dict.fromkeys(["text.color", "axes.labelcolor", "axes.edgecolor"], ".15"),
    "patch.edgecolor": "white",
    "patch.force_edgecolor": True,
    "patch.linewidth": 0.8,
    "lines.solid_capstyle": "round",
    "grid.color": "#e4e4e4",
    "grid.linewidth": 0.5,
    "legend.fontsize": SIZE - 0.5,
    "legend.title_fontsize": SIZE,
    "legend.frameon": False,
    "legend.columnspacing": 1.4,
    "legend.handletextpad": 0.5,
    "lines.linewidth": 1.1,
    "lines.markersize": 4,
    "figure.constrained_layout.w_pad": 0.06,
    "figure.constrained_layout.h_pad": 0.05,
    "figure.labelsize": SIZE,
    "figure.titlesize": SIZE + 1.5,
    "savefig.dpi": 220,
    "pdf.fonttype": 42,
} | {
    f"{axis}tick.{key}": value
    for axis in "xy"
    for key, value in {
        "color": ".15",
        "labelsize": SIZE - 0.5,
        "major.size": 2.5,
        "major.width": 0.6,
        "minor.size": 3.2,
        "minor.width": 0.8,
    }.items()
}


class Look(NamedTuple):
    """Spread it into a plot call: `axes.plot(x, y, **look._asdict())`."""

    color: str
    marker: str


class Page(Figure):
    """A figure with `notes`: sentences for below it, such as what is absent and why."""

    def __init__(self, height: float, width: float) -> None:
        super().__init__(figsize=(width, height), layout="constrained")
        FigureCanvasAgg(self)
        self.notes: list[str] = []

    def strips(self, heights: list[float]) -> list[SubFigure]:
        """Bands across the page, from the top, each with margins of its own."""
        return list(self.subfigures(len(heights), height_ratios=heights, squeeze=False)[:, 0])


@contextmanager
def themed() -> Iterator[None]:
    """Inside, no text is read as mathtext; so give a logarithmic axis plain tick labels."""
    # Start from the defaults, or a user's matplotlibrc would change the deliverables.
    with matplotlib.style.context(["default", _SETTINGS]):
        yield


def page(height: float, width: float = WIDTH) -> Page:
    return Page(height, width)


def model_looks(names: Iterable[str]) -> dict[str, Look]:
    """Pass the study's whole roster, so that a model looks the same in every figure."""
    return dict(zip(names, map(Look, cycle(COLOURS), cycle(MARKERS)), strict=False))


def absent_panel(axes: Axes, reason: str) -> None:
    """Say in a panel's place why it is empty. Its title stays."""
    axes.set(xticks=[], yticks=[], xlabel="", ylabel="", facecolor=FAINT)
    axes.spines[:].set_visible(False)
    text = _Fitted(0.5, 0.5, drawable(reason), ha="center", va="center", color=MUTED, size=SMALL)
    text.set(transform=axes.transAxes, in_layout=False)
    axes.add_artist(text)


def drawable(text: str) -> str:
    """Characters that the font lacks, and control characters, are written as their code."""
    known = _glyphs()
    return "".join(
        c if c == "\n" or (ord(c) in known and c.isprintable()) else ascii(c)[1:-1] for c in text
    )


def text_width(text: str, size: float = SIZE) -> float:
    """In inches, of one line."""
    return sum(_advance(character) for character in text) * size / 72


def wrapped(text: str, width: float, size: float = SIZE) -> str:
    """Break `text` into lines of at most `width` inches, inside a word if it must."""
    lines = []
    for paragraph in drawable(text).split("\n"):
        line = ""
        for piece in _pieces(paragraph, width, size):
            if line and text_width((line + piece).rstrip(), size) > width:
                lines.append(line.rstrip())
                line = ""
            line = (line + piece).lstrip()
        lines.append(line.rstrip())
    return "\n".join(lines)


def save_figure(figure: Figure, paths: Iterable[Path], footer: str) -> None:
    """Write a PDF or PNG to each path. The same drawing always gives the same bytes."""
    logging.getLogger("fontTools").setLevel(logging.WARNING)  # it narrates every subsetting
    with themed():
        sheet = _add_footer(figure, footer)
        # Lay out once: each further pass would move things a little, and takes as long again.
        if engine := figure.get_layout_engine():
            engine.execute(figure)
            figure.set_layout_engine(None)
        for legend in figure.legends:
            # Left alone, it would follow the edge of the longer sheet, into the footer.
            place = legend.get_bbox_to_anchor().transformed(figure.transFigure.inverted())
            legend.set_bbox_to_anchor(place.frozen(), figure.transFigure)
        for path in map(Path, paths):
            kind = path.suffix.lstrip(".")
            with replacing(path) as scratch:
                figure.savefig(scratch, format=kind, bbox_inches=sheet, metadata=_METADATA[kind])


def _add_footer(figure: Figure, footer: str) -> Bbox:
    """Set the notes and the footer below the drawing. Return the whole sheet, in inches."""
    width, height = figure.get_size_inches()
    margin, bottom = 0.06, 0.0
    notes = " ".join(dict.fromkeys(getattr(figure, "notes", ())))
    for old in [text for text in figure.texts if text.get_gid() == "footer"]:
        old.remove()
    for words, colour in ((notes, INK), (footer, MUTED)):
        if words:
            text = figure.text(
                margin / width,
                (bottom - margin) / height,
                wrapped(words, width - 3 * margin, SMALL),
                va="top",
                size=SMALL,
                color=colour,
                linespacing=1.35,
                gid="footer",
                in_layout=False,
            )
            bottom -= margin + text.get_window_extent().height / figure.dpi
    return Bbox.from_extents(0, bottom - 2 * margin, width, height)


def _pieces(line: str, width: float, size: float) -> Iterator[str]:
    """Words; one that is too wide comes in its hyphenated parts, or else letter by letter."""
    for word in line.split():
        parts = re.split("(?<=-)", word) if text_width(word, size) > width else [word]
        for part in parts:
            yield from part if text_width(part, size) > width else [part]
        yield " "


class _Fitted(Text):
    """Wraps to its panel, whose width is known only once the page is laid out."""

    def draw(self, renderer: Any) -> None:
        assert self.axes is not None
        self._words: str = getattr(self, "_words", self.get_text())
        inches = self.axes.bbox.width / renderer.points_to_pixels(72)
        self.set_text(wrapped(self._words, 0.9 * inches, SMALL))
        super().draw(renderer)


@cache
def _glyphs() -> frozenset[int]:
    return frozenset(get_font(findfont(FONT)).get_charmap())


@cache
def _advance(character: str) -> float:
    """In ems. Measured between two bars, since a space alone has no extent."""
    font = FontProperties(family=FONT, size=100)
    framed, frame = (
        text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
        for text in (f"|{character}|", "||")
    )
    return (framed - frame) / 100

"""The seaborn theme that all figures share, and how they are written to disk.

Draw inside `themed()` on a `Page`. Notes and the footer are set below the drawing, on paper
added for them, so they can never cover it.
"""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib.style
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure, SubFigure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Bbox

from silica.core.files import buffered
from silica.render import picture

Style = dict[str, Any]  # keywords of a plot call

WIDTH = 7.2  # inches: two journal columns
SIZE, SMALL = 7.5, 6.5  # points
FONT = "DejaVu Sans"  # ships with matplotlib, so every machine sets the same page

BLUE, ORANGE, GREEN, RED, PURPLE, BROWN, _, GREY, _, SKY = sns.color_palette("colorblind").as_hex()
INK, MUTED, FAINT, STRIPE = "#222222", "#666666", "#efefef", "#f5f5f5"
HUMAN = GREEN
# Yellow and pink are too pale on white, and grey means "no model"; darker tones take their place.
_DARKER = ["#332288", "#cc6677", "#882255", "#999933", INK]
COLOURS = [BLUE, ORANGE, PURPLE, RED, SKY, GREEN, BROWN, *_DARKER]
MARKERS = "osD^vP<X>phd*"  # one more than colours, so 156 models get a pair each
blend = partial(sns.blend_palette, as_cmap=True)
DIVERGING = blend(["#8c3b00", RED, "#fafafa", BLUE, "#013f63"])

_METADATA: dict[str, dict[str, Any]] = {
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
    "png": {"Software": None},
}
# Where the theme departs from seaborn's "paper" context and "ticks" style.
_SETTINGS: dict[str, Any] = {
    "text.parse_math": False,
    "text.hinting": "no_hinting",  # text is then as wide in a PNG as in a PDF
    "axes.titlesize": SIZE + 0.5,
    "axes.titlelocation": "left",
    "axes.titlepad": 5,
    **dict.fromkeys(["axes.spines.top", "axes.spines.right", "legend.frameon"], False),
    **dict.fromkeys(["axes.linewidth", "xtick.major.width", "ytick.major.width"], 0.6),
    **dict.fromkeys(["xtick.major.size", "ytick.major.size"], 2.5),
    "hatch.linewidth": 0.5,
    "grid.color": "#e4e4e4",
    "grid.linewidth": 0.5,
    "legend.columnspacing": 1.4,
    "legend.handletextpad": 0.5,
    "lines.markersize": 4,
    "figure.constrained_layout.w_pad": 0.06,
    "figure.constrained_layout.h_pad": 0.05,
    "figure.labelsize": SIZE,
    "savefig.dpi": 220,
    "pdf.fonttype": 42,
}


class Look(NamedTuple):
    """The colour and marker that stand for one model."""

    color: str
    marker: str


class Page(Figure):
    """A figure with `notes`: sentences for below it, such as what is absent and why."""

    def __init__(self, height: float, width: float = WIDTH) -> None:
        super().__init__(figsize=(width, height), layout="constrained")
        FigureCanvasAgg(self)
        self.notes: list[str] = []

    def strips(self, heights: list[float], headings: Sequence[str] = ()) -> list[SubFigure]:
        """Divide the page into bands, from the top, each with separate margins."""
        strips = list(self.subfigures(len(heights), height_ratios=heights, squeeze=False)[:, 0])
        for strip, heading in zip(strips, headings, strict=False):
            strip.suptitle(heading, x=0.008, ha="left", size=SIZE + 0.5, weight="bold")
        return strips


@contextmanager
def themed() -> Iterator[None]:
    """Apply the theme. It turns mathtext off, so a logarithmic axis needs plain tick labels."""
    # Start from the defaults, or a user's matplotlibrc would change the deliverables.
    with matplotlib.style.context("default"):
        scale = SIZE / sns.plotting_context("paper")["font.size"]
        sns.set_theme("paper", "ticks", COLOURS, FONT, scale, color_codes=False, rc=_SETTINGS)
        yield


def model_looks(names: Iterable[str]) -> dict[str, Look]:
    """A look for each model. Given the whole roster, it is the same in every figure."""
    return dict(zip(names, map(Look, cycle(COLOURS), cycle(MARKERS)), strict=False))


def bare(axes: Axes) -> None:
    """Remove a panel's frame and tick marks, and keep its labels."""
    sns.despine(ax=axes, left=True, bottom=True)
    axes.tick_params(length=0)


def drawable(text: str) -> str:
    """The text, with control characters and those that the font lacks written as their code."""
    known = _glyphs()
    return "".join(
        c if c == "\n" or (ord(c) in known and c.isprintable()) else ascii(c)[1:-1] for c in text
    )


def text_width(text: str, size: float = SIZE) -> float:
    """The width of one line of text, in inches."""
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


def save_figure(
    figure: Figure, paths: Iterable[Path], footer: str, bare: Iterable[Path] = ()
) -> None:
    """Write a PDF or PNG to each path, and to `bare` without notes and footer.

    The same drawing always gives the same bytes. A PNG also holds the notes as text, which
    `render/picture.py` reads for the report.
    """
    logging.getLogger("fontTools").setLevel(logging.WARNING)  # it narrates every subsetting
    with themed():
        sheet = _add_footer(figure, footer)
        # Lay out once: each further pass would move things a little, and takes as long again.
        if figure.axes and (engine := figure.get_layout_engine()):
            engine.execute(figure)
        figure.set_layout_engine(None)
        for legend in figure.legends:
            # Left alone, it would follow the edge of the longer sheet, into the footer.
            place = legend.get_bbox_to_anchor().transformed(figure.transFigure.inverted())
            legend.set_bbox_to_anchor(place.frozen(), figure.transFigure)
        _save(figure, paths, sheet)
        if bare:
            _remove_footer(figure)
            _save(figure, bare, Bbox.from_bounds(0, 0, *figure.get_size_inches()))


def _save(figure: Figure, paths: Iterable[Path], sheet: Bbox) -> None:
    for path in map(Path, paths):
        kind = path.suffix.lstrip(".")
        about = picture.metadata(_notes(figure), is_empty=not figure.axes) if kind == "png" else {}
        with buffered(path) as file:
            figure.savefig(file, format=kind, bbox_inches=sheet, metadata=_METADATA[kind] | about)


def _notes(figure: Figure) -> list[str]:
    return list(dict.fromkeys(getattr(figure, "notes", ())))


def _remove_footer(figure: Figure) -> None:
    for old in [text for text in figure.texts if text.get_gid() == "footer"]:
        old.remove()


def _add_footer(figure: Figure, footer: str) -> Bbox:
    """Set the notes and the footer below the drawing. Return the whole sheet, in inches."""
    width, height = figure.get_size_inches()
    margin, bottom = 0.06, 0.0
    notes = " ".join(_notes(figure))
    _remove_footer(figure)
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
    """The words of a line. One that is too wide is split at hyphens, or else into letters."""
    for word in line.split():
        parts = re.split("(?<=-)", word) if text_width(word, size) > width else [word]
        for part in parts:
            yield from part if text_width(part, size) > width else [part]
        yield " "


@cache
def _glyphs() -> frozenset[int]:
    return frozenset(get_font(findfont(FONT)).get_charmap())


@cache
def _advance(character: str) -> float:
    """A character's width in ems, measured between two bars, as a space alone has no extent."""
    font = FontProperties(family=FONT, size=100)
    framed, frame = (
        text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
        for text in (f"|{character}|", "||")
    )
    return (framed - frame) / 100

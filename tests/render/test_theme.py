"""The figure theme, and the check that finds clipped and overlapping text."""

import subprocess
import sys

import matplotlib as mpl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from silica.render import theme
from silica.render.deliver import deliver
from support.layout import faults, inspect


@pytest.fixture(autouse=True)
def _themed():
    with theme.themed():
        yield


def small_page():
    figure = theme.Page(1.2, 3)
    axes = figure.subplots()
    axes.plot([0, 1], label="A line")
    figure.legend(loc="outside lower center")
    return figure, axes


def test_the_check_finds_text_that_leaves_the_page():
    figure, _ = small_page()
    figure.text(0.9, 0.6, "too far right", in_layout=False)
    assert faults(figure) == ["'too far right' leaves the page"]


def test_the_check_finds_text_on_text():
    figure, axes = small_page()
    axes.text(0.5, 0.5, "first")
    axes.text(0.52, 0.52, "second")
    assert faults(figure) == ["'first' overlaps 'second'"]


@pytest.mark.parametrize(("gap", "touching"), [(0.07, False), (0.01, True)])
def test_the_check_judges_slanted_text_by_its_own_outline(gap, touching):
    figure = theme.Page(1.2, 3)
    figure.subplots().set_axis_off()
    for left in (0.2, 0.2 + gap):
        figure.text(left, 0.1, "a long model name", rotation=45)
    assert bool(faults(figure)) == touching


def test_a_long_footer_lengthens_the_sheet_and_covers_nothing():
    figure, axes = small_page()
    figure.notes.append("A note. " * 20)
    footer = "A notice that goes on. " * 20 + "x" * 200
    sheet = inspect(figure, footer)
    assert sheet.faults == []
    assert footer.replace(" ", "") in sheet.words.replace(" ", "")
    assert all(text.get_window_extent().y1 < 0 < axes.bbox.y0 for text in figure.texts)


@pytest.mark.filterwarnings("error")
def test_foreign_text_stays_text():
    figure, axes = small_page()
    hostile = r"$\frac{$ costs $5_^"
    axes.set_title(theme.drawable(hostile + " 好\x1b"))
    words = inspect(figure, hostile).words
    assert words.count(hostile) == 2
    assert r"\u597d\x1b" in words


def test_bytes_depend_on_the_drawing_alone(tmp_path, monkeypatch):
    def saved(name):
        paths = [tmp_path / f"{name}.pdf", tmp_path / f"{name}.png"]
        with theme.themed():
            figure, _ = small_page()
        theme.save_figure(figure, paths, "A footer")
        return [path.read_bytes() for path in paths]

    first = saved("first")
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    with mpl.rc_context({"lines.linestyle": ":", "savefig.transparent": True}):
        assert saved("second") == first
    assert [content[:4] for content in first] == [b"%PDF", b"\x89PNG"]


def test_the_theme_is_undone_on_leaving():
    with mpl.rc_context({"font.size": 31}):
        with theme.themed():
            assert mpl.rcParams["font.size"] == pytest.approx(theme.SIZE)
        assert mpl.rcParams["font.size"] == 31


def test_delivering_imports_no_drawing_library_until_a_figure_needs_it():
    code = f"import sys, {deliver.__module__}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"matplotlib", "seaborn", "pandas"} & set(loaded)


def test_models_can_be_told_apart():
    looks = list(theme.model_looks(map(str, range(100))).values())
    assert len(set(looks)) == 100
    assert len({look.color for look in looks[:12]}) == 12
    assert len({look.marker for look in looks[:12]}) == 12


@given(st.text("Wi- \n", max_size=120), st.floats(0.2, 3))
def test_wrapping_fits_and_loses_nothing(text, width):
    lines = theme.wrapped(text, width).split("\n")
    assert all(theme.text_width(line) <= width for line in lines)
    assert "".join("".join(lines).split()) == "".join(text.split())
